#pragma once

#include "core/base/units.h"

#include <algorithm>

namespace clscope::record {

/// Whether the processor's cycle counter runs at one rate, and agrees between cores.
bool hasSteadyCycleCounter();

/// Turns the layer's ticks into session time. The rate is measured against the system clock over the whole
/// session so far, and each pass goes on from where the last one ended, so times never jump.
class Clock {
public:
    explicit Clock(bool useCycleCounter);

    /// Starts a pass, whose end it returns in ticks.
    std::uint64_t advance();
    std::uint64_t ticksNow() const;

    Nanoseconds timeOf(std::uint64_t ticks) const {
        return std::min(m_passStart.time + durationOf(static_cast<std::int64_t>(ticks - m_passStart.ticks)),
                        m_passEnd.time);
    }
    Nanoseconds durationOf(std::int64_t ticks) const {
        return static_cast<Nanoseconds>(static_cast<__int128_t>(ticks) * m_rate >> rateBits);
    }
    /// A reading of monotonicNow() that is sure to come before this time of the session.
    Nanoseconds justBefore(Nanoseconds time) const {
        constexpr Nanoseconds margin = 1'000'000, distant = Nanoseconds{1} << 62;
        return m_origin.time + std::min(time, distant) - margin;
    }
    Nanoseconds latest() const { return m_passEnd.time; }

private:
    struct Reading {
        std::uint64_t ticks = 0;
        Nanoseconds time = 0;
    };
    Reading readBoth() const;
    bool skipJump(const Reading& now);

    bool m_useCycleCounter;
    Reading m_origin;
    Reading m_lastReading;
    Reading m_passStart;
    Reading m_passEnd;
    static constexpr int rateBits = 40;
    /// Nanoseconds a tick, in fixed point: floating point would take a fifth of the draining.
    std::int64_t m_rate = 0;
};

} // namespace clscope::record
