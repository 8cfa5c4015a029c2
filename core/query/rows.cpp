#include "core/query/rows.h"

#include <algorithm>
#include <bit>
#include <numeric>

namespace clscope::query {

std::optional<std::size_t> Rows::find(std::uint32_t index) const {
    std::size_t position = index - m_first;
    if (!m_indices.empty()) {
        const auto found =
            m_ascending ? std::ranges::lower_bound(m_indices, index) : std::ranges::find(m_indices, index);
        position = found != m_indices.end() && *found == index ? found - m_indices.begin() : m_count;
    }
    if (position >= m_count)
        return std::nullopt;
    return m_reversed ? m_count - 1 - position : position;
}

/// A radix sort with two digits. Most of its time goes into touching fresh memory, and most keys have one
/// digit, so those go straight to their place and only the others take a second pass.
void Rows::sortByKeys(const std::vector<std::uint32_t>& keys) {
    constexpr std::uint32_t base = 1 << 16;
    std::vector<std::uint32_t> small(base), low(base), high(base);
    std::size_t largeCount = 0;
    for (const std::uint32_t key : keys) {
        if (key < base) {
            ++small[key];
        } else {
            ++low[key % base];
            ++high[key / base];
            ++largeCount;
        }
    }
    std::exclusive_scan(small.begin(), small.end(), small.begin(), 0U);
    std::exclusive_scan(low.begin(), low.end(), low.begin(), 0U);
    std::exclusive_scan(high.begin(), high.end(), high.begin(),
                        static_cast<std::uint32_t>(m_count - largeCount));

    std::vector<std::uint32_t> sorted(m_count);
    std::vector<std::pair<std::uint32_t, std::uint32_t>> large(largeCount);
    for (std::size_t row = 0; row < m_count; ++row) {
        if (const std::uint32_t key = keys[row]; key < base)
            sorted[small[key]++] = (*this)[row];
        else
            large[low[key % base]++] = {key / base, (*this)[row]};
    }
    for (const auto& [digit, index] : large)
        sorted[high[digit]++] = index;
    *this = {std::move(sorted), false};
}

std::uint32_t sortKeyOf(std::uint64_t value) {
    constexpr int exactBits = 31;
    constexpr int fractionBits = 25;
    const int width = static_cast<int>(std::bit_width(value));
    if (width <= exactBits)
        return static_cast<std::uint32_t>(value);
    const auto fraction =
        static_cast<std::uint32_t>(value >> (width - 1 - fractionBits)) & ((1U << fractionBits) - 1);
    return 1U << exactBits | static_cast<std::uint32_t>(width - exactBits) << fractionBits | fraction;
}

} // namespace clscope::query
