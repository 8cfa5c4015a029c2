#include "core/instrument/dimensions.h"

namespace clscope::instrument {
namespace {

/// Whether a value is made of the launch's size in a dimension below this one.
bool spansLowerDimension(const Survey& survey, const Expr* value, unsigned dimension) {
    return std::ranges::any_of(survey.within(value, false), [&](const Stmt* node) {
        const VarDecl* variable = isa<clang::DeclRefExpr>(node) ? variableOf(cast<Expr>(node)) : nullptr;
        if (const Expr* first = variable ? variable->getInit() : nullptr)
            return survey.has(first) && !survey.contains(first, node) &&
                   spansLowerDimension(survey, first, dimension);
        return std::ranges::any_of(
            std::array{"get_global_size", "get_local_size", "get_num_groups"}, [&](const char* function) {
                return dimensionAskedOf(function, node, survey.context).value_or(dimension) < dimension;
            });
    });
}

/// What becomes of an id.
enum class IdUse : std::uint8_t {
    Dropped,
    Flattened, ///< It only counts whole rows of the launch, so that the result suits a launch of any shape.
    Other,
};

IdUse useOfId(const Survey& survey, const Expr* value, unsigned dimension) {
    if (const VarDecl* keeper = survey.keeperOf(value)) {
        IdUse use = survey.usageOf(keeper).inAssembly ? IdUse::Other : IdUse::Dropped;
        for (const clang::DeclRefExpr* mention : survey.usageOf(keeper).mentions)
            use = std::max(use, survey.contains(value, mention) ? IdUse::Other
                                                                : useOfId(survey, mention, dimension));
        return use;
    }
    const Stmt* user = survey.userOf(value);
    const auto* binary = dyn_cast<clang::BinaryOperator>(user);
    if (builtinOf(user) == Builtin::Multiply24 || (binary && binary->getOpcode() == clang::BO_Mul)) {
        if (spansLowerDimension(survey, cast<Expr>(user), dimension))
            return IdUse::Flattened;
    } else if (!isa<clang::CastExpr>(user) && !(binary && binary->isAdditiveOp())) {
        return IdUse::Other;
    }
    return useOfId(survey, cast<Expr>(user), dimension);
}

/// Whether work-items can tell themselves apart by a node, or are meant to do the same.
bool standsInForIds(const Survey& survey, const Stmt* node) {
    const Builtin builtin = builtinOf(node);
    if (builtin != Builtin::Other)
        return isa<clang::AsmStmt>(node) || builtin == Builtin::Atomic || builtin == Builtin::Collective ||
               isOfSubGroup(builtin);
    const std::string name = calledName(cast<CallExpr>(node));
    return name.starts_with("get_") && name.ends_with("_id") && !dimensionAskedOf(name, node, survey.context);
}

twin::DimensionUse useOfDimension(const Survey& survey, unsigned dimension) {
    using Kind = twin::DimensionUse::Kind;
    twin::DimensionUse found;
    std::set<std::string> needed;
    for (const Stmt* node : survey.nodes) {
        if (standsInForIds(survey, node))
            found.kind = std::max(found.kind, Kind::Indirect);
        for (const char* function : {"get_global_id", "get_local_id", "get_group_id"}) {
            const IdUse use = dimensionAskedOf(function, node, survey.context) == dimension
                                  ? useOfId(survey, cast<Expr>(node), dimension)
                                  : IdUse::Dropped;
            if (use == IdUse::Dropped)
                continue;
            if (found.kind < Kind::Adapts || (use == IdUse::Other && needed.empty()))
                found.site = {.kind = twin::Site::Kind::Call,
                              .line = survey.text.lineAt(node->getBeginLoc()),
                              .function = function};
            found.kind = Kind::Adapts;
            if (use == IdUse::Other)
                needed.insert(function);
        }
    }
    const bool asksHowMany = std::ranges::any_of(survey.nodes, [](const Stmt* node) {
        return builtinOf(node) == Builtin::Other && calledName(cast<CallExpr>(node)) == "get_work_dim";
    });
    if (!needed.empty() && !asksHowMany)
        found.kind = needed.size() > 1 || needed.contains("get_global_id") ? Kind::Whole : Kind::Partial;
    return found;
}

} // namespace

std::optional<unsigned> dimensionAskedOf(std::string_view function, const Stmt* node,
                                         const clang::ASTContext& context) {
    const auto* call = dyn_cast<CallExpr>(node);
    Expr::EvalResult dimension;
    if (!call || calleeOf(call) || call->getNumArgs() != 1 || calledName(call) != function ||
        !call->getArg(0)->EvaluateAsInt(dimension, context) || dimension.Val.getInt().uge(3))
        return std::nullopt;
    return static_cast<unsigned>(dimension.Val.getInt().getZExtValue());
}

std::vector<twin::DimensionUse> dimensionsUsedBy(const Survey& survey) {
    return {useOfDimension(survey, 0), useOfDimension(survey, 1), useOfDimension(survey, 2)};
}

} // namespace clscope::instrument
