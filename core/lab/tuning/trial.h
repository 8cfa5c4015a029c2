#pragma once

#include "core/lab/tuning/device_turns.h"
#include "core/lab/tuning/sweep_result.h"

namespace clscope::lab {

/// One variant with the run that it was judged by.
struct Trial {
    Variant variant;
    RunResult run;
};

/// The variant as a sweep runs it, which is with repeats and a timeout even if the experiment has none.
Experiment experimentFor(const Experiment& experiment, const Settings& settings);

/// Builds, runs, times and judges a variant. Without a reference to compare with, it may become that.
Trial tryVariant(Runner& runner, DeviceTurns& turns, const Experiment& experiment, const Settings& settings,
                 const RunResult* reference);

} // namespace clscope::lab
