#include "core/session/writer.h"

#include "core/base/error.h"
#include "core/session/fields.h"

#include <xxhash.h>

#include <cstring>

namespace clscope::session {

Writer::Writer(const std::filesystem::path& file) : m_file(file, std::ios::binary) {
    FileHeader header{.major = majorVersion, .minor = minorVersion};
    magic.copy(header.magic.data(), header.magic.size());
    write({reinterpret_cast<const char*>(&header), sizeof header});
}

std::vector<Word> withBlob(Words words, std::string_view blob) {
    WordList all{{words.begin(), words.end()}};
    all.putBlob(blob);
    return std::move(all.words);
}

void Writer::add(Record record, std::string_view blob) {
    const std::vector<Word> words = withBlob(record.words, blob);
    record.words = words;
    add(record);
}

std::uint32_t Writer::addLargeBlob(std::string_view bytes) {
    if (m_sharesLargeBlobs) {
        const XXH128_hash_t hash = XXH3_128bits(bytes.data(), bytes.size());
        if (const auto [entry, isNew] = m_largeBlobs.try_emplace({hash.high64, hash.low64}, m_largeBlobCount);
            !isNew)
            return entry->second;
    }
    Streams streams;
    streams[2] = {{bytes.begin(), bytes.end()}, bytes.size()};
    if (m_writing.valid())
        m_writing.get();
    m_writing = std::async(std::launch::async,
                           [this, streams = std::move(streams)] { write(compressChunk(streams)); });
    return m_largeBlobCount++;
}

void Writer::flush() {
    if (m_writing.valid())
        m_writing.get();
    if (m_encoder.bytes() == 0)
        return;
    m_encoder.swapOut(m_full);
    m_writing = std::async(std::launch::async, [this] { addStored(compressChunk(m_full)); });
}

void Writer::sync() {
    flush();
    flush();
}

void Writer::addStored(std::span<const char> chunk) {
    write(chunk);
    m_recordBytes += ChunkHeader::of(chunk).holdsBlob() ? 0 : chunk.size();
}

void Writer::takeFileOf(Writer& other) {
    m_file = std::move(other.m_file);
    m_recordBytes = other.recordBytes();
}

void Writer::write(std::span<const char> bytes) {
    if (!m_file.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush())
        throw Error(std::string("cannot write the session: ") + std::strerror(errno));
}

} // namespace clscope::session
