#pragma once

#include "core/session/chunk.h"

#include <filesystem>
#include <fstream>
#include <memory>
#include <mutex>

namespace clscope::session {

/// The large blobs of a session, which stay in the file until they are asked for. Any thread may ask, and the
/// file may have been moved or deleted since it was opened.
class LargeBlobs {
public:
    explicit LargeBlobs(const std::filesystem::path& file);
    LargeBlobs(const LargeBlobs&) = delete;
    LargeBlobs& operator=(const LargeBlobs&) = delete;
    ~LargeBlobs();

    /// Throws Error when the file does not have it whole.
    std::string read(std::uint64_t number) const;

private:
    friend class Reader;
    struct Place {
        std::uint64_t position;
        std::size_t bytes;
    };

    mutable std::mutex m_mutex;
    int m_descriptor;
    std::vector<Place> m_places;
};

/// Reads a session file a chunk at a time. The file may still be growing, and a recorder that caps its size
/// may put a shorter one in its place.
class Reader {
public:
    /// Throws Error when the file is not a session that this version can read.
    explicit Reader(const std::filesystem::path& file);

    std::uint16_t majorVersion() const { return m_major; }

    /// Moves to the next chunk of records. False when the file has no further whole one for now, or it is
    /// damaged.
    bool nextChunk();
    /// The chunk's next record, whose words last until the next call.
    bool next(Record& record) { return m_decoder.next(record); }
    /// In place of nextChunk(): the next chunk of either kind as it is stored, header first. Empty when there
    /// is none.
    std::span<const char> nextStored();
    /// Those that have been passed so far.
    std::shared_ptr<const LargeBlobs> largeBlobs() const { return m_largeBlobs; }

    bool damaged() const { return m_damaged; }
    std::uint64_t position() const { return m_position; } ///< The end of the last good chunk.
    std::uint64_t size() const { return m_size; }         ///< As of the last nextChunk().

private:
    bool read(std::size_t bytes);
    bool readHeader(ChunkHeader& header);
    bool followReplacement();

    std::filesystem::path m_path;
    std::uint64_t m_lastChecksum = 0; ///< Of the last chunk of records.
    std::ifstream m_file;
    std::uint16_t m_major = 0;
    std::uint64_t m_position = 0;
    std::uint64_t m_size = 0;
    bool m_damaged = false;
    std::vector<char> m_bytes;
    ChunkDecoder m_decoder;
    std::shared_ptr<LargeBlobs> m_largeBlobs;
};

} // namespace clscope::session
