#pragma once

#include "core/instrument/flow.h"
#include "core/instrument/intervals.h"
#include "core/instrument/uses.h"

namespace clscope::instrument {

/// Decides which private variables are checked for reads of what nothing wrote, and how.
class Initialization {
public:
    Initialization(const Survey& survey, const Origins& origins, const Flow& flow, Intervals& intervals);

    /// A scalar or vector that gets a bit beside it for each component.
    bool isFlagged(const VarDecl* variable) const { return m_flagged.contains(variable); }
    /// Whether some path leads to a read of a flagged variable with no assignment to all of it.
    bool mayReadUnset(const Access& access) const { return m_doubtfulReads.contains(access.operation); }
    /// Private memory whose accesses go into the log.
    bool isLogged(const VarDecl* variable) const { return m_logged.contains(variable); }
    /// Whether a vector or struct may be copied with some of its parts unset, which is no fault.
    bool mayCopyUnsetParts() const;
    const UnseenWrites& unseenWrites() const { return m_unseen; }

private:
    void classify(const VarDecl* variable);
    bool isFilledFirst(const VarDecl* variable) const;

    const Survey& m_survey;
    const Flow& m_flow;
    Intervals& m_intervals;
    UnseenWrites m_unseen;
    std::set<const VarDecl*> m_flagged;
    std::set<const VarDecl*> m_logged;
    std::set<const Stmt*> m_doubtfulReads;
};

/// A bit for each component of a scalar or vector that an lvalue is. None if a subscript picks it.
std::optional<std::uint32_t> componentMaskOf(const Expr* place);
/// Whether every part of a value is stored in global memory, at most after arithmetic. Code often copies a
/// vector or struct of which it uses only a part, so only such a read needs all of it written.
bool goesWholeToGlobalMemory(const Survey& survey, const Expr* value);

} // namespace clscope::instrument
