#pragma once

#include "core/base/units.h"
#include "core/query/line_costs.h"

#include <optional>

/// What a profile means, in figures and in words: the same in the app, in reports and in the lab.
namespace clscope::query {

enum class Limit : std::uint8_t {
    // The roofs.
    Memory,
    Cache,
    LocalMemory,
    Arithmetic,
    Integer,
    // What the evidence shows of a kernel that is near none.
    Parallelism,
    Latency,
    Unknown
};

/// A launch against the device's peaks.
struct Bound {
    Limit limit = Limit::Unknown;
    Limit nearestRoof = Limit::Unknown;
    double share = 0; ///< Of that roof: at most 1.
    double flopsPerSecond = 0;
    std::string verdict;  ///< "bound by memory, at 62% of this device's bandwidth"
    std::string evidence; ///< A sentence, or empty.
    std::string hotLine;  ///< "Line 30 has 99% of its time", if one has much.

    /// All three as sentences. The line comes first if the limit is unknown.
    std::string message() const;
};
/// Whether starting the launch takes much of its time, which no change to its lines can save.
bool isBrief(const twin::Profile& profile, Nanoseconds time);
/// Nothing without a time, or without peaks.
std::optional<Bound> boundOf(const twin::Profile& profile, Nanoseconds time);
std::string_view keyOf(Limit limit);  ///< "local-memory", or empty if it is unknown. Scripts rely on these.
std::string_view nameOf(Limit limit); ///< "local memory"
/// "One launch does 33.6 M flops and moves 8.3 MiB of global memory: 3.88 flops a byte."
std::string describeWork(const twin::Profile& profile);
/// The flops for each byte of global memory. Zero if it lacks either.
double intensityOf(const twin::Counts& counts);

std::string formatRounded(double number);     ///< "512", "33.6 M"
std::string formatFlopRate(double perSecond); ///< "12.3 GFLOP/s"

inline constexpr std::string_view countsAreOfSource =
    "The counts are of the source, not of the instructions that the compiler made of it.";

} // namespace clscope::query
