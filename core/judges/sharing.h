#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace clscope::judges {

/// Finds the words of memory in which a race is possible at all: some byte is written, is reached by more
/// than one work-item, and is not reached by atomics alone. That is rare, so only those words need a closer
/// look.
class Sharing {
public:
    void add(std::uint64_t word, unsigned bytes, std::uint32_t item, bool writes, bool isPlain) {
        Word& own = pageOf(word / pageWords)[word % pageWords];
        if (own.item != item) {
            own.ofOthers |= own.ofLatest;
            own.ofLatest = 0;
            own.item = item;
        }
        own.ofLatest |= bytes;
        own.shared |= bytes & own.ofOthers;
        own.written |= writes ? bytes : 0;
        own.plain |= isPlain ? bytes : 0;
        m_anyIsContested |= own.isContested();
    }

    bool anyIsContested() const { return m_anyIsContested; }
    bool isContested(std::uint64_t word) { return pageOf(word / pageWords)[word % pageWords].isContested(); }
    void clear();

private:
    static constexpr std::size_t pageWords = 16;

    /// Each field but the first has a bit for each byte.
    struct Word {
        std::uint32_t item; ///< The latest to reach it.
        std::uint32_t ofLatest : 4, ofOthers : 4, shared : 4, written : 4, plain : 4;

        bool isContested() const { return (shared & written & plain) != 0; }
    };
    using Page = std::array<Word, pageWords>;
    struct Entry {
        std::uint64_t page = 0;
        std::uint32_t index = 0;
        std::uint32_t generation = 0; ///< It is empty unless this is the table's.
    };

    /// An open hash table, which clear() empties without touching it.
    Entry& entryOf(std::uint64_t page) {
        std::size_t at = page * 0x9e3779b97f4a7c15 >> 32;
        while (m_table[at &= m_table.size() - 1].generation == m_generation && m_table[at].page != page)
            ++at;
        return m_table[at];
    }
    Page& pageOf(std::uint64_t page) {
        Entry& entry = entryOf(page);
        return entry.generation == m_generation ? m_pages[entry.index] : addPage(page);
    }
    Page& addPage(std::uint64_t page);

    std::vector<Entry> m_table = std::vector<Entry>(256);
    std::vector<Page> m_pages;
    std::uint32_t m_generation = 1;
    bool m_anyIsContested = false;
};

} // namespace clscope::judges
