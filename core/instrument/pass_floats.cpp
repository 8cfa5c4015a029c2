#include "core/instrument/pass.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"

// A floating expression is watched whole. Its operands are held in variables and it keeps its form, by which
// a CPU's compiler fuses products with sums. A GPU's compiler fuses a product differently once a test gives
// it a second use, so there the watch is a twin of its own, on copies.

namespace clscope::instrument {
namespace {

/// Tests the bits against those of infinity, with a true result as 1 in each component's lowest bit. A
/// compiler that may assume finite numbers would drop isnan().
Code compareWithInfinity(const Code& value, QualType type, const char* comparison) {
    const std::string name = builtinName(type),
                      width = widthOf(type) > 1 ? std::to_string(widthOf(type)) : "";
    using Bits = std::array<const char*, 3>;
    const auto [integer, magnitude, infinity] =
        name.starts_with("double")  ? Bits{"long", "0x7fffffffffffffffL", "0x7ff0000000000000L"}
        : name.starts_with("float") ? Bits{"int", "0x7fffffff", "0x7f800000"}
                                    : Bits{"short", "(short)0x7fff", "(short)0x7c00"};
    return fmt::format("((as_{}{}({}) & {}) {} {})", integer, width, value, magnitude, comparison, infinity);
}

/// Joins the components of a comparison with an operator. The program may have variables named `any` and
/// `all`.
Code joined(const Code& comparison, QualType type, char with, Draft& draft) {
    if (widthOf(type) == 1)
        return comparison;
    const Code name = draft.newName();
    Code all;
    for (unsigned i = 0; i < widthOf(type); ++i)
        all += fmt::format("{}{}.s{:x}", i == 0 ? "" : Code{' ', with, ' '}, name, i);
    return fmt::format("({{ __typeof__({0}) {1} = {0}; ({2}) != 0; }})", comparison, name, all);
}

class FloatsPass : public Pass {
public:
    using Pass::Pass;

    bool wants(Hook hook, const Stmt* node) override {
        const auto* value = hook == Hook::Arithmetic ? cast<Expr>(node) : nullptr;
        if (!value || !isFloating(value))
            return false;
        if (const auto* call = dyn_cast<CallExpr>(value)) {
            const auto isNumber = [](const Expr* argument) {
                return !builtinName(argument->getType()).empty();
            };
            return builtinOf(call) == Builtin::Other && std::ranges::all_of(call->arguments(), isNumber) &&
                   std::ranges::any_of(call->arguments(), isFloating) && !calledName(call).starts_with("__");
        }
        return isa<clang::CompoundAssignOperator>(value) ||
               ((isFloatArithmetic(value) || narrows(value)) && !value->isEvaluatable(draft.survey.context));
    }

    void onArithmetic(ArithmeticEvent& event) override {
        const Code place =
            draft.sites.of(event.operation, twin::Site::Kind::Arithmetic, event.operation->getType()).place;
        event.after += fmt::format("_cs_keepFirst(&_cs->madeNan, {}, _CS_FAULT({}, _CS_MADE_NAN, 0), 0); ",
                                   isMade(event, ">", "<="), place);
        event.after += fmt::format("_cs_keepFirst(&_cs->madeInf, {}, _CS_FAULT({}, _CS_MADE_INF, 0), 0); ",
                                   isMade(event, "==", "<"), place);
    }

    Support support() override {
        return {.fields = "_cs_Kept madeNan; _cs_Kept madeInf; ",
                .atEnd = "_cs_report(_cs, madeNan); _cs_report(_cs, madeInf); "};
    }

private:
    /// A double that becomes a float can overflow.
    bool narrows(const Expr* value) const {
        const auto* conversion = dyn_cast<clang::CastExpr>(value);
        const clang::ASTContext& context = draft.survey.context;
        return conversion && conversion->getCastKind() == clang::CK_FloatingCast &&
               bytesOf(context, value->getType()) < bytesOf(context, conversion->getSubExpr()->getType());
    }

    /// Operands of the result's type count component by component, and others as a whole.
    Code isMade(const ArithmeticEvent& event, const char* inResult, const char* inOperand) {
        const QualType type = event.operation->getType();
        Code components = compareWithInfinity(event.result, type, inResult), wholes;
        for (const auto& [name, operand] : event.operands) {
            if (!operand->hasFloatingRepresentation())
                continue;
            const Code isClean = compareWithInfinity(name, operand, inOperand);
            if (builtinName(operand) == builtinName(type))
                components += " & " + isClean;
            else
                wholes += " & " + joined(isClean, operand, '&', draft);
        }
        return joined("(" + components + ")", type, '|', draft) + wholes;
    }
};

} // namespace

std::unique_ptr<Pass> floatsPass(Draft& draft) {
    return std::make_unique<FloatsPass>(draft);
}

} // namespace clscope::instrument
