#include "core/instrument/flops.h"

#include "core/instrument/types.h"

namespace clscope::instrument {
namespace {

std::uint32_t flopsOfBuiltin(std::string_view name, std::uint32_t width) {
    for (const std::string_view prefix : {"native_", "half_", "fast_"})
        if (name.starts_with(prefix))
            name.remove_prefix(prefix.size());
    const std::map<std::string_view, std::uint32_t> compound{
        {"fma", 2 * width},
        {"mad", 2 * width},
        {"mix", 3 * width},
        {"dot", 2 * width - 1},
        {"cross", 9},
        {"length", 2 * width},
        {"distance", 3 * width},
        {"normalize", 3 * width},
        {"smoothstep", 7 * width},
        {"sincos", 2 * width},
        {"hypot", 4 * width},
    };
    static const std::set<std::string_view> simple{
        "acos",   "acosh", "acospi", "asin",  "asinh", "asinpi",  "atan",   "atan2",     "atan2pi", "atanh",
        "atanpi", "cbrt",  "cos",    "cosh",  "cospi", "degrees", "divide", "erf",       "erfc",    "exp",
        "exp10",  "exp2",  "expm1",  "fdim",  "fmod",  "fract",   "lgamma", "lgamma_r",  "log",     "log10",
        "log1p",  "log2",  "pow",    "pown",  "powr",  "radians", "recip",  "remainder", "remquo",  "rootn",
        "rsqrt",  "sin",   "sinh",   "sinpi", "sqrt",  "tan",     "tanh",   "tanpi",     "tgamma"};
    const auto found = compound.find(name);
    return found != compound.end() ? found->second : simple.contains(name) ? width : 0;
}

} // namespace

Flops flopsOf(const clang::ASTContext& context, const Stmt* node) {
    const auto* expression = dyn_cast<Expr>(node);
    if (!expression)
        return {};
    const auto* update = dyn_cast<clang::CompoundAssignOperator>(node);
    const auto* call = builtinOf(node) != Builtin::None ? cast<CallExpr>(node) : nullptr;
    const QualType type = update                           ? update->getComputationResultType()
                          : call && call->getNumArgs() > 0 ? call->getArg(0)->getType()
                                                           : expression->getType();
    if (!type->hasFloatingRepresentation())
        return {};
    const auto* binary = dyn_cast<clang::BinaryOperator>(node);
    const auto* unary = dyn_cast<clang::UnaryOperator>(node);
    const bool computes = update || (binary && (binary->isAdditiveOp() || binary->isMultiplicativeOp())) ||
                          (unary && unary->isIncrementDecrementOp());
    // A function of a scalar and a vector, such as smoothstep, has the width of its result.
    const std::uint32_t width = std::max(widthOf(type), widthOf(expression->getType()));
    const std::uint32_t count = call ? flopsOfBuiltin(calledName(call), width) : computes ? width : 0;
    if (count == 0 || expression->isEvaluatable(context))
        return {};
    return {count, builtinName(type).starts_with("double")};
}

} // namespace clscope::instrument
