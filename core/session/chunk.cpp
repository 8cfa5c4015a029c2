#include "core/session/chunk.h"

#include "core/base/varint.h"

#include <xxhash.h>
#include <zstd.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace clscope::session {
namespace {

static_assert(std::endian::native == std::endian::little, "Sessions are little-endian.");

// A record's shape is its kind, its function, then a number with these bits and the mask of changed words
// above.
constexpr Word newThread = 1, newStack = 2, newCount = 4;
constexpr int flagBits = 3;

/// The most that a record of up to History::maxWords takes in any one stream.
constexpr std::size_t recordRoom = (History::maxWords + 6) * maxVarintBytes;

/// Keeps sums of times far from overflow, whatever a file holds: 9 years.
constexpr Word latestTime = Word{1} << 58;

Word zigzag(Word difference) {
    return difference << 1 ^ (0 - (difference >> 63));
}

Word unzigzag(Word stored) {
    return stored >> 1 ^ (0 - (stored & 1));
}

std::uint64_t checksumOf(std::span<const char> chunk) {
    const auto covered = chunk.subspan(sizeof(ChunkHeader::checksum));
    return XXH3_64bits(covered.data(), covered.size());
}

} // namespace

ChunkHeader ChunkHeader::of(std::span<const char> chunk) {
    ChunkHeader header;
    std::memcpy(&header, chunk.data(), sizeof header);
    return header;
}

bool ChunkHeader::plausible() const {
    for (std::size_t i = 0; i < streamBytes.size(); ++i)
        if (streamBytes[i] > maxStreamBytes || storedBytes[i] > ZSTD_compressBound(streamBytes[i]))
            return false;
    return true;
}

void History::clear() {
    std::ranges::fill(m_previous, Previous{});
    thread = 0;
    time = 0;
}

void ChunkEncoder::add(const Record& record) {
    const std::size_t count = record.words.size();
    std::uint8_t* shape = m_streams[0].room(recordRoom);
    std::uint8_t* time = m_streams[1].room(maxVarintBytes);
    std::uint8_t* value = m_streams[2].room(count * maxVarintBytes);
    History::Previous& previous = m_history.of(record.kind, record.function);

    Word changed = 0;
    if (count > History::maxWords) {
        std::memcpy(value, record.words.data(), record.words.size_bytes());
        value += record.words.size_bytes();
    } else {
        for (std::size_t i = 0; i < count; ++i) {
            const Word word = record.words[i];
            if (word != previous.words[i]) {
                changed |= Word{1} << i;
                putVarint(value, zigzag(word - previous.words[i]));
                previous.words[i] = word;
            }
        }
    }

    const Word flags = (record.thread != m_history.thread ? newThread : 0) |
                       (record.stack != previous.stack ? newStack : 0) |
                       (count != previous.count ? newCount : 0);
    *shape++ = static_cast<std::uint8_t>(record.kind);
    putVarint(shape, record.function);
    putVarint(shape, changed << flagBits | flags);
    if (flags & newThread)
        putVarint(shape, m_history.thread = record.thread);
    if (flags & newStack)
        putVarint(shape, previous.stack = record.stack);
    if (flags & newCount)
        putVarint(shape, previous.count = static_cast<std::uint32_t>(count));
    m_latest = std::max(m_latest, record.time);
    putVarint(time, static_cast<Word>(m_latest - m_history.time));
    m_history.time = m_latest;

    m_streams[0].used = shape - m_streams[0].bytes.data();
    m_streams[1].used = time - m_streams[1].bytes.data();
    m_streams[2].used = value - m_streams[2].bytes.data();
}

void ChunkEncoder::swapOut(Streams& streams) {
    m_streams.swap(streams);
    for (Stream& stream : m_streams)
        stream.used = 0;
    m_history.clear();
}

std::vector<char> compressChunk(const Streams& streams) {
    ChunkHeader header;
    std::vector<char> chunk(sizeof header);
    for (std::size_t i = 0; i < streams.size(); ++i) {
        const std::size_t start = chunk.size();
        chunk.resize(start + ZSTD_compressBound(streams[i].used));
        const std::size_t stored =
            ZSTD_compress(&chunk[start], chunk.size() - start, streams[i].bytes.data(), streams[i].used, 1);
        if (ZSTD_isError(stored))
            // The output has room for ZSTD's worst case, so compression can fail only for lack of memory.
            throw std::bad_alloc();
        chunk.resize(start + stored);
        header.storedBytes[i] = static_cast<std::uint32_t>(stored);
        header.streamBytes[i] = static_cast<std::uint32_t>(streams[i].used);
    }
    std::memcpy(chunk.data(), &header, sizeof header);
    header.checksum = checksumOf(chunk);
    std::memcpy(chunk.data(), &header, sizeof header);
    return chunk;
}

bool ChunkDecoder::open(std::span<const char> chunk) {
    const ChunkHeader header = ChunkHeader::of(chunk);
    if (header.checksum != checksumOf(chunk))
        return false;
    const char* stored = chunk.data() + sizeof header;
    for (std::size_t i = 0; i < m_streams.size(); ++i) {
        Stream& stream = m_streams[i];
        stream.used = header.streamBytes[i];
        // The slack lets next() read a whole record before it checks the positions.
        stream.bytes.resize(stream.used + recordRoom);
        if (ZSTD_decompress(stream.bytes.data(), stream.used, stored, header.storedBytes[i]) != stream.used)
            return false;
        stored += header.storedBytes[i];
    }
    m_positions = {};
    m_history.clear();
    return true;
}

bool ChunkDecoder::next(Record& record) {
    if (m_positions[0] >= m_streams[0].used || m_positions[1] >= m_streams[1].used ||
        m_positions[2] > m_streams[2].used)
        return false;
    const std::uint8_t* shape = &m_streams[0].bytes[m_positions[0]];
    const std::uint8_t* time = &m_streams[1].bytes[m_positions[1]];
    const std::uint8_t* value = &m_streams[2].bytes[m_positions[2]];

    record.kind = static_cast<Kind>(*shape++);
    const Word function = m_functionIsByte ? *shape++ : getVarint(shape);
    record.function = static_cast<std::uint16_t>(std::min<Word>(function, maxFunctions - 1));
    History::Previous& previous = m_history.of(record.kind, record.function);
    const Word flags = getVarint(shape);
    if (flags & newThread)
        m_history.thread = static_cast<std::uint32_t>(getVarint(shape));
    if (flags & newStack)
        previous.stack = static_cast<std::uint32_t>(getVarint(shape));
    if (flags & newCount)
        previous.count = static_cast<std::uint32_t>(getVarint(shape));
    m_history.time = static_cast<Nanoseconds>(
        std::min(static_cast<Word>(m_history.time) + std::min(getVarint(time), latestTime), latestTime));
    record.thread = m_history.thread;
    record.stack = previous.stack;
    record.time = m_history.time;

    if (previous.count > History::maxWords) {
        const std::size_t bytes = previous.count * sizeof(Word);
        if (bytes > m_streams[2].used - m_positions[2])
            return false;
        m_long.resize(previous.count);
        std::memcpy(m_long.data(), value, bytes);
        value += bytes;
        record.words = m_long;
    } else {
        for (Word changed = flags >> flagBits & ((Word{1} << previous.count) - 1); changed;
             changed &= changed - 1)
            previous.words[std::countr_zero(changed)] += unzigzag(getVarint(value));
        record.words = {previous.words.data(), previous.count};
    }

    m_positions[0] = shape - m_streams[0].bytes.data();
    m_positions[1] = time - m_streams[1].bytes.data();
    m_positions[2] = value - m_streams[2].bytes.data();
    return true;
}

} // namespace clscope::session
