#pragma once

#include <cstdint>
#include <optional>
#include <vector>

namespace clscope::query {

/// The rows of a table in their order, as indices into a column of the model. A run of consecutive indices,
/// which is what an unfiltered table in time order is, takes no memory.
class Rows {
public:
    Rows() = default;
    Rows(std::size_t first, std::size_t count) : m_first(first), m_count(count) {}
    /// `ascending` ones can be searched quickly.
    Rows(std::vector<std::uint32_t> indices, bool ascending)
        : m_indices(std::move(indices)), m_count(m_indices.size()), m_ascending(ascending) {}

    std::size_t size() const { return m_count; }
    std::uint32_t operator[](std::size_t row) const {
        const std::size_t position = m_reversed ? m_count - 1 - row : row;
        return m_indices.empty() ? static_cast<std::uint32_t>(m_first + position) : m_indices[position];
    }
    std::optional<std::size_t> find(std::uint32_t index) const;
    void reverse() { m_reversed = !m_reversed; }

    /// A stable sort by `keyOf(index)`, a 32-bit number, in linear time.
    template <typename KeyOf>
    void sortBy(KeyOf keyOf) {
        std::vector<std::uint32_t> keys(m_count);
        for (std::size_t row = 0; row < m_count; ++row)
            keys[row] = keyOf((*this)[row]);
        sortByKeys(keys);
    }

private:
    void sortByKeys(const std::vector<std::uint32_t>& keys);

    std::vector<std::uint32_t> m_indices;
    std::size_t m_first = 0;
    std::size_t m_count = 0;
    bool m_ascending = true;
    bool m_reversed = false;
};

/// A sort key in the order of `value`: exact below 2^31, and to 26 bits above.
std::uint32_t sortKeyOf(std::uint64_t value);

} // namespace clscope::query
