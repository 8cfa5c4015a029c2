#include "core/session/writer.h"

#include "core/base/error.h"
#include "core/session/fields.h"

#include <xxhash.h>

#include <algorithm>
#include <cstring>
#include <thread>
#include <utility>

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
    const auto streams = std::make_shared<Streams>();
    (*streams)[2] = {{bytes.begin(), bytes.end()}, bytes.size()};
    static const std::size_t beside = std::clamp(std::thread::hardware_concurrency(), 2U, 8U) - 1;
    waitUntilWriting(beside);
    writeLater(streams);
    return m_largeBlobCount++;
}

void Writer::writeLater(std::shared_ptr<const Streams> streams) {
    std::shared_future<void> earlier = m_writing.empty() ? std::shared_future<void>() : m_writing.back();
    m_writing.push_back(
        std::async(std::launch::async, [this, streams = std::move(streams), earlier]() mutable {
            // Its future keeps what it has captured.
            const std::vector<char> chunk = compressChunk(*std::exchange(streams, nullptr));
            if (earlier.valid())
                std::exchange(earlier, {}).get();
            addStored(chunk);
        }));
}

void Writer::waitUntilWriting(std::size_t mostChunks) {
    while (m_writing.size() > mostChunks) {
        const std::shared_future<void> oldest = std::move(m_writing.front());
        m_writing.pop_front();
        oldest.get();
    }
}

void Writer::flush() {
    waitUntilWriting(0);
    if (m_encoder.bytes() == 0)
        return;
    m_encoder.swapOut(*m_full);
    writeLater(m_full);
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
