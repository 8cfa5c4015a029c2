#pragma once

#include "core/debug/trace.h"

#include <vector>

/// What a value was computed from, within its own work-item.
namespace clscope::debug {

/// Some bytes of the value of a record: a load, or a write of a variable, or a function's result.
struct Use {
    std::size_t record = 0;
    Bytes part;
    bool isForAddress = false; ///< It says where the value went or came from, and not what it is.

    /// A variable that the record used with no value. `part` is then of that variable.
    std::uint32_t unset = noIndex;

    bool operator==(const Use&) const = default;
};

/// Whether a use leads out of the work-item, to whoever wrote the memory.
bool isLoad(const Trace& trace, std::size_t record);
/// The index of the kernel's parameter whose value a record is, if it is one.
std::optional<std::size_t> argumentOf(const Trace& trace, std::size_t record);

/// Those that a part of a record's value comes from directly. The record must not be of the past.
std::vector<Use> usesOf(const Trace& trace, const Use& value);

struct Loads {
    std::vector<Use> loads; ///< In the order in which they were made.
    std::vector<Use> unset; ///< The variables with no value that it comes from.
    bool isCut = false;     ///< There are more, or some may lie before the window.
};
/// The loads that it comes from through any variables and calls, leaving out those for addresses.
Loads loadsBehind(const Trace& trace, const Use& value, std::size_t most);

} // namespace clscope::debug
