#pragma once

#include "core/twin/profile.h"

/// What each line of a profile does and takes, and what is wasted there.
namespace clscope::query {

/// The sums over some lines. Sectors and passes are estimates, from the sampled warps.
struct LineTotals : twin::Counts {
    std::uint64_t integerOperations = 0;
    std::uint64_t atomics = 0;
    double sectors = 0;
    double leastSectors = 0;
    double passes = 0;
    double leastPasses = 0;
    double timeShare = 0;   ///< Of the kernel's time: see hasMeasuredLines().
    double globalShare = 0; ///< A guess at how much of a line's own time is for global memory.

    std::uint64_t globalBytes() const { return bytesIn(twin::Space::Global); }
};
std::vector<LineTotals> totalsByLine(const twin::Profile& profile);
LineTotals totalsOf(const twin::Profile& profile);

/// Whether the shares of time come from the device's clock. Otherwise they are estimates, from the counts.
bool hasMeasuredLines(const twin::Profile& profile);
/// Says which it is, and why.
std::string describeLineTimes(const twin::Profile& profile);
/// "62%", "<1%", or "≈ 62%" for an estimate.
std::string formatTimeShare(const twin::Profile& profile, double share);

/// Something that a GPU does badly on one line.
struct Waste {
    enum class Kind : std::uint8_t { Uncoalesced, BankConflict, ContendedAtomic, Divergence };

    Kind kind{};
    std::uint32_t line = 0;
    double gain = 0; ///< The most of the kernel's time that mending it could save.
    const twin::AccessPattern* pattern = nullptr; ///< It has one of these two.
    const twin::DivergentBranch* branch = nullptr;
};
std::vector<Waste> wastesOf(const twin::Profile& profile);
/// A gain below this is not worth a word.
inline constexpr double trivialGain = 0.05;
/// "Fixing it could gain up to 40% of the kernel's time."
std::string describeGain(const twin::Profile& profile, double gain);

/// "argument 0 (in)", "local array 'tile'", "global memory"
std::string objectOf(const twin::AccessPattern& pattern);
/// "32 sectors a warp, where 4 would do"
std::string describeCost(const twin::AccessPattern& pattern);
/// "32 work-items of a warp at each address"
std::string describeContention(const twin::AccessPattern& atomic);
/// For each line, what it wastes that is worth mending, with the gain.
std::vector<std::vector<std::string>> remarksByLine(const twin::Profile& profile);

/// Zero if there is no whole.
double ratioOf(double part, double whole);
std::string percentOf(double share); ///< "62%", "under 1%"

} // namespace clscope::query
