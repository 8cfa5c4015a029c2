#pragma once

#include "core/data/array.h"

#include <limits>
#include <memory>
#include <span>
#include <stop_token>

namespace clscope::data {

using SharedArray = std::shared_ptr<const Array>;

/// A value passes when |value - expected| <= absolute + relative * |expected|, or when both are NaN.
/// Whole numbers get the absolute part only.
struct Tolerance {
    double absolute = 0;
    double relative = 0;
    bool operator==(const Tolerance&) const = default;
};

/// An array's values as doubles, or its differences from a reference with as many values. Nothing is copied.
struct Samples {
    SharedArray array;
    SharedArray reference;
    Tolerance tolerance; ///< A difference within it reads as zero.

    std::size_t size() const { return array->values(); }
    void read(std::size_t first, std::span<double> values) const;
    double operator[](std::size_t index) const;
};

struct Extremes {
    double low = std::numeric_limits<double>::infinity();
    double high = -std::numeric_limits<double>::infinity();

    bool empty() const { return low > high; }
    void include(const Extremes& other) {
        low = std::min(low, other.low);
        high = std::max(high, other.high);
    }
};

/// The extremes and the mean are those of the finite values.
struct Summary {
    static constexpr std::size_t blockSize = 4096;
    struct Block {
        Extremes extremes;
        bool finite = true;
    };

    Extremes extremes;
    double mean = 0;
    std::uint64_t nans = 0;
    std::uint64_t infinities = 0;
    std::uint64_t nonzero = 0;
    /// So that a plot or a search costs blocks, not values.
    std::vector<Block> blocks;
};

Summary summarize(const Samples& samples, const std::stop_token& stop = {});
/// "min 0, max 1023, mean 511.5", and how many are not finite.
std::string describeSummary(const Summary& summary, Scalar scalar);
/// Exact for short ranges; a range of many blocks is widened to whole blocks.
Extremes extremesBetween(const Samples& samples, const Summary& summary, std::size_t first, std::size_t end);
/// Counts of the finite values in equal bins over `range`.
std::vector<std::uint64_t> histogram(const Samples& samples, Extremes range, std::size_t bins,
                                     const std::stop_token& stop = {});

enum class Sought : std::uint8_t { NotFinite, Nonzero };
/// The first such value at or after `from`, wrapping around.
std::optional<std::size_t> findNext(const Samples& samples, const Summary& summary, std::size_t from,
                                    Sought sought);

/// Allows for sums taken in another order, and little more. The absolute part, which matters where terms
/// cancel, is scaled to the typical expected value. Whole numbers must be exact.
Tolerance suggestedTolerance(Scalar scalar, const Array& expected);

struct Agreement {
    bool equal = true;
    std::uint64_t mismatches = 0;
    double largestDifference = 0; ///< Among the mismatches.
    std::string text;             ///< "3 of 1,024 values differ; the first is [7]: 1.5, expected 2"
};
Agreement compare(const SharedArray& actual, const SharedArray& expected, Tolerance tolerance);

} // namespace clscope::data
