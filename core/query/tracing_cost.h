#pragma once

#include "core/model/model.h"

/// Which of a session's times are the program's own, and which have clscope's work in them.
namespace clscope::query {

/// The options for which clscope did work of its own inside the program's calls and on its queues:
/// "--check-kernels and --contents". With any, the run's length, the host's times and the devices' idle time
/// are instrumented. Empty for a plain recording. For a launch's device time, see model::isInstrumented().
std::string instrumentingOptions(const session::Recording& recording);

/// Says which times are instrumented. Empty for a plain recording.
std::string describeInstrumentedTimes(const session::Recording& recording);

/// Whether every command was timed, and that may have been a large part of the run.
bool isSlowedByTiming(const model::Model& model);

/// What tracing cost the program, in a few sentences: those above, and advice when timing every command was a
/// large part.
std::string describeTracingCost(const model::Model& model);

} // namespace clscope::query
