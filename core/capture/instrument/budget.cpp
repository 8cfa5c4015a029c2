#include "core/capture/instrument/budget.h"

#include "core/capture/connection.h"
#include "core/capture/process_state.h"

#include <mutex>

namespace clscope::capture {
namespace {

constexpr Nanoseconds startingBudget = 1'000'000'000, mostEarned = 50'000'000;
constexpr Nanoseconds passedForEachEarned = 20;
constexpr Nanoseconds toFetchEvent = 8, toJudgeEvent = 12, forEachLog = 50'000;

class Budget {
public:
    /// What is left of the start, and what has been earned.
    std::pair<Nanoseconds, Nanoseconds> pay(Nanoseconds cost, bool isSample) {
        const std::lock_guard lock(m_mutex);
        const Nanoseconds earning = (session::monotonicNow() - m_earnedUntil) / passedForEachEarned;
        m_earnedUntil += earning * passedForEachEarned;
        m_earned = std::min(m_earned + earning, mostEarned);
        const bool isSkipping = shared->isSkipping();
        const Nanoseconds ofStart = isSample || isSkipping ? 0 : std::min(cost, m_start);
        m_start -= ofStart;
        m_earned -= cost - ofStart;
        return {isSkipping ? 0 : m_start, m_earned};
    }

private:
    std::mutex m_mutex;
    Nanoseconds m_start = startingBudget;
    Nanoseconds m_earned = 0;
    Nanoseconds m_earnedUntil = session::monotonicNow();
};

Word eventsFor(Nanoseconds time) {
    return std::max<Nanoseconds>(time - forEachLog, 0) / (toFetchEvent + toJudgeEvent);
}

} // namespace

Word affordableEvents() {
    const auto [start, earned] = processState<Budget>().pay(0, false);
    return eventsFor(start + earned);
}

Word earnedEvents() {
    return eventsFor(processState<Budget>().pay(0, true).second);
}

Nanoseconds payForEvents(Word events, bool isSample) {
    const Nanoseconds cost = static_cast<Nanoseconds>(events) * (toFetchEvent + toJudgeEvent);
    processState<Budget>().pay(cost + forEachLog, isSample);
    return cost;
}

void settleBudget(Nanoseconds paid, Word fetchedEvents, Nanoseconds judging, bool isSample) {
    processState<Budget>().pay(static_cast<Nanoseconds>(fetchedEvents) * toFetchEvent + judging - paid,
                               isSample);
}

} // namespace clscope::capture
