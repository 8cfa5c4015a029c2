#pragma once

#include "core/session/chunk.h"

#include <filesystem>
#include <fstream>
#include <future>
#include <map>

namespace clscope::session {

/// Appends records to a session file. A chunk is compressed and written on another thread while the next
/// fills.
class Writer {
public:
    /// Writes the header. Throws Error.
    explicit Writer(const std::filesystem::path& file);

    /// A time before the previous record's counts as that one's. Throws Error when an earlier write failed.
    void add(Record record) {
        record.time = m_time = std::max(m_time, record.time);
        m_encoder.add(record);
        if (m_encoder.bytes() >= chunkBytes)
            flush();
    }
    /// Adds a record whose words are `record.words` followed by a blob.
    void add(Record record, std::string_view blob);

    /// Stores bytes apart from the records, once however often they come, and gives their number. A reader
    /// passes over them until they are asked for.
    std::uint32_t addLargeBlob(std::string_view bytes);

    /// Ends the chunk. Throws Error when an earlier write failed.
    void flush();
    /// Ends the chunk and waits until it is written. Throws Error.
    void sync();

private:
    /// Small enough that a live view loads one in a few milliseconds.
    static constexpr std::size_t chunkBytes = 192 << 10;

    void write(std::span<const char> bytes);

    std::ofstream m_file;
    ChunkEncoder m_encoder;
    Nanoseconds m_time = 0;
    Streams m_full;
    std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint32_t> m_largeBlobs; ///< By hash.
    std::future<void> m_writing;
};

} // namespace clscope::session
