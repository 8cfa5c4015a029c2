#include "core/instrument/draft.h"

#include "core/instrument/dimensions.h"
#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

bool raisesAlignment(const clang::ASTContext& context, const Stmt* node) {
    if (const Builtin builtin = builtinOf(node); builtin == Builtin::Load || builtin == Builtin::Store)
        return calledName(cast<CallExpr>(node)).find("_half") != std::string::npos;
    const auto* conversion = dyn_cast<clang::CastExpr>(node);
    if (!conversion || !conversion->getType()->isPointerType() ||
        (conversion->getCastKind() != clang::CK_BitCast &&
         conversion->getCastKind() != clang::CK_IntegralToPointer &&
         conversion->getCastKind() != clang::CK_AddressSpaceConversion))
        return false;
    const auto alignment = [&](QualType pointer) {
        const QualType target = pointer->getPointeeType();
        return target.isNull() || target->isIncompleteType() ? 8 : context.getTypeAlign(target);
    };
    return alignment(conversion->getType()) > alignment(conversion->getSubExpr()->getType());
}

bool needsOthers(const Stmt* node) {
    const Builtin builtin = builtinOf(node);
    return needsWholeGroup(builtin) || isOfSubGroup(builtin) || isa<clang::AsmStmt>(node) ||
           (builtin == Builtin::Other && calledName(cast<CallExpr>(node)).find("sub_group") != Code::npos);
}

bool observesGroups(const Stmt* node) {
    const Builtin builtin = builtinOf(node);
    const std::string name = builtin == Builtin::Other ? calledName(cast<CallExpr>(node)) : "";
    const bool asksAboutGroup = name.starts_with("get_") && (name.find("local") != std::string::npos ||
                                                             name.find("group") != std::string::npos);
    return asksAboutGroup || needsOthers(node);
}

} // namespace

Draft::Draft(const Survey& surveyed, const twin::TwinRequest& asked)
    : survey(surveyed), request(asked), origins(survey), flow(survey), intervals(survey, request.groupLimit),
      initialization(survey, origins, flow, intervals), ordering(survey, origins, flow),
      fromData(taintOfData(survey, origins, flow)),
      divergentConditions(findDivergentConditions(survey, origins, flow)), sites(survey, twin) {
    twin.parameters = describeParameters(survey.kernel);
    twin.uses = usesOf(survey, origins);
    markChosenWrites(survey, origins, flow, fromData, twin.uses);
    twin.dimensions = dimensionsUsedBy(survey);
    twin::Behaviour& behaviour = twin.behaviour;
    behaviour.dependsOnOrder = ordering.dependsOnOrder();
    behaviour.mayVary = behaviour.dependsOnOrder || initialization.mayCopyUnsetParts();
    behaviour.needsGroup = requiredGroupSizeOf(survey.kernel).has_value();
    behaviour.polls = ordering.polls();
    behaviour.mayDiverge = !divergentConditions.empty();
    for (const Stmt* node : survey.nodes) {
        behaviour.hasLoops |= isLoop(node) || isa<clang::GotoStmt>(node);
        behaviour.observesGroups |= observesGroups(node);
        behaviour.needsGroup |= needsOthers(node);
        const auto* conversion = dyn_cast<clang::CastExpr>(node);
        behaviour.mayVary |= conversion && conversion->getCastKind() == clang::CK_PointerToIntegral;
        behaviour.prints |= builtinOf(node) == Builtin::Print;
        castsPointers |= raisesAlignment(survey.context, node);
    }
    for (const Access& access : survey.accesses) {
        const Origins::Set objects = access.writes ? origins.of(access) : Origins::Set();
        const twin::Space space = origins.spaceReachedBy(access);
        behaviour.needsGroup |=
            space == twin::Space::Local || (space == twin::Space::Generic && objects.size() > 1);
        m_written.insert(objects.begin(), objects.end());
        behaviour.writesAnywhere |=
            objects.contains(nullptr) && (space == twin::Space::Global || space == twin::Space::Generic);
    }
}

Code Draft::localFor(Code& name, const Code& type, const Code& value) {
    if (name.empty()) {
        name = newName();
        locals += fmt::format("{} {} = {};\n", type, name, value);
    }
    return name;
}

bool Draft::isWorthLogging(const VarDecl* variable) const {
    const twin::Space space = spaceOf(variable->getType());
    return space == twin::Space::Local || initialization.isLogged(variable) ||
           (space == twin::Space::Global && m_written.contains(variable));
}

} // namespace clscope::instrument
