#pragma once

#include "core/instrument/origins.h"

namespace clscope::instrument {

/// Where atomics may order plain accesses, as in a lock or a flag that says that data is ready. Two accesses
/// are no race if an atomic can follow the first, and the second can follow a decision on an atomic's result.
class AtomicOrdering {
public:
    AtomicOrdering(const Survey& survey, const Origins& origins);

    bool releases(const Access& access) const;
    bool acquires(const Access& access) const;
    /// A plain read that only peeks at what an atomic then settles, as before a compare-and-swap.
    bool peeks(const Access& access) const;

private:
    const Survey& m_survey;
    const Origins& m_origins;
    std::vector<Access> m_atomics;
    std::vector<const Expr*> m_decisions;
};

} // namespace clscope::instrument
