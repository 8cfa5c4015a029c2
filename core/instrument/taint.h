#pragma once

#include "core/instrument/flow.h"
#include "core/instrument/origins.h"

namespace clscope::instrument {

/// Which values can depend on certain expressions, through data or through control. It errs towards yes.
class Taint {
public:
    using Seed = std::function<bool(const Expr*)>;

    Taint(const Survey& survey, const Origins& origins, const Flow& flow, Seed seed);

    bool of(const Stmt* value) const;

private:
    bool isControlled(const Stmt* node);
    void spreadFrom(const Stmt* node);

    const Survey& m_survey;
    const Origins& m_origins;
    const Flow& m_flow;
    Seed m_seed;
    std::set<const clang::Decl*> m_tainted; ///< Variables, and functions for their results.
    /// Objects for what they hold. A kernel's parameter stands for the memory that it points to.
    std::set<const VarDecl*> m_holders;
    std::set<const Expr*> m_conditions; ///< Those that are known to be tainted.
};

} // namespace clscope::instrument
