#include "core/instrument/ordering.h"

#include "core/instrument/taint.h"
#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

bool pollsGlobalMemory(const Access& access) {
    return access.place && !access.writes && access.place->getType().isVolatileQualified() &&
           spaceOf(access.place->getType()) == twin::Space::Global;
}

} // namespace

AtomicOrdering::AtomicOrdering(const Survey& survey, const Origins& origins)
    : m_survey(survey), m_origins(origins) {
    for (const Access& access : survey.accesses)
        if (builtinOf(access.operation) == Builtin::Atomic)
            m_atomics.push_back(access);
    if (m_atomics.empty())
        return;
    const Taint fromAtomics(survey, origins, [](const Expr* value) {
        return builtinOf(value) == Builtin::Atomic ||
               std::ranges::any_of(accessesOf(value), pollsGlobalMemory);
    });
    for (const Stmt* node : survey.nodes)
        if (const Expr* condition = conditionOf(node); condition && fromAtomics.of(condition))
            m_decisions.push_back(condition);
}

bool AtomicOrdering::releases(const Access& access) const {
    return std::ranges::any_of(m_atomics, [&](const Access& atomic) {
        return atomic.operation == access.operation || m_survey.mayFollow(atomic.operation, access.operation);
    });
}

bool AtomicOrdering::acquires(const Access& access) const {
    return std::ranges::any_of(
        m_decisions, [&](const Expr* decision) { return m_survey.mayFollow(access.operation, decision); });
}

bool AtomicOrdering::peeks(const Access& access) const {
    if (access.writes || m_atomics.empty())
        return false;
    const Origins::Set read = m_origins.of(access);
    return pollsGlobalMemory(access) || std::ranges::any_of(m_atomics, [&](const Access& atomic) {
               const Origins::Set changed = m_origins.of(atomic);
               const bool overlaps = read.contains(nullptr) || changed.contains(nullptr) ||
                                     std::ranges::find_first_of(read, changed) != read.end();
               return overlaps && m_survey.mayFollow(atomic.operation, access.operation);
           });
}

} // namespace clscope::instrument
