#include "core/record/clock.h"

#include "core/session/shared_memory.h"

#include <fstream>

namespace clscope::record {

bool hasSteadyCycleCounter() {
    // Linux drops the counter from this list when it finds it unsteady. A sandbox may have no list, only the
    // flag.
    std::string line;
    if (std::getline(std::ifstream("/sys/devices/system/clocksource/clocksource0/available_clocksource"),
                     line))
        return (' ' + line + ' ').find(" tsc ") != std::string::npos;
    for (std::ifstream processors("/proc/cpuinfo"); std::getline(processors, line);)
        if (line.starts_with("flags"))
            return line.find(" constant_tsc") != std::string::npos;
    return false;
}

Clock::Clock(bool useCycleCounter)
    : m_useCycleCounter(useCycleCounter), m_origin(readBoth()), m_lastReading(m_origin),
      m_passStart{m_origin.ticks}, m_passEnd{m_origin.ticks} {}

std::uint64_t Clock::ticksNow() const {
    std::atomic_thread_fence(std::memory_order_seq_cst);
    const std::uint64_t ticks = session::readTicks(m_useCycleCounter);
    std::atomic_thread_fence(std::memory_order_seq_cst);
    return ticks;
}

Clock::Reading Clock::readBoth() const {
    // The tightest of a few tries, since the thread can be interrupted between the two clocks.
    Reading best;
    std::uint64_t tightest = ~std::uint64_t{0};
    for (int attempt = 0; attempt < 3; ++attempt) {
        const std::uint64_t before = ticksNow();
        const Nanoseconds time = session::monotonicNow();
        const std::uint64_t gap = ticksNow() - before;
        if (gap < tightest) {
            tightest = gap;
            best = {before + gap / 2, time};
        }
    }
    return best;
}

std::uint64_t Clock::advance() {
    const Reading now = readBoth();
    const bool jumped = skipJump(now);
    m_rate = static_cast<std::int64_t>((static_cast<__int128_t>(now.time - m_origin.time) << rateBits) /
                                       std::max<std::uint64_t>(now.ticks - m_origin.ticks, 1));
    m_passStart = m_passEnd;
    const std::uint64_t end = ticksNow();
    m_passEnd = {end, m_passStart.time +
                          (jumped ? now.time - m_lastReading.time
                                  : durationOf(static_cast<std::int64_t>(end - m_passStart.ticks)))};
    m_lastReading = now;
    return end;
}

/// While the machine is suspended the system clock stands still, and the counter runs on or starts again.
/// Those ticks must not count towards the rate.
bool Clock::skipJump(const Reading& now) {
    constexpr Nanoseconds tolerance = 100'000'000, warmUp = 1'000'000;
    if (m_lastReading.time - m_origin.time < warmUp)
        return false;
    const Nanoseconds passed = now.time - m_lastReading.time;
    const auto ticks = static_cast<std::int64_t>(now.ticks - m_lastReading.ticks);
    if (std::abs(durationOf(ticks) - passed) < tolerance + passed / 100)
        return false;
    m_origin.ticks +=
        static_cast<std::uint64_t>(ticks - (static_cast<__int128_t>(passed) << rateBits) / m_rate);
    return true;
}

} // namespace clscope::record
