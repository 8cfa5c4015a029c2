#pragma once

#include "core/model/statistics.h"

/// The parts of a run that were skipped: before --start-after, after --duration, in a pause, or to keep
/// within --max-size.
///
/// Of such a part the session has the calls that made the objects, references, kernel arguments and mappings
/// which outlasted it, and those that ended earlier ones. So lifetimes and leaks are right. It has no waits,
/// its few commands are not `accepted`, and any memory that was alive may have been written.
namespace clscope::model {

/// What is left of the range, which is cut at the session's end.
std::vector<TimeRange> keptParts(const Model& model, TimeRange range = {});
Nanoseconds keptTime(const Model& model, TimeRange range = {});
/// Whether either call, or any moment between them, is in a skipped part.
bool skipsBetween(const Model& model, CallId first, CallId last);

} // namespace clscope::model
