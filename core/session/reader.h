#pragma once

#include "core/session/chunk.h"

#include <filesystem>
#include <fstream>

namespace clscope::session {

/// Reads a session file a chunk at a time. The file may still be growing.
class Reader {
public:
    /// Throws Error when the file is not a session that this version can read.
    explicit Reader(const std::filesystem::path& file);

    /// Moves to the next chunk. False when the file has no further whole chunk for now, or it is damaged.
    bool nextChunk();
    /// The chunk's next record, whose words last until the next call.
    bool next(Record& record) { return m_decoder.next(record); }

    bool damaged() const { return m_damaged; }
    std::uint64_t position() const { return m_position; } ///< The end of the last good chunk.
    std::uint64_t size() const { return m_size; }         ///< As of the last nextChunk().

private:
    bool read(std::size_t bytes);

    std::ifstream m_file;
    std::uint64_t m_position = 0;
    std::uint64_t m_size = 0;
    bool m_damaged = false;
    std::vector<char> m_bytes;
    ChunkDecoder m_decoder;
};

} // namespace clscope::session
