#include "core/session/reader.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <cstring>

namespace clscope::session {

// It stays open for long, and the programs that the desktop app starts must not inherit it.
LargeBlobs::LargeBlobs(const std::filesystem::path& file)
    : m_descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC)) {}

LargeBlobs::~LargeBlobs() {
    close(m_descriptor);
}

std::string LargeBlobs::read(std::uint64_t number) const {
    const std::lock_guard lock(m_mutex);
    if (number < m_places.size()) {
        std::vector<char> chunk(m_places[number].bytes);
        ChunkHeader header;
        if (pread(m_descriptor, chunk.data(), chunk.size(), static_cast<off_t>(m_places[number].position)) >
            0)
            std::memcpy(&header, chunk.data(), sizeof header);
        if (ChunkDecoder decoder; header.plausible() &&
                                  sizeof header + header.payloadBytes() == chunk.size() &&
                                  decoder.open(chunk))
            return std::string(decoder.blob());
    }
    throw Error("the session is damaged where it holds these contents");
}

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
    if (header.major == 0 || header.major > session::majorVersion)
        throw Error(fmt::format(
            "{} has session format {}, and this clscope reads formats 1 to {}; a newer clscope is "
            "needed",
            name, header.major, session::majorVersion));
    m_position = sizeof header;
    m_major = header.major;
    m_decoder = ChunkDecoder(m_major);
    m_largeBlobs = std::make_shared<LargeBlobs>(file);
}

bool Reader::nextChunk() {
    ChunkHeader header;
    std::size_t bytes = 0;
    for (;; m_position += bytes) {
        if (m_damaged || !read(sizeof header))
            return false;
        std::memcpy(&header, m_bytes.data(), sizeof header);
        bytes = sizeof header + header.payloadBytes();
        m_damaged = !header.plausible();
        if (m_damaged || m_position + bytes > m_size)
            return false;
        if (m_major == 1 || !header.holdsBlob())
            break;
        const std::lock_guard lock(m_largeBlobs->m_mutex);
        m_largeBlobs->m_places.push_back({m_position, bytes});
    }
    if (!read(bytes))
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
