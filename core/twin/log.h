#pragma once

#include "core/twin/launch.h"

#include <algorithm>
#include <optional>
#include <span>

namespace clscope::twin {

/// A log that has come back from the device. A kernel that runs on the CPU can scribble over it, so nothing
/// in it is trusted to be in range.
struct Log {
    /// One work-item's summary.
    struct Column {
        std::uint32_t item = 0;    ///< Counted through the whole launch, dimension 0 fastest.
        std::uint32_t inGroup = 0; ///< Counted in the same way through its group.
        std::uint32_t groupItems = 0;
        std::uint32_t steps = 0; ///< Its events,
        std::uint32_t kept = 0;  ///< and how many of them the log has.
    };

    Setup setup;
    std::span<const Event> events; ///< The first rows. It is enough to fetch those that are used.

    /// None if no work-item of this launch filled it.
    std::optional<Column> column(std::uint32_t index) const {
        if (index >= std::min<std::size_t>(setup.columns, events.size()) ||
            Event::serial.in(events[index].head) != setup.serial)
            return std::nullopt;
        const auto [head, value] = events[index];
        const std::uint64_t room =
            std::min<std::uint64_t>(events.size() / setup.columns - 1, setup.rows - Event::rowsBesideSteps);
        const auto narrow = [](std::uint64_t number) { return static_cast<std::uint32_t>(number); };
        return Column{narrow(Event::item.in(value)), narrow(Event::inGroup.in(value)),
                      narrow(Event::groupItems.in(value)), narrow(Event::steps.in(head)),
                      narrow(std::min(Event::steps.in(head), room))};
    }

    const Event& event(std::uint32_t column, std::uint32_t step) const {
        return events[(std::size_t{step} + 1) * setup.columns + column];
    }

    /// The events of the busiest work-item. The first row is enough to tell.
    std::uint32_t mostSteps() const {
        std::uint32_t most = 0;
        for (std::uint32_t index = 0; index < setup.columns; ++index)
            if (const std::optional<Column> filled = column(index))
                most = std::max(most, filled->steps);
        return most;
    }
};

} // namespace clscope::twin
