#pragma once

#include "core/capture/invocation.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_map>

namespace clscope::capture {

/// What a stage keeps for each command that has not been seen to end, by queue. A poll costs little more than
/// the commands that it finds over, however many are waiting. The driver is never called under the lock.
template <typename Item>
class CommandList {
public:
    struct Queue {
        cl_command_queue handle = nullptr;
        cl_command_queue_properties flags = 0;

        bool inOrder() const { return (flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) == 0; }
    };

    std::size_t size() const { return m_size; }

    void add(cl_command_queue handle, Item item) {
        std::unique_lock lock(m_mutex);
        auto found = m_queues.find(handle);
        if (found == m_queues.end() || found->second.items.empty()) { // The address may be a new queue's.
            lock.unlock();
            const auto flags = valueAnswer<Word>(driver.clGetCommandQueueInfo, handle, CL_QUEUE_PROPERTIES);
            lock.lock();
            found = m_queues.try_emplace(handle).first;
            found->second.queue = {handle, flags};
        }
        found->second.items.push_back(std::move(item));
        ++m_size;
    }

    /// Moves the items for which `hasEnded(item, queue)` holds to `ended`. An in-order queue is polled up to
    /// its first unfinished command. On another, one that never ends must not hold up the rest: unfinished
    /// commands go to the back, and polling stops at a batch in which none had ended.
    template <typename Test>
    void poll(Test hasEnded, std::vector<Item>& ended) {
        std::vector<Queue> queues;
        if (const std::lock_guard lock(m_mutex); m_size > 0) {
            std::erase_if(m_queues, [](const auto& entry) { return entry.second.items.empty(); });
            for (const auto& [handle, waiting] : m_queues)
                queues.push_back(waiting.queue);
        }
        for (const Queue& queue : queues)
            for (std::size_t batch = 4;
                 pollBatch(queue, queue.inOrder() ? batch : maxBatch, hasEnded, ended);)
                batch = std::min(4 * batch, maxBatch);
    }

    template <typename Test>
    bool any(Test test) {
        const std::lock_guard lock(m_mutex);
        return std::ranges::any_of(
            m_queues, [&](const auto& entry) { return std::ranges::any_of(entry.second.items, test); });
    }

private:
    static constexpr std::size_t maxBatch = 64;

    struct Waiting {
        Queue queue;
        std::deque<Item> items;
    };

    /// Whether more may have ended.
    template <typename Test>
    bool pollBatch(const Queue& queue, std::size_t count, Test hasEnded, std::vector<Item>& ended) {
        const std::size_t first = ended.size();
        if (const std::lock_guard lock(m_mutex); m_queues.contains(queue.handle)) {
            std::deque<Item>& items = m_queues[queue.handle].items;
            const auto end = items.begin() + static_cast<std::ptrdiff_t>(std::min(count, items.size()));
            std::move(items.begin(), end, std::back_inserter(ended));
            items.erase(items.begin(), end);
        }
        const bool full = ended.size() - first == count;
        const auto batch = ended.begin() + static_cast<std::ptrdiff_t>(first);
        const auto test = [&](Item& item) { return hasEnded(item, queue); };
        auto unfinished = std::find_if_not(batch, ended.end(), test);
        for (auto item = unfinished; !queue.inOrder() && item != ended.end(); ++item)
            if (item != unfinished && test(*item))
                std::iter_swap(unfinished++, item);
        m_size -= unfinished - batch;
        const bool more = full && (queue.inOrder() ? unfinished == ended.end() : unfinished != batch);
        if (unfinished != ended.end()) {
            const std::lock_guard lock(m_mutex);
            Waiting& waiting = m_queues.try_emplace(queue.handle, queue).first->second;
            waiting.items.insert(queue.inOrder() ? waiting.items.begin() : waiting.items.end(),
                                 std::make_move_iterator(unfinished), std::make_move_iterator(ended.end()));
            ended.erase(unfinished, ended.end());
        }
        return more;
    }

    std::mutex m_mutex;
    std::unordered_map<cl_command_queue, Waiting> m_queues;
    std::atomic<std::size_t> m_size = 0;
};

/// CL_COMPLETE, a negative error, or a positive state for a command that is still to end.
inline cl_int stateOf(cl_event event) {
    cl_int state = CL_QUEUED;
    const cl_int problem =
        driver.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, nullptr);
    return problem != CL_SUCCESS ? problem : state;
}

} // namespace clscope::capture
