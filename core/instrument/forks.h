#pragma once

#include "core/instrument/origins.h"

namespace clscope::instrument {

/// A condition that can differ within a group, and that decides whether a barrier is reached.
struct Fork {
    const Stmt* statement = nullptr;
    const Expr* condition = nullptr;
    /// The statement after which both ways are together again: a loop for `break`, a body for `return`.
    const Stmt* scope = nullptr;
    std::vector<const CallExpr*> barriers;
    std::vector<const CallExpr*> laterBarriers; ///< Those of them that only a jump avoids.
    std::vector<const Stmt*> jumps;             ///< Those that leave the statement.
    bool alwaysJumps = false;                   ///< On one of the ways.
    /// One way is sure to reach a barrier. Otherwise a difference counts only once one is reached.
    bool certain = false;
};

/// Counting barriers would be simpler, but PoCL sends the whole group the way of its first work-item. For the
/// same reason `followsFirst` takes it for granted that a loop with a barrier is entered.
std::vector<Fork> findForks(const Survey& survey, const Origins& origins, bool followsFirst);

} // namespace clscope::instrument
