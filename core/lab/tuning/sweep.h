#pragma once

#include "core/lab/runner.h"
#include "core/lab/tuning/sweep_result.h"

namespace clscope::lab {

/// Builds the experiment, to learn its kernels' parameters. With a sweep, it builds a few variants until one
/// does build, since the source may need the swept definitions. Throws Error.
RunResult buildAnyVariant(Runner& runner, const Experiment& experiment);

/// Hears of each variant, as the last of the result's, on the thread that called runSweep().
using SweepProgress = std::function<void(const SweepResult&)>;

/// Runs the whole experiment for the variants of its sweep, and times one step. Other runners join the given
/// one, so that variants compile side by side; while one is timed, the rest keep off the device. A variant
/// that crashes or hangs costs a worker, and the sweep goes on. Stopping the given runner stops them all.
/// At the end, the fastest variants run once more with the kernel checks.
///
/// The variants in `earlier` are not tried again, if they were of the same experiment. Throws Error.
SweepResult runSweep(Runner& runner, const Experiment& experiment, const SweepProgress& progress,
                     const SweepResult& earlier = {});

} // namespace clscope::lab
