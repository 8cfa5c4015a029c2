#pragma once

#include "core/base/units.h"
#include "core/twin/profile.h"

#include <optional>

/// What a profile means, in figures and in words: the same in the app, in reports and in the lab.
namespace clscope::query {

/// The sums over some lines. Sectors and passes are estimates, from the sampled warps.
struct LineTotals : twin::Counts {
    double sectors = 0;
    double leastSectors = 0;
    double passes = 0;
    double leastPasses = 0;

    std::uint64_t globalBytes() const { return bytesIn(twin::Space::Global); }
};
std::vector<LineTotals> totalsByLine(const twin::Profile& profile);
LineTotals totalsOf(const twin::Profile& profile);

/// Whether an access costs at least twice what it would with its bytes side by side.
bool isWasteful(const twin::AccessPattern& pattern);
/// The share of the kernel's time that work-items would spend waiting there, if every operation took as long.
double idleShareOf(const twin::Profile& profile, const twin::DivergentBranch& branch);
/// "argument 0 (in)", "local array 'tile'", "global memory"
std::string objectOf(const twin::AccessPattern& pattern);
/// "32 sectors a request, where 4 would do"
std::string describeCost(const twin::AccessPattern& pattern);
/// For each line, a sentence on each access or branch of it that wastes much.
std::vector<std::vector<std::string>> remarksByLine(const twin::Profile& profile);

enum class Limit : std::uint8_t { Memory, Cache, LocalMemory, Arithmetic };

/// A launch against the device's peaks.
struct Bound {
    Limit limit = Limit::Memory; ///< The one that it comes nearest to.
    double share = 0;            ///< Of that peak.
    double flopsPerSecond = 0;
    double bytesPerSecond = 0; ///< Of global memory, as the source asks for them.
};
/// Nothing without a time, without peaks, or for a kernel that neither computes nor moves anything.
std::optional<Bound> boundOf(const twin::Profile& profile, Nanoseconds time);
std::string_view keyOf(Limit limit);  ///< "local-memory". Scripts rely on these.
std::string_view nameOf(Limit limit); ///< "local memory"
/// "Bound by memory, at 62% of this device's bandwidth."
std::string describeBound(const twin::Profile& profile, const Bound& bound);
/// "One launch does 33.6 M flops and moves 8.3 MiB of global memory: 3.88 flops a byte."
std::string describeWork(const twin::Profile& profile);
/// The flops for each byte of global memory. Zero if it lacks either.
double intensityOf(const twin::Counts& counts);

std::string formatRounded(double number);     ///< "512", "33.6 M"
std::string formatFlopRate(double perSecond); ///< "12.3 GFLOP/s"

inline constexpr std::string_view countsAreOfSource =
    "These are counts of the source, not of the instructions that the compiler made of it.";

} // namespace clscope::query
