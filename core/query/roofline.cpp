#include "core/query/roofline.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clscope::query {
namespace {

using twin::Space;

double ratioOf(std::uint64_t part, std::uint64_t whole) {
    return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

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

std::string percentOf(double share) {
    return share < 0.005 ? "under 1%" : fmt::format("{:.0f}%", 100 * share);
}

} // namespace

std::vector<LineTotals> totalsByLine(const twin::Profile& profile) {
    std::vector<LineTotals> totals;
    totals.reserve(profile.lines.size());
    for (const twin::Counts& line : profile.lines)
        totals.push_back({line});
    for (const twin::AccessPattern& pattern : profile.patterns) {
        LineTotals& line = totals[pattern.line];
        const bool isLocal = pattern.space == Space::Local;
        (isLocal ? line.passes : line.sectors) += pattern.inLaunch(pattern.cost);
        (isLocal ? line.leastPasses : line.leastSectors) += pattern.inLaunch(pattern.leastCost);
    }
    return totals;
}

LineTotals totalsOf(const twin::Profile& profile) {
    LineTotals sum;
    for (const LineTotals& line : totalsByLine(profile)) {
        sum.flops += line.flops;
        sum.doubleFlops += line.doubleFlops;
        std::ranges::transform(sum.bytes, line.bytes, sum.bytes.begin(), std::plus());
        for (const auto figure :
             {&LineTotals::sectors, &LineTotals::leastSectors, &LineTotals::passes, &LineTotals::leastPasses})
            sum.*figure += line.*figure;
    }
    return sum;
}

bool isWasteful(const twin::AccessPattern& pattern) {
    // A few sectors more come from rows that don't begin at one, or from a group of several short rows.
    const double slack = pattern.space == Space::Local ? 0.9 : 3.5;
    const double cost = ratioOf(pattern.cost, pattern.requests),
                 least = ratioOf(pattern.leastCost, pattern.requests);
    return cost >= 1.9 * least && cost - least >= slack;
}

double idleShareOf(const twin::Profile& profile, const twin::DivergentBranch& branch) {
    return ratioOf(branch.idleOperations, profile.operations + branch.idleOperations);
}

std::string objectOf(const twin::AccessPattern& pattern) {
    const char* space = pattern.space == Space::Local ? "local" : "global";
    if (pattern.argument >= 0)
        return fmt::format("argument {} ({})", pattern.argument, pattern.object);
    return pattern.object.empty() ? fmt::format("{} memory", space)
                                  : fmt::format("{} array '{}'", space, pattern.object);
}

std::string describeCost(const twin::AccessPattern& pattern) {
    const auto mean = [&pattern](std::uint64_t sum) {
        return std::round(10 * ratioOf(sum, pattern.requests)) / 10;
    };
    return fmt::format("{:g} {} a warp, where {:g} would do", mean(pattern.cost),
                       pattern.space == Space::Local ? "passes through the banks" : "sectors",
                       mean(pattern.leastCost));
}

std::vector<std::vector<std::string>> remarksByLine(const twin::Profile& profile) {
    constexpr double worthSaying = 0.1;
    std::vector<std::vector<std::string>> remarks(profile.lines.size());
    const auto add = [&remarks](std::uint32_t line, const std::string& text) {
        if (std::ranges::find(remarks[line], text) == remarks[line].end())
            remarks[line].push_back(text);
    };
    for (const twin::AccessPattern& pattern : profile.patterns)
        if (isWasteful(pattern))
            add(pattern.line, fmt::format("{} {} takes {}.",
                                          !pattern.writes ? "Reading"
                                          : pattern.reads ? "Updating"
                                                          : "Writing",
                                          objectOf(pattern), describeCost(pattern)));
    for (const twin::DivergentBranch& branch : profile.divergentBranches)
        if (idleShareOf(profile, branch) >= worthSaying)
            add(branch.line, fmt::format("Warps part here, and go on with about {} of their work-items.",
                                         percentOf(ratioOf(branch.operations,
                                                           branch.operations + branch.idleOperations))));
    return remarks;
}

std::optional<Bound> boundOf(const twin::Profile& profile, Nanoseconds time) {
    const twin::Peaks& peaks = profile.peaks;
    if (time <= 0 || peaks.flops == 0 || peaks.memoryBytes == 0)
        return {};
    const LineTotals totals = totalsOf(profile);
    const double seconds = static_cast<double>(time) / 1e9;
    // The least time that each limit allows, in the order of Limit.
    std::array least{ratioOf(profile.distinctBytes, peaks.memoryBytes),
                     ratioOf(totals.globalBytes(), peaks.cacheBytes),
                     ratioOf(totals.bytesIn(Space::Local), peaks.localBytes),
                     ratioOf(totals.flops - totals.doubleFlops, peaks.flops) +
                         ratioOf(totals.doubleFlops, peaks.doubleFlops)};
    // To beat the memory by far, the data must have been in the caches already.
    if (least[0] > 1.1 * seconds && least[1] > 0)
        least[0] = 0;
    const auto* nearest = std::ranges::max_element(least);
    if (*nearest <= 0)
        return {};
    return Bound{static_cast<Limit>(nearest - least.data()), *nearest / seconds,
                 static_cast<double>(totals.flops) / seconds,
                 static_cast<double>(totals.globalBytes()) / seconds};
}

std::string_view keyOf(Limit limit) {
    return std::array{"memory", "cache", "local-memory", "arithmetic"}[static_cast<std::size_t>(limit)];
}

std::string_view nameOf(Limit limit) {
    return std::array{"memory", "cached memory", "local memory",
                      "arithmetic"}[static_cast<std::size_t>(limit)];
}

std::string describeBound(const twin::Profile& profile, const Bound& bound) {
    constexpr std::array peaks{"this device's bandwidth", "the bandwidth of this device's caches",
                               "this device's local bandwidth", "this device's peak"};
    const char* peak = peaks[static_cast<std::size_t>(bound.limit)];
    std::string text = fmt::format("Bound by {}, at {} of {}.",
                                   nameOf(bound.limit == Limit::Cache ? Limit::Memory : bound.limit),
                                   percentOf(bound.share), peak);
    if (const double repeats = ratioOf(totalsOf(profile).globalBytes(), profile.distinctBytes);
        bound.limit == Limit::Cache && repeats >= 2)
        text += fmt::format(" It asks for each byte about {:.0f} times.", repeats);
    const auto remarks = remarksByLine(profile);
    if (bound.share < 0.2 && std::ranges::all_of(remarks, &std::vector<std::string>::empty))
        text += " That is far below the roof: latency, integer work or too few work-items may hold it back.";
    else if (bound.share < 0.2)
        text += " That is far below the roof: its profile marks the lines that may hold it back.";
    if (bound.share > 1.1)
        text +=
            " That is above the roof, so the compiler has saved some of the work that the source asks for.";
    return text;
}

double intensityOf(const twin::Counts& counts) {
    return ratioOf(counts.flops, counts.bytesIn(Space::Global));
}

std::string describeWork(const twin::Profile& profile) {
    const LineTotals totals = totalsOf(profile);
    const double intensity = intensityOf(totals);
    return fmt::format("One launch does {} flops and moves {} of global memory{}.",
                       totals.flops == 0 ? "no" : formatRounded(static_cast<double>(totals.flops)),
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
