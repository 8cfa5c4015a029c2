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
    case TimeUse::Calls:
        return fmt::format("{} goes to OpenCL calls{}{}", share, time.timed ? " that enqueue nothing" : "",
                           place);
    default: return fmt::format("{} goes to host code{}", share, place);
    }
}

/// "runs kernels for 62% of the run (80% of that in 'blur')", or the same of transfers.
std::string describeWork(const DeviceTime& time, std::span<const KernelStatistics> kernels,
                         std::string_view of) {
    Nanoseconds ofKernels = 0;
    for (const KernelStatistics& kernel : kernels)
        ofKernels += kernel.times.total;
    const std::string_view about = time.estimated ? "about " : "";
    if (time[TimeUse::Transfers] > time[TimeUse::Kernels] || ofKernels == 0)
        return fmt::format("moves data for {}{} of {}", about,
                           formatShare(time[TimeUse::Transfers], time.own()), of);
    return fmt::format("runs kernels for {}{} of {} ({} of that in '{}')", about,
                       formatShare(time[TimeUse::Kernels], time.own()), of,
                       formatShare(kernels.front().times.total, ofKernels), kernels.front().name);
}

std::string describeInstrumented(const Model& model) {
    const std::string options = instrumentingOptions(model.recording);
    return options.empty() ? ""
                           : fmt::format("The bottleneck can't be told from this run, because these times "
                                         "include clscope's work for {}.",
                                         options);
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

std::string describeWholeTime(const Model& model, const Overview& overview, std::size_t device) {
    DeviceTime time = overview.devices[device];
    time.estimated |= overview.sampled;
    const Nanoseconds whole = time.own();
    if (whole <= 0 || model.calls.empty())
        return {};
    const std::string of = time[TimeUse::FilteredOut] > 0    ? "the time that passes the filter"
                           : overview.span < keptTime(model) ? "this range"
                           : model.skips.empty()             ? "the run"
                                                             : "the time that was kept";
    const std::string about = time.estimated ? "about " : "";
    if (time.timed && time[TimeUse::Unfinished] > std::max(time.busy(), time.idle()))
        return fmt::format("For {} of {}, a command is enqueued that has not ended.",
                           formatShare(time[TimeUse::Unfinished], whole), of);
    if (std::string instrumented = describeInstrumented(model); !instrumented.empty())
        return instrumented;
    if (!time.timed)
        return fmt::format("{}, and of {}, {}{}.",
                           model.commands.empty() ? "No command was enqueued" : "No command has device times",
                           of, about, largestCause(model, time, whole));
    if (time.idle() > time.busy())
        return fmt::format("The device is idle for {}{} of {}: {}.", about, formatShare(time.idle(), whole),
                           of, largestCause(model, time, whole));
    const std::string work = "The device " + describeWork(time, overview.kernels, of);
    if (time.idle() * 5 < whole)
        return work + '.';
    return fmt::format("{}, and is idle for {}: {}.", work, formatShare(time.idle(), whole),
                       largestCause(model, time, whole));
}

DeviceTime meanIteration(const Overview& overview, std::size_t device) {
    DeviceTime time = overview.loopTimes[device].loop;
    const std::size_t count = overview.loops.lead()->iterations.size();
    std::erase_if(time.sites, [&](const IdleSite& site) {
        const bool isOneOff =
            site.cause == TimeUse::FirstLaunch || (site.cause == TimeUse::Build && 10 * site.count < count);
        time.parts[static_cast<std::size_t>(site.cause)] -= isOneOff ? site.time : 0;
        return isOneOff;
    });
    for (Nanoseconds& part : time.parts)
        part /= static_cast<Nanoseconds>(count);
    for (IdleSite& site : time.sites)
        site.time /= static_cast<Nanoseconds>(count);
    return time;
}

std::string describeBottleneck(const Model& model, const Overview& overview, std::size_t device) {
    const Loop* loop = overview.loops.lead();
    const DeviceTime& all = overview.devices[device];
    if (!loop || all[TimeUse::Unfinished] > overview.loopTimes[device].loop.total())
        return describeWholeTime(model, overview, device);
    const DeviceTime time = meanIteration(overview, device);
    const Nanoseconds whole = time.own();
    if (const std::string instrumented = describeInstrumented(model); !instrumented.empty())
        return fmt::format("{}. {}", describeLoop(*loop), instrumented);
    if (!time.timed && 10 * time[TimeUse::Wait] < whole)
        return fmt::format(
            "{}. That may be only the time to enqueue one: no command has device times, and the "
            "loop hardly waits for the device.",
            describeLoop(*loop));
    if (!time.timed)
        return fmt::format("{}. No command has device times, and of an iteration, {}.", describeLoop(*loop),
                           largestCause(model, time, whole));
    std::string text = fmt::format("{}; the device is busy for {}{}.", describeLoop(*loop),
                                   time.estimated ? "an estimated " : "", formatShare(time.busy(), whole));
    if (time.busy() >= time.idle())
        text += fmt::format(" It {}.", describeWork(time, overview.loopKernels, "an iteration"));

    if (time.idle() * 5 >= whole)
        text += fmt::format(" It is idle for {}{}: {}.", formatShare(time.idle(), whole),
                            time.busy() >= time.idle() ? "" : " of an iteration",
                            largestCause(model, time, whole));
    if (time.total() > 2 * loop->median)
        text += fmt::format(" The shares are of the average iteration, which slow ones raise to {}.",
                            formatDuration(time.total()));
    if (2 * time[TimeUse::Kernels] > whole && time.idle() * 5 < whole)
        text += profileAdvice;
    if (time[TimeUse::Tracing] * 10 >= time.total())
        text +=
            fmt::format(" These shares leave out an estimated {} of each iteration that is clscope's own.",
                        formatDuration(time[TimeUse::Tracing]));
    return text;
}

std::string describeStartUp(const Model& model, const Overview& overview, std::size_t device) {
    if (!overview.loops.lead())
        return {};
    const auto& [loop, startUp] = overview.loopTimes[device];
    std::string text = fmt::format(
        "{} {}", overview.narrowed || !model.skips.empty() ? "Before the loop come" : "Start-up takes",
        formatDuration(startUp.total()));
    if (overview.loops.lead()->followsWarmUp)
        text += ", with a slow first iteration";
    if (startUp.idle() > startUp.busy() && instrumentingOptions(model.recording).empty())
        text += ": " + largestCause(model, startUp, startUp.total());
    const Nanoseconds oneOff = loop.total() - meanIteration(overview, device).total() *
                                                  std::ssize(overview.loops.lead()->iterations);
    if (oneOff * 20 >= loop.total())
        text +=
            fmt::format(". First launches and builds within the loop take {} more", formatDuration(oneOff));
    return fmt::format("{}. After the loop come {}.", text,
                       formatDuration(overview.span - startUp.total() - loop.total()));
}

} // namespace clscope::query
