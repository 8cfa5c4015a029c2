#include "core/instrument/barriers.h"

#include "core/instrument/taint.h"
#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

/// Whether an expression can differ between work-items though its operands don't.
bool differsInGroup(const Expr* value) {
    if (const Builtin builtin = builtinOf(value); builtin != Builtin::None) {
        const std::string name = calledName(cast<CallExpr>(value));
        return builtin == Builtin::Atomic || isOfSubGroup(builtin) ||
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

} // namespace

bool isMeeting(const Stmt* node) {
    const Builtin builtin = builtinOf(node);
    return needsWholeGroup(builtin) || (isOfSubGroup(builtin) && builtin != Builtin::SubGroup);
}

std::map<const Expr*, const CallExpr*> findDivergentConditions(const Survey& survey, const Origins& origins,
                                                               const Flow& flow) {
    std::map<const Expr*, const CallExpr*> conditions;
    if (std::ranges::none_of(survey.nodes, isMeeting))
        return conditions;
    const Taint varying(survey, origins, flow, differsInGroup);
    for (const Stmt* node : survey.nodes) {
        if (!isa<CallExpr>(node) || flow.decidersOf(node).empty())
            continue;
        std::vector<const Stmt*> reached{node};
        if (const FunctionDecl* callee = calleeOf(node))
            reached = survey.within(callee->getBody(), true);
        const auto meeting = std::ranges::find_if(reached, isMeeting);
        for (const Expr* condition : flow.decidersOf(node))
            if (meeting != reached.end() && survey.has(condition) && !condition->getType()->isVectorType() &&
                !conditions.contains(condition) && varying.of(condition))
                conditions[condition] = cast<CallExpr>(*meeting);
    }
    return conditions;
}

} // namespace clscope::instrument
