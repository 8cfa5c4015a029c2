#pragma once

#include "core/base/units.h"
#include "core/model/column.h"

namespace clscope::model {

/// A quantity that changes in steps, such as requested bytes. It keeps the extremes of blocks of steps, and
/// of blocks of those, so the extremes of any time range cost a logarithm of the steps in it.
class Series {
public:
    struct Step {
        Nanoseconds time = 0;
        std::int64_t value = 0;
    };
    struct Extremes {
        std::int64_t low = 0;
        std::int64_t high = 0;
    };

    /// A time before the last step's counts as that step's.
    void set(Nanoseconds time, std::int64_t value);
    void add(Nanoseconds time, std::int64_t change) { set(time, current() + change); }

    const Column<Step>& steps() const { return m_steps; }
    std::int64_t current() const { return m_steps.empty() ? 0 : m_steps.back().value; }
    Step peak() const { return m_peak; } ///< The first step with the highest value.
    std::int64_t at(Nanoseconds time) const;
    Extremes between(Nanoseconds from, Nanoseconds to) const;
    /// `extremes`, widened by the steps [first, last). Quickest for a block aligned to a power of two.
    Extremes including(Extremes extremes, std::size_t first, std::size_t last) const;

private:
    Column<Step> m_steps;
    std::vector<std::vector<Extremes>> m_levels;
    Step m_peak;
};

} // namespace clscope::model
