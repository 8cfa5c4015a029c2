#pragma once

#include "core/base/huge_pages.h"
#include "core/model/ids.h"

#include <ranges>
#include <type_traits>
#include <vector>

namespace clscope::model {

/// An append-only array in blocks. Growing it never copies more than one block, so a live view does not
/// stall and memory never doubles. Appending may move the rows of the first block.
template <typename Row, typename Index = std::size_t>
class Column {
public:
    std::size_t size() const { return m_size; }
    bool empty() const { return m_size == 0; }

    const Row& operator[](Index id) const {
        return m_blocks[position(id) / blockRows][position(id) % blockRows];
    }
    Row& operator[](Index id) { return m_blocks[position(id) / blockRows][position(id) % blockRows]; }
    const Row& back() const { return m_blocks.back().back(); }
    Row& back() { return m_blocks.back().back(); }

    Index append(Row row) {
        if (m_size % blockRows == 0)
            m_blocks.emplace_back().reserve(m_size == 0 ? 0 : blockRows);
        m_blocks.back().push_back(std::move(row));
        return Index(m_size++);
    }

    /// Every row's id, as a random-access range: `for (CallId id : model.calls.ids())`.
    auto ids() const {
        return std::views::iota(std::uint32_t{0}, static_cast<std::uint32_t>(m_size)) |
               std::views::transform([](std::uint32_t index) { return Index(index); });
    }

    /// The first position in [first, last) whose row fails `before`, which must hold for a prefix of the
    /// rows.
    template <typename Predicate>
    std::size_t partitionPoint(Predicate before, std::size_t first, std::size_t last) const {
        while (first < last) {
            const std::size_t middle = first + (last - first) / 2;
            if (before((*this)[Index(middle)]))
                first = middle + 1;
            else
                last = middle;
        }
        return first;
    }

    template <typename Predicate>
    std::size_t partitionPoint(Predicate before) const {
        return partitionPoint(before, 0, m_size);
    }

private:
    static constexpr std::size_t blockRows = 1 << 16;

    static std::size_t position(Index id) {
        if constexpr (std::is_integral_v<Index>)
            return id;
        else
            return id.index();
    }

    std::vector<std::vector<Row, HugePageAllocator<Row>>> m_blocks;
    std::size_t m_size = 0;
};

} // namespace clscope::model
