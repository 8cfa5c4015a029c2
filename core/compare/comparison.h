#pragma once

#include "core/compare/data_trace.h"
#include "core/compare/iteration_changes.h"
#include "core/compare/kernel_builds.h"
#include "core/compare/line_changes.h"
#include "core/findings/finding.h"
#include "core/model/statistics.h"

#include <filesystem>

/// What changed between two sessions.
namespace clscope::compare {

/// A finding that stands without its model.
struct PlacedFinding {
    findings::Rule rule{};
    findings::Severity severity{};
    std::uint64_t count = 0;
    std::string message;
    std::string_view call; ///< The function's name; empty when no call fits.
    model::Frame site;
    // In the session that it came from:
    model::CallId callId;
    model::ObjectId object;
    std::string kernel;
    findings::Needs needs = findings::Needs::Nothing; ///< What a run must be recorded with to show it.
};

/// A finding that only one run has, where the other did not look.
struct OpenFinding {
    PlacedFinding finding;
    bool isOfAfter = false;
    std::string reason; ///< A clause: "the later run had no --check-kernels".
};

/// All that a comparison needs of a session, so that only one model is in memory at a time.
struct Profile {
    std::string command;
    bool truncated = false;
    Nanoseconds wall = 0;
    std::uint64_t calls = 0;
    std::uint64_t failedCalls = 0;
    std::uint64_t bytesMoved = 0; ///< Read, written, copied and mapped.
    Nanoseconds hostWaiting = 0;
    std::optional<Nanoseconds>
        deviceIdle; ///< Of the busiest device, over the whole run. None without device times.
    bool isIdleEstimated = false;
    bool isSlowedByTiming = false;
    std::uint64_t peakRequested = 0;
    std::uint64_t peakTouched = 0;
    std::uint64_t peakResident = 0; ///< Of the largest process.
    std::array<std::uint64_t, api::functionCount> callsByFunction{};
    std::vector<model::KernelStatistics> kernels;
    std::vector<PlacedFinding> findings;
    std::shared_ptr<const DataTrace> data;     ///< Null without --contents.
    std::map<std::string, KernelBuild> builds; ///< By the kernel's name.
    std::map<std::string, KernelLines> lines;
    std::optional<IterationProfile> iteration;
    session::Recording recording;
    std::vector<findings::Gap> gaps;
    std::string headline;
    /// Why it does not reach the program's own end, as a predicate: "was cut short". Empty if it does.
    std::string shortfall;
    bool skipsCalls = false;
    int exitStatus = 0;

    /// Whether its counts and totals are those of all that the program does.
    bool isWhole() const { return shortfall.empty() && !skipsCalls; }
};

Profile profileOf(const model::Model& model, const findings::Analysis& analysis);
/// Of a session file. `progress` is told the share that has been read, and cancels by returning false. Throws
/// Error.
std::optional<Profile> loadProfile(const std::filesystem::path& file,
                                   const std::function<bool(double)>& progress = {});

enum class Verdict : std::uint8_t {
    Slower, ///< The medians differ by 5% or more, and the middle halves of the times do not overlap.
    Faster,
    Similar,        ///< The medians differ by less than 5%.
    WithinSpread,   ///< They differ by more, but the middle halves overlap.
    TooFewLaunches, ///< One side has under three timed launches, so its spread is not known.
    NotTimed,
    Added,
    Removed,
    Instrumented, ///< One side's times are those of a checked copy of the kernel.
    NotSeen       ///< One side has no launch of it, but lacks a part of its run.
};
std::string_view nameOf(Verdict verdict); ///< "slower", "similar", ...

struct KernelChange {
    std::string name;
    model::DeviceTimes before; ///< With a count of zero where it was not launched.
    model::DeviceTimes after;
    Verdict verdict{};
    BuildChange build;
    LineChanges lines; ///< None unless both runs profiled it.
};

struct CallChange {
    std::string_view name;
    std::uint64_t before = 0;
    std::uint64_t after = 0;
};

struct Comparison {
    Profile before;
    Profile after;
    std::vector<KernelChange> kernels; ///< The largest change of total time first.
    std::vector<CallChange> calls;     ///< Every function that either side called; the largest change first.
    std::vector<PlacedFinding> newFindings;
    std::vector<PlacedFinding> fixedFindings;
    std::vector<PlacedFinding> remainingFindings; ///< As they are in `after`.
    std::vector<OpenFinding> openFindings;
    std::optional<DataComparison> data; ///< For the caller to add, since it reads the sessions' files.
};

Comparison compare(Profile before, Profile after);

/// One of a session's totals on both sides, in words.
struct TotalChange {
    std::string_view name;
    std::string before;
    std::string after;
    std::string change; ///< `notComparable` when the runs do not tell.
};
inline constexpr std::string_view notComparable = "can't tell";
std::vector<TotalChange> describeTotals(const Comparison& comparison);

/// It has no rows unless a loop leads in both runs.
report::Table iterationTable(const Comparison& comparison);

/// Sentences on what keeps the two runs from being compared in full. None for two plain and whole ones.
std::vector<std::string> caveatsOf(const Comparison& comparison);

/// "+25%", "-3.1%", "×12.0", "same"; "new" when `before` is zero.
std::string describeChange(double before, double after);
/// The median and the quartiles: "1.20 ms (1.10 ms to 1.42 ms)".
std::string describeSpread(const model::DeviceTimes& times);
/// "+25% slower", "added", ...
std::string describeVerdict(const KernelChange& kernel);
/// "clCreateBuffer at main.c:31"
std::string describePlace(const PlacedFinding& finding);

std::string asText(const Comparison& comparison);
std::string asJson(const Comparison& comparison);

} // namespace clscope::compare
