#include "core/instrument/ordering.h"

#include "core/instrument/taint.h"
#include "core/instrument/types.h"
#include "core/twin/twin.h"

namespace clscope::instrument {
namespace {

bool isVolatile(const Access& access) {
    const Expr* place = access.place;
    while (place && vectorOf(place) && !vectorOf(place)->getType()->isPointerType())
        place = vectorOf(place);
    return place && place->getType().isVolatileQualified();
}

bool pollsGlobalMemory(const Access& access) {
    return isVolatile(access) && !access.writes && spaceOf(access.place->getType()) == twin::Space::Global;
}

/// atomic_init is a plain store, and so is what a compare-and-swap leaves in its second argument.
bool isAtomic(const Access& access) {
    const auto* call = dyn_cast<CallExpr>(access.operation);
    return builtinOf(access.operation) == Builtin::Atomic && access.pointer == call->getArg(0) &&
           calledName(call) != "atomic_init";
}

bool hasGroupScope(const CallExpr* call) {
    const Expr* last = call->getArg(call->getNumArgs() - 1)->IgnoreParenImpCasts();
    const auto* name = dyn_cast<clang::DeclRefExpr>(last);
    const auto* scope = name ? dyn_cast<clang::EnumConstantDecl>(name->getDecl()) : nullptr;
    return scope &&
           (scope->getName() == "memory_scope_work_group" || scope->getName() == "memory_scope_sub_group" ||
            scope->getName() == "memory_scope_work_item");
}

} // namespace

Ordering::Ordering(const Survey& survey, const Origins& origins, const Flow& flow)
    : m_survey(survey), m_origins(origins) {
    std::vector<const Stmt*> fences, decisions;
    std::ranges::copy_if(survey.nodes, std::back_inserter(fences),
                         [](const Stmt* node) { return builtinOf(node) == Builtin::Fence; });
    const auto isBarrier = [](const Stmt* node) { return builtinOf(node) == Builtin::Barrier; };
    m_beforeFence = flow.before(fences, isBarrier);
    m_afterFence = flow.after(fences, isBarrier);

    std::map<const VarDecl*, std::vector<const Stmt*>> atomicsOn;
    for (const Access& access : survey.accesses) {
        if (!isAtomic(access))
            continue;
        m_atomics.push_back(access.operation);
        for (const VarDecl* object : origins.of(access))
            atomicsOn[object].push_back(access.operation);
    }
    m_polls = std::ranges::any_of(survey.accesses, pollsGlobalMemory);
    if (m_atomics.empty())
        return;
    for (const auto& [object, atomics] : atomicsOn)
        m_beforeAtomicOn[object] = flow.before(atomics);
    m_beforeAtomic = flow.before(m_atomics);
    m_beforeAtomic.insert(m_atomics.begin(), m_atomics.end());

    const Taint fromAtomics(survey, origins, flow, [](const Expr* value) {
        return std::ranges::any_of(accessesOf(value), [](const Access& access) {
            return isAtomic(access) || pollsGlobalMemory(access);
        });
    });
    for (const Stmt* node : survey.nodes)
        if (const Expr* condition = conditionOf(node); condition && fromAtomics.of(condition))
            decisions.push_back(condition->IgnoreParens());
    m_polls |= !decisions.empty();
    // A condition of && or || as a whole is no node of the flow, so its operands stand for it.
    for (std::size_t i = 0; i < decisions.size(); ++i)
        if (const auto* logic = dyn_cast<clang::BinaryOperator>(decisions[i]); logic && logic->isLogicalOp())
            decisions[i--] = logic->getRHS()->IgnoreParens();
    m_afterDecision = flow.after(decisions);
}

std::uint16_t Ordering::traitsOf(const Access& access) const {
    using twin::Probe;
    const Stmt* node = access.operation;
    const auto trait = [](bool holds, Probe::Trait bit) { return holds ? bit : 0; };
    return trait(isAtomic(access) || peeks(access), Probe::IsAtomic) |
           trait(isAtomic(access) && hasGroupScope(cast<CallExpr>(node)), Probe::HasGroupScope) |
           trait(m_beforeAtomic.contains(node), Probe::Releases) |
           trait(m_afterDecision.contains(node), Probe::Acquires) |
           trait(isVolatile(access), Probe::IsVolatile) |
           trait(m_beforeFence.contains(node), Probe::PrecedesFence) |
           trait(m_afterFence.contains(node), Probe::FollowsFence);
}

/// A plain read that an atomic then settles, as before a compare-and-swap.
bool Ordering::peeks(const Access& access) const {
    if (access.writes || m_atomics.empty())
        return false;
    const Origins::Set read = m_origins.of(access);
    return pollsGlobalMemory(access) || std::ranges::any_of(m_beforeAtomicOn, [&](const auto& entry) {
               return (!entry.first || read.contains(nullptr) || read.contains(entry.first)) &&
                      entry.second.contains(access.operation);
           });
}

bool Ordering::dependsOnOrder() const {
    return std::ranges::any_of(m_atomics, [this](const Stmt* atomic) {
        const auto* call = cast<CallExpr>(atomic);
        const std::string name = calledName(call);
        return !m_survey.isStatement(call) || call->getType()->isFloatingType() ||
               name.find("xch") != std::string::npos || name.find("store") != std::string::npos;
    });
}

} // namespace clscope::instrument
