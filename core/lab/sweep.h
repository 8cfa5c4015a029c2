#pragma once

#include "core/lab/runner.h"

namespace clscope::lab {

struct Variant {
    std::string label; ///< What sets it apart, besides its device: "TILE=16 local=16,16".
    std::string device;
    std::optional<Measurement> time;
    std::string failure; ///< Why it did not run, or how its output differs.
    bool skipped =
        false; ///< The device cannot run it, as with a local size over its limit. That is no failure.
    bool reference = false; ///< The first that ran: the others' outputs are compared with its own.
};

struct SweepResult {
    std::size_t total = 0;
    std::vector<Variant> variants; ///< Those tried so far.

    std::string failure() const;    ///< Empty when every variant that can run gave the right output.
    const Variant* fastest() const; ///< Of those with the right output.
};

/// The experiment with the first of each of its sweep's values. Throws Error.
Experiment firstVariantOf(const Experiment& experiment);

/// Runs the whole experiment on fresh buffers for each combination in its sweep, and times one step.
/// A variant that crashes or hangs costs a worker, and the sweep goes on. Throws Error.
SweepResult runSweep(Runner& runner, const Experiment& experiment,
                     const std::function<void(const SweepResult&)>& progress);

} // namespace clscope::lab
