#include "core/capture/recording/sampling.h"

#include "core/api/timing.h"
#include "core/capture/connection.h"

namespace clscope::capture {
namespace {

constexpr std::uint64_t alwaysTimed = 4, remembered = 16;
constexpr std::uint64_t timedUntilKnown = 256; ///< For a program that enqueues far ahead of the device.
constexpr double longCommand = 250'000;        ///< ns. A GPU's event is then under 4%.
constexpr unsigned oneIn = 64;
constexpr std::size_t maxGroups = 1 << 16;

/// What may be spent at once. It has to be small beside the loop of a short run on a GPU.
constexpr Nanoseconds mostCreditFor(Nanoseconds cost) {
    return cost > api::costOfReadingTimes ? 3'000'000 : 50'000'000;
}

} // namespace

void Sampling::addKernel(cl_kernel kernel, std::string_view name) {
    const std::lock_guard lock(m_mutex);
    m_kernelNames[toWord(kernel)] = std::hash<std::string_view>()(name);
}

Word Sampling::groupOf(const Invocation& call) {
    Word group = static_cast<Word>(call.function);
    const auto mix = [&group](Word word) { group = (group ^ word) * 0x9e3779b97f4a7c15 + 1; };
    if (call.has(Meaning::Kernel)) {
        const api::Grid grid = api::launchOf(call);
        mix(m_kernelNames[call.number(Meaning::Kernel)]);
        mix(api::sizeClassOf(grid.workItems()));
        mix(grid.groupItems());
    } else {
        mix(api::sizeClassOf(call.number(Meaning::Size) +
                             api::Grid::productOf(call.numbers(Meaning::Region))));
        mix(call.number(Meaning::CommandBuffer));
    }
    return group | 1;
}

/// Timing comes in runs of some dozen commands. They show a piece of the real timeline, leave most iterations
/// of a loop untouched, and need few changes of queue. Their length varies, to stay out of step with the
/// loop.
bool Sampling::canAfford(Nanoseconds cost) {
    constexpr Nanoseconds timeForEachSpent = 64, shortestRun = 24;
    const Nanoseconds now = session::monotonicNow(), most = mostCreditFor(cost);
    const Nanoseconds earned = (now - std::exchange(m_earnedUntil, now)) / timeForEachSpent;
    m_credit = std::max(std::min(m_credit + earned, std::max(most, m_credit)), -most);
    if (m_credit > m_savingFor)
        m_savingFor = 0;
    else if (m_savingFor == 0)
        m_savingFor = cost * (shortestRun + static_cast<Nanoseconds>(m_random() / 1024) % (2 * shortestRun));
    return m_savingFor == 0;
}

Word Sampling::choose(const Invocation& call, Nanoseconds cost) {
    const std::lock_guard lock(m_mutex);
    if (m_groups.size() >= maxGroups)
        m_groups.clear();
    const Word key = groupOf(call);
    Group& group = m_groups[key];
    const bool isEarly = ++group.seen <= (group.measured == 0 ? timedUntilKnown : alwaysTimed);
    if (group.recentMean >= longCommand)
        return key;
    const bool isDrawn = settings.deviceTiming == session::DeviceTiming::Auto
                             ? canAfford(cost)
                             : m_random() / 1024 % oneIn == 0;
    if (!isEarly && !isDrawn)
        return 0;
    m_credit -= cost;
    return key;
}

void Sampling::charge(Nanoseconds cost) {
    const std::lock_guard lock(m_mutex);
    m_credit -= std::max<Nanoseconds>(cost, 0);
}

void Sampling::addTime(Word key, Word nanoseconds) {
    const std::lock_guard lock(m_mutex);
    Group& group = m_groups[key];
    const auto weight = static_cast<double>(std::min(++group.measured, remembered));
    group.recentMean += (static_cast<double>(nanoseconds) - group.recentMean) / weight;
}

} // namespace clscope::capture
