#pragma once

#include "core/instrument/barriers.h"
#include "core/instrument/from_data.h"
#include "core/instrument/initialization.h"
#include "core/instrument/ordering.h"
#include "core/instrument/sites.h"

namespace clscope::instrument {

/// A twin while it is written: what is known about its kernel, and the tables and names so far. The printer
/// and the passes share it. Generated names begin with `_cs_`.
struct Draft {
    Draft(const Survey& surveyed, const twin::TwinRequest& asked);

    const Survey& survey;
    const twin::TwinRequest& request;
    twin::Twin twin;
    const Origins origins;
    const Flow flow;
    Intervals intervals;
    const Initialization initialization;
    const Ordering ordering;
    const Taint fromData;
    const std::map<const Expr*, const CallExpr*> divergentConditions;
    Sites sites;
    bool castsPointers = false; ///< To types that need more alignment.
    Code locals;                ///< Declarations for the top of the function that is being printed.
    std::map<const void*, Code> companions;

    Code newName() { return fmt::format("_cs_{}", ++m_names); }
    /// Gives `name`. While that is empty, it first declares a variable at the top of the function.
    Code localFor(Code& name, const Code& type, const Code& value = "0");
    /// The variable that holds the bounds of a pointer variable or of an expression.
    Code companionOf(const void* owner) { return localFor(companions[owner], "_cs_Bounds", "_cs_null()"); }
    /// Whether accesses to a variable can race, or can find it unwritten.
    bool isWorthLogging(const VarDecl* variable) const;
    /// Whether an lvalue is sure to lie in the variable that it names.
    bool isProven(const Access& access) { return access.place && intervals.isInside(access.place); }

private:
    std::set<const VarDecl*> m_written;
    unsigned m_names = 0;
};

} // namespace clscope::instrument
