#pragma once

#include "core/instrument/blocks.h"
#include "core/instrument/forks.h"
#include "core/instrument/initialization.h"
#include "core/instrument/ordering.h"
#include "core/twin/twin.h"

namespace clscope::instrument {

/// Writes one kernel's twin, as edits of the preprocessed source. The rewrite_*.cpp files each hold a part.
///
/// An operation that needs a check becomes a statement expression, which calls runtime.cl and makes the
/// access only if that allows it. Types are named with `__typeof__` of the original text, so each original
/// function stays declared beside its twin. Generated names begin with `_cs_`.
class Rewriter {
public:
    Rewriter(const Survey& survey, const twin::TwinRequest& request);

    twin::Twin write() &&;

private:
    using Code = std::string;
    using Operands = std::vector<std::pair<Code, QualType>>; ///< Variables, and their types.

    // rewrite_program.cpp: functions, and the tables
    void rewriteFunction(const FunctionDecl& function, Edits& edits);
    Code twinHeader(const FunctionDecl& function, Span header);
    Code twinBody(const FunctionDecl& function);
    bool canCopyKernel() const;
    Code kernelParameters() const;
    Code kernelPrologue();
    Code configuration() const;
    void describeUses();
    Code twinName(const FunctionDecl* function) const;
    /// The site of a node, which is made at the first call.
    std::uint32_t siteOf(const Stmt* node, twin::Site::Kind kind, QualType type = {},
                         const Stmt* key = nullptr);
    std::uint32_t objectOf(const clang::ValueDecl* declaration);

    // rewrite_statements.cpp
    void collect(const Stmt* node, Edits& edits);
    void collectParts(const Stmt* node, Edits& edits);
    void rewriteBlock(const clang::CompoundStmt* block, Edits& edits);
    void rewriteChild(const Stmt* statement, std::size_t begin, Edits& edits);
    void rewriteDeclarations(const clang::DeclStmt* declarations, Edits& edits);
    void rewriteReturn(const clang::ReturnStmt* result, Edits& edits);
    void keepUnrolled(const clang::ForStmt* loop, Edits& edits);
    bool canBeCopied(const Stmt* statement) const;
    Code watch(const Fork& fork);
    Code reachForks(const Stmt* node);
    Code closeForks(const Stmt* scope) const;

    // rewrite_expressions.cpp
    /// With its checks, in parentheses.
    Code checked(const Expr* expression);
    /// The same, where the expression's own operation is left as it is.
    Code partsChecked(const Expr* expression);
    std::optional<Code> rewriteOperation(const Expr* expression);
    std::optional<Code> rewriteVariableAccess(const Access& access, const VarDecl* variable);
    Code rewriteMemoryAccess(const Access& access);
    Code storedValue(const clang::BinaryOperator* store, Code& statements, Operands& operands);
    Code checkedDivisor(const clang::BinaryOperator* division);
    bool needsCheck(const Access& access);
    bool mayDivideByZero(const Stmt* node);
    /// A call that checks an access, and says whether to make it.
    Code permission(const Access& access, const Code& bounds, const Code& pointer, const Code& size,
                    std::uint32_t site, const Code& lanes, const Code& bits);
    Code typeOf(const Expr* value) const;
    /// Adds a statement that puts the value in a new variable, and returns that.
    Code hold(const Expr* value, Code& statements);
    Code newName();

    // rewrite_pointers.cpp
    /// The bounds that hold once the pointer or lvalue has been evaluated. Ask before calling checked() on
    /// it.
    Code boundsOf(const Provenance& step);
    Code boundsOfObject(const VarDecl* variable);
    Code companionOf(const void* owner);
    Code marksOf(const VarDecl* variable);
    Code flagOf(const VarDecl* variable);
    Code clearMarks(const VarDecl* variable);
    /// The pointer's value, of `type`, after leaving its bounds in `target`.
    Code remember(const Expr* pointer, const Code& type, const Code& target);
    Code settleBounds(const Expr* expression, const Provenance& step, const std::optional<Code>& rewritten);
    Code rewriteCall(const CallExpr* call);
    static Code addressOf(const Code& pointer, twin::Space space);
    static Code traitsOf(twin::Space space);

    // rewrite_builtins.cpp
    std::optional<Code> rewriteBuiltin(const CallExpr* call);
    std::vector<Code> holdArguments(const CallExpr* call, Code& statements);
    Code argumentsAlone(const CallExpr* call);
    Code rewriteMemoryBuiltin(const CallExpr* call);
    Code rewriteCopy(const CallExpr* call);
    Code rewriteCollective(const CallExpr* call);
    Code rewriteMultiply24(const CallExpr* call);
    std::optional<Code> rewriteImageAccess(const CallExpr* call);
    std::optional<Code> traitsOfSampler(const Expr* sampler) const;

    // rewrite_floats.cpp: where NaN and Inf are made
    std::optional<Code> rewriteFloatOperation(const Expr* expression);
    bool watchesUpdate(const Expr* operation) const;
    /// Holds the operands of a sum of products and quotients, and gives it in terms of those variables.
    Code holdLeaves(const Expr* value, Code& statements, Operands& operands);
    Code watchResult(const Expr* operation, const Code& result, const Operands& operands);

    // rewrite_counting.cpp: the counting twin
    Code countingConfiguration() const;
    /// The statements that count a block, if the node begins one.
    Code enterBlock(const Stmt* node);
    Code countedOperand(const Expr* operand, const Code& code);
    /// False if the part needs nothing of the kind.
    bool rewriteCountedPart(const Stmt* whole, const Stmt* part, Edits& edits);
    /// A call that fills the next slot of the node's probe, if it has slots.
    Code note(const Stmt* node, const Code& value) const;
    Code notedCondition(const Stmt* branch);
    /// The variable that tells a loop's rounds apart, or for null the function's calls.
    Code roundOf(const Stmt* loop) const;
    Code endCounting() const;

    const Survey& m_survey;
    const clang::ASTContext& m_context;
    const Text& m_text;
    const twin::TwinRequest& m_request;
    Origins m_origins;
    Intervals m_intervals;
    Initialization m_initialization;
    AtomicOrdering m_ordering;
    std::vector<Fork> m_forks;
    std::optional<Blocks> m_blocks; ///< Of a counting twin.
    bool m_castsPointers = false;
    bool m_findsObjects = false; ///< Some pointer's object is looked up by its value.
    bool m_copiesKernel = false;
    bool m_copiesStatements = false;

    twin::Twin m_twin;
    std::map<std::pair<const Stmt*, twin::Site::Kind>, std::uint32_t> m_sites;
    std::map<const clang::ValueDecl*, std::uint32_t> m_objects;
    std::vector<const VarDecl*>
        m_findable; ///< The objects that can be looked up, in the order of their table.
    std::map<const Expr*, Provenance> m_wanted; ///< Expressions that must leave their bounds in a companion.
    std::map<const void*, Code> m_companions;
    std::map<const VarDecl*, Code> m_marks; ///< Flags too.
    Code m_locals;  ///< Declarations for the top of the function that is being rewritten.
    Code m_hoisted; ///< The kernel's own declarations that stand in front of its copies.
    unsigned m_names = 0;
};

/// An expression of type `ulong` that is equal for equal values.
std::string bitsOf(const clang::ASTContext& context, const std::string& value, QualType type);
/// An initializer that makes a variable of this type zero.
inline const char* zeroOf(QualType type) {
    return type->isRecordType() ? "{}" : "0";
}

} // namespace clscope::instrument
