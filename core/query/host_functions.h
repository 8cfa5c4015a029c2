#pragma once

#include "core/model/statistics.h"

#include <stop_token>

/// When each thread was in which of the program's functions, as far as the stacks of its calls show.
namespace clscope::query {

/// From the first to the last of consecutive calls whose stacks agree down to one function. Rounds of a loop
/// that calls it from one line, with no OpenCL call between them, look like one visit.
struct FunctionVisit {
    model::CallId first;
    model::CallId last;
    int frame = 0; ///< The function's, in the stack of `first`.
};

/// A thread's visits by depth, each depth in time order and without overlap. Functions that all of its calls
/// are in, such as main, are left out.
using FunctionLevels = std::vector<std::vector<FunctionVisit>>;

inline constexpr std::size_t mostFunctionLevels = 4;
/// A depth with more visits than this is left out, with those below it.
inline constexpr std::size_t mostFunctionVisits = 2'000'000;

/// For each thread. One pass over the calls.
std::vector<FunctionLevels> hostFunctions(const model::Model& model, const std::stop_token& stop = {});

} // namespace clscope::query
