#include "core/model/replay/time_estimates.h"

#include "core/api/opencl.h"
#include "core/api/timing.h"
#include "core/model/accesses.h"
#include "core/model/details.h"
#include "core/model/lanes.h"

#include <cmath>
#include <utility>

namespace clscope::model {
namespace {

constexpr double unlimitedScale = 1e9;

double ratioOf(Nanoseconds part, Nanoseconds whole) {
    return static_cast<double>(part) / static_cast<double>(std::max<Nanoseconds>(whole, 1));
}

Nanoseconds scaled(Nanoseconds length, double scale) {
    return static_cast<Nanoseconds>(std::min(static_cast<double>(length) * scale, 1e18));
}

/// A device that is the host's processor waits for the system's scheduler, for up to a few of its slices.
bool mayBeInterruption(const Model& model, const Command& command, Nanoseconds delay) {
    constexpr Nanoseconds longest = 20'000'000;
    const DeviceDetails& device = deviceOf(model, queueOf(model, command.queue).device);
    return delay < longest && (device.number(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0;
}

} // namespace

void TimeEstimates::RecentMean::add(double next) {
    constexpr std::uint32_t remembered = 16;
    count = std::min(count + 1, remembered + 1);
    value += (next - value) / std::max(count - 1, 1U);
}

void TimeEstimates::Typical::add(Nanoseconds next) {
    constexpr std::uint32_t settling = 4;
    const Nanoseconds step = std::abs(value) / 8 + 100;
    count = std::min(count + 1, settling + 1);
    value = count == 1          ? next
            : count <= settling ? std::min(value, next)
                                : std::clamp(next, value - step, value + step);
}

TimeEstimates::Queue& TimeEstimates::stateOf(const Command& command) {
    return m_queues[m_model[command.queue].details];
}

std::array<std::uint64_t, 3> TimeEstimates::likenessesOf(CommandId id) const {
    const auto mixed = [](std::uint64_t hash, std::uint64_t word) {
        return (hash ^ word) * 0x9e3779b97f4a7c15 + 1;
    };
    const Command& command = m_model[id];
    const Launch launch = command.launch ? m_model[command.launch] : Launch();
    const std::uint64_t kind =
        mixed(mixed(1, static_cast<std::uint64_t>(command.kind)), launch.kernel.index());
    const std::uint64_t size =
        mixed(mixed(mixed(kind, m_model[command.queue].details), launch.groupItems),
              api::sizeClassOf(command.launch ? launch.workItems : transferBytes(m_model, id)));
    return {mixed(size, m_model[command.call].stack.index()), size, kind};
}

void TimeEstimates::learn(const EndedCommand& ended) {
    const Command& command = m_model[ended.id];
    const Call& call = m_model[command.call];
    Queue& queue = stateOf(command);
    for (const std::uint64_t likeness : likenessesOf(ended.id))
        m_durations[likeness].add(static_cast<double>(command.duration.ns()));
    if (ended.awaitedSince < command.end())
        queue.wakeUp.add(ended.seenOverAt - command.end());
    const Nanoseconds before = std::exchange(queue.measuredEnd, command.end());
    if (before == 0 || ended.hasWaitList)
        return;
    if (before > m_model.endOf(command.call))
        queue.gap.add(std::max<Nanoseconds>(command.start - before, 0));
    else if (before < call.start && call.blocking)
        queue.untilBlockingStart.add(command.start - call.start - timingCostOf(m_model, command));
    else if (before < call.start)
        queue.untilStart.add(command.start - m_model.endOf(command.call));
}

TimeEstimates::Plan TimeEstimates::plan(const EndedCommand& ended) {
    const Command& command = m_model[ended.id];
    const Call& call = m_model[command.call];
    Queue& queue = stateOf(command);
    queue.measuredEnd = 0;
    Plan plan{.ready =
                  std::max(call.start, call.blocking ? call.start + queue.untilBlockingStart.value
                                                     : m_model.endOf(command.call) + queue.untilStart.value)};
    if (command.timing != Timing::NotTaken)
        return plan;
    if (command.kind == api::CommandKind::Marker || command.kind == api::CommandKind::Barrier) {
        plan.duration = 0; // What was measured of others is their wait.
        return plan;
    }
    for (const std::uint64_t likeness : likenessesOf(ended.id)) {
        const auto found = m_durations.find(likeness);
        if (found == m_durations.end())
            continue;
        plan.duration = std::llround(found->second.value);
        if (found->second.count > 1)
            break;
    }
    return plan;
}

void TimeEstimates::findLimits(std::span<const EndedCommand> commands) {
    std::vector<Plan> following(m_queues.size());
    for (std::size_t row = commands.size(); row-- > 0;) {
        const EndedCommand& ended = commands[row];
        const Command& command = m_model[ended.id];
        Plan &own = m_plans[row], &next = following[m_model[command.queue].details];
        if (command.measured()) {
            next = {.limit = command.start,
                    .heldUpSince = ended.hasWaitList ? never : m_model.endOf(command.call)};
            continue;
        }
        if (own.duration < 0)
            continue;
        const bool joinsNext = m_model[command.queue].isInOrder() ? next.limit <= ended.seenOverAt
                                                                  : next.limit == ended.seenOverAt;
        if (!joinsNext)
            next = {.limit = ended.seenOverAt, .heldUpSince = ended.awaitedSince};
        own.limit = next.limit;
        own.heldUpSince = next.heldUpSince;
        own.rest = next.rest + own.duration + stateOf(command).gap.value;
        const auto leaving = [&next](double most, Nanoseconds spare) {
            return next.rest == 0 ? unlimitedScale
                                  : std::min(most, ratioOf(next.limit - spare - next.ready, next.rest));
        };
        own.mostScale = leaving(next.mostScale, 0);
        own.mostStretch = leaving(next.mostStretch, stateOf(command).slack());
        // It can't have been late for the limit, so then it took the driver less time than usual to start.
        own.ready = std::max(std::min(own.ready, own.limit - own.duration), m_model[command.call].start);
        next = own;
    }
}

void TimeEstimates::place(const EndedCommand& ended, const Plan& plan) {
    Command& command = m_model.commands[ended.id];
    Queue& queue = stateOf(command);
    Nanoseconds ready = plan.ready;
    if (ended.hasWaitList)
        for (const CommandId other : awaitedBy(m_model, command.call))
            ready = std::max(ready, m_model[other].hasTimes() ? m_model[other].end() : 0);
    const Nanoseconds free =
        m_model[command.queue].isInOrder() ? queue.end : std::min(queue.end, plan.limit - plan.rest);
    const Nanoseconds from = std::min(std::max(ready - queue.gap.value, free), plan.limit);

    // Only the program's own commands can be taken to have filled a wait.
    const session::Recording& recording = m_model.recording;
    const bool mayStretch =
        !recording.sanitize && !recording.needsSource() &&
        m_model.callsByFunction[static_cast<std::size_t>(api::Function::clCreateUserEvent)] == 0;
    double scale = std::min(ratioOf(plan.limit - from, plan.rest), plan.mostScale);
    if (scale > 1) {
        const Nanoseconds until = plan.limit - queue.slack();
        const bool heldUp = mayStretch && plan.heldUpSince < until &&
                            !(scale > 2 && mayBeInterruption(m_model, command, plan.limit - from));
        scale =
            heldUp ? std::clamp(std::min(ratioOf(until - from, plan.rest), plan.mostStretch), 1.0, scale) : 1;
    }
    scale = std::max(scale, 0.0);

    command.start = std::max(from + scaled(queue.gap.value, scale), m_model[command.call].start);
    command.duration = Span(std::min(scaled(plan.duration, scale), plan.limit - command.start));
    command.sinceQueued = command.sinceSubmitted = Span(command.start - m_model[command.call].start);
    command.timing = Timing::Estimated;
    ++m_model.estimatedCommands;
}

void TimeEstimates::add(std::span<const EndedCommand> commands) {
    m_queues.resize(m_model.queues.size());
    m_plans.clear();
    for (const EndedCommand& ended : commands) {
        if (m_model[ended.id].measured())
            learn(ended);
        m_plans.push_back(m_model[ended.id].measured() ? Plan() : plan(ended));
    }
    findLimits(commands);
    for (std::size_t row = 0; row < commands.size(); ++row) {
        if (m_plans[row].duration >= 0)
            place(commands[row], m_plans[row]);
        if (const Command& command = m_model[commands[row].id]; command.hasTimes())
            stateOf(command).end = command.end();
    }
}

} // namespace clscope::model
