#include "core/query/device_walk.h"

#include "core/model/arguments.h"
#include "core/model/details.h"
#include "core/model/lanes.h"
#include "core/model/skips.h"

#include <set>
#include <utility>

namespace clscope::query {
using namespace model;

namespace {

/// Bounds the searches whose answer is nearly always at one end of the session.
constexpr std::size_t commandsGlancedAt = 200'000;

std::vector<DeviceIndex::Device> devicesOf(const Model& model) {
    std::vector<DeviceIndex::Device> devices;
    for (std::size_t row = 0; row < model.queues.size(); ++row) {
        const QueueDetails& queue = model.queues[row];
        auto device = std::ranges::find(devices, queue.device, &DeviceIndex::Device::id);
        if (device == devices.end())
            device = devices.insert(device, {queue.device});
        for (const Column<CommandId>& lane : queue.lanes)
            device->lanes.push_back(&lane);
    }
    const ObjectId first =
        model.commands.empty() ? ObjectId() : queueOf(model, model[CommandId(0)].queue).device;
    std::erase_if(devices, [](const DeviceIndex::Device& device) { return device.lanes.empty(); });
    if (devices.empty())
        return {{first}};
    for (const CommandId id :
         model.commands.ids() | std::views::reverse | std::views::take(commandsGlancedAt)) {
        if (!model[id].accepted || (model[id].finished && model[id].timing != Timing::Pending))
            continue;
        const auto device =
            std::ranges::find(devices, queueOf(model, model[id].queue).device, &DeviceIndex::Device::id);
        if (device != devices.end())
            device->unfinished = id;
    }
    return devices;
}

/// Drivers compile a kernel anew for each size of work-group.
std::vector<CallId> firstLaunchesOf(const Model& model) {
    std::set<std::pair<KernelId, std::uint64_t>> seen;
    std::vector<CallId> first;
    LaunchId last;
    for (const CommandId id : model.commands.ids() | std::views::take(commandsGlancedAt)) {
        const Command& command = model[id];
        if (command.launch && command.accepted && std::exchange(last, command.launch) != command.launch &&
            seen.emplace(model[last].kernel, model[last].groupItems).second)
            first.push_back(command.call);
    }
    return first;
}

TimeUse useOfCall(const Call& call) {
    if (call.blocking)
        return TimeUse::Wait;
    // Some drivers generate a program's machine code only when they are asked for its binary.
    return call.role() == api::Role::Build || call.function == api::Function::clGetProgramInfo
               ? TimeUse::Build
               : TimeUse::Calls;
}

class Walk {
public:
    Walk(const Model& model, const DeviceIndex& index, const std::function<void(const Stretch&)>& visit)
        : m_model(model), m_index(index), m_visit(visit), m_thread(index.busiestThread),
          m_mayDepend(model.queues.size() > 1 || !index.userEventEnds.empty()) {}

    void run(const DeviceIndex::Device& device, Nanoseconds now, Nanoseconds end) {
        begin(device, now);
        while (now < end && !m_heads.empty()) {
            const CommandId id = takeNext();
            const Command& command = m_model[id];
            // A marker or barrier keeps the device no busier, but tells when its dependencies were over.
            const bool works =
                command.kind != api::CommandKind::Marker && command.kind != api::CommandKind::Barrier;
            // On some drivers it ends only with the command after it.
            const Nanoseconds start =
                works ? command.start
                      : std::min(command.end(), m_heads.empty() ? never : m_heads.front().start);
            const Nanoseconds over = works ? command.end() : start;
            m_isEstimated = command.estimated();
            owe(command, now);
            if (start > now) {
                idleBefore(id, now, std::min(start, end));
                now = start;
            }
            report(command.launch ? TimeUse::Kernels : TimeUse::Transfers, std::min(over, end) - now,
                   command.call);
            now = std::max(now, over);
            m_thread = m_model[command.call].thread;
        }
        m_owed = 0;
        const CallId unfinished = device.unfinished ? m_model[device.unfinished].call : CallId();
        const Nanoseconds known = unfinished ? std::min(std::max(m_model[unfinished].start, now), end) : end;
        followThread(m_thread, now, known);
        report(TimeUse::Unfinished, end - known, unfinished);
    }

private:
    /// The next command of one lane.
    struct Head {
        Nanoseconds start = 0;
        const Column<CommandId>* lane = nullptr;
        std::size_t row = 0;
    };

    void begin(const DeviceIndex::Device& device, Nanoseconds from) {
        Nanoseconds latest = -1;
        for (const Column<CommandId>* lane : device.lanes) {
            const std::size_t row =
                lane->partitionPoint([&](CommandId id) { return m_model[id].end() <= from; });
            if (row < lane->size())
                m_heads.push_back({m_model[(*lane)[row]].start, lane, row});
            if (row > 0 && m_model[(*lane)[row - 1]].end() > latest) {
                latest = m_model[(*lane)[row - 1]].end();
                m_thread = m_model[m_model[(*lane)[row - 1]].call].thread;
            }
        }
        if (latest < 0 && !m_heads.empty())
            m_thread = firstThreadOf(m_model.processOf(m_model[(*m_heads[0].lane)[0]].call));
        std::ranges::make_heap(m_heads, std::greater(), &Head::start);
    }

    ThreadId firstThreadOf(ProcessId process) const {
        const auto threads = m_model.threads.ids();
        return *std::ranges::find(threads, process, [this](ThreadId id) { return m_model[id].process; });
    }

    CommandId takeNext() {
        std::ranges::pop_heap(m_heads, std::greater(), &Head::start);
        Head& head = m_heads.back();
        const CommandId id = (*head.lane)[head.row++];
        if (head.row == head.lane->size()) {
            m_heads.pop_back();
        } else {
            head.start = m_model[(*head.lane)[head.row]].start;
            std::ranges::push_heap(m_heads, std::greater(), &Head::start);
        }
        return id;
    }

    /// Estimates by how much clscope has delayed a command, with its work since the command before.
    void owe(const Command& command, Nanoseconds idleSince) {
        constexpr std::uint32_t mostCalls = 256;
        const std::uint32_t before = std::exchange(m_latestCall, command.call).index();
        m_owed = timingCostOf(m_model, command) +
                 m_index.ownTimeOfCall *
                     std::min(command.call.index() - std::min(before, command.call.index()), mostCalls);
        const auto addStalls = [&](const std::vector<Stall>& stalls, std::size_t& next) {
            for (; next < stalls.size() && stalls[next].start < command.start; ++next)
                m_owed += std::max<Nanoseconds>(
                    stalls[next].duration - std::max<Nanoseconds>(idleSince - stalls[next].start, 0), 0);
        };
        addStalls(m_model.stalls, m_nextStall);
        addStalls(m_model.readings, m_nextReading);
    }

    /// What is owed comes off the first idle time that clscope can have caused.
    void report(TimeUse use, Nanoseconds length, CallId call, CallId after = {}) {
        const bool mayBeOwn =
            use == TimeUse::HostCode || use == TimeUse::Calls || use == TimeUse::LaunchLatency;
        if (const Nanoseconds own = mayBeOwn ? std::min(length, m_owed) : 0; own > 0) {
            m_visit({TimeUse::Tracing, own, call, after});
            m_owed -= own;
            length -= own;
        }
        if (length > 0)
            m_visit({use, length, call, after, m_isEstimated});
    }

    void idleBefore(CommandId next, Nanoseconds from, Nanoseconds to) {
        const CallId call = m_model[next].call;
        const Nanoseconds enqueued = std::clamp(m_model[call].start, from, to);
        if (enqueued > from) {
            // Until a new thread makes its first call, the one before it is still what the device waits for.
            const ThreadId thread = m_model[call].thread;
            const Nanoseconds appeared =
                std::clamp(m_model[m_model[thread].lanes[0][0]].start, from, enqueued);
            followThread(m_thread, from, appeared);
            followThread(thread, appeared, enqueued);
        }
        if (to > enqueued)
            report(whyNotStarted(next), to - enqueued, call);
    }

    TimeUse whyNotStarted(CommandId id) {
        if (m_mayDepend && waitsForOthers(m_model[id]))
            return TimeUse::Dependency;
        const std::vector<CallId>& first = m_index.firstLaunches;
        const bool isFirst = !first.empty() && m_model[id].call <= first.back() &&
                             std::ranges::binary_search(first, m_model[id].call);
        return isFirst ? TimeUse::FirstLaunch : TimeUse::LaunchLatency;
    }

    /// Whether it was enqueued before something outside its queue, which it waits for, was over.
    bool waitsForOthers(const Command& command) {
        const Call& call = m_model[command.call];
        const std::pair arguments(call.function, call.arguments);
        if (arguments == m_withoutWaitList || !call.signature().has(Meaning::WaitList))
            return false;
        const std::vector<ObjectId> events = Arguments(m_model, command.call).waitList();
        if (events.empty())
            m_withoutWaitList = arguments;
        return std::ranges::any_of(events, [&](ObjectId event) {
            if (const CommandId other = commandOf(m_model, event))
                return m_model[other].queue != command.queue && m_model[other].hasTimes() &&
                       m_model[other].end() > call.start;
            const auto ended = m_index.userEventEnds.find(event);
            return ended != m_index.userEventEnds.end() && ended->second > call.start;
        });
    }

    /// The first of a thread's calls that ends after `time`. Time only advances, so the search gallops on
    /// from its last answer.
    std::size_t seek(ThreadId thread, const Column<CallId>& calls, Nanoseconds time) {
        if (m_positions.size() <= thread.index())
            m_positions.resize(m_model.threads.size());
        const auto isOver = [&](CallId id) { return m_model.endOf(id) <= time; };
        std::size_t& low = m_positions[thread.index()];
        std::size_t stride = 1;
        for (; low + stride <= calls.size() && isOver(calls[low + stride - 1]); stride *= 2)
            low += stride;
        return low = calls.partitionPoint(isOver, low, std::min(low + stride - 1, calls.size()));
    }

    /// The nearest call with a stack from `row` on, in the direction of `step`. Some calls are recorded
    /// without.
    CallId withStack(const Column<CallId>& calls, std::size_t row, int step) const {
        constexpr int furthest = 32;
        for (int distance = 0; distance < furthest; ++distance)
            if (const std::size_t other = row + static_cast<std::size_t>(step * distance);
                other < calls.size() && m_model[calls[other]].stack)
                return calls[other];
        return row < calls.size() ? calls[row] : CallId();
    }

    void followThread(ThreadId thread, Nanoseconds now, Nanoseconds end) {
        if (now >= end)
            return;
        if (!thread)
            return report(TimeUse::HostCode, end - now, {});
        const Column<CallId>& calls = m_model[thread].lanes[0];
        std::size_t row = seek(thread, calls, now);
        CallId after = withStack(calls, row - 1, -1);
        CallId before;
        for (; now < end; ++row) {
            const CallId call = row < calls.size() ? calls[row] : CallId();
            if (!before || before < call)
                before = withStack(calls, row, 1);
            const Nanoseconds start = call ? std::clamp(m_model[call].start, now, end) : end;
            hostCode(now, start, before, after);
            if (start == end)
                return;
            now = std::clamp(m_model.endOf(call), start, end);
            if (m_model[call].role() == api::Role::Callback)
                hostCode(start, now, call, call);
            else
                report(useOfCall(m_model[call]), now - start, call);
            after = before == call ? call : after;
        }
    }

    /// A thread that makes no call while another builds is most likely waiting for that.
    void hostCode(Nanoseconds from, Nanoseconds to, CallId before, CallId after) {
        const std::vector<CallId>& builds = m_index.builds;
        for (; m_nextBuild < builds.size() && m_model[builds[m_nextBuild]].start < to; ++m_nextBuild) {
            const CallId build = builds[m_nextBuild];
            const Nanoseconds start = std::max(m_model[build].start, from);
            const Nanoseconds end = std::min(m_model.endOf(build), to);
            if (end <= start)
                continue;
            report(TimeUse::HostCode, start - from, before, after);
            report(TimeUse::Build, end - start, build);
            from = end;
            if (m_model.endOf(build) > to)
                break;
        }
        report(TimeUse::HostCode, to - from, before, after);
    }

    const Model& m_model;
    const DeviceIndex& m_index;
    const std::function<void(const Stretch&)>& m_visit;
    ThreadId m_thread; ///< That of the latest command.
    bool m_mayDepend;
    std::vector<Head> m_heads; ///< A heap, with the earliest on top.
    std::vector<std::size_t> m_positions;
    std::size_t m_nextBuild = 0;
    std::size_t m_nextStall = 0;
    std::size_t m_nextReading = 0;
    CallId m_latestCall;
    Nanoseconds m_owed = 0;
    bool m_isEstimated = false;
    std::optional<std::pair<api::Function, std::uint32_t>> m_withoutWaitList;
};

} // namespace

DeviceIndex::DeviceIndex(const Model& model)
    : devices(devicesOf(model)), firstLaunches(firstLaunchesOf(model)) {
    for (std::size_t row = 0; row < model.programs.size(); ++row)
        for (const Build& build : model.programs[row].builds)
            builds.push_back(build.call);
    std::ranges::sort(builds);
    if (model.callsByFunction[static_cast<std::size_t>(api::Function::clSetUserEventStatus)] > 0)
        for (const CallId id : model.calls.ids())
            if (model[id].function == api::Function::clSetUserEventStatus && !model[id].failed())
                userEventEnds[model[id].subject] = model[id].start;
    // The layer's estimate includes its work on new stacks and objects, which a loop does not repeat.
    constexpr Nanoseconds mostForCall = 200;
    if (model.ending && model.callCount > 0)
        ownTimeOfCall = std::clamp<Nanoseconds>(
            model.ending->estimatedOverhead / static_cast<Nanoseconds>(model.callCount), 0, mostForCall);
    const auto threads = model.threads.ids();
    if (!threads.empty())
        busiestThread =
            *std::ranges::max_element(threads, {}, [&](ThreadId id) { return model[id].lanes[0].size(); });
}

void walkDevice(const Model& model, const DeviceIndex& index, const DeviceIndex::Device& device,
                TimeRange range, const std::function<void(const Stretch&)>& visit) {
    for (const TimeRange part : keptParts(model, range))
        Walk(model, index, visit).run(device, part.from, part.to);
}

} // namespace clscope::query
