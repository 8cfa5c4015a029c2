#include "core/query/line_costs.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace clscope::query {
namespace {

using twin::Space;

double real(std::uint64_t number) {
    return static_cast<double>(number);
}

/// A guess at a line's time on each kind of memory, in the unit of LineWork::weight.
struct MemoryWeights {
    double global = 0;
    double local = 0;

    MemoryWeights(const LineTotals& line, bool onGpu) {
        constexpr double ofSector = 32, ofPass = 32, ofAtomic = 30, bytesOfOne = 2;
        // A CPU has no banks, and its caches hide much of what a warp's sectors would cost.
        global = std::max(line.sectors * ofSector / (onGpu ? 1 : 4), real(line.globalBytes()) / bytesOfOne) +
                 real(line.atomics) * ofAtomic;
        local = std::max(
            onGpu ? line.passes * ofPass : 0,
            real(line.bytesIn(Space::Local) + line.bytesIn(Space::Constant) + line.bytesIn(Space::Generic)) /
                (2 * bytesOfOne));
    }
};

/// Whether an access costs about twice what it would with its bytes side by side, or more.
bool isWasteful(const twin::AccessPattern& pattern) {
    // A few sectors more come from rows that don't begin at one, or from a group of several short rows.
    const double slack = pattern.space == Space::Local ? 0.9 : 3.5;
    const double cost = ratioOf(real(pattern.cost), real(pattern.requests)),
                 least = ratioOf(real(pattern.leastCost), real(pattern.requests));
    return cost >= 1.9 * least && cost - least >= slack;
}

bool isContended(const twin::AccessPattern& atomic) {
    constexpr std::uint64_t manyAtOneAddress = 8;
    return atomic.cost > 0 && atomic.cost >= manyAtOneAddress * atomic.leastCost;
}

std::string remarkOn(const Waste& waste) {
    if (waste.branch)
        return fmt::format("Warps part here, and go on with about {} of their work-items.",
                           percentOf(ratioOf(real(waste.branch->operations),
                                             real(waste.branch->operations + waste.branch->idleOperations))));
    const twin::AccessPattern& pattern = *waste.pattern;
    if (waste.kind == Waste::Kind::ContendedAtomic)
        return fmt::format("The atomic on {} has {}.", objectOf(pattern), describeContention(pattern));
    return fmt::format("{} {} takes {}.",
                       !pattern.writes ? "Reading"
                       : pattern.reads ? "Updating"
                                       : "Writing",
                       objectOf(pattern), describeCost(pattern));
}

} // namespace

double ratioOf(double part, double whole) {
    return whole <= 0 ? 0 : part / whole;
}

std::string percentOf(double share) {
    return share < 0.005 ? "under 1%" : fmt::format("{:.0f}%", 100 * share);
}

bool hasMeasuredLines(const twin::Profile& profile) {
    return std::ranges::any_of(profile.work, &twin::LineWork::ticks);
}

std::string describeLineTimes(const twin::Profile& profile) {
    return hasMeasuredLines(profile)
               ? "The lines' shares of the time were measured with the device's clock. Lines that are too "
                 "quick for it go by how often they ran."
               : fmt::format("The lines' shares of the time are estimates from their counts, because {}.",
                             profile.whyNotTimed);
}

std::string formatTimeShare(const twin::Profile& profile, double share) {
    return (hasMeasuredLines(profile) ? "" : "≈ ") + (share < 0.005 ? "<1%" : percentOf(share));
}

std::vector<LineTotals> totalsByLine(const twin::Profile& profile) {
    std::vector<LineTotals> totals;
    totals.reserve(profile.lines.size());
    for (std::size_t i = 0; i < profile.lines.size(); ++i)
        totals.push_back({profile.lines[i], profile.work[i].integerOperations, profile.work[i].atomics});
    for (const twin::AccessPattern& pattern : profile.patterns) {
        LineTotals& line = totals[pattern.line];
        const bool isLocal = pattern.space == Space::Local;
        (isLocal ? line.passes : line.sectors) += pattern.inLaunch(pattern.cost);
        (isLocal ? line.leastPasses : line.leastSectors) += pattern.inLaunch(pattern.leastCost);
    }
    const bool isMeasured = hasMeasuredLines(profile);
    double whole = 0;
    for (std::size_t i = 0; i < totals.size(); ++i) {
        const MemoryWeights memory(totals[i], profile.filling.isGpu);
        const double weight = real(profile.work[i].weight) + memory.global + memory.local;
        totals[i].globalShare = ratioOf(memory.global, weight);
        whole += totals[i].timeShare = isMeasured ? real(profile.work[i].ticks) : weight;
    }
    for (LineTotals& line : totals)
        line.timeShare = ratioOf(line.timeShare, whole);
    return totals;
}

LineTotals totalsOf(const twin::Profile& profile) {
    LineTotals sum;
    for (const LineTotals& line : totalsByLine(profile)) {
        sum.flops += line.flops;
        sum.doubleFlops += line.doubleFlops;
        sum.integerOperations += line.integerOperations;
        sum.atomics += line.atomics;
        sum.globalShare += line.timeShare * line.globalShare;
        std::ranges::transform(sum.bytes, line.bytes, sum.bytes.begin(), std::plus());
        for (const auto figure : {&LineTotals::sectors, &LineTotals::leastSectors, &LineTotals::passes,
                                  &LineTotals::leastPasses, &LineTotals::timeShare})
            sum.*figure += line.*figure;
    }
    return sum;
}

std::vector<Waste> wastesOf(const twin::Profile& profile) {
    const std::vector<LineTotals> lines = totalsByLine(profile);
    // What part of a line's time is needless is judged by its weight on a GPU.
    const auto gainOf = [&](std::uint32_t index, double needlessWeight) {
        const MemoryWeights memory(lines[index], true);
        return lines[index].timeShare * std::min(ratioOf(needlessWeight, real(profile.work[index].weight) +
                                                                             memory.global + memory.local),
                                                 1.0);
    };
    std::vector<Waste> wastes;
    for (const twin::AccessPattern& pattern : profile.patterns)
        if (isWasteful(pattern))
            wastes.push_back(
                {pattern.space == Space::Local ? Waste::Kind::BankConflict : Waste::Kind::Uncoalesced,
                 pattern.line,
                 gainOf(pattern.line, twin::warpItems * pattern.inLaunch(pattern.cost - pattern.leastCost)),
                 &pattern});
    for (const twin::AccessPattern& atomic : profile.atomics)
        if (isContended(atomic))
            wastes.push_back({Waste::Kind::ContendedAtomic, atomic.line,
                              lines[atomic.line].timeShare *
                                  ratioOf(real(atomic.executions), real(lines[atomic.line].atomics)) *
                                  (1 - ratioOf(real(atomic.leastCost), real(atomic.cost))),
                              &atomic});
    constexpr double muchIdle = 0.1;
    for (const twin::DivergentBranch& branch : profile.divergentBranches)
        if (const double idle =
                ratioOf(real(branch.idleOperations), real(profile.operations + branch.idleOperations));
            idle >= muchIdle)
            wastes.push_back({Waste::Kind::Divergence, branch.line, idle, nullptr, &branch});
    return wastes;
}

std::string describeGain(const twin::Profile& profile, double gain) {
    return fmt::format("Fixing it could gain up to an estimated {} of the kernel's time{}.",
                       percentOf(std::min(gain, 0.99)),
                       profile.filling.isGpu ? "" : ", most of that only on a GPU");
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
        return std::round(10 * ratioOf(real(sum), real(pattern.requests))) / 10;
    };
    return fmt::format("{:g} {} a warp, where {:g} would do", mean(pattern.cost),
                       pattern.space == Space::Local ? "passes through the banks" : "sectors",
                       mean(pattern.leastCost));
}

std::string describeContention(const twin::AccessPattern& atomic) {
    return fmt::format("{:.0f} work-items of a warp at each address",
                       ratioOf(real(atomic.cost), real(atomic.leastCost)));
}

std::vector<std::vector<std::string>> remarksByLine(const twin::Profile& profile) {
    std::map<std::pair<std::uint32_t, std::string>, double> gains;
    for (const Waste& waste : wastesOf(profile))
        gains[{waste.line, remarkOn(waste)}] += waste.gain;
    std::vector<std::vector<std::string>> remarks(profile.lines.size());
    for (const auto& [remark, gain] : gains)
        if (gain >= trivialGain)
            remarks[remark.first].push_back(remark.second + ' ' + describeGain(profile, gain));
    return remarks;
}

} // namespace clscope::query
