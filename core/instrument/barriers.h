#pragma once

#include "core/instrument/flow.h"
#include "core/instrument/origins.h"

namespace clscope::instrument {

/// Whether a node is a call that a whole group, or a whole sub-group, must reach together.
bool isMeeting(const Stmt* node);

/// The conditions that can differ within a group and that decide whether such a call is reached, each with
/// the first of those calls.
std::map<const Expr*, const CallExpr*> findDivergentConditions(const Survey& survey, const Origins& origins,
                                                               const Flow& flow);

} // namespace clscope::instrument
