#pragma once

#include "core/lab/experiment/experiment.h"
#include "core/lab/worker/signature.h"

namespace CLI {
class App;
}

/// The options of `clscope run`, and the experiment that they describe. Every function throws Error.
namespace clscope::cli {

struct RunFlags {
    std::string file, kernel, global, local, offset, flops, options, device, output, emit, strategy, results;
    std::vector<std::string> arguments, saves, expectations, sweptLocal, sweptDefines, sweptDevices,
        constraints;
    std::optional<std::uint64_t> warmup, repeat, maxVariants, seed, jobs;
    std::optional<double> timeout, absolute, relative, budget;
    bool roundUp = false;
    bool profiles = false;
    bool json = false;
    bool sweep = false;
    bool resume = false;
    bool restart = false;

    bool sweeping() const {
        return sweep || !sweptLocal.empty() || !sweptDefines.empty() || !sweptDevices.empty();
    }
    /// With --emit, -o names the program instead.
    std::string session() const { return emit.empty() ? output : ""; }
};

void addRunOptions(CLI::App& app, RunFlags& flags);

/// Keeps the file's sweep even if the options do not ask to run it.
lab::Experiment experimentOf(const RunFlags& flags);
/// Adds what is saved and expected. Needs the build, which tells which arguments are buffers.
void addOutputs(const RunFlags& flags, const lab::Program& program, lab::Experiment& experiment);

} // namespace clscope::cli
