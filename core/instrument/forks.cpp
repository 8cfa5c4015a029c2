#include "core/instrument/forks.h"

#include "core/instrument/taint.h"
#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

/// Whether an expression can differ between work-items though its operands don't.
bool differsInGroup(const Expr* value) {
    if (const Builtin builtin = builtinOf(value); builtin != Builtin::None) {
        const std::string name = calledName(cast<CallExpr>(value));
        return builtin == Builtin::Atomic || builtin == Builtin::SubGroup ||
               (name.starts_with("get_") && name.ends_with("_id") && name != "get_group_id") ||
               name.starts_with("work_group_scan");
    }
    // Another work-item may be changing it.
    return std::ranges::any_of(accessesOf(value), [](const Access& access) {
        const QualType type = access.place ? access.place->getType() : QualType();
        return access.place && access.reads &&
               (type.isVolatileQualified() || spaceOf(type) == twin::Space::Local ||
                spaceOf(type) == twin::Space::Generic);
    });
}

class ForkFinder {
public:
    ForkFinder(const Survey& survey, bool followsFirst) : m_survey(survey), m_followsFirst(followsFirst) {}

    Fork examine(const Stmt* statement) const {
        Fork fork{statement, conditionOf(statement), statement};
        bool repeats = false; // A work-item that jumps misses later rounds of the loops in between.
        for (const Stmt* node : m_survey.within(statement, false)) {
            const Stmt* target = targetOf(node);
            if (!target || target == statement || !m_survey.contains(target, statement))
                continue;
            fork.jumps.push_back(node);
            repeats |= !isa<clang::ContinueStmt>(node);
            if (m_survey.contains(target, fork.scope))
                fork.scope = target;
        }
        const auto add = [&](const Stmt* node) {
            for (const CallExpr* barrier : barriersOf(node)) {
                if (std::ranges::find(fork.barriers, barrier) == fork.barriers.end())
                    fork.barriers.push_back(barrier);
                if (!m_survey.contains(statement, node))
                    fork.laterBarriers.push_back(barrier);
            }
        };
        const std::vector<const Stmt*> candidates = m_survey.within(fork.scope, false);
        for (const Stmt* node : candidates)
            if (isa<CallExpr>(node) && !m_survey.contains(fork.condition, node) &&
                (m_survey.precedes(fork.condition, node) ||
                 (isLoop(statement) && m_survey.contains(statement, node))))
                add(node);
        for (const Stmt* outer = statement; repeats && outer && m_survey.contains(fork.scope, outer);
             outer = m_survey.parentOf(outer))
            for (const Stmt* node :
                 isLoop(outer) ? m_survey.within(outer, false) : std::vector<const Stmt*>())
                if (isa<CallExpr>(node))
                    add(node);
        fork.certain = !fork.barriers.empty() && isCertain(statement);
        fork.alwaysJumps =
            isa<clang::IfStmt>(statement) && std::ranges::any_of(partsOf(statement), [this](const Stmt* way) {
                return outcomeOf(way) == Outcome::Jump;
            });
        return fork;
    }

private:
    /// The first thing of note that a statement is sure to do.
    enum class Outcome : std::uint8_t { Nothing, Barrier, Jump, Unknown };

    std::vector<const CallExpr*> barriersOf(const Stmt* top) const {
        std::vector<const CallExpr*> barriers;
        for (const Stmt* node : m_survey.within(top, true))
            if (needsWholeGroup(builtinOf(node)))
                barriers.push_back(cast<CallExpr>(node));
        return barriers;
    }

    /// The statement that a jump leaves. Null for other nodes.
    const Stmt* targetOf(const Stmt* jump) const {
        if (isa<clang::ReturnStmt, clang::GotoStmt>(jump))
            return m_survey.functionOf(jump)->getBody();
        if (!isa<clang::BreakStmt, clang::ContinueStmt>(jump))
            return nullptr;
        const Stmt* target = jump;
        while (!isLoop(target) && !(isa<clang::SwitchStmt>(target) && isa<clang::BreakStmt>(jump)))
            target = m_survey.parentOf(target);
        return target;
    }

    Outcome outcomeOfAll(const std::vector<const Stmt*>& statements) const {
        for (const Stmt* statement : statements)
            if (const Outcome outcome = outcomeOf(statement); outcome != Outcome::Nothing)
                return outcome;
        return Outcome::Nothing;
    }

    Outcome outcomeOf(const Stmt* node) const {
        if (!node)
            return Outcome::Nothing;
        if (targetOf(node))
            return isa<clang::GotoStmt>(node) || !barriersOf(node).empty() ? Outcome::Unknown : Outcome::Jump;
        const bool mayLeave = std::ranges::any_of(m_survey.within(node, false), [&](const Stmt* inner) {
            return targetOf(inner) && !m_survey.contains(node, targetOf(inner));
        });
        if (!mayLeave && !isa<clang::CompoundStmt>(node) && barriersOf(node).empty())
            return Outcome::Nothing;
        if (needsWholeGroup(builtinOf(node)))
            return Outcome::Barrier;
        const auto sureBarrier = [](bool sure) { return sure ? Outcome::Barrier : Outcome::Unknown; };
        if (const FunctionDecl* callee = calleeOf(node))
            return sureBarrier(outcomeOf(callee->getBody()) == Outcome::Barrier);
        if (isLoop(node))
            return sureBarrier((m_followsFirst || isa<clang::DoStmt>(node)) &&
                               outcomeOfAll(partsOf(node)) == Outcome::Barrier);
        if (const auto* choice = dyn_cast<clang::IfStmt>(node)) {
            const Outcome outcome = outcomeOf(choice->getThen());
            return outcome != Outcome::Nothing && outcome == outcomeOf(choice->getElse()) ? outcome
                                                                                          : Outcome::Unknown;
        }
        return conditionOf(node) ? Outcome::Unknown : outcomeOfAll(partsOf(node));
    }

    bool isCertain(const Stmt* statement) const {
        std::vector<const Stmt*> ways = partsOf(statement);
        std::erase(ways, conditionOf(statement));
        if (isa<clang::SwitchStmt>(statement))
            return false;
        if (isLoop(statement))
            return outcomeOfAll(ways) == Outcome::Barrier;
        std::multiset<Outcome> outcomes;
        for (const Stmt* way : ways)
            outcomes.insert(outcomeOf(way));
        if (outcomes.contains(Outcome::Barrier))
            return true;
        const Stmt* block = m_survey.parentOf(statement);
        if (outcomes.count(Outcome::Jump) != 1 || outcomes.contains(Outcome::Unknown) ||
            !isa<clang::CompoundStmt>(block))
            return false;
        const std::vector<const Stmt*> siblings = partsOf(block);
        return outcomeOfAll({std::ranges::find(siblings, statement) + 1, siblings.end()}) == Outcome::Barrier;
    }

    const Survey& m_survey;
    bool m_followsFirst;
};

} // namespace

std::vector<Fork> findForks(const Survey& survey, const Origins& origins, bool followsFirst) {
    std::vector<Fork> forks;
    if (std::ranges::none_of(survey.nodes, [](const Stmt* node) { return needsWholeGroup(builtinOf(node)); }))
        return forks;
    const Taint varying(survey, origins, differsInGroup);
    const ForkFinder finder(survey, followsFirst);
    for (const Stmt* node : survey.nodes)
        if (const Expr* condition = conditionOf(node); condition && varying.of(condition))
            if (Fork fork = finder.examine(node); !fork.barriers.empty())
                forks.push_back(std::move(fork));
    return forks;
}

} // namespace clscope::instrument
