#include "core/instrument/rewriter.h"
#include "core/instrument/types.h"

#include <fmt/ranges.h>

namespace clscope::instrument {
namespace {

bool isFloating(const Expr* value) {
    return value->getType()->hasFloatingRepresentation() && !builtinName(value->getType()).empty();
}

bool isFloatArithmetic(const Expr* value) {
    const auto* binary = dyn_cast<clang::BinaryOperator>(value);
    return binary && (binary->isAdditiveOp() || binary->isMultiplicativeOp()) && isFloating(value);
}

/// A double that becomes a float can overflow.
bool narrows(const clang::ASTContext& context, const Expr* value) {
    const auto* conversion = dyn_cast<clang::CastExpr>(value);
    return conversion && conversion->getCastKind() == clang::CK_FloatingCast &&
           bytesOf(context, value->getType()) < bytesOf(context, conversion->getSubExpr()->getType());
}

void addLeaves(const Expr* value, std::vector<const Expr*>& leaves) {
    const auto* sign = dyn_cast<clang::UnaryOperator>(value->IgnoreParens());
    if (!isFloatArithmetic(value->IgnoreParens()) && !(sign && sign->getOpcode() == clang::UO_Minus))
        return leaves.push_back(value);
    for (const Stmt* part : partsOf(value->IgnoreParens()))
        addLeaves(cast<Expr>(part), leaves);
}

/// Compares the bits with those of infinity. A compiler that may assume finite numbers would drop isnan().
std::string compareWithInfinity(const std::string& value, QualType type, const char* comparison) {
    const std::string name = builtinName(type),
                      width = widthOf(type) > 1 ? std::to_string(widthOf(type)) : "";
    using Bits = std::array<const char*, 3>;
    const auto [integer, magnitude, infinity] =
        name.starts_with("double")  ? Bits{"long", "0x7fffffffffffffffL", "0x7ff0000000000000L"}
        : name.starts_with("float") ? Bits{"int", "0x7fffffff", "0x7f800000"}
                                    : Bits{"short", "(short)0x7fff", "(short)0x7c00"};
    return fmt::format("((as_{}{}({}) & {}) {} {})", integer, width, value, magnitude, comparison, infinity);
}

} // namespace

/// The expression keeps its form, so that the compiler fuses the same products and sums as before.
Rewriter::Code Rewriter::holdLeaves(const Expr* value, Code& statements, Operands& operands) {
    std::vector<const Expr*> leaves;
    addLeaves(value, leaves);
    Edits edits;
    for (const Expr* leaf : leaves) {
        operands.emplace_back(hold(leaf, statements), leaf->getType());
        edits.push_back({m_text.spanOf(leaf), operands.back().first});
    }
    return "(" + m_text.edited(m_text.spanOf(value), edits) + ")";
}

Rewriter::Code Rewriter::watchResult(const Expr* operation, const Code& result, const Operands& operands) {
    const QualType type = operation->getType();
    const auto isMade = [&](const char* inResult, const char* inOperand) {
        // Operands of the result's type count component by component, and others as a whole.
        Code components = compareWithInfinity(result, type, inResult), wholes;
        for (const auto& [name, operand] : operands) {
            if (!operand->hasFloatingRepresentation())
                continue;
            const Code isClean = compareWithInfinity(name, operand, inOperand);
            if (builtinName(operand) == builtinName(type))
                components += " & " + isClean;
            else
                wholes += fmt::format(" & {}{}", widthOf(operand) > 1 ? "all" : "", isClean);
        }
        return fmt::format("{}({}){}", widthOf(type) > 1 ? "any" : "", components, wholes);
    };
    return fmt::format("_cs_watchFloat(_cs, {}, {}, {}); ", isMade(">", "<="), isMade("==", "<"),
                       siteOf(operation, twin::Site::Kind::Arithmetic, type));
}

bool Rewriter::watchesUpdate(const Expr* operation) const {
    return m_request.watchesFloats && isa<clang::CompoundAssignOperator>(operation) && isFloating(operation);
}

std::optional<Rewriter::Code> Rewriter::rewriteFloatOperation(const Expr* expression) {
    if (!m_request.watchesFloats || !isFloating(expression))
        return {};
    Code statements, code;
    Operands operands;
    const auto* call = dyn_cast<CallExpr>(expression);
    const auto isNumber = [](const Expr* argument) { return !builtinName(argument->getType()).empty(); };
    if (watchesUpdate(expression)) {
        const auto* update = cast<clang::BinaryOperator>(expression);
        if (update->getLHS()->HasSideEffects(m_context))
            return {};
        const Code value = holdLeaves(update->getRHS(), statements, operands);
        operands.emplace_back(hold(update->getLHS(), statements), expression->getType());
        code = fmt::format("({} {} {})", checked(update->getLHS()), update->getOpcodeStr().str(), value);
    } else if (call && builtinOf(call) == Builtin::Other &&
               std::ranges::all_of(call->arguments(), isNumber) &&
               std::ranges::any_of(call->arguments(), isFloating) && !calledName(call).starts_with("__")) {
        const std::vector<Code> arguments = holdArguments(call, statements);
        for (std::size_t i = 0; i < arguments.size(); ++i)
            operands.emplace_back(arguments[i], call->getArg(i)->getType());
        code = fmt::format("{}({})", calledName(call), fmt::join(arguments, ", "));
    } else if (isFloatArithmetic(expression) && !expression->isEvaluatable(m_context)) {
        code = holdLeaves(expression, statements, operands);
    } else if (narrows(m_context, expression) && !expression->isEvaluatable(m_context)) {
        const Expr* wide = cast<clang::CastExpr>(expression)->getSubExpr();
        code = operands.emplace_back(hold(wide, statements), wide->getType()).first;
    } else {
        return {};
    }
    const Code result = newName();
    return fmt::format("({{ {}{} {} = {}; {}{}; }})", statements, typeOf(expression), result, code,
                       watchResult(expression, result, operands), result);
}

} // namespace clscope::instrument
