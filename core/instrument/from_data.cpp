#include "core/instrument/from_data.h"

namespace clscope::instrument {
namespace {

/// Whether the place of an access is tainted. What the memory holds does not count.
bool movesWith(const Taint& taint, const Access& access) {
    if (access.place)
        return taint.of(access.place);
    // The offset of vstoren stands before its pointer.
    const auto* call = cast<CallExpr>(access.operation);
    return taint.of(access.pointer) || (builtinOf(call) == Builtin::Store && taint.of(call->getArg(1)));
}

/// As in list[count++] = value.
bool appends(const Survey& survey, const Access& access) {
    return access.place && std::ranges::any_of(survey.within(access.place, false), [](const Stmt* node) {
               const auto* step = dyn_cast<clang::UnaryOperator>(node);
               return step && step->isIncrementOp();
           });
}

} // namespace

Taint taintOfData(const Survey& survey, const Origins& origins, const Flow& flow) {
    return {survey, origins, flow, [&origins](const Expr* value) {
                return builtinOf(value) == Builtin::ImageRead ||
                       std::ranges::any_of(accessesOf(value), [&](const Access& access) {
                           const VarDecl* named = access.place ? wholeVariableOf(access.place) : nullptr;
                           return access.reads && !(named && isPrivate(named)) &&
                                  origins.spaceReachedBy(access) != twin::Space::Private;
                       });
            }};
}

void markChosenWrites(const Survey& survey, const Origins& origins, const Flow& flow, const Taint& fromData,
                      std::vector<twin::ParameterUse>& uses) {
    const Taint fromAtomics(survey, origins, flow,
                            [](const Expr* value) { return builtinOf(value) == Builtin::Atomic; });
    const auto isFromAtomic = [&](const Expr* condition) { return fromAtomics.of(condition); };
    for (const Access& access : survey.accesses) {
        const Origins::Set objects = access.writes ? origins.of(access) : Origins::Set();
        for (unsigned i = 0; i < uses.size(); ++i) {
            if (!survey.kernel.getParamDecl(i)->getType()->isPointerType() ||
                !objects.contains(survey.kernel.getParamDecl(i)))
                continue;
            uses[i].fillsList |= movesWith(fromAtomics, access) ||
                                 std::ranges::any_of(flow.decidersOf(access.operation), isFromAtomic);
            uses[i].scatters |= movesWith(fromData, access) || appends(survey, access);
        }
    }
}

} // namespace clscope::instrument
