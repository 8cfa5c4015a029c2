#pragma once

#include "core/lab/tuning/space.h"

#include <random>

namespace clscope::lab {

/// Chooses which variant of a space to try next. Several may be under way at once.
///
/// The guided strategy begins with random variants. From then on it fits a forest of randomised regression
/// trees to the speeds so far, and takes the variant with the largest expected gain over the best. The trees
/// also split on products and ratios of two parameters, since work-group sizes and register counts are such.
class Search {
public:
    Search(const VariantSpace& space, Strategy strategy, std::uint64_t seed);

    /// Nothing once every variant has been taken.
    std::optional<std::size_t> next();
    /// Keeps next() from giving that variant.
    void take(std::size_t variant);
    /// No time stands for a variant that cannot run or is wrong.
    void record(std::size_t variant, std::optional<double> time);

private:
    std::vector<float> coordinatesOf(std::size_t variant) const;
    std::size_t randomUntaken();
    std::vector<std::size_t> candidates();
    std::size_t mostPromising();

    const VariantSpace& m_space;
    Strategy m_strategy;
    std::mt19937_64 m_random;
    std::vector<std::vector<float>> m_positions; ///< Of each axis's values.
    std::vector<bool> m_taken;
    std::size_t m_takenCount = 0;
    std::size_t m_firstUntaken = 0;
    std::vector<std::pair<double, std::size_t>> m_speeds; ///< With their variants, the fastest first.
};

} // namespace clscope::lab
