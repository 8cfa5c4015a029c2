#include "core/instrument/pass.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"

namespace clscope::instrument {
namespace {

class IntegerPass : public Pass {
public:
    using Pass::Pass;

    bool wants(Hook hook, const Stmt* node) override {
        return hook == Hook::Builtin ? builtinOf(node) == Builtin::Multiply24
                                     : hook == Hook::Value && mayBeZeroDivisor(cast<Expr>(node));
    }

    Code onValue(const Expr* divisor, const Code& value) override {
        const auto* division = cast<Expr>(draft.survey.parentOf(divisor));
        const Code type = typeOf(draft.survey.text, divisor);
        Code isZero = "0";
        for (unsigned i = 0; i < widthOf(divisor->getType()); ++i)
            isZero += fmt::format(" | ({} == 0)", componentOf(value, divisor->getType(), i));
        // Only a CPU traps. On a GPU the program gets the answer that it would get untraced.
        const Code replacement = draft.request.target != twin::Target::Cpu
                                     ? ""
                                     : fmt::format("{0} = {0} == ({1})0 ? ({1})1 : {0}; ", value, type);
        // Dividing by zero is allowed, and gives any value.
        return draft.survey.mayBeThrownAway(division)
                   ? replacement
                   : fault(isZero, draft.sites.of(division, twin::Site::Kind::Division, divisor->getType()),
                           "0") +
                         replacement;
    }

    void onBuiltin(BuiltinEvent& event) override {
        constexpr std::int64_t half = 1 << 23;
        for (const std::size_t i : {0, 1}) {
            const QualType type = event.call->getArg(i)->getType();
            if (const auto values = draft.intervals.of(event.call->getArg(i));
                values && values->low >= -half && values->high < half)
                continue;
            for (unsigned k = 0; k < widthOf(type); ++k) {
                const Code factor = componentOf(event.arguments[i], type, k);
                event.before += fault(
                    fmt::format("(uint){} + {} >= {}u", factor,
                                type->hasSignedIntegerRepresentation() ? half : 0, 2 * half),
                    draft.sites.of(event.call, twin::Site::Kind::Multiplication, type), "(long)" + factor);
            }
        }
    }

private:
    static Code fault(const Code& bad, const Sites::Entry& site, const Code& value) {
        return fmt::format("_cs_fault(_cs, &_cs->fault, {}, _CS_FAULT({}, _CS_UNDEFINED, 0), {}); ", bad,
                           site.place, value);
    }

    bool mayBeZeroDivisor(const Expr* divisor) {
        const auto* division = dyn_cast<clang::BinaryOperator>(draft.survey.parentOf(divisor));
        constexpr std::array operations{clang::BO_Div, clang::BO_Rem, clang::BO_DivAssign,
                                        clang::BO_RemAssign};
        if (!division || division->getRHS() != divisor ||
            std::ranges::count(operations, division->getOpcode()) == 0 ||
            !divisor->getType()->hasIntegerRepresentation() ||
            !division->getLHS()->getType()->hasIntegerRepresentation())
            return false;
        if (divisor->getType()->isVectorType() && !divisor->IgnoreParenImpCasts()->getType()->isVectorType())
            divisor = divisor->IgnoreParenImpCasts();
        if (Expr::EvalResult constant; divisor->EvaluateAsInt(constant, draft.survey.context))
            return constant.Val.getInt() == 0;
        const std::optional<Interval> values = draft.intervals.of(divisor);
        return !values || (values->low <= 0 && values->high >= 0);
    }
};

} // namespace

std::unique_ptr<Pass> integerPass(Draft& draft) {
    return std::make_unique<IntegerPass>(draft);
}

} // namespace clscope::instrument
