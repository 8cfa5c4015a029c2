#include "core/model/argument_store.h"

#include "core/base/error.h"
#include "core/base/varint.h"

#include <algorithm>
#include <utility>

namespace clscope::model {
namespace {

// A handle is a block's number and a position in it, counted in units. A list too long for a block has its
// own.
constexpr std::size_t unitBytes = 4;
constexpr unsigned positionBits = 16;
constexpr std::size_t blockBytes = unitBytes << positionBits;
constexpr std::size_t maxBlocks = 1 << (32 - positionBits);
constexpr unsigned recentBits = 14;

bool holds(const std::uint8_t* packed, std::span<const std::uint64_t> words) {
    return getVarint(packed) == words.size() &&
           std::ranges::all_of(words, [&packed](std::uint64_t word) { return getVarint(packed) == word; });
}

} // namespace

const std::uint8_t* ArgumentStore::packedAt(std::uint32_t handle) const {
    return &m_blocks[handle >> positionBits][(handle & ((1U << positionBits) - 1)) * unitBytes];
}

std::uint32_t ArgumentStore::add(std::span<const std::uint64_t> words) {
    if (m_blocks.empty()) {
        m_blocks.emplace_back(unitBytes).reserve(blockBytes); // Handle 0 is the empty list.
        m_recent.resize(1 << recentBits);
    }
    std::uint64_t hash = 0;
    for (const std::uint64_t word : words)
        hash = (hash + word + 1) * 0x9e3779b97f4a7c15;
    const auto check = static_cast<std::uint32_t>(hash >> (32 - recentBits));
    Recent& recent = m_recent[hash >> (64 - recentBits)];
    if (std::exchange(recent.hash, check) == check && holds(packedAt(recent.handle), words))
        return recent.handle;

    if (const std::size_t room = (words.size() + 1) * maxVarintBytes; m_packed.size() < room)
        m_packed.resize(room);
    std::uint8_t* end = m_packed.data();
    putVarint(end, words.size());
    for (const std::uint64_t word : words)
        putVarint(end, word);
    const std::size_t size = end - m_packed.data();
    const std::size_t padded = (size + unitBytes - 1) / unitBytes * unitBytes;
    if (m_blocks.back().size() + padded > blockBytes) {
        if (m_blocks.size() == maxBlocks)
            throw Error("its calls have more than 16 GiB of arguments");
        m_blocks.emplace_back().reserve(std::max(blockBytes, padded));
    }
    std::vector<std::uint8_t>& block = m_blocks.back();
    recent.handle =
        static_cast<std::uint32_t>((m_blocks.size() - 1) << positionBits | block.size() / unitBytes);
    block.insert(block.end(), m_packed.data(), m_packed.data() + padded);
    return recent.handle;
}

void ArgumentStore::read(std::uint32_t handle, std::vector<std::uint64_t>& words) const {
    words.clear();
    if (m_blocks.empty())
        return;
    const std::uint8_t* packed = packedAt(handle);
    words.resize(getVarint(packed));
    for (std::uint64_t& word : words)
        word = getVarint(packed);
}

} // namespace clscope::model
