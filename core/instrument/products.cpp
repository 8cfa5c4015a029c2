#include "core/instrument/products.h"

#include "core/instrument/builtins.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"

#include <fmt/format.h>

#include <bit>

namespace clscope::instrument {
namespace {

bool canBeFused(QualType type) {
    const std::string name = builtinName(type);
    return name.starts_with("float") || name.starts_with("double");
}

bool scalesInPlace(const Stmt* node) {
    const auto* store = dyn_cast<clang::CompoundAssignOperator>(node);
    return store && store->getOpcode() == clang::BO_MulAssign && variableOf(store->getLHS()) &&
           builtinName(store->getRHS()->getType()) == builtinName(store->getType());
}

} // namespace

Products::Products(Draft& draft) : m_draft(draft) {
    for (const Stmt* node : draft.survey.nodes) {
        const auto* store = dyn_cast<clang::BinaryOperator>(node);
        if (store && store->getOpcode() == clang::BO_Assign &&
            draft.origins.spaceReachedBy(accessesOf(store).front()) == twin::Space::Private)
            observe(store->getRHS());
        if (scalesInPlace(node) && hasShadow(variableOf(store->getLHS())))
            m_operands.insert(store->getRHS());
        if (isa<clang::DeclStmt, clang::ReturnStmt>(node) || calleeOf(node))
            for (const Stmt* part : partsOf(node))
                observe(cast<Expr>(part));
    }
}

void Products::observe(const Expr* value) {
    if (!canBeFused(value->getType()) || value->isEvaluatable(m_draft.survey.context))
        return;
    value = value->IgnoreParens();
    if (const Expr* operand = operandSeenThrough(value))
        return observe(operand);
    if (const auto* product = dyn_cast<clang::BinaryOperator>(value);
        product && product->getOpcode() == clang::BO_Mul) {
        m_products.insert(product);
        m_operands.insert({product->getLHS(), product->getRHS()});
    }
}

bool Products::hasShadow(const VarDecl* variable) const {
    if (!variable || !isPrivate(variable) || !canBeFused(variable->getType()))
        return false;
    const Usage& usage = m_draft.survey.usageOf(variable);
    return !usage.addressTaken && !usage.inAssembly;
}

bool Products::isShadowedArgument(const Stmt* value) const {
    const Stmt* user = m_draft.survey.parentOf(value);
    const FunctionDecl* callee = user ? calleeOf(user) : nullptr;
    for (unsigned i = 0; callee && i < callee->getNumParams() && i < cast<CallExpr>(user)->getNumArgs(); ++i)
        if (cast<CallExpr>(user)->getArg(i) == value)
            return hasShadow(callee->getParamDecl(i));
    return false;
}

Code Products::localOf(const void* owner, QualType type) {
    return m_draft.localFor(m_names[owner], builtinName(type));
}

Code Products::productOf(const Code& left, const Code& right, QualType type) const {
    const std::string name = builtinName(type), bits = name.starts_with("float") ? "uint" : "ulong";
    return fmt::format("(as_{0}(as_{1}{2}({3}) ^ ({1})_cs->zero) * {4})", name, bits,
                       widthOf(type) > 1 ? std::to_string(widthOf(type)) : "", left, right);
}

Code Products::onValue(const Expr* expression, const Code& value) {
    const bool isOperand = m_operands.contains(expression);
    return fmt::format("{} = {}; ", localOf(expression, expression->getType()),
                       isOperand ? value : shadowOf(expression, value));
}

Code Products::shadowOf(const Expr* expression, const Code& value) {
    const Expr* bare = expression->IgnoreParens();
    if (!canBeFused(bare->getType()))
        return value;
    if (const Expr* operand = operandSeenThrough(bare)) {
        const auto* sign = dyn_cast<clang::UnaryOperator>(bare);
        const Code inner = shadowOf(operand, {});
        return inner.empty()                                  ? value
               : sign && sign->getOpcode() == clang::UO_Minus ? "(-" + inner + ")"
                                                              : inner;
    }
    if (m_products.contains(bare)) {
        const auto* product = cast<clang::BinaryOperator>(bare);
        return productOf(localOf(product->getLHS(), bare->getType()),
                         localOf(product->getRHS(), bare->getType()), bare->getType());
    }
    if (calleeOf(bare))
        return localOf(bare, bare->getType());
    const auto* load = dyn_cast<clang::ImplicitCastExpr>(bare);
    const VarDecl* variable =
        load && load->getCastKind() == clang::CK_LValueToRValue ? variableOf(load) : nullptr;
    return hasShadow(variable) ? shadowOf(variable) : value;
}

Code Products::shadowOf(const VarDecl* variable) {
    return hasShadow(variable) ? localOf(variable, variable->getType()) : variable->getNameAsString();
}

Code Products::beforeWrite(const Access& access, const VarDecl* variable) {
    return hasShadow(variable) && scalesInPlace(access.operation)
               ? fmt::format("{} = {}; ", localOf(access.place, variable->getType()),
                             variable->getNameAsString())
               : "";
}

Code Products::afterWrite(const Access& access, const VarDecl* variable) {
    if (!hasShadow(variable))
        return {};
    const QualType type = variable->getType();
    const auto* store = dyn_cast<clang::BinaryOperator>(access.operation);
    const bool assigns = store && store->getOpcode() == clang::BO_Assign;
    const Code shadow = shadowOf(variable), name = variable->getNameAsString();
    if (scalesInPlace(access.operation))
        return fmt::format("{} = {}; ", shadow,
                           productOf(localOf(access.place, type), localOf(store->getRHS(), type), type));
    const std::optional<std::uint32_t> components = componentMaskOf(access.place);
    if (!vectorOf(access.place) || !components)
        return fmt::format("{} = {}; ", shadow,
                           assigns && components ? shadowOf(store->getRHS(), name) : name);
    Code code;
    for (unsigned i = 0; i < widthOf(type); ++i)
        if (const Code own = fmt::format("{}.s{:x}", name, i); *components >> i & 1)
            code += fmt::format("{}.s{:x} = {}; ", shadow, i,
                                assigns && std::has_single_bit(*components) ? shadowOf(store->getRHS(), own)
                                                                            : own);
    return code;
}

Code Products::afterFirstValue(const VarDecl* variable) {
    const Code name = variable->getNameAsString();
    const bool isGiven = isa<clang::ParmVarDecl>(variable);
    if (!hasShadow(variable) || (isGiven && variable->getDeclContext() != &m_draft.survey.kernel))
        return {};
    return fmt::format("{} = {}; ", shadowOf(variable), isGiven ? name : shadowOf(variable->getInit(), name));
}

Code Products::atReturn(const Expr* expression, const Code& value) {
    if (!canBeFused(expression->getType()))
        return {};
    const Code type = *m_returnedTypes.insert(builtinName(expression->getType())).first;
    return fmt::format("_cs->returned_{} = {}; ", type, shadowOf(expression, value));
}

Code Products::afterCall(const CallExpr* call) {
    if (!canBeFused(call->getType()))
        return {};
    const Code type = *m_returnedTypes.insert(builtinName(call->getType())).first;
    return fmt::format("{} = _cs->returned_{}; ", localOf(call, call->getType()), type);
}

Code Products::parametersOf(const FunctionDecl& helper) {
    Code code;
    for (const clang::ParmVarDecl* parameter : helper.parameters())
        if (hasShadow(parameter))
            code += fmt::format(", {} {}", builtinName(parameter->getType()),
                                m_names.try_emplace(parameter, m_draft.newName()).first->second);
    return code;
}

Code Products::argumentsOf(const CallExpr* call) {
    Code code;
    for (const Expr* argument : call->arguments())
        if (isShadowedArgument(argument))
            code += ", " + localOf(argument, argument->getType());
    return code;
}

Code Products::fields() const {
    Code code;
    for (const Code& type : m_returnedTypes)
        code += fmt::format("{0} returned_{0}; ", type);
    return code;
}

} // namespace clscope::instrument
