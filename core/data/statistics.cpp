#include "core/data/statistics.h"

#include "core/base/units.h"
#include "core/base/words.h"
#include "core/data/scalars.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

namespace clscope::data {
namespace {

using Block = std::array<double, Summary::blockSize>;

void decodeValues(const Array& array, std::size_t first, std::span<double> values) {
    withScalar(array.type.scalar, [&]<typename Value>(Value) {
        const bool padded = array.type.width == 3;
        for (std::size_t index = first; double& value : values) {
            value = static_cast<double>(
                loadAs<Value>(&array.bytes[(padded ? index + index / 3 : index) * sizeof(Value)]));
            ++index;
        }
    });
}

/// Calls `visit(first, values)` for each block until it returns false.
template <typename Visit>
void forEachBlock(const Samples& samples, std::size_t first, std::size_t end, Visit visit) {
    Block block;
    for (; first < end; first += block.size()) {
        const std::span values(block.data(), std::min(block.size(), end - first));
        samples.read(first, values);
        if (!visit(first, values))
            return;
    }
}

} // namespace

void Samples::read(std::size_t first, std::span<double> values) const {
    decodeValues(*array, first, values);
    const double relative = isFloating(array->type.scalar) ? tolerance.relative : 0;
    Block expected;
    for (std::size_t done = 0; reference && done < values.size(); done += expected.size()) {
        const std::size_t count = std::min(expected.size(), values.size() - done);
        decodeValues(*reference, first + done, {expected.data(), count});
        for (std::size_t index = 0; index < count; ++index) {
            double& value = values[done + index];
            const double wanted = expected[index];
            double difference =
                value == wanted || (std::isnan(value) && std::isnan(wanted)) ? 0 : value - wanted;
            if (std::abs(value) >= 0x1p53 && std::isfinite(value)) // A double may have rounded a long.
                difference =
                    static_cast<double>((*array)[first + done + index] - (*reference)[first + done + index]);
            const bool within = std::isfinite(difference) &&
                                std::abs(difference) <= tolerance.absolute + relative * std::abs(wanted);
            value = within ? 0 : difference;
        }
    }
}

double Samples::operator[](std::size_t index) const {
    double value = 0;
    read(index, {&value, 1});
    return value;
}

Summary summarize(const Samples& samples, const std::stop_token& stop) {
    Summary summary;
    long double total = 0;
    forEachBlock(samples, 0, samples.size(), [&](std::size_t, std::span<const double> values) {
        Summary::Block block;
        double sum = 0;
        std::uint64_t nonzero = 0;
        for (const double value : values) {
            nonzero += value != 0;
            if (std::isfinite(value)) {
                block.extremes.include({value, value});
                sum += value;
            } else {
                block.finite = false;
                ++(std::isnan(value) ? summary.nans : summary.infinities);
            }
        }
        total += sum;
        summary.nonzero += nonzero;
        summary.extremes.include(block.extremes);
        summary.blocks.push_back(block);
        return !stop.stop_requested();
    });
    summary.mean = static_cast<double>(total / (samples.size() - summary.nans - summary.infinities));
    return summary;
}

std::string describeSummary(const Summary& summary, Scalar scalar) {
    // A long that passed through a double is shown as that double.
    const Scalar shown = bytesOf(scalar) == 8 ? Scalar::Double : scalar;
    std::vector<std::string> parts;
    if (!summary.extremes.empty())
        parts.push_back(fmt::format("min {}, max {}, mean {:.7g}", formatNumber(shown, summary.extremes.low),
                                    formatNumber(shown, summary.extremes.high), summary.mean));
    if (summary.nans > 0)
        parts.push_back(formatCount(summary.nans) + " NaN");
    if (summary.infinities > 0)
        parts.push_back(formatCount(summary.infinities) + " Inf");
    return joined(parts);
}

Extremes extremesBetween(const Samples& samples, const Summary& summary, std::size_t first, std::size_t end) {
    Extremes extremes;
    if (end - first >= Summary::blockSize) {
        for (std::size_t block = first / Summary::blockSize; block * Summary::blockSize < end; ++block)
            extremes.include(summary.blocks[block].extremes);
        return extremes;
    }
    forEachBlock(samples, first, end, [&](std::size_t, std::span<const double> values) {
        for (const double value : values)
            if (std::isfinite(value))
                extremes.include({value, value});
        return true;
    });
    return extremes;
}

std::vector<std::uint64_t> histogram(const Samples& samples, Extremes range, std::size_t bins,
                                     const std::stop_token& stop) {
    std::vector<std::uint64_t> counts(bins);
    const auto last = static_cast<double>(bins - 1);
    const double scale = range.high > range.low ? static_cast<double>(bins) / (range.high - range.low) : 0;
    forEachBlock(samples, 0, samples.size(), [&](std::size_t, std::span<const double> values) {
        for (const double value : values) {
            const double bin = (value - range.low) * scale;
            if (std::isfinite(value))
                ++counts[static_cast<std::uint32_t>(bin > 0 ? std::min(bin, last) : 0)];
        }
        return !stop.stop_requested();
    });
    return counts;
}

std::optional<std::size_t> findNext(const Samples& samples, const Summary& summary, std::size_t from,
                                    Sought sought) {
    const auto matches = [=](double value) {
        return sought == Sought::Nonzero ? value != 0 : !std::isfinite(value);
    };
    std::optional<std::size_t> found;
    from %= samples.size();
    // The first block comes up again at the end, for its values before `from`.
    for (std::size_t turn = 0; turn <= summary.blocks.size() && !found; ++turn) {
        const std::size_t number = (from / Summary::blockSize + turn) % summary.blocks.size();
        const Summary::Block& block = summary.blocks[number];
        if (block.finite && !matches(block.extremes.low) && !matches(block.extremes.high))
            continue;
        const std::size_t start = number * Summary::blockSize;
        forEachBlock(samples, turn == 0 ? from : start, std::min(samples.size(), start + Summary::blockSize),
                     [&](std::size_t first, std::span<const double> values) {
                         if (const auto value = std::ranges::find_if(values, matches); value != values.end())
                             found = first + (value - values.begin());
                         return true;
                     });
    }
    return found;
}

Tolerance suggestedTolerance(Scalar scalar, const Array& expected) {
    if (!isFloating(scalar))
        return {};
    double relative = 1e-4;
    if (scalar != Scalar::Float)
        relative = scalar == Scalar::Half ? 1e-2 : 1e-10;
    // An odd stride does not keep landing on one column or component.
    std::vector<double> magnitudes;
    const std::size_t stride = expected.values() / Summary::blockSize | 1;
    for (std::size_t index = 0; index < expected.values(); index += stride)
        if (const auto value = static_cast<double>(expected[index]); std::isfinite(value) && value != 0)
            magnitudes.push_back(std::abs(value));
    if (magnitudes.empty())
        return {0, relative};
    std::ranges::sort(magnitudes);
    return {magnitudes[magnitudes.size() / 2] * relative / 10, relative};
}

Agreement compare(const SharedArray& actual, const SharedArray& expected, Tolerance tolerance) {
    const std::string total = counted(actual->values(), "value");
    const std::string all = actual->values() == 1 ? "its value is" : "all " + total + " are";
    if (actual->values() != expected->values())
        return {false, actual->values(), 0,
                fmt::format("it has {}, and {} were expected", total, formatCount(expected->values()))};
    if (actual->type.scalar == expected->type.scalar && actual->bytes == expected->bytes)
        return {.text = all + " the same"};

    const Samples differences{actual, expected, tolerance};
    const Summary summary = summarize(differences);
    if (summary.nonzero == 0)
        return {.text = all + (tolerance == Tolerance{} ? " the same" : " within the tolerance")};
    const std::size_t first = *findNext(differences, summary, 0, Sought::Nonzero);
    const double largest = summary.nans + summary.infinities > 0
                               ? std::numeric_limits<double>::infinity()
                               : std::max(-summary.extremes.low, summary.extremes.high);
    return {false, summary.nonzero, largest,
            fmt::format("{} of {} differ, by up to {:.3g}; the first is {}: {}, expected {}",
                        formatCount(summary.nonzero), total, largest, actual->positionOf(first),
                        formatNumber(actual->type.scalar, (*actual)[first]),
                        formatNumber(expected->type.scalar, (*expected)[first]))};
}

} // namespace clscope::data
