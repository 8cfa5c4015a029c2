#include "core/instrument/work.h"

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

/// Of one component of a floating function, roughly as many instructions as it takes.
std::uint32_t weightOfBuiltin(std::string_view name) {
    constexpr std::uint32_t approximate = 4;
    if (name.starts_with("native_") || name.starts_with("half_") || name.starts_with("fast_"))
        return approximate;
    // The first prefix that matches counts.
    static const std::vector<std::pair<std::string_view, std::uint32_t>> prefixes{
        {"pow", 70},  {"rootn", 70},  {"tgamma", 80}, {"lgamma", 80},  {"erf", 40},     {"rem", 40},
        {"fmod", 40}, {"sincos", 40}, {"sin", 25},    {"cos", 25},     {"tan", 35},     {"asin", 30},
        {"acos", 30}, {"atan", 30},   {"exp", 12},    {"log", 22},     {"cbrt", 25},    {"sqrt", 8},
        {"rsqrt", 4}, {"hypot", 16},  {"length", 4},  {"distance", 5}, {"normalize", 6}};
    for (const auto& [prefix, weight] : prefixes)
        if (name.starts_with(prefix))
            return weight;
    return 0;
}

std::uint32_t integersOfBuiltin(std::string_view name) {
    static const std::set<std::string_view> simple{
        "abs", "abs_diff", "add_sat", "bitselect", "clz",   "ctz",    "hadd",    "max",
        "min", "mul24",    "mul_hi",  "popcount",  "rhadd", "rotate", "sub_sat", "upsample"};
    return name == "clamp" || name.starts_with("mad") ? 2 : simple.contains(name) ? 1 : 0;
}

Work workOfCall(const CallExpr* call) {
    const QualType type = call->getNumArgs() > 0 ? call->getArg(0)->getType() : call->getType();
    // A function of a scalar and a vector, such as smoothstep, has the width of its result.
    const std::uint32_t width = std::max(widthOf(type), widthOf(call->getType()));
    const std::string name = calledName(call);
    if (!type->hasFloatingRepresentation()) {
        const std::uint32_t count = type->hasIntegerRepresentation() ? width * integersOfBuiltin(name) : 0;
        return {.integers = count, .weight = count};
    }
    const std::uint32_t flops = flopsOfBuiltin(name, width);
    return {flops, builtinName(type).starts_with("double"), 0,
            std::max({flops, width, width * weightOfBuiltin(name)})};
}

Work workOfOperator(const clang::ASTContext& context, const Expr* expression) {
    constexpr std::uint32_t floatDivision = 8, integerDivision = 20;
    const auto* update = dyn_cast<clang::CompoundAssignOperator>(expression);
    const auto* binary = dyn_cast<clang::BinaryOperator>(expression);
    const auto* unary = dyn_cast<clang::UnaryOperator>(expression);
    const QualType type = update                               ? update->getComputationResultType()
                          : binary && binary->isComparisonOp() ? binary->getLHS()->getType()
                                                               : expression->getType();
    const std::uint32_t width = widthOf(type);
    const bool computes = update || (binary && (binary->isAdditiveOp() || binary->isMultiplicativeOp())) ||
                          (unary && unary->isIncrementDecrementOp());
    constexpr std::array divisions{clang::BO_Div, clang::BO_Rem, clang::BO_DivAssign, clang::BO_RemAssign};
    const bool divides = binary && std::ranges::count(divisions, binary->getOpcode()) > 0 &&
                         !binary->getRHS()->isEvaluatable(context);
    if (type->hasFloatingRepresentation() && computes)
        return {width, builtinName(type).starts_with("double"), 0, width * (divides ? floatDivision : 1)};
    const bool worksOnBits =
        (binary && (binary->isBitwiseOp() || binary->isShiftOp() || binary->isComparisonOp())) ||
        (unary && (unary->getOpcode() == clang::UO_Not || unary->getOpcode() == clang::UO_Minus));
    if (type->hasIntegerRepresentation() && (computes || worksOnBits))
        return {.integers = width, .weight = width * (divides ? integerDivision : 1)};
    return {};
}

} // namespace

Work workOf(const clang::ASTContext& context, const Stmt* node) {
    const auto* expression = dyn_cast<Expr>(node);
    if (!expression || calleeOf(node))
        return {};
    Work work = builtinOf(node) != Builtin::None ? workOfCall(cast<CallExpr>(node))
                                                 : workOfOperator(context, expression);
    work.weight *= work.inDouble ? 2 : 1;
    return work.weight == 0 || expression->isEvaluatable(context) ? Work() : work;
}

} // namespace clscope::instrument
