#pragma once

#include "core/model/statistics.h"

namespace clscope::query {

/// What the user has narrowed every view to. A row must pass each part that is set.
struct Filter {
    /// Words, in any letter case. Each must occur in the row's function, kernel, kind of object, error,
    /// thread, or any frame of its stack; `-word` must not. "buffer 12" names one object, and "thread 2" one
    /// thread.
    std::string text;
    bool failedOnly = false;
    model::ObjectId object; ///< Only this object, and the calls that use it.
    std::string kernel;     ///< Only launches of the kernel of this name,
    /// and of those only the ones with such a device time.
    std::optional<model::TimeRange> deviceTime;

    bool empty() const { return *this == Filter(); }
    bool operator==(const Filter&) const = default;
};

} // namespace clscope::query
