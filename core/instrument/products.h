#pragma once

#include "core/instrument/draft.h"

#include <map>
#include <set>

namespace clscope::instrument {

/// Gives a trace the value of a floating product, without giving the product another use.
///
/// A GPU's compiler fuses `p = a * b; s = p + c` only while nothing else wants `p`. So the trace gets a
/// product of its own, from the same operands, which the compiler can't tell to be equal. That *shadow* then
/// follows the real one through variables, arguments and results.
class Products {
public:
    explicit Products(Draft& draft);

    /// Whether onValue() must see it.
    bool wants(const Stmt* value) const { return m_operands.contains(value) || isShadowedArgument(value); }
    Code onValue(const Expr* expression, const Code& value);

    /// What to log for an expression that has been evaluated to `value`.
    Code shadowOf(const Expr* expression, const Code& value);
    /// What to log for a variable.
    Code shadowOf(const VarDecl* variable);

    // These give statements, which keep the shadows up to date.
    Code beforeWrite(const Access& access, const VarDecl* variable);
    Code afterWrite(const Access& access, const VarDecl* variable);
    Code afterFirstValue(const VarDecl* variable);
    Code atReturn(const Expr* expression, const Code& value);
    Code afterCall(const CallExpr* call);

    Code parametersOf(const FunctionDecl& helper);
    Code argumentsOf(const CallExpr* call);
    Code fields() const;

private:
    void observe(const Expr* value);
    bool hasShadow(const VarDecl* variable) const;
    bool isShadowedArgument(const Stmt* value) const;
    Code localOf(const void* owner, QualType type);
    Code productOf(const Code& left, const Code& right, QualType type) const;

    Draft& m_draft;
    std::set<const Stmt*> m_products;
    std::set<const Stmt*> m_operands;
    std::map<const void*, Code> m_names;
    std::set<Code> m_returnedTypes;
};

} // namespace clscope::instrument
