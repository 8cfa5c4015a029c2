#pragma once

#include "core/instrument/pass.h"

namespace clscope::instrument {

/// Writes a kernel's twin with the passes that its purpose needs. Throws Unsupported.
twin::Twin writeTwin(const Survey& survey, const twin::TwinRequest& request);

/// Prints the functions that a kernel reaches, as edits of the preprocessed source, with the passes' probes.
/// It knows no feature. The print_*.cpp files each hold a part.
///
/// An operation that has probes becomes a statement expression. Types are named with `__typeof__` of the
/// original text, so each original function stays declared beside its twin. Every pointer carries its bounds
/// in a *companion* variable.
class Printer {
public:
    Printer(Draft& draft, const Passes& passes);

    /// The program's own declarations, with the twins of its functions.
    Code program();
    /// The macros that go in front of the passes' code. Ask after program().
    Code constants() const;

private:
    using Operands = decltype(ArithmeticEvent::operands);

    template <typename... What>
    std::vector<Pass*> wanting(const What&... what) const {
        std::vector<Pass*> found;
        for (const auto& pass : m_passes)
            if (pass->wants(what...))
                found.push_back(pass.get());
        return found;
    }

    // print_functions.cpp
    void printFunction(const FunctionDecl& function, Edits& edits);
    Code twinName(const FunctionDecl* function) const;
    Code twinHeader(const FunctionDecl& function, Span header);
    Code twinBody(const FunctionDecl& function);
    Code helperCall(const CallExpr* call);

    // print_statements.cpp
    void collect(const Stmt* node, Edits& edits);
    void collectParts(const Stmt* node, Edits& edits);
    void collectBlock(const clang::CompoundStmt* block, Edits& edits);
    /// Gives what goes before and after the statement.
    Probes collectDeclarations(const clang::DeclStmt* declarations, Edits& edits);
    void collectReturn(const clang::ReturnStmt* result, Edits& edits);
    Code entryOf(const Stmt* node);
    /// With its entry, unless it is an expression: that has its own inside it.
    Probes aroundStatement(const Stmt* statement);

    // print_expressions.cpp
    /// Nothing if only its parts change.
    std::optional<Code> rewritten(const Expr* expression);
    /// With its probes, in parentheses.
    Code printed(const Expr* expression);
    /// The same, where the expression's own operation is left as it is.
    Code partsPrinted(const Expr* expression);
    /// Adds a statement that puts the value in a new variable, and gives that.
    Code hold(const Expr* value, Code& statements);
    /// Holds the operands of an expression, and gives it in terms of those variables.
    Code holdLeaves(const Expr* value, Code& statements, Operands& operands);
    std::optional<Code> arithmetic(const Expr* expression);
    /// The statements that the passes put after an arithmetic operation.
    Code watchArithmetic(const Expr* operation, const Code& result, Operands operands);

    // print_accesses.cpp
    std::optional<Code> access(const Access& access);
    /// Evaluates the address of an lvalue and probes it. Gives the lvalue in terms of that address.
    Code locate(MemoryEvent& event, Code& statements);
    /// Lets the passes see the event, and points `pointer` at spare memory where they do not allow it.
    void probe(MemoryEvent& event, const Code& pointer, std::uint64_t spareBytes, Code& statements);

    // print_builtins.cpp
    std::optional<Code> builtin(const CallExpr* call);
    /// Gives the test of whether the access is made.
    Code probeArgument(BuiltinEvent& event, const Access& access, const Code& bounds, Code& statements);

    // print_pointers.cpp
    /// The bounds that hold once the pointer or lvalue has been evaluated. Ask before printing it.
    Code boundsOf(const Provenance& step);
    Code boundsOfObject(const VarDecl* variable);
    /// The pointer's value, of `type`, after leaving its bounds in `target`.
    Code remember(const Expr* pointer, const Code& type, const Code& target);
    /// The expression, made to leave its bounds in its companion.
    Code settleBounds(const Expr* expression, const Provenance& step, const std::optional<Code>& code);
    /// Lets a pointer that comes from memory find the object with these bounds by its value.
    Code makeFindable(const Code& bounds);
    /// Adds the twin's own arguments to its tables. Gives their declarations, and the code that reads them.
    std::pair<Code, Code> addArguments();

    Draft& m_draft;
    const Passes& m_passes;
    const Survey& m_survey;
    const Text& m_text;
    const Origins& m_origins;
    bool m_findsObjects = false;
    std::size_t m_findable = 0;
    std::map<twin::Space, std::uint64_t> m_spareBytes;
    std::map<const Expr*, Provenance> m_wanted; ///< Expressions that must leave their bounds in a companion.
};

} // namespace clscope::instrument
