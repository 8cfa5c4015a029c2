#include "core/query/bottleneck.h"

#include "core/api/opencl.h"
#include "core/model/details.h"
#include "core/model/skips.h"
#include "core/query/places.h"
#include "core/query/tracing_cost.h"

#include <fmt/core.h>
#include <utility>

namespace clscope::query {
using namespace model;

namespace {

struct UseWords {
    std::string_view key, title, explanation;
};

constexpr std::array<UseWords, timeUseCount> useWords{{
    {"kernels", "Kernels", "The device ran a kernel."},
    {"transfers", "Transfers", "The device ran a read, write, copy, fill or map."},
    {"host-code", "Host code",
     "Nothing was enqueued, and the program ran its own code between two OpenCL calls."},
    {"build", "Builds", "Nothing was enqueued, and a program was being built."},
    {"wait", "Waking from waits",
     "The device had finished, and the host was still inside its blocking call."},
    {"launch-latency", "Launch latency", "A command was enqueued, and the driver had not started it yet."},
    {"first-launch", "First launches",
     "A kernel's first launch had not started yet. Drivers often compile it then."},
    {"dependency", "Other queues", "A command waited for an event of another queue, or for a user event."},
    {"opencl-calls", "Other OpenCL calls",
     "Nothing was enqueued, and the host was in a call that sets up, creates or releases."},
    {"unfinished", "Unfinished commands", "A command was enqueued whose end is not in the session."},
    {"filtered-out", "Filtered out", "Time whose call does not pass the filter."},
    {"tracing", "Tracing (estimate)",
     "The device was idle while clscope recorded calls and took times. That is no cost of the program's."},
}};

const IdleSite* largestSite(const DeviceTime& time, TimeUse cause) {
    const auto found = std::ranges::find(time.sites, cause, &IdleSite::cause);
    return found == time.sites.end() ? nullptr : &*found;
}

/// Waits that leave the queue empty cost their wake-up, and then the whole latency of the next command.
bool stopsAndGoes(const DeviceTime& time) {
    constexpr std::uint64_t manyWaits = 20;
    std::uint64_t waits = 0, launches = 0;
    for (const IdleSite& site : time.sites) {
        waits += site.cause == TimeUse::Wait ? site.count : 0;
        launches += site.cause == TimeUse::LaunchLatency ? site.count : 0;
    }
    return time.timed && waits >= manyWaits && waits * 3 >= launches;
}

/// What took most of the time in which the device did not work, as a phrase.
std::string largestCause(const Model& model, const DeviceTime& time, Nanoseconds whole) {
    std::array<Nanoseconds, timeUseCount> parts = time.parts;
    const bool joined = stopsAndGoes(time);
    if (joined)
        parts[static_cast<std::size_t>(TimeUse::Wait)] +=
            std::exchange(parts[static_cast<std::size_t>(TimeUse::LaunchLatency)], 0);
    TimeUse cause = TimeUse::HostCode;
    for (std::size_t use = 0; use < timeUseCount; ++use)
        if (isIdle(static_cast<TimeUse>(use)) && parts[use] > parts[static_cast<std::size_t>(cause)])
            cause = static_cast<TimeUse>(use);
    const std::string share = formatShare(parts[static_cast<std::size_t>(cause)], whole);
    const IdleSite* site = largestSite(time, cause);
    const std::string place = site ? ", above all " + describePlace(model, *site) : "";
    switch (cause) {
    case TimeUse::Build: return fmt::format("{} goes to building programs{}", share, place);
    case TimeUse::Wait:
        return fmt::format("{} goes to {}{}", share,
                           joined       ? "stopping for the host's waits and starting again"
                           : time.timed ? "waking from waits"
                                        : "waiting for the device",
                           place);
    case TimeUse::LaunchLatency:
        return fmt::format("{} goes to the latency of starting commands{}", share, place);
    case TimeUse::FirstLaunch:
        return fmt::format("{} goes to kernels' first launches, for which drivers often compile{}", share,
                           place);
    case TimeUse::Dependency:
        return fmt::format("{} goes to waiting for other queues' events{}", share, place);
    case TimeUse::Calls: return fmt::format("{} goes to OpenCL calls that enqueue nothing{}", share, place);
    default: return fmt::format("{} goes to host code{}", share, place);
    }
}

} // namespace

std::string_view keyOf(TimeUse use) {
    return useWords[static_cast<std::size_t>(use)].key;
}

std::string_view titleOf(TimeUse use, bool timed) {
    return use == TimeUse::Wait && !timed ? "Waiting for the device"
                                          : useWords[static_cast<std::size_t>(use)].title;
}

std::string_view explanationOf(TimeUse use, bool timed) {
    return timed ? useWords[static_cast<std::size_t>(use)].explanation
                 : "A part of the busiest thread's time. What the device did meanwhile is not known.";
}

std::string formatShare(Nanoseconds part, Nanoseconds whole) {
    const double percent = whole > 0 ? 100 * static_cast<double>(part) / static_cast<double>(whole) : 0;
    return percent > 0 && percent < 0.5 ? "<1%" : fmt::format("{:.0f}%", percent);
}

std::string deviceNameOf(const Model& model, const DeviceTime& time) {
    const std::string name = deviceOf(model, time.device).text(CL_DEVICE_NAME);
    return name.empty() ? "the device" : name;
}

std::string describePlace(const Model& model, const IdleSite& site) {
    if (site.cause != TimeUse::HostCode)
        return (site.cause >= TimeUse::LaunchLatency && site.cause <= TimeUse::Dependency ? "after "
                                                                                          : "in ") +
               describeCall(model, site.call);
    if (!site.after)
        return site.call ? "before " + describeCall(model, site.call) : "outside OpenCL";
    if (!site.call)
        return "after " + describeCall(model, site.after);
    if (site.call == site.after)
        return "in " + describeCall(model, site.call);
    return fmt::format("between {} and {}", describeCall(model, site.after), describeCall(model, site.call));
}

std::string describeBottleneck(const Model& model, const Overview& overview, const DeviceTime& time) {
    const Nanoseconds whole = overview.span - time[TimeUse::FilteredOut];
    if (whole <= 0 || model.calls.empty())
        return {};
    const std::string of = time[TimeUse::FilteredOut] > 0    ? "the time that passes the filter"
                           : overview.span < keptTime(model) ? "this range"
                           : model.skips.empty()             ? "the run"
                                                             : "the time that was kept";
    const std::string about = overview.sampled ? "about " : "";
    if (time.timed && time[TimeUse::Unfinished] > std::max(time.busy(), time.idle()))
        return fmt::format("For {} of {}, a command is enqueued that has not ended.",
                           formatShare(time[TimeUse::Unfinished], whole), of);
    if (const std::string options = instrumentingOptions(model.recording); !options.empty())
        return fmt::format(
            "The bottleneck can't be told from this run, because these times include clscope's "
            "work for {}.",
            options);
    if (!time.timed)
        return fmt::format("{}, and of {}, {}{}.",
                           model.commands.empty() ? "No command was enqueued"
                                                  : "Not every command has device times",
                           of, about, largestCause(model, time, whole));
    if (time.idle() > time.busy())
        return fmt::format("The device is idle for {}{} of {}: {}.", about, formatShare(time.idle(), whole),
                           of, largestCause(model, time, whole));
    Nanoseconds kernels = 0;
    for (const KernelStatistics& kernel : overview.kernels)
        kernels += kernel.times.total;
    const bool transfers = time[TimeUse::Transfers] > time[TimeUse::Kernels] || kernels == 0;
    const std::string work = transfers
                                 ? fmt::format("The device moves data for {}{} of {}", about,
                                               formatShare(time[TimeUse::Transfers], whole), of)
                                 : fmt::format("The device runs kernels for {}{} of {} ({} of that in '{}')",
                                               about, formatShare(time[TimeUse::Kernels], whole), of,
                                               formatShare(overview.kernels.front().times.total, kernels),
                                               overview.kernels.front().name);
    if (time.idle() * 5 < whole)
        return work + '.';
    return fmt::format("{}, and is idle for {}: {}.", work, formatShare(time.idle(), whole),
                       largestCause(model, time, whole));
}

} // namespace clscope::query
