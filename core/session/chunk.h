#pragma once

#include "core/session/record.h"

#include <array>
#include <vector>

/// Packs records into a chunk and back.
///
/// A record is stored as its difference from the chunk's previous record of the same kind and function. The
/// differences go into three streams (shapes, times, values) that are compressed apart, since each has its
/// own statistics. A loop of calls then leaves little but its times: about 3 bytes a call.
namespace clscope::session {

inline constexpr std::string_view magic = "CLSCOPE\n";
inline constexpr std::uint16_t majorVersion = 2;
inline constexpr std::uint16_t minorVersion = 4;
inline constexpr std::size_t maxStreamBytes = 64 << 20;
inline constexpr std::size_t maxFunctions = 4096;

struct FileHeader {
    std::array<char, 8> magic{};
    std::uint16_t major = 0;
    std::uint16_t minor = 0;
};
static_assert(sizeof(FileHeader) == 12);

struct ChunkHeader {
    std::uint64_t checksum = 0; ///< XXH3 of the rest of the header and the streams.
    std::array<std::uint32_t, 3> storedBytes{};
    std::array<std::uint32_t, 3> streamBytes{};

    static ChunkHeader of(std::span<const char> chunk);
    std::size_t payloadBytes() const { return std::size_t{storedBytes[0]} + storedBytes[1] + storedBytes[2]; }
    bool plausible() const;
    /// A chunk with no records holds one large blob, as its value stream.
    bool holdsBlob() const { return streamBytes[0] == 0; }
};
static_assert(sizeof(ChunkHeader) == 32);

/// A byte array that is written through a bare pointer, after asking for room.
struct Stream {
    std::vector<std::uint8_t> bytes;
    std::size_t used = 0;

    std::uint8_t* room(std::size_t count) {
        if (used + count > bytes.size())
            bytes.resize(2 * (used + count));
        return bytes.data() + used;
    }
};
using Streams = std::array<Stream, 3>;

/// The previous record of each kind and function.
class History {
public:
    static constexpr std::size_t maxWords = 48; ///< Longer records are stored as they are.
    struct Previous {
        std::uint32_t stack = 0;
        std::uint32_t count = 0;
        std::array<Word, maxWords> words{};
    };

    Previous& of(Kind kind, std::size_t function) {
        const auto number = static_cast<std::size_t>(kind);
        const std::size_t index = kind <= Kind::Return ? kinds + 2 * function + number : number;
        if (index >= m_previous.size()) [[unlikely]]
            m_previous.resize(index + 1);
        return m_previous[index];
    }
    void clear();

    std::uint32_t thread = 0;
    Nanoseconds time = 0;

private:
    static constexpr std::size_t kinds = 256;
    std::vector<Previous> m_previous;
};

class ChunkEncoder {
public:
    /// A time before the previous record's counts as that one's, also from one chunk to the next.
    void add(const Record& record);
    std::size_t bytes() const { return m_streams[0].used + m_streams[1].used + m_streams[2].used; }
    /// Hands over what was added in exchange for empty streams, and starts the next chunk.
    void swapOut(Streams& streams);

private:
    Streams m_streams;
    History m_history;
    Nanoseconds m_latest = 0;
};

/// The chunk as it is stored, header first.
std::vector<char> compressChunk(const Streams& streams);

class ChunkDecoder {
public:
    explicit ChunkDecoder(std::uint16_t major = majorVersion) : m_functionIsByte(major == 1) {}

    /// False when the stored chunk is damaged.
    bool open(std::span<const char> chunk);
    /// Of a chunk that holds a large blob.
    std::string_view blob() const {
        return {reinterpret_cast<const char*>(m_streams[2].bytes.data()), m_streams[2].used};
    }
    /// False at the end of the chunk. The record's words last until the next call.
    bool next(Record& record);

private:
    bool m_functionIsByte;
    Streams m_streams;
    std::array<std::size_t, 3> m_positions{};
    History m_history;
    std::vector<Word> m_long;
};

} // namespace clscope::session
