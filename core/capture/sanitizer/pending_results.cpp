#include "core/capture/sanitizer/pending_results.h"

#include "core/capture/process_state.h"
#include "core/capture/sanitizer/host_regions.h"
#include "core/capture/sanitizer/touches.h"
#include "core/capture/stacks/stack_table.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/pending_commands.h"
#include "core/capture/tracking/registry.h"

#include <filesystem>
#include <set>

namespace clscope::capture {
namespace {

/// This many results of each line are watched whatever it costs, and on other threads too.
constexpr Word thoroughRounds = 16;
constexpr std::size_t mostPendingResults = 64, mostOtherThreads = 8;

/// A command by its place among all of the process's.
struct Place {
    cl_command_queue queue = nullptr;
    Word sequence = 0;
};

/// The commands whose end tells that one command is over, itself included.
class Followers {
public:
    void add(const PendingCommand& command, bool isBarrier = false) {
        constexpr std::size_t most = 256;
        if (m_entries.size() < most)
            m_entries.push_back({{command.queue, command.sequence}, command.inOrder || isBarrier});
    }
    bool has(Place place) const {
        return std::ranges::any_of(m_entries, [place](const Entry& entry) {
            return entry.first.queue == place.queue &&
                   (entry.andAllLater ? entry.first.sequence <= place.sequence
                                      : entry.first.sequence == place.sequence);
        });
    }
    bool hasAnyUpTo(Place place) const {
        return std::ranges::any_of(m_entries, [place](const Entry& entry) {
            return entry.first.queue == place.queue && entry.first.sequence <= place.sequence;
        });
    }

private:
    struct Entry {
        Place first;
        bool andAllLater;
    };
    std::vector<Entry> m_entries;
};

struct PendingResult {
    Word token = 0;
    api::Region target;
    pid_t thread = 0;
    bool isProgramsThread = false; ///< A callback's may be the driver's.
    Word round = 0;                ///< How many came from the same line before it.
    bool hasGap = false;
    Followers followers;

    void reportGap(std::string_view reason) {
        if (!std::exchange(hasGap, true))
            ThreadLog::current().reportGap(session::GapKind::ResultNotWatched, reason);
    }

    /// The start, the end, the middle, and a place that moves on with each round.
    Watchpoint watchpoint(std::size_t rank) const {
        constexpr Word word = 8, page = 4096, prime = 104'729;
        const Word bytes = target.bytes(), words = (bytes + word - 1) / word;
        const Word byte =
            std::array{Word{0}, bytes - 1, bytes / 2, (1 + round * prime) % words * word}.at(rank);
        const Word run = target.startOfRun(byte / target.width), address = run + byte % target.width;
        Word length = word;
        while (address / length * length < run || address / length * length + length > run + target.width)
            length /= 2;
        return {thread,           address / length * length,
                length,           rank == 1 || bytes <= page,
                isProgramsThread, token,
                target.offset,    target.end()};
    }
};

class PendingResults {
public:
    std::mutex mutex;
    std::vector<PendingResult> results; ///< The oldest first.
    std::atomic<bool> any = false;
    std::atomic<Word> latestSequence = 0;

    void add(const PendingCommand& command, const api::Region& target, std::uint32_t stack) {
        constexpr Nanoseconds alwaysAffordable = 100'000'000, shareOfRun = 10;
        const ThreadLog& log = ThreadLog::current();
        if (m_rounds.size() >= 1 << 16)
            m_rounds.clear();
        PendingResult result{command.token, target, gettid(), log.callbackDepth == 0,
                             m_rounds[{&log, stack}]++};
        if (result.round >= thoroughRounds &&
            m_spent > alwaysAffordable + (session::monotonicNow() - m_since) / shareOfRun)
            return result.reportGap(
                "that would have taken over a tenth of the run. Each line's first 16 were. "
                "Try a shorter run.");
        result.followers.add(command);
        if (results.size() >= mostPendingResults)
            results.erase(results.begin() + 1);
        results.push_back(std::move(result));
        moveWatchpoints();
    }

    template <typename Predicate>
    void forget(Predicate isOver) {
        if (std::erase_if(results, isOver) > 0)
            moveWatchpoints();
    }

private:
    void moveWatchpoints() {
        const Nanoseconds began = session::monotonicNow();
        const WatchpointHits hits = watchpointHits();
        m_driversThreads.insert(hits.driversThreads.begin(), hits.driversThreads.end());
        std::erase_if(results, [&](const PendingResult& one) {
            return std::ranges::count(hits.commands, one.token) > 0;
        });
        any = !results.empty();
        if (const std::string_view problem = armWatchpoints(chooseWatchpoints()); !problem.empty())
            for (PendingResult& result : results)
                result.reportGap(problem);
        m_spent += session::monotonicNow() - began;
    }

    std::vector<Watchpoint> chooseWatchpoints() {
        std::vector<Watchpoint> chosen;
        const auto choose = [&chosen](const Watchpoint& point) {
            const bool isCovered = std::ranges::any_of(chosen, [&point](const Watchpoint& other) {
                return other.thread == point.thread && other.address == point.address &&
                       other.command == point.command;
            });
            const bool fits = std::cmp_less(std::ranges::count(chosen, point.thread, &Watchpoint::thread),
                                            watchpointsOfThread);
            if (fits && !isCovered)
                chosen.push_back(point);
            return fits;
        };
        // The oldest result is the likeliest to be used next, and then the newest ones.
        for (std::size_t rank = 0; rank < watchpointsOfThread; ++rank)
            for (std::size_t i = 0; i < results.size(); ++i)
                if (PendingResult& result = results[i == 0 ? 0 : results.size() - i];
                    !choose(result.watchpoint(rank)) && rank == 0)
                    result.reportGap(
                        "a thread has four watchpoints, and more were pending. Wait for them more often.");

        if (!results.empty() && results.back().round < thoroughRounds) {
            for (const pid_t thread : otherThreads()) {
                for (const std::size_t rank : {0, 1}) {
                    Watchpoint point = results.back().watchpoint(rank);
                    point.inSystemCalls = false;
                    point.isProgramsThread = thread == getpid();
                    if (std::exchange(point.thread, thread) != thread)
                        choose(point);
                }
            }
        }
        return chosen;
    }

    /// The main thread and the newest ones, since a driver starts its own early.
    std::vector<pid_t> otherThreads() const {
        std::vector<pid_t> threads;
        std::error_code error;
        for (std::filesystem::directory_iterator entry("/proc/self/task", error), end; !error && entry != end;
             entry.increment(error))
            if (const auto thread =
                    static_cast<pid_t>(std::strtol(entry->path().filename().c_str(), nullptr, 10));
                !m_driversThreads.contains(thread))
                threads.push_back(thread);
        if (threads.empty() || threads.front() != getpid()) // /proc is another namespace's.
            return {};
        if (threads.size() > mostOtherThreads)
            threads.erase(threads.begin() + 1, threads.end() - (mostOtherThreads - 1));
        return threads;
    }

    std::map<std::pair<const ThreadLog*, std::uint32_t>, Word> m_rounds; ///< By thread and stack.
    std::set<pid_t> m_driversThreads;
    const Nanoseconds m_since = session::monotonicNow();
    Nanoseconds m_spent = 0;
};

std::vector<Place> placesOfEvents(api::Sizes events) {
    std::vector<Place> places;
    for (const Word handle : events)
        if (const TrackedPointer event = registry().find(handle, ObjectKind::Event); event && event->queue)
            places.push_back({fromWord<cl_command_queue>(event->queue->handle), event->sequence});
    return places;
}

void forgetResultsBehind(const std::vector<Place>& ended) {
    auto& pending = processState<PendingResults>();
    const std::lock_guard lock(pending.mutex);
    pending.forget([&ended](const PendingResult& result) {
        return std::ranges::any_of(ended, [&result](Place place) { return result.followers.has(place); });
    });
}

void followCommand(const Invocation& call, const PendingCommand& command) {
    const api::CommandKind kind = call.signature().effect.command;
    const bool isBarrier = kind == api::CommandKind::Barrier;
    const bool waitsForAll =
        (isBarrier || kind == api::CommandKind::Marker) && call.numbers(Meaning::WaitList).empty();
    const std::vector<Place> awaited = placesOfEvents(call.numbers(Meaning::WaitList));
    const Place own{command.queue, command.sequence};
    auto& pending = processState<PendingResults>();
    const std::lock_guard lock(pending.mutex);
    for (PendingResult& result : pending.results)
        if (Followers& followers = result.followers;
            !followers.has(own) &&
            ((waitsForAll && followers.hasAnyUpTo(own)) ||
             std::ranges::any_of(awaited, [&](Place place) { return followers.has(place); })))
            followers.add(command, isBarrier);
    // A native kernel is the program's code on the driver's thread, and may be ordered behind a read.
    pending.forget([&](const PendingResult& result) {
        return kind == api::CommandKind::NativeKernel || (call.blocks() && result.followers.has(own)) ||
               (kind == api::CommandKind::Unmap && result.target.offset == unmappedPointerOf(call));
    });
}

void followWait(const Invocation& call, Word latestSequence) {
    if (call.function == Function::clFinish) {
        const Place latest{call.get<cl_command_queue>(Meaning::Queue), latestSequence};
        auto& pending = processState<PendingResults>();
        const std::lock_guard lock(pending.mutex);
        return pending.forget(
            [latest](const PendingResult& result) { return result.followers.hasAnyUpTo(latest); });
    }
    if (call.role() == Role::Wait)
        return forgetResultsBehind(placesOfEvents(call.numbers(Meaning::WaitList)));
    const cl_int* state = call.answered<cl_int>(CL_EVENT_COMMAND_EXECUTION_STATUS);
    if (state ? *state <= CL_COMPLETE : call.answered<cl_ulong>(CL_PROFILING_COMMAND_END) != nullptr)
        forgetResultsBehind(placesOfEvents(std::array{call.number(Meaning::Event)}));
}

/// The bytes that the host may not touch yet; none for a command that has no such.
api::Region resultOf(const Invocation& call) {
    const api::CommandKind kind = call.signature().effect.command;
    if (call.blocks() || !call.has(Meaning::Blocking))
        return {};
    if (kind != api::CommandKind::Map)
        return isHostEnd(call, api::targetEnd) ? hostRegionOf(call, api::targetEnd) : api::Region();
    // Through another mapping, or as fine-grained SVM, the same bytes may be the host's already.
    const TrackedPointer object = registry().objectOf(call, Meaning::Source);
    if (const std::lock_guard lock(registry().mutex);
        !object || object->root().mappings > 1 || (object->root().flags & CL_MEM_SVM_FINE_GRAIN_BUFFER))
        return {};
    return mappedRegionOf(call);
}

} // namespace

ResultWatch::ResultWatch(Invocation& call)
    : m_call(call), m_latestSequence(processState<PendingResults>().latestSequence) {
    recordKeptTouch();
}

ResultWatch::~ResultWatch() {
    auto& pending = processState<PendingResults>();
    const PendingCommand* command = m_call.tracked->command;
    try {
        if (!command) {
            if (pending.any && mayRevealAnEnd(m_call))
                followWait(m_call, m_latestSequence);
        } else if (m_call.succeeded()) {
            if (pending.any)
                followCommand(m_call, *command);
            if (const api::Region target = resultOf(m_call); target.bytes() != 0) {
                ThreadLog& log = ThreadLog::current();
                const std::uint32_t stack = log.stacks().take(log);
                const std::lock_guard lock(pending.mutex);
                pending.add(*command, target, stack);
            }
            if (pending.any)
                pending.latestSequence = std::max<Word>(pending.latestSequence, command->sequence);
        }
    } catch (const std::exception& failure) {
        ThreadLog::reportFailure(failure);
    }
}

void forgetResultsKnownIn(const Invocation& callback) {
    if (processState<PendingResults>().any && callback.function == Function::eventCallback &&
        callback.get<cl_int>(Meaning::ExecutionStatus) <= CL_COMPLETE)
        forgetResultsBehind(placesOfEvents(std::array{callback.number(Meaning::Event)}));
}

void checkValuesAreReady(const Invocation& call) {
    auto& pending = processState<PendingResults>();
    if (!pending.any)
        return;
    api::Region values;
    if (call.function == Function::clSetKernelArg)
        values = {call.number(Meaning::ArgumentValue), call.number(Meaning::ArgumentSize)};
    else if (call.role() == Role::Create && (call.number(Meaning::Flags) & CL_MEM_COPY_HOST_PTR))
        values = {call.number(Meaning::HostData), call.number(Meaning::Size)};
    const std::lock_guard lock(pending.mutex);
    pending.forget([&values](const PendingResult& result) {
        const bool touches = result.target.contiguous() && values.offset < result.target.end() &&
                             values.end() > result.target.offset;
        if (touches)
            ThreadLog::current().record(
                session::Violation{session::ViolationKind::ResultTouched, result.token});
        return touches;
    });
}

} // namespace clscope::capture
