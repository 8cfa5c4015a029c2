#include "core/instrument/non_finite_facts.h"

namespace clscope::instrument {
namespace {

/// The operand of as_float(), as_int() and their like, if the cast goes between floating and other types.
const Expr* reinterpretedOperand(const Stmt* node, bool givesFloats) {
    const auto* bits = dyn_cast<clang::AsTypeExpr>(node);
    return bits && bits->getType()->hasFloatingRepresentation() == givesFloats &&
                   bits->getSrcExpr()->getType()->hasFloatingRepresentation() != givesFloats
               ? bits->getSrcExpr()
               : nullptr;
}

/// Such as the `as_int(x) >> 1` of a quick square root, whose result is a number again.
bool computesOnBitsOfFloats(const Stmt* node) {
    return node && (reinterpretedOperand(node, false) ||
                    std::ranges::any_of(node->children(), computesOnBitsOfFloats));
}

class NonFiniteReader {
public:
    NonFiniteReader(const clang::ASTContext& context, twin::KernelFacts& facts)
        : m_context(context), m_facts(facts) {}

    void read(const Stmt* node) {
        if (const auto* call = dyn_cast<CallExpr>(node); call && !calleeOf(call))
            readBuiltin(call);
        if (const auto* binary = dyn_cast<clang::BinaryOperator>(node);
            binary && binary->getLHS()->getType()->hasFloatingRepresentation())
            readOperator(binary);
        if (const Expr* bits = reinterpretedOperand(node, true))
            readBits(bits, cast<Expr>(node)->getType());
        m_facts.nan.expects |= reinterpretedOperand(node, false) != nullptr;
        // A constant outside the functions is no part of the code that runs.
        const auto* name = dyn_cast<clang::DeclRefExpr>(node);
        if (const VarDecl* variable = name ? variableOf(name) : nullptr;
            variable && !variable->hasLocalStorage() && m_constants.insert(variable).second)
            readAll(variable->getAnyInitializer());
    }

private:
    void readAll(const Stmt* node) {
        if (!node)
            return;
        read(node);
        for (const Stmt* child : node->children())
            readAll(child);
    }

    void noteConstant(const llvm::APFloat& value) {
        m_facts.nan.stores |= value.isNaN();
        if (value.isInfinity()) // It is as often a bound to compare with as a marker.
            m_facts.infinity = {true, true};
    }

    void readConstant(const Expr* expression) {
        if (llvm::APFloat value(0.0);
            expression->EvaluateAsFloat(value, m_context, Expr::SE_AllowUndefinedBehavior))
            noteConstant(value);
    }

    void readBuiltin(const CallExpr* call) {
        const std::string name = calledName(call);
        m_facts.nan.stores |= name == "nan";
        m_facts.nan.expects |= name == "isnan" || name == "isfinite" || name == "isordered" ||
                               name == "isunordered" || name == "isnormal";
        m_facts.infinity.expects |= name == "isinf" || name == "isfinite";
        readConstant(call); // INFINITY is a call of __builtin_inff().
    }

    void readOperator(const clang::BinaryOperator* binary) {
        if (binary->getOpcode() == clang::BO_Div)
            readConstant(binary);
        if (binary->isEqualityOp())
            m_facts.nan.expects |= isSameExpression(binary->getLHS(), binary->getRHS());
    }

    bool isSameExpression(const Expr* one, const Expr* other) const {
        llvm::FoldingSetNodeID first, second;
        one->IgnoreParenImpCasts()->Profile(first, m_context, true);
        other->IgnoreParenImpCasts()->Profile(second, m_context, true);
        return first == second;
    }

    void readBits(const Expr* bits, QualType type) {
        if (Expr::EvalResult constant; type->isRealFloatingType() && bits->EvaluateAsInt(constant, m_context))
            noteConstant(
                llvm::APFloat(m_context.getFloatTypeSemantics(type),
                              llvm::APInt(constant.Val.getInt()).zextOrTrunc(m_context.getTypeSize(type))));
        else if (!computesOnBitsOfFloats(bits)) // An integer that is kept in a float may look like either.
            m_facts.nan.stores = m_facts.infinity.stores = true;
    }

    const clang::ASTContext& m_context;
    twin::KernelFacts& m_facts;
    std::set<const VarDecl*> m_constants;
};

} // namespace

void addNonFiniteUses(const Survey& survey, twin::KernelFacts& facts) {
    NonFiniteReader reader(survey.context, facts);
    for (const Stmt* node : survey.nodes)
        reader.read(node);
}

} // namespace clscope::instrument
