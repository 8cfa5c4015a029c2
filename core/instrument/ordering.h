#pragma once

#include "core/instrument/flow.h"
#include "core/instrument/origins.h"

namespace clscope::instrument {

/// What besides barriers may order a kernel's accesses: atomics, as in a lock or a flag that says that data
/// is ready, and fences among work-items that move in lockstep.
class Ordering {
public:
    Ordering(const Survey& survey, const Origins& origins, const Flow& flow);

    /// The twin::Probe::Trait bits that follow from the code around an access.
    std::uint16_t traitsOf(const Access& access) const;
    /// Whether a condition depends on an atomic's result, or on volatile global memory.
    bool polls() const { return m_polls; }
    /// Whether the order of its atomics can show in a result, as it does not in a sum of integers.
    bool dependsOnOrder() const;

private:
    bool peeks(const Access& access) const;

    const Survey& m_survey;
    const Origins& m_origins;
    bool m_polls = false;
    std::vector<const Stmt*> m_atomics;
    std::map<const VarDecl*, Flow::Nodes> m_beforeAtomicOn; ///< By object. A null stands for any.
    Flow::Nodes m_beforeAtomic, m_afterDecision, m_beforeFence, m_afterFence;
};

} // namespace clscope::instrument
