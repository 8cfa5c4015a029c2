#pragma once

#include "core/lab/tuning/device_turns.h"
#include "core/lab/tuning/sweep_result.h"

namespace clscope::lab {

inline constexpr std::uint64_t defaultRepeats = 10;

/// One variant with the run that it was judged by.
struct Trial {
    Variant variant;
    RunResult run;
};

/// The variant as a sweep runs it, which is with repeats and a timeout even if the experiment has none.
Experiment experimentFor(const Experiment& experiment, const Settings& settings);

/// Builds, runs, times and judges a variant. Without a reference to compare with, it may become that,
/// and gets the kernel checks. If its worker is killed from outside, it is tried once more.
Trial tryVariant(Runner& runner, DeviceTurns& turns, const Experiment& experiment, const Settings& settings,
                 const RunResult* reference);

/// Runs a usable variant as a lone run would, with the kernel checks, and fails it if that fails. Its time
/// stays. Gives the warnings. Throws Error.
data::Notes checkKernelsOf(Variant& variant, Runner& runner, const Experiment& experiment,
                           const RunResult& reference);

} // namespace clscope::lab
