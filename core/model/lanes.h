#pragma once

#include "core/model/model.h"

/// Where a command is drawn, and what it is joined to.
namespace clscope::model {

/// Which of its queue's lanes holds a command; none when it has no device times. A binary search a lane.
std::optional<std::size_t> laneOf(const Model& model, CommandId command);

/// An estimate of how much clscope delayed a command by taking its times.
Nanoseconds timingCostOf(const Model& model, const Command& command);

/// The commands whose events are in the wait list of a call.
std::vector<CommandId> awaitedBy(const Model& model, CallId call);

} // namespace clscope::model
