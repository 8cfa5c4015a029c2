#include "core/session/reader.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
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

Reader::Reader(const std::filesystem::path& file) : m_path(file) {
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

/// False unless the whole chunk is there.
bool Reader::readHeader(ChunkHeader& header) {
    if (m_damaged || !read(sizeof header))
        return false;
    header = ChunkHeader::of(m_bytes);
    m_damaged = !header.plausible();
    return !m_damaged && m_position + sizeof header + header.payloadBytes() <= m_size;
}

bool Reader::nextChunk() {
    ChunkHeader header;
    std::size_t bytes = 0;
    for (;; m_position += bytes) {
        if (!readHeader(header) && !(followReplacement() && readHeader(header)))
            return false;
        bytes = sizeof header + header.payloadBytes();
        if (m_major == 1 || !header.holdsBlob())
            break;
        const std::lock_guard lock(m_largeBlobs->m_mutex);
        m_largeBlobs->m_places.push_back({m_position, bytes});
    }
    if (!read(bytes))
        return false;
    m_damaged = !m_decoder.open(m_bytes);
    if (m_damaged)
        return false;
    m_position += bytes;
    m_lastChecksum = header.checksum;
    return true;
}

std::span<const char> Reader::nextStored() {
    if (ChunkHeader header; !readHeader(header) || !read(sizeof header + header.payloadBytes()))
        return {};
    m_position += m_bytes.size();
    return m_bytes;
}

/// The file that takes a capped session's place has its latest chunks unchanged. So reading goes on after the
/// one that was read last. Any other file lacks that chunk, and is left alone.
bool Reader::followReplacement() {
    struct stat opened{}, named{};
    if (m_damaged || fstat(m_largeBlobs->m_descriptor, &opened) != 0 || stat(m_path.c_str(), &named) != 0 ||
        opened.st_ino == named.st_ino)
        return false;
    try {
        Reader other(m_path);
        LargeBlobs& blobs = *other.m_largeBlobs;
        for (ChunkHeader header; other.readHeader(header);) {
            const std::size_t bytes = sizeof header + header.payloadBytes();
            if (header.holdsBlob())
                blobs.m_places.push_back({other.m_position, bytes});
            other.m_position += bytes;
            if (header.checksum != m_lastChecksum)
                continue;
            m_file = std::move(other.m_file);
            m_position = other.m_position;
            const std::lock_guard lock(m_largeBlobs->m_mutex);
            std::swap(m_largeBlobs->m_descriptor, blobs.m_descriptor);
            std::swap(m_largeBlobs->m_places, blobs.m_places);
            return true;
        }
    } catch (const Error&) {
        return false;
    }
    return false;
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
