#pragma once

#include "core/instrument/intervals.h"
#include "core/instrument/origins.h"
#include "core/twin/signature.h"

namespace clscope::instrument {

/// Decides which objects are checked for reads of what nothing wrote, and how.
class Initialization {
public:
    Initialization(const Survey& survey, const Origins& origins, Intervals& intervals);

    /// A scalar or vector that gets a flag beside it.
    bool isFlagged(const VarDecl* variable) const { return m_flagged.contains(variable); }
    /// Whether a read of a flagged variable comes after an assignment on every path.
    bool isSurelySet(const VarDecl* variable, const Stmt* read) const;
    /// Private memory that gets an array of marks beside it.
    bool isMarked(const VarDecl* variable) const { return m_marked.contains(variable); }
    /// Whether every write to a variable, or through one of the kernel's parameters, is one that the twin
    /// sees.
    bool seesWritesTo(const VarDecl* object, twin::Space space) const {
        return !m_hidden.contains(object) && !m_hiddenSpaces.contains(space);
    }

private:
    void hide(const Origins::Set& objects, twin::Space space);
    void findHiddenWrites(const Stmt* node);
    void classify(const VarDecl* variable);
    bool isFilledFirst(const VarDecl* variable) const;

    const Survey& m_survey;
    const Origins& m_origins;
    Intervals& m_intervals;
    std::set<const VarDecl*> m_flagged;
    std::set<const VarDecl*> m_marked;
    std::set<const VarDecl*> m_hidden;
    std::set<twin::Space> m_hiddenSpaces;
};

/// The variable that an lvalue is, or is a component of. Null for an element, a member or other memory.
const VarDecl* wholeVariableOf(const Expr* place);

} // namespace clscope::instrument
