#include "app/cli/replay_options.h"

#include "core/base/words.h"

#include <fmt/format.h>

#include <atomic>

namespace clscope::cli {

void ReplayOptions::declare(CLI::App& app) {
    app.add_option("FILE", file, "A session with contents, or an experiment")->required();
    app.add_option("--device", device, "Where to replay: P:D, or part of a name (default: where it ran)");
    app.add_option("--timeout", seconds,
                   "After how long a launch counts as endless (default: 10, or 20 times its recorded time)")
        ->type_name("SECONDS")
        ->check(CLI::PositiveNumber);
    app.add_flag("--json", asJson, "Print JSON");
}

int ReplayOptions::debug(const std::function<int(debug::Debugger&)>& work) const try {
    const std::atomic<bool> neverStopped = false;
    debug::Debugger debugger(debug::loadSubject(file, device, seconds, neverStopped), neverStopped);
    return work(debugger);
} catch (const lab::Failure& failure) {
    fmt::print(stderr, "clscope: the replay failed: {}\n", printable(failure.what()));
    return 1;
}

} // namespace clscope::cli
