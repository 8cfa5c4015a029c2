#pragma once

#include "core/model/statistics.h"

#include <unordered_map>

/// Gives each moment of a device's time one use, and the call that is behind it.
///
/// While no command runs, the next one to start says why. If it was enqueued already, the time is the
/// driver's latency, or a dependency on another queue. If not, the thread that will enqueue it was doing
/// something else, and its calls say what. A walk costs the commands and calls within its range, however long
/// the session is.
namespace clscope::query {

enum class TimeUse : std::uint8_t {
    Kernels,   ///< Where commands overlap, the time counts for the one that began first.
    Transfers, ///< And other commands that are no kernel.
    // The causes of idle time.
    HostCode, ///< The program's own code, between two calls.
    Build,
    Wait,          ///< In a blocking call with nothing left to run: the host's wake-up.
    LaunchLatency, ///< A command is enqueued and has not started.
    FirstLaunch,   ///< The same before a kernel's first launch, for which drivers often still compile.
    Dependency,    ///< The same behind an event of another queue, or a user event.
    Calls,         ///< In any other OpenCL call.
    // Neither busy nor idle.
    Unfinished, ///< Behind a command that has no end in the session.
    FilteredOut,
    Tracing ///< The device was idle while clscope worked. It is an estimate.
};
inline constexpr std::size_t timeUseCount = static_cast<std::size_t>(TimeUse::Tracing) + 1;

constexpr bool isIdle(TimeUse use) {
    return use >= TimeUse::HostCode && use <= TimeUse::Calls;
}

struct Stretch {
    TimeUse use{};
    Nanoseconds length = 0;
    model::CallId call;       ///< For host code, the call that ends it; none after the thread's last.
    model::CallId after;      ///< For host code, the call before it; none before the thread's first.
    bool isEstimated = false; ///< It is of a command that was not timed, or in front of one.
};

/// What walking any range of one model needs to know.
struct DeviceIndex {
    struct Device {
        model::ObjectId id;
        /// Of all its queues. Empty when no command has times: a walk then follows the busiest thread,
        /// and its waits include the time in which the device worked.
        std::vector<const model::Column<model::CommandId>*> lanes;
        model::CommandId unfinished; ///< The first of its last commands whose times never came.
    };

    explicit DeviceIndex(const model::Model& model);

    std::vector<Device> devices;       ///< Never empty.
    std::vector<model::CallId> builds; ///< In order.
    std::unordered_map<model::ObjectId, Nanoseconds> userEventEnds;
    std::vector<model::CallId> firstLaunches; ///< In order.
    model::ThreadId busiestThread;
    Nanoseconds ownTimeOfCall = 0; ///< What the layer spends on one, outside the driver.
};

/// Visits stretches that cover `range` exactly, up to the end of the session, and without its skipped parts.
void walkDevice(const model::Model& model, const DeviceIndex& index, const DeviceIndex::Device& device,
                model::TimeRange range, const std::function<void(const Stretch&)>& visit);

} // namespace clscope::query
