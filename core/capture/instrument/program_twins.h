#pragma once

#include "core/capture/instrument/count_schedule.h"
#include "core/capture/instrument/twin_kernel.h"
#include "core/capture/instrument/workers.h"
#include "core/capture/sources/built_source.h"

#include <set>

namespace clscope::capture {

/// What the launches of one kernel have shown so far, whichever of its twins ran.
struct KernelHistory {
    std::atomic<Word> mostSteps = 0; ///< Of a work-item, plus one. Zero until a log has told.
    /// It has a race, or reads what nothing wrote, so that its results can differ from build to build.
    std::atomic<bool> hasUndefinedResults = false;

    /// Gives the number of earlier ones. Those of skipped parts count apart, and so use up no milestone.
    Word countLaunch();
    void noteSteps(Word steps);
    /// False if that was asked before. It is for launches whose groups the driver chooses.
    bool isNewShape(Word shape);

private:
    std::atomic<Word> m_keptLaunches = 0;
    std::atomic<Word> m_skippedLaunches = 0;
    std::mutex m_mutex;
    std::set<Word> m_shapes;
};

/// The twins' own copy of a program's changeable program-scope variables.
struct ProgramVariables {
    LaunchMutex moving;
    Owned<cl_mem> kept;                ///< Null until a twin has run.
    std::atomic<bool> areLost = false; ///< A launch has changed the program's own, and no twin followed it.
};

/// The twins of the kernels of one build.
class ProgramTwins {
public:
    /// Which twin of which kernel, for which device.
    struct Order {
        cl_context context = nullptr;
        cl_device_id device = nullptr;
        std::string kernel;
        twin::Purpose purpose = twin::Purpose::Inspect;
        /// The first twin is fitted to it, and one for any size is built if that changes.
        api::Sizes localSize;
        bool sharesMemory = true;
    };

    explicit ProgramTwins(SourceUnits source) : units(std::move(source)) {}

    const SourceUnits units;
    CountSchedule schedule;
    ProgramVariables variables;

    std::shared_ptr<KernelHistory> historyOf(cl_device_id device, const std::string& kernel);

    /// Has the twin built beside the program's own work, and gives it if it is ready.
    std::shared_ptr<TwinKernel> twinIfReady(const Order& order, Urgency urgency = Urgency::Soon);
    /// Waits for it. In a callback, where the driver may hold its compiler's lock, the answer may be null.
    std::shared_ptr<TwinKernel> twinFor(const Order& order);

private:
    struct Build {
        std::array<Word, 3> groupLimit{};
        std::shared_ptr<std::shared_ptr<TwinKernel>> twin;
        std::shared_ptr<Job> job;
    };

    /// The second is whether it is new.
    std::pair<Build, bool> buildFor(const Order& order);

    std::mutex m_mutex;
    std::map<std::tuple<cl_device_id, std::string, twin::Purpose, bool>, std::vector<Build>> m_builds;
    std::map<std::pair<cl_device_id, std::string>, std::shared_ptr<KernelHistory>> m_histories;
};

/// Null if the program's source is not known.
std::shared_ptr<ProgramTwins> twinsOf(const TrackedPointer& program, cl_device_id device);

} // namespace clscope::capture
