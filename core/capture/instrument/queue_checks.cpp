#include "core/capture/instrument/queue_checks.h"

#include "core/capture/command_list.h"
#include "core/capture/process_state.h"
#include "core/capture/spare_memory.h"
#include "core/capture/thread_log.h"
#include "core/capture/watcher.h"

#include <list>
#include <thread>

namespace clscope::capture {
namespace {

constexpr std::uint32_t reportsOfState = 256, mostUnfetched = 64;

bool hasEnded(const SharedEvent& event) {
    return stateOf(event.get()) <= CL_COMPLETE;
}

} // namespace

/// The checks that wait for their reports, and then for the judges.
class FetchedChecks {
public:
    struct Batch {
        cl_command_queue queue = nullptr;
        std::vector<QueueChecks::Launched> launches;
        std::vector<twin::Report> reports;
        std::uint32_t firstOffset = 0;
        SharedEvent read;
        bool wasAwaited = false;

        /// NVIDIA may say that the read is over a moment before it says so of the launches in front of it.
        bool isOver() const {
            return hasEnded(read) && (stateOf(read.get()) < CL_COMPLETE ||
                                      std::ranges::all_of(launches, hasEnded, &QueueChecks::Launched::last));
        }
    };
    using Judging = std::pair<std::shared_ptr<LaunchCheck>, std::shared_ptr<Job>>;

    std::mutex mutex; ///< For these three. The driver is never called under it.
    std::vector<std::shared_ptr<QueueChecks>> withUnfetched;
    std::list<Batch> batches;
    std::list<Judging> judging;

    static FetchedChecks& get() {
        [[maybe_unused]] static const bool watched =
            (watchWith([](Occasion occasion) { get().poll(occasion); }), true);
        return processState<FetchedChecks>();
    }

private:
    /// A program that has waited for a launch may end at once and without a word, so then its check is
    /// finished.
    void poll(Occasion occasion) {
        if (occasion == Occasion::DuringWait)
            return;
        const bool patient = occasion != Occasion::InPassing;
        const std::unique_lock turn(m_polling, std::chrono::system_clock::now() +
                                                   std::chrono::seconds(patient ? 10 : 0));
        if (!turn)
            return;
        drain(batches, [&](Batch& batch) {
            if (occasion == Occasion::AfterWait)
                await(batch);
            return batch.isOver() && (conclude(batch), true);
        });
        drain(judging, [patient](const Judging& each) {
            if (patient)
                each.second->finish();
            return each.second->isDone() && (each.first->record(), true);
        });
    }

    /// Removes the items that are done, with the mutex free while that is asked.
    template <typename Item, typename Test>
    void drain(std::list<Item>& list, Test isDone) {
        std::list<Item> taken;
        std::unique_lock lock(mutex);
        taken.swap(list);
        lock.unlock();
        taken.remove_if([&](const Item& item) { return isDone(const_cast<Item&>(item)); });
        lock.lock();
        list.splice(list.begin(), taken);
    }

    /// The read can be stuck behind a command that another thread has enqueued, so the wait has an end.
    static void await(Batch& batch) {
        if (!hasEnded(batch.launches.back().last) || batch.isOver() || std::exchange(batch.wasAwaited, true))
            return;
        driver.clFlush(batch.queue);
        const Nanoseconds deadline = session::monotonicNow() + 2'000'000'000;
        while (!batch.isOver() && session::monotonicNow() < deadline)
            std::this_thread::yield();
    }

    static void conclude(const Batch& batch) {
        if (stateOf(batch.read.get()) < CL_COMPLETE)
            return;
        for (const QueueChecks::Launched& launch : batch.launches) {
            if (stateOf(launch.last.get()) < CL_COMPLETE)
                continue;
            launch.check->addReport(
                batch.reports[(launch.report.offset - batch.firstOffset) / sizeof(twin::Report)]);
            concludeCheck(launch.check);
        }
    }

    std::timed_mutex m_polling;
};

SharedBuffer makeState(cl_context context, Word reportBytes) {
    std::string zeros(twin::firstReport + reportBytes, '\0');
    cl_mem made = driver.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, zeros.size(), zeros.data(), nullptr);
    return made ? SharedBuffer(made, Releaser()) : nullptr;
}

QueueChecks::QueueChecks(cl_command_queue queue, cl_context inContext, bool inOrder)
    : context(inContext),
      device(valueAnswer<cl_device_id>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE)), traits(device),
      isInOrder(inOrder),
      pool(context, std::min<Word>({traits.memoryBytes / 64, 1 << 30, spareMemory() / 2})), m_queue(queue) {}

SharedBuffer QueueChecks::clearIdleState(Word reportBytes) {
    const cl_uint zero = 0;
    const auto idle = std::ranges::find(m_states, 1, &SharedBuffer::use_count);
    return idle != m_states.end() &&
                   driver.clEnqueueFillBuffer(m_queue, idle->get(), &zero, sizeof zero, twin::firstReport,
                                              reportBytes, 0, nullptr, nullptr) == CL_SUCCESS
               ? *idle
               : nullptr;
}

ReportPlace QueueChecks::nextReport() {
    // A driver may put commands in order that share a buffer, where the program has not.
    const std::uint32_t bytes = (isInOrder ? reportsOfState : 1) * sizeof(twin::Report);
    const std::lock_guard lock(m_mutex);
    if (!m_next.state || m_next.offset == twin::firstReport + bytes) {
        SharedBuffer state = isInOrder ? clearIdleState(bytes) : nullptr;
        if (!state) {
            state = makeState(context, bytes);
            if (state && isInOrder)
                m_states.push_back(state);
        }
        m_next = {std::move(state), twin::firstReport};
    }
    const ReportPlace place = m_next;
    m_next.offset += sizeof(twin::Report);
    return place;
}

void QueueChecks::add(const std::shared_ptr<QueueChecks>& checks, std::shared_ptr<LaunchCheck> check,
                      ReportPlace report, SharedEvent last) {
    const bool hasLog = check->setup.columns != 0;
    std::unique_lock lock(checks->m_mutex);
    checks->m_unfetched.push_back({std::move(check), std::move(report), std::move(last)});
    const std::size_t unfetched = checks->m_unfetched.size();
    lock.unlock();
    if (hasLog || unfetched >= mostUnfetched || ThreadLog::current().callbackDepth > 0)
        return checks->fetch();
    FetchedChecks& fetched = FetchedChecks::get();
    const std::lock_guard all(fetched.mutex);
    if (std::ranges::count(fetched.withUnfetched, checks) == 0)
        fetched.withUnfetched.push_back(checks);
}

void QueueChecks::fetchAll() {
    auto& fetched = processState<FetchedChecks>();
    std::unique_lock lock(fetched.mutex);
    const std::vector<std::shared_ptr<QueueChecks>> queues = std::exchange(fetched.withUnfetched, {});
    lock.unlock();
    for (const auto& queue : queues)
        queue->fetch();
}

void QueueChecks::fetch() {
    std::unique_lock lock(m_mutex);
    std::vector<Launched> launches = std::exchange(m_unfetched, {});
    lock.unlock();
    while (!launches.empty()) {
        FetchedChecks::Batch batch{.queue = m_queue};
        const SharedBuffer state = launches.front().report.state;
        const auto others = std::ranges::stable_partition(
            launches, [&](const Launched& each) { return each.report.state == state; });
        batch.launches.assign(std::make_move_iterator(launches.begin()),
                              std::make_move_iterator(others.begin()));
        launches.erase(launches.begin(), others.begin());

        std::vector<cl_event> follows;
        std::uint32_t end = 0;
        batch.firstOffset = ~0U;
        for (const Launched& launch : batch.launches) {
            batch.firstOffset = std::min(batch.firstOffset, launch.report.offset);
            end = std::max<std::uint32_t>(end, launch.report.offset + sizeof(twin::Report));
            if (!isInOrder)
                follows.push_back(launch.last.get());
        }
        batch.reports.resize((end - batch.firstOffset) / sizeof(twin::Report));
        cl_event read = nullptr;
        if (driver.clEnqueueReadBuffer(m_queue, state.get(), CL_FALSE, batch.firstOffset,
                                       end - batch.firstOffset, batch.reports.data(), follows.size(),
                                       follows.empty() ? nullptr : follows.data(), &read) != CL_SUCCESS)
            continue;
        batch.read = adoptEvent(read);
        FetchedChecks& fetched = FetchedChecks::get();
        const std::lock_guard all(fetched.mutex);
        fetched.batches.push_back(std::move(batch));
    }
}

void concludeCheck(const std::shared_ptr<LaunchCheck>& check, std::shared_ptr<Job> judging) {
    if (!judging && check->setup.columns == 0) {
        check->judge();
        return check->record();
    }
    if (!judging)
        startJob(judging = std::make_shared<Job>([check] { check->judge(); }), Urgency::Soon);
    FetchedChecks& fetched = FetchedChecks::get();
    const std::lock_guard lock(fetched.mutex);
    fetched.judging.emplace_back(check, std::move(judging));
}

} // namespace clscope::capture
