#pragma once

#include "core/lab/device_limits.h"
#include "core/lab/experiment/experiment.h"
#include "core/lab/results.h"
#include "core/lab/worker/worker.h"

#include <atomic>
#include <functional>
#include <map>
#include <memory>

namespace clscope::lab {

/// What a runner tells as it goes, on the thread that runs it. Any of them may be left unset.
struct Listener {
    std::function<void(const std::filesystem::path&)> sessionStarted;
    std::function<void(const std::filesystem::path&)> sessionEnded;
    std::function<void(const std::string&)> notice;
    std::function<void(const std::string&)> printed;
    std::function<void(const StepResult&, const MemoryStatus&)> stepDone;
};

/// What a run needs of the device at the moment.
enum class DeviceUse : std::uint8_t { None, Shared, Alone };

struct RunOptions {
    std::size_t firstStep = 0;
    /// Zero only builds and fills the buffers.
    std::size_t stepCount = std::numeric_limits<std::size_t>::max();
    std::optional<std::size_t> onlyRepeated; ///< The one step that gets the timed repeats.
    bool save = true;
    bool compared = false;           ///< The caller will compare the outputs with others.
    bool checksInsideKernels = true; ///< It costs a build for each kernel.
    /// Counts the work of each launch. That costs another build, and brings timed repeats if there are none.
    bool profiles = false;
    /// Told before each change, so that it can wait for other runners on the same device.
    std::function<void(DeviceUse)> beforeDeviceUse;
};

/// Runs experiments in a worker, which it starts when one is needed and replaces when one is lost.
/// Buffers and built programs last from one call to the next. But a run starts from the buffers' first
/// contents if it is compared or timed, or if the code or the steps have changed.
///
/// A wrong experiment throws Error; what fails in a right one is in the result. Only stop() is thread-safe.
class Runner {
public:
    explicit Runner(Listener listener = {}, Tracing tracing = Tracing::On);
    Runner(const Runner&) = delete;
    Runner& operator=(const Runner&) = delete;
    ~Runner();

    /// Another runner with a worker of its own, which need not look for the devices again. The two stop and
    /// resume together.
    std::unique_ptr<Runner> sibling() const;

    /// Only starts the worker on the experiment's device. Throws Failure too.
    DeviceLimits open(const Experiment& experiment);
    /// Only compiles: no buffer is made and no kernel runs.
    RunResult build(const Experiment& experiment);
    /// Expectations are checked, and buffers saved, when the last step has run.
    RunResult run(const Experiment& experiment, RunOptions options = {});
    /// One step that is not part of the experiment.
    RunResult perform(const Experiment& experiment, const Step& step);
    MemoryStatus memory() const;
    /// Lets go of all buffers, so that the next run fills them anew.
    void discardBuffers();
    /// Ends the worker in good order and gives what only that shows, such as leaks.
    std::vector<Remark> close();

    /// Ends what is running at once, and fails what follows until resume(). Safe in a signal handler.
    void stop() { *m_stop = true; }
    void resume() { *m_stop = false; }
    bool stopped() const { return *m_stop; }

    /// One for each worker so far, in a private folder that goes with the runner.
    const std::vector<std::filesystem::path>& sessions() const { return m_sessions; }

private:
    struct Connection;

    template <typename Work>
    RunResult attempt(const Experiment& experiment, Work work);
    void connect(const Experiment& experiment);
    void compile(const Experiment& experiment, RunResult& result);
    void beginRun(const Experiment& experiment, bool compared, RunResult& result);
    void runStep(const Experiment& experiment, const Step& step, std::size_t index, const RunOptions& options,
                 RunResult& result);
    void execute(const Experiment& experiment, const Step& step, bool repeated, const RunOptions& options,
                 const Program& program, StepResult& result);
    void settle(StepResult& result);
    std::vector<Remark> endWorker();

    Listener m_listener;
    Tracing m_tracing;
    std::shared_ptr<std::atomic<bool>> m_stop = std::make_shared<std::atomic<bool>>(false);
    std::optional<devices::Inventory> m_inventory;
    std::filesystem::path m_folder;
    std::vector<std::filesystem::path> m_sessions;
    std::unique_ptr<Connection> m_connection;
    bool m_lostBuffers = false;
    std::pair<std::string, std::vector<Step>> m_lastWork; ///< The options and code, and the steps.
    std::map<std::string, data::SharedArray> m_lastOutputs;
    std::map<std::string, data::SharedArray> m_previousOutputs;
};

} // namespace clscope::lab
