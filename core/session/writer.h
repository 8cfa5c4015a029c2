#pragma once

#include "core/session/chunk.h"

#include <atomic>
#include <deque>
#include <filesystem>
#include <fstream>
#include <future>
#include <map>

namespace clscope::session {

/// These words, and then a blob.
std::vector<Word> withBlob(Words words, std::string_view blob);

/// Appends records to a session file. A chunk is compressed and written on another thread while the next
/// fills.
class Writer {
public:
    /// Writes the header. Throws Error.
    explicit Writer(const std::filesystem::path& file);

    /// A time before the previous record's counts as that one's. Throws Error when an earlier write failed.
    void add(const Record& record) {
        m_encoder.add(record);
        if (m_encoder.bytes() >= chunkBytes)
            flush();
    }
    /// Adds a record whose words are `record.words` followed by a blob.
    void add(Record record, std::string_view blob);

    /// Stores bytes apart from the records, once however often they come, and gives their number. A reader
    /// passes over them until they are asked for.
    std::uint32_t addLargeBlob(std::string_view bytes);

    /// From now on equal bytes are stored again, so that each blob belongs to one record.
    void stopSharingLargeBlobs() { m_sharesLargeBlobs = false; }

    /// Ends the chunk. Throws Error when an earlier write failed.
    void flush();
    /// Ends the chunk and waits until it is written. Throws Error.
    void sync();

    /// The size of the chunks of records that are in the file so far.
    std::uint64_t recordBytes() const { return m_recordBytes; }
    /// Appends a chunk of another session as it is stored. Call sync() first.
    void addStored(std::span<const char> chunk);
    /// Goes on at the end of `other`'s file, which must have the same large blobs. Call sync() on both first.
    void takeFileOf(Writer& other);

private:
    /// Small enough that a live view loads one in a few milliseconds.
    static constexpr std::size_t chunkBytes = 192 << 10;

    void write(std::span<const char> bytes);
    /// Compresses on a thread of its own, beside the chunks before it, and writes once they are written.
    void writeLater(std::shared_ptr<const Streams> streams);
    void waitUntilWriting(std::size_t mostChunks);

    std::ofstream m_file;
    ChunkEncoder m_encoder;
    std::shared_ptr<Streams> m_full = std::make_shared<Streams>();
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> m_largeBlobs; ///< By hash.
    std::uint32_t m_largeBlobCount = 0;
    bool m_sharesLargeBlobs = true;
    std::atomic<std::uint64_t> m_recordBytes = 0;
    std::deque<std::shared_future<void>> m_writing;
};

} // namespace clscope::session
