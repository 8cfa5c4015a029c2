#include "core/instrument/printer.h"
#include "core/instrument/types.h"
#include "core/instrument/values.h"

namespace clscope::instrument {

std::optional<Code> Printer::rewritten(const Expr* expression) {
    std::optional<Code> code;
    if (const auto* call = dyn_cast<CallExpr>(expression))
        code = calleeOf(call) ? helperCall(call) : builtin(call);
    else if (const std::vector<Access> accesses = accessesOf(expression); !accesses.empty())
        code = access(accesses.front());
    else
        code = arithmetic(expression);
    // The operand is what changes in as_float(x), whose own text is a macro.
    if (const auto* bits = dyn_cast<clang::AsTypeExpr>(expression); bits && code)
        code = m_text.edited(m_text.spanOf(bits), {{m_text.spanOf(bits->getSrcExpr()), *code}});
    if (const auto wanted = m_wanted.find(expression); wanted != m_wanted.end())
        code = settleBounds(expression, wanted->second, code);

    const auto soFar = [&] { return code ? *code : partsPrinted(expression); };
    const auto wrap = [&](Hook hook, Code (Pass::*call)(const Expr*, const Code&)) {
        const std::vector<Pass*> passes = wanting(hook, expression);
        if (passes.empty())
            return;
        const bool isTruth = hook == Hook::Condition && !m_survey.isSwitchedOn(expression);
        const bool isVoid = expression->getType()->isVoidType();
        const Code name = isVoid ? "(void)0" : m_draft.newName();
        Code statements = isVoid
                              ? soFar() + "; "
                              : fmt::format("{} {} = {}({}); ", isTruth ? "int" : typeOf(m_text, expression),
                                            name, isTruth ? "!!" : "", soFar());
        for (Pass* pass : passes)
            statements += (pass->*call)(expression, name);
        code = fmt::format("({{ {}{}; }})", statements, name);
    };
    wrap(Hook::Value, &Pass::onValue);
    wrap(Hook::Condition, &Pass::onCondition);
    if (const Code entry = entryOf(expression); !entry.empty())
        code = fmt::format("({{ {}{}; }})", entry, soFar());
    return code;
}

Code Printer::printed(const Expr* expression) {
    const std::optional<Code> code = rewritten(expression);
    return code ? "(" + *code + ")" : partsPrinted(expression);
}

Code Printer::partsPrinted(const Expr* expression) {
    Edits edits;
    collectParts(expression, edits);
    return "(" + m_text.edited(m_text.spanOf(expression), edits) + ")";
}

Code Printer::hold(const Expr* value, Code& statements) {
    Code name = m_draft.newName();
    statements += fmt::format("{} {} = {}; ", typeOf(m_text, value), name, printed(value));
    return name;
}

Code Printer::holdLeaves(const Expr* value, Code& statements, Operands& operands) {
    Edits edits;
    for (const Expr* leaf : leavesOf(value)) {
        // A constant stays where it is, so that it is folded as before.
        const bool isConstant = isFloating(leaf) && leaf->isEvaluatable(m_survey.context);
        const Code name = isConstant ? m_text.original(leaf) : hold(leaf, statements);
        operands.emplace_back(fmt::format("(({}){})", typeOf(m_text, leaf), name), leaf->getType());
        if (!isConstant)
            edits.push_back({m_text.spanOf(leaf), name});
    }
    return "(" + m_text.edited(m_text.spanOf(value), edits) + ")";
}

Code Printer::watchArithmetic(const Expr* operation, const Code& result, Operands operands) {
    ArithmeticEvent event{{.result = result}, operation, std::move(operands)};
    for (Pass* pass : wanting(Hook::Arithmetic, operation))
        pass->onArithmetic(event);
    return event.after;
}

std::optional<Code> Printer::arithmetic(const Expr* expression) {
    if (wanting(Hook::Arithmetic, expression).empty())
        return {};
    Code statements, code;
    Operands operands;
    if (isFloatArithmetic(expression)) {
        code = holdLeaves(expression, statements, operands);
    } else {
        Edits edits;
        for (const Stmt* part : partsOf(expression)) {
            const auto* operand = cast<Expr>(part);
            operands.emplace_back(hold(operand, statements), operand->getType());
            edits.push_back({m_text.spanOf(operand), operands.back().first});
        }
        // A conversion is made by the declaration of the result.
        code = isa<clang::CastExpr>(expression) ? operands.front().first
                                                : m_text.edited(m_text.spanOf(expression), edits);
    }
    const Code result = m_draft.newName();
    return fmt::format("({{ {}{} {} = {}; {}{}; }})", statements, typeOf(m_text, expression), result, code,
                       watchArithmetic(expression, result, operands), result);
}

} // namespace clscope::instrument
