#include "core/instrument/embedded.h"
#include "core/instrument/pass.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"

#include <cmath>

// The operation itself stays as it was, so the twin computes what the kernel does. Most signed arithmetic is
// on indices, so only the inspecting twin tests all of it. The checking twin tests what depends on loaded
// data, which from_data.h works out.

namespace clscope::instrument {
namespace {

/// '+', '-' or '*' with the type that it is computed in, which is signed. A negation is a '-' from zero.
struct SignedOperation {
    char sign = 0;
    QualType type;
};

std::optional<SignedOperation> signedOperationOf(const clang::ASTContext& context, const Expr* value) {
    SignedOperation found{.type = value->getType()};
    if (const auto* binary = dyn_cast<clang::BinaryOperator>(value)) {
        if (const auto* assignment = dyn_cast<clang::CompoundAssignOperator>(binary))
            found.type = assignment->getComputationResultType();
        if (!binary->getLHS()->getType()->isPointerType())
            found.sign = binary->getOpcodeStr().front();
    } else if (const auto* unary = dyn_cast<clang::UnaryOperator>(value)) {
        found.sign = unary->isIncrementOp()                                            ? '+'
                     : unary->isDecrementOp() || unary->getOpcode() == clang::UO_Minus ? '-'
                                                                                       : '\0';
    }
    if ((found.sign != '+' && found.sign != '-' && found.sign != '*') ||
        !found.type->hasSignedIntegerRepresentation() || builtinName(found.type).empty())
        return {};
    // A short or a char steps as an int, and is cut to size afterwards.
    return widthOf(found.type) == 1 && bytesOf(context, found.type) < 4 ? std::nullopt : std::optional(found);
}

/// The floating operand of a cast to an integer, or of a convert_ function that does not saturate.
const Expr* operandConvertedBy(const Expr* value) {
    if (const auto* conversion = dyn_cast<clang::CastExpr>(value))
        return conversion->getCastKind() == clang::CK_FloatingToIntegral ? conversion->getSubExpr() : nullptr;
    const auto* call = builtinOf(value) == Builtin::Other ? cast<CallExpr>(value) : nullptr;
    const std::string name = call ? calledName(call) : "";
    return name.starts_with("convert_") && name.find("_sat") == std::string::npos &&
                   call->getType()->hasIntegerRepresentation() && isFloating(call->getArg(0))
               ? call->getArg(0)
               : nullptr;
}

class OverflowPass : public Pass {
public:
    using Pass::Pass;

    bool wants(Hook hook, const Stmt* node) override {
        if (hook != Hook::Arithmetic)
            return false;
        const auto [known, isNew] = m_isWanted.try_emplace(node);
        if (isNew)
            known->second = mayOverflow(cast<Expr>(node));
        return known->second;
    }

    void onArithmetic(ArithmeticEvent& event) override {
        if (const auto operation = signedOperationOf(draft.survey.context, event.operation))
            checkOperation(event, *operation);
        else
            checkConversion(event);
    }

    Support support() override {
        if (std::ranges::none_of(m_isWanted, [](const auto& entry) { return entry.second; }))
            return {};
        return {.fields = "_cs_Kept overflow; _cs_Kept overflowRight; ",
                .functions = clscope_pass_overflow,
                .atEnd = Code("_cs_report(_cs, overflow); ") +
                         (m_hasLongOperands ? "_cs_report(_cs, overflowRight); " : "")};
    }

private:
    bool mayOverflow(const Expr* value) {
        const std::optional<SignedOperation> operation = signedOperationOf(draft.survey.context, value);
        if ((!operation && !operandConvertedBy(value)) || builtinName(value->getType()).empty() ||
            value->isEvaluatable(draft.survey.context) || draft.survey.mayBeThrownAway(value) ||
            isOnlyChosenFrom(value) || isNestedTooDeeply(value))
            return false;
        if (operation && ((isa<clang::BinaryOperator>(value) && draft.intervals.of(value)) ||
                          isCounterOrIndexSum(value, operation->sign)))
            return false;
        // What follows from ids and arguments alone is much the same in every launch, and is most of it.
        return draft.request.purpose == twin::Purpose::Inspect || draft.fromData.of(value);
    }

    /// Code without branches computes a value first, and picks it only where it is in range.
    bool isOnlyChosenFrom(const Expr* value) const {
        const Survey& survey = draft.survey;
        const VarDecl* keeper = survey.keeperOf(value);
        return keeper && std::ranges::all_of(survey.usageOf(keeper).mentions, [&](const Stmt* use) {
                   for (; isa<Expr>(survey.parentOf(use)); use = survey.parentOf(use))
                       if (const auto* choice = dyn_cast<clang::ConditionalOperator>(survey.parentOf(use));
                           choice && choice->getCond() != use)
                           return true;
                   return false;
               });
    }

    /// Each probe adds brackets, of which compilers take 256.
    bool isNestedTooDeeply(const Stmt* node) const {
        constexpr int deepest = 32;
        int depth = 0;
        for (; isa<Expr>(node); node = draft.survey.parentOf(node))
            depth += isa<clang::BinaryOperator>(node) && !isFloating(cast<Expr>(node)) ? 1 : 0;
        return depth > deepest;
    }

    /// A loop's counter is held back by its condition. An index overflows in a product, and a sum that goes
    /// on from there is out of bounds. These sums are most of a kernel's arithmetic, and each probe costs the
    /// driver's compiler time.
    bool isCounterOrIndexSum(const Expr* value, char sign) {
        if (const auto* loop = dyn_cast<clang::ForStmt>(draft.survey.userOf(value)))
            return loop->getCond() &&
                   (isa<clang::UnaryOperator>(value) || (sign != '*' && !draft.fromData.of(value)));
        return sign != '*' && !isa<clang::CompoundAssignOperator>(value) && endsInIndex(value);
    }

    /// Whether a value, or the variable that keeps it, goes into subscripts, and at most into comparisons
    /// besides.
    bool endsInIndex(const Expr* value) {
        if (m_endsInIndex.try_emplace(value).second)
            m_endsInIndex[value] = goesIntoIndex(value);
        return m_endsInIndex[value];
    }

    bool goesIntoIndex(const Expr* value) {
        const Survey& survey = draft.survey;
        if (const VarDecl* keeper = survey.keeperOf(value)) {
            const auto& mentions = survey.usageOf(keeper).mentions;
            const auto isIndex = [&](const Expr* use) { return endsInIndex(use); };
            const auto isCompared = [&](const Expr* use) {
                const auto* test =
                    dyn_cast<clang::BinaryOperator>(survey.userOf(cast<Expr>(survey.userOf(use))));
                return test && test->isComparisonOp();
            };
            return std::ranges::any_of(mentions, isIndex) &&
                   std::ranges::all_of(mentions, [&](const Expr* use) {
                       return isIndex(use) || (isa<Expr>(survey.userOf(use)) && isCompared(use));
                   });
        }
        const Stmt* user = survey.userOf(value);
        const auto* binary = dyn_cast<clang::BinaryOperator>(user);
        const bool adds = binary && binary->isAdditiveOp();
        if (isa<clang::ArraySubscriptExpr>(user) || (adds && binary->getType()->isPointerType()))
            return true;
        const bool scales =
            builtinOf(user) == Builtin::Multiply24 ||
            (binary && (binary->getOpcode() == clang::BO_Mul || binary->getOpcode() == clang::BO_Shl));
        return (adds || scales || isa<clang::CastExpr>(user)) &&
               cast<Expr>(user)->getType()->isIntegerType() && endsInIndex(cast<Expr>(user));
    }

    void checkOperation(ArithmeticEvent& event, const SignedOperation& operation) {
        const QualType scalar = scalarOf(operation.type), type = event.operation->getType();
        auto operands = event.operands;
        if (const auto* unary = dyn_cast<clang::UnaryOperator>(event.operation))
            operands.insert(unary->isIncrementDecrementOp() ? operands.end() : operands.begin(),
                            {unary->isIncrementDecrementOp() ? "1" : "0", scalar});
        else if (isa<clang::CompoundAssignOperator>(event.operation))
            std::ranges::reverse(operands);
        if (operands.size() != 2)
            return;
        const Sites::Entry site = draft.sites.of(event.operation, twin::Site::Kind::SignedArithmetic, scalar);
        draft.sites.site(site).function = operation.sign;
        const bool isLong = bytesOf(draft.survey.context, scalar) == 8;
        m_hasLongOperands |= isLong;
        const char* test = operation.sign == '+'   ? "sum"
                           : operation.sign == '-' ? "difference"
                           : isLong                ? "longProduct"
                                                   : "product";
        const Code name = builtinName(scalar);
        for (unsigned i = 0; i < widthOf(type); ++i) {
            const auto operand = [&](std::size_t side) {
                return fmt::format("(({}){})", name,
                                   componentOf(operands[side].first, operands[side].second, i));
            };
            event.after += fmt::format(
                "_cs_keep{0}Operands(_cs, _cs_{1}Overflows({2}, u{2}, {3}, {4}), {5}, {3}, {4}); ",
                isLong ? "Long" : "", test, name, operand(0), operand(1), site.place);
        }
    }

    void checkConversion(ArithmeticEvent& event) {
        const clang::ASTContext& context = draft.survey.context;
        const auto& [value, from] = event.operands.front();
        const QualType to = scalarOf(event.operation->getType());
        const bool isDouble = bytesOf(context, scalarOf(from)) == 8, isSigned = to->isSignedIntegerType();
        const Sites::Entry site = draft.sites.of(event.operation, twin::Site::Kind::Conversion, to);
        draft.sites.site(site).bytes = isDouble ? 8 : 4;
        const std::string function = draft.sites.site(site).function;
        const char* rounding = function.ends_with("_rte")   ? "rint"
                               : function.ends_with("_rtp") ? "ceil"
                               : function.ends_with("_rtn") ? "floor"
                                                            : "";
        // The nearest numbers of the floating type that no longer fit once their fraction is cut off.
        const double above = std::ldexp(1.0, static_cast<int>(context.getIntWidth(to)) - (isSigned ? 1 : 0));
        const double gap = isSigned ? std::max(1.0, std::ldexp(above, isDouble ? -52 : -23)) : 1;
        const double below = (isSigned ? -above : 0) - gap;
        for (unsigned i = 0; i < widthOf(from); ++i) {
            const Code part =
                fmt::format("({}){}", isDouble ? "double" : "float", componentOf(value, from, i));
            event.after += fmt::format("_cs_keepFirst(&_cs->overflow, !(({0}({1}) > {2:a}{4}) & ({0}({1}) < "
                                       "{3:a}{4})), _CS_FAULT({5}, _CS_OVERFLOW, _CS_LEFT), as_{6}({1})); ",
                                       rounding, part, below, above, isDouble ? "" : "f", site.place,
                                       isDouble ? "ulong" : "uint");
        }
    }

    std::unordered_map<const Stmt*, bool> m_isWanted;
    std::unordered_map<const Expr*, bool> m_endsInIndex;
    bool m_hasLongOperands = false;
};

} // namespace

std::unique_ptr<Pass> overflowPass(Draft& draft) {
    return std::make_unique<OverflowPass>(draft);
}

} // namespace clscope::instrument
