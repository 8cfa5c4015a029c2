#include "ui/rows/rows.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace clscope::ui {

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

/// A radix sort, least significant digit first. Most keys are small, and a digit that all share is skipped.
void Rows::takeInKeyOrder(std::vector<std::uint64_t> keyed) {
    constexpr int digitBits = 11;
    constexpr int digits = 3;
    const auto digitOf = [](std::uint64_t entry, int digit) {
        return entry >> (32 + digit * digitBits) & ((1U << digitBits) - 1);
    };
    std::array<std::array<std::uint32_t, 1U << digitBits>, digits> counts{};
    for (const std::uint64_t entry : keyed)
        for (int digit = 0; digit < digits; ++digit)
            ++counts[digit][digitOf(entry, digit)];

    std::vector<int> passes;
    for (int digit = 0; digit < digits; ++digit)
        if (std::ranges::max(counts[digit]) < keyed.size())
            passes.push_back(digit);
    if (passes.empty())
        return;

    const auto scatter = [&](int digit, auto& target) {
        auto& next = counts[digit];
        std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
        target.resize(keyed.size());
        for (const std::uint64_t entry : keyed)
            target[next[digitOf(entry, digit)]++] = entry;
    };
    std::vector<std::uint64_t> spare;
    for (std::size_t pass = 0; pass + 1 < passes.size(); ++pass) {
        scatter(passes[pass], spare);
        keyed.swap(spare);
    }
    scatter(passes.back(), m_indices); // Keeps the low half of each entry: the index.
    m_ascending = m_reversed = false;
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

} // namespace clscope::ui
