#pragma once

#include "core/lab/results.h"
#include "core/lab/tuning/space.h"

namespace clscope::lab {

enum class Verdict : std::uint8_t {
    AsExpected,  ///< Its output is what the experiment expects.
    Reference,   ///< The first that ran. Without expectations, the others' outputs are compared with its own.
    AsReference, ///< Its output agrees with that one's.
    Unchecked,   ///< It has no output that could be compared, or left its outputs as they were.
    Wrong,
    Failed,
    Skipped ///< The device cannot run it, as with a local size over its limit. That is no failure.
};
inline constexpr int verdictCount = 7;
std::string_view nameOf(Verdict verdict); ///< "as expected", "reference", "same", "unchecked", "wrong", ...

/// What came of the checks inside a variant's kernels. They cost a build, so few variants get them.
enum class KernelChecks : std::uint8_t { NotTried, Passed, Failed, CouldNotRun };
std::string_view nameOf(KernelChecks checks); ///< "not tried", "passed", "failed", "could not run"

struct Variant {
    Settings settings;
    std::string device; ///< "0:0 NAME"
    std::optional<Measurement> time;
    Verdict verdict = Verdict::Failed;
    std::string failure; ///< Why it did not run, or how its output differs.
    KernelChecks kernelChecks = KernelChecks::NotTried;
    std::string whyUnchecked; ///< Why those could not run.

    /// It ran, and nothing was found wrong with it.
    bool isUsable() const { return time && verdict < Verdict::Wrong; }
    Baseline asBaseline() const {
        return {settings.label().empty() ? device : settings.label(), time->median(), time->spread()};
    }
};

struct SweepResult {
    enum class State : std::uint8_t { Running, Stopped, BudgetSpent, Complete };

    std::size_t total = 0;
    std::vector<Variant>
        variants; ///< Those tried so far. In the order of the space once the sweep has ended.
    State state = State::Running;
    /// Of all in the experiment that times depend on. See fingerprintOf().
    std::string fingerprint;
    std::optional<Settings> reference; ///< Of the variant that the others were compared with.
    std::optional<Settings> original;  ///< Of the variant that the experiment was when the sweep began.
    std::size_t resumed = 0;           ///< How many of the variants come from an earlier sweep.
    double seconds = 0;                ///< That the others took.
    data::Notes notes;

    std::string failure() const; ///< Empty when every variant that can run gave the right output.
    /// Of the usable variants. In a sweep that has ended, it has been through the kernel checks.
    const Variant* fastest() const;
    std::vector<const Variant*> ranking() const; ///< The usable variants, the fastest first.
    /// The others whose times cannot be told from the fastest one's.
    std::vector<const Variant*> ties() const;
    /// Why the fastest variant is not known to be right, as clauses.
    data::Notes doubts() const;
    const Variant* find(const std::optional<Settings>& settings) const;
    /// The pinned one; without that the original variant, or else the reference.
    Baseline baseline(const Experiment& experiment) const;
};

/// Differs when the code, its options, data, sizes or timing do, but not with the values that are swept.
/// Throws Error.
std::string fingerprintOf(const Experiment& experiment);

/// Where the results of an experiment's sweep are kept: NAME.results.json beside NAME.toml.
std::filesystem::path resultsFileOf(const std::filesystem::path& experimentFile);
/// Throws Error if a file is there that is neither empty nor a sweep's results.
void requireResultsOrNothing(const std::filesystem::path& file);
/// Replaces only what requireResultsOrNothing() allows. Throws Error.
void saveResults(const SweepResult& result, const std::filesystem::path& file);
/// Empty results if there is no such file, or an empty one. Throws Error, also if its checksum is wrong.
SweepResult loadResults(const std::filesystem::path& file);

} // namespace clscope::lab
