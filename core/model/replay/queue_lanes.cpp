#include "core/model/replay/queue_lanes.h"

#include "core/api/timing.h"
#include "core/model/details.h"

namespace clscope::model {

void QueueLanes::fill(bool isLast) {
    if (!std::ranges::is_sorted(m_waiting, {}, &EndedCommand::id))
        std::ranges::stable_sort(m_waiting, {}, &EndedCommand::id);
    const bool estimates = m_model.recording.mayLeaveCommandsUntimed();
    std::vector<bool> isHeldUp(m_model.queues.size());
    m_ready.clear();
    std::erase_if(m_waiting, [&](const EndedCommand& ended) {
        const Command& command = m_model[ended.id];
        const Object& queue = m_model[command.queue];
        const bool waits = command.timing == Timing::Pending && !isLast;
        if (waits && estimates && queue.isInOrder())
            isHeldUp[queue.details] = true;
        if (waits || isHeldUp[queue.details])
            return false;
        m_ready.push_back(ended);
        return true;
    });
    if (estimates)
        m_estimates.add(m_ready);
    // Commands of an out-of-order queue need the fewest lanes when they come in the order of their starts.
    const auto others = std::ranges::stable_partition(
        m_ready, [this](const EndedCommand& ended) { return m_model[m_model[ended.id].queue].isInOrder(); });
    std::ranges::stable_sort(others, {},
                             [this](const EndedCommand& ended) { return m_model[ended.id].start; });
    for (const EndedCommand& ended : m_ready)
        if (m_model[ended.id].hasTimes())
            append(ended);
}

void QueueLanes::append(const EndedCommand& ended) {
    constexpr std::size_t maxLanes = 64;
    constexpr Nanoseconds offsetJitter = 20'000;
    Command& command = m_model.commands[ended.id];
    QueueDetails& queue = m_model.queues[m_model[command.queue].details];
    if (queue.timingCost == 0)
        queue.timingCost = api::costOfTiming(deviceOf(m_model, queue.device).number(CL_DEVICE_TYPE));
    std::vector<Column<CommandId>>& lanes = queue.lanes;
    if (!lanes.empty() && m_model[command.queue].isInOrder()) {
        // Moving the clocks' offset must not make a command start before the one that it followed has ended.
        const Nanoseconds overlap = m_model[lanes.front().back()].end() - command.start;
        if (overlap > 0 && (overlap < offsetJitter || command.estimated()) &&
            command.end() + overlap <= ended.seenOverAt)
            command.start += overlap;
    }
    auto lane = std::ranges::find_if(
        lanes, [&](const auto& ids) { return m_model[ids.back()].end() <= command.start; });
    if (lane == lanes.end() && lanes.size() < maxLanes)
        lane = lanes.emplace(lanes.end());
    if (lane != lanes.end())
        lane->append(ended.id);
}

} // namespace clscope::model
