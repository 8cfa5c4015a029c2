#include "core/session/reader.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <cstring>

namespace clscope::session {

Reader::Reader(const std::filesystem::path& file) {
    const std::string name = file.string();
    std::error_code problem;
    m_size = std::filesystem::file_size(file, problem);
    if (problem)
        throw Error(fmt::format("cannot read {}: {}", name, problem.message()));
    m_file.open(file, std::ios::binary);
    if (!m_file)
        throw Error(fmt::format("cannot read {}: {}", name, std::strerror(errno)));

    FileHeader header;
    if (!read(sizeof header) || !std::string_view(m_bytes.data(), m_bytes.size()).starts_with(magic))
        throw Error(fmt::format("{} is {}not a clscope session", name, m_size == 0 ? "empty, " : ""));
    std::memcpy(&header, m_bytes.data(), sizeof header);
    if (header.major != majorVersion)
        throw Error(
            fmt::format("{} has session format {}, and this clscope reads format {}; a newer clscope is "
                        "needed",
                        name, header.major, majorVersion));
    m_position = sizeof header;
}

bool Reader::nextChunk() {
    ChunkHeader header;
    if (m_damaged || !read(sizeof header))
        return false;
    std::memcpy(&header, m_bytes.data(), sizeof header);
    m_damaged = !header.plausible();
    if (m_damaged || !read(sizeof header + header.payloadBytes()))
        return false;
    m_damaged = !m_decoder.open(m_bytes);
    if (!m_damaged)
        m_position += m_bytes.size();
    return !m_damaged;
}

bool Reader::read(std::size_t bytes) {
    m_file.clear();
    m_size = std::max<std::streamoff>(m_file.seekg(0, std::ios::end).tellg(), 0);
    if (m_position + bytes > m_size)
        return false;
    m_bytes.resize(bytes);
    m_file.seekg(static_cast<std::streamoff>(m_position));
    return m_file.read(m_bytes.data(), static_cast<std::streamsize>(bytes)).good();
}

} // namespace clscope::session
