#include "core/query/roofline.h"

#include "core/base/words.h"
#include "core/query/occupancy.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

namespace clscope::query {
namespace {

using twin::Space;

/// Three figures, but no decimals on a whole number.
std::string shortNumber(double number) {
    return number >= 999.5 ? fmt::format("{:.0f}", number) : fmt::format("{:.3g}", number);
}

std::string withPrefix(double number, std::string_view unit) {
    constexpr std::array prefixes{"", "k", "M", "G", "T", "P", "E"};
    std::size_t prefix = 0;
    for (; number >= 999.5 && prefix + 1 < prefixes.size(); ++prefix)
        number /= 1000;
    return shortNumber(number) + (prefix == 0 && unit.empty() ? "" : " ") + prefixes[prefix] +
           std::string(unit);
}

struct LimitWords {
    std::string_view key, name, peak;
};
constexpr std::array<LimitWords, 8> limitWords{
    {{"memory", "memory", "this device's bandwidth"},
     {"cache", "cached memory", "the bandwidth of this device's caches"},
     {"local-memory", "local memory", "this device's local bandwidth"},
     {"arithmetic", "arithmetic", "this device's peak"},
     {"integer", "integer work", "this device's peak"},
     {"parallelism", "too few groups", ""},
     {"latency", "latency", ""},
     {"", "not known", ""}}};

const LimitWords& wordsOf(Limit limit) {
    return limitWords[static_cast<std::size_t>(limit)];
}

/// How near the launch is to each roof, in the order of Limit.
std::array<double, 5> sharesOfRoofs(const twin::Profile& profile, const LineTotals& totals, double seconds) {
    const twin::Peaks& peaks = profile.peaks;
    const auto shareOf = [seconds](std::uint64_t work, std::uint64_t peak) {
        return ratioOf(static_cast<double>(work), static_cast<double>(peak) * seconds);
    };
    return {shareOf(profile.distinctBytes, peaks.memoryBytes),
            shareOf(totals.globalBytes(), peaks.cacheBytes),
            shareOf(totals.bytesIn(Space::Local), peaks.localBytes),
            shareOf(totals.flops - totals.doubleFlops, peaks.flops) +
                shareOf(totals.doubleFlops, peaks.doubleFlops),
            shareOf(totals.integerOperations, peaks.integerOperations)};
}

/// For a launch that is near no roof.
void weighEvidence(const twin::Profile& profile, const LineTotals& totals, Nanoseconds time, Bound& bound) {
    constexpr double mostOfTheTime = 0.6;
    if (isBrief(profile, time)) {
        bound.limit = Limit::Latency;
        bound.verdict = "so short that starting it takes much of its time";
    } else if (filledShareOf(profile.filling) <= underfilledShare) {
        bound.limit = Limit::Parallelism;
        bound.verdict = "held back by too few groups: it has " + describeFilling(profile.filling);
    } else if (profile.filling.isGpu && hasMeasuredLines(profile) && totals.globalShare >= mostOfTheTime) {
        bound.limit = Limit::Latency;
        bound.verdict = "held back by waiting for global memory";
    } else {
        bound.verdict = "near none of this device's roofs, so what bounds it is not known";
    }
    if (bound.share >= 0.05)
        bound.evidence =
            fmt::format("The nearest roof is {}, at {}.", nameOf(bound.nearestRoof), percentOf(bound.share));
}

} // namespace

bool isBrief(const twin::Profile& profile, Nanoseconds time) {
    constexpr Nanoseconds briefOnGpu = 10'000;
    return profile.filling.isGpu && time > 0 && time < briefOnGpu;
}

std::optional<Bound> boundOf(const twin::Profile& profile, Nanoseconds time) {
    constexpr double nearRoof = 0.5, aboveRoof = 1.1, hotLine = 0.3;
    if (time <= 0 || profile.peaks.flops == 0 || profile.peaks.memoryBytes == 0)
        return {};
    const LineTotals totals = totalsOf(profile);
    const double seconds = static_cast<double>(time) / 1e9;
    // To beat a roof by far, the data must have been in the caches, or the compiler has saved that work. Then
    // the count says nothing of the time.
    std::array shares = sharesOfRoofs(profile, totals, seconds);
    std::ranges::replace_if(shares, [](double share) { return share > aboveRoof; }, 0.0);
    const auto* nearest = std::ranges::max_element(shares);
    Bound bound{.nearestRoof = *nearest > 0 ? static_cast<Limit>(nearest - shares.data()) : Limit::Unknown,
                .share = std::min(*nearest, 1.0),
                .flopsPerSecond = static_cast<double>(totals.flops) / seconds};
    if (bound.share >= nearRoof) {
        bound.limit = bound.nearestRoof;
        bound.verdict = fmt::format("bound by {}, at {} of {}",
                                    nameOf(bound.limit == Limit::Cache ? Limit::Memory : bound.limit),
                                    percentOf(bound.share), wordsOf(bound.limit).peak);
    } else {
        weighEvidence(profile, totals, time, bound);
    }
    if (const double repeats =
            ratioOf(static_cast<double>(totals.globalBytes()), static_cast<double>(profile.distinctBytes));
        bound.limit == Limit::Cache && repeats >= 2)
        bound.evidence = fmt::format("It asks for each byte about {:.0f} times.", repeats);
    const std::vector<LineTotals> lines = totalsByLine(profile);
    if (const auto hottest = std::ranges::max_element(lines, {}, &LineTotals::timeShare);
        hottest != lines.end() && hottest->timeShare >= hotLine) {
        const twin::Line& line = profile.lines[hottest - lines.begin()].line;
        bound.hotLine = fmt::format(
            "Line {}{} has {}{} of its time", line.number,
            line.file.empty() ? "" : " of " + std::filesystem::path(line.file).filename().string(),
            hasMeasuredLines(profile) ? "" : "an estimated ", percentOf(hottest->timeShare));
    }
    return bound;
}

std::string Bound::message() const {
    std::vector<std::string> sentences{fmt::format("It is {}.", verdict), evidence};
    if (limit <= Limit::Integer)
        sentences.front() = fmt::format("B{}.", verdict.substr(1));
    if (!hotLine.empty())
        sentences.insert(limit == Limit::Unknown ? sentences.begin() : sentences.end(), hotLine + '.');
    std::erase(sentences, "");
    return joined(sentences, " ");
}

std::string_view keyOf(Limit limit) {
    return wordsOf(limit).key;
}

std::string_view nameOf(Limit limit) {
    return wordsOf(limit).name;
}

double intensityOf(const twin::Counts& counts) {
    return ratioOf(static_cast<double>(counts.flops), static_cast<double>(counts.bytesIn(Space::Global)));
}

std::string describeWork(const twin::Profile& profile) {
    const LineTotals totals = totalsOf(profile);
    const double intensity = intensityOf(totals);
    const auto count = [](std::uint64_t number) {
        return number == 0 ? "no" : formatRounded(static_cast<double>(number));
    };
    return fmt::format("One launch does {} flops{}{}, and moves {} of global memory{}.", count(totals.flops),
                       totals.integerOperations == 0
                           ? ""
                           : fmt::format("{} {} integer operations", totals.atomics == 0 ? " and" : ",",
                                         count(totals.integerOperations)),
                       totals.atomics == 0 ? "" : fmt::format(" and {} atomics", count(totals.atomics)),
                       formatBytes(totals.globalBytes()),
                       intensity > 0 ? fmt::format(": {} flops a byte", shortNumber(intensity)) : "");
}

std::string formatRounded(double number) {
    return withPrefix(std::round(number), "");
}

std::string formatFlopRate(double perSecond) {
    return withPrefix(perSecond, "FLOP/s");
}

} // namespace clscope::query
