#pragma once

#include "core/instrument/builtins.h"
#include "core/instrument/text.h"

#include <unordered_map>

namespace clscope::instrument {

/// The children of a node that run. The operand of `sizeof`, for one, does not.
std::vector<const Stmt*> partsOf(const Stmt* node);
/// What decides whether the rest of a statement, or of a `?:`, `&&` or `||`, runs.
const Expr* conditionOf(const Stmt* node);
bool isLoop(const Stmt* node);
/// Whether each work-item has the variable to itself, and only for as long as its block runs.
bool isPrivate(const VarDecl* variable);
/// The variable that an lvalue is, or is a component of. Null for an element, a member or other memory.
const VarDecl* wholeVariableOf(const Expr* place);
/// The components of the whole vector that a chain of swizzles picks.
std::vector<unsigned> componentsOf(const clang::ExtVectorElementExpr* swizzle);
/// The variable that an expression names, looking through parentheses and implicit casts.
const VarDecl* variableOf(const Expr* expression);
/// The vector that a swizzle or a subscript picks from, or the pointer to it for `p->x`. Otherwise null.
const Expr* vectorOf(const Expr* place);

/// A read or write of memory or of a variable.
struct Access {
    const Expr* operation = nullptr;
    const Expr* place = nullptr;   ///< The lvalue, or
    const Expr* pointer = nullptr; ///< the argument of a builtin.
    bool reads = false;
    bool writes = false;
};
std::vector<Access> accessesOf(const Stmt* node);

/// How the code treats a variable.
struct Usage {
    const clang::DeclStmt* declaration = nullptr;
    std::vector<const clang::DeclRefExpr*> mentions; ///< In the order of the source.
    std::vector<const Expr*> changes;                ///< By name, not through a pointer.
    bool addressTaken = false;
    bool inAssembly = false;
};

/// The code that one kernel can run: its functions, their nodes and their variables. This is the one walk
/// over the tree, and the analyses and passes read what it found.
class Survey {
public:
    /// Throws Unsupported for code that a twin can't stand in for.
    Survey(const FunctionDecl& kernel, const Text& text);

    const FunctionDecl& kernel;
    clang::ASTContext& context;
    const Text& text;
    std::vector<const FunctionDecl*> functions; ///< The kernel comes first.
    std::vector<const Stmt*> nodes;             ///< Of every function, parents first.
    std::vector<Access> accesses;

    bool reaches(const FunctionDecl* function) const { return m_callers.contains(function); }
    const std::vector<const CallExpr*>& callersOf(const FunctionDecl* function) const {
        return m_callers.at(function);
    }
    bool has(const Stmt* node) const { return m_places.contains(node); }
    const Stmt* parentOf(const Stmt* node) const { return m_places.at(node).parent; }
    /// The nearest parent that is not a pair of parentheses.
    const Stmt* userOf(const Stmt* node) const;
    /// Whether an expression stands by itself, so that its value is thrown away.
    bool isStatement(const Expr* expression) const;
    /// Whether a node stands where a block could. A loop with an attribute counts as well as the two
    /// together.
    bool standsAlone(const Stmt* node) const;
    /// Whether a value goes into a choice that is made after both sides are computed: `select`, or a `?:` of
    /// vectors. Code without branches so computes values that it has no use for.
    bool mayBeThrownAway(const Stmt* value) const;
    /// The variable that keeps a value for good, since it is declared with it and never changed.
    const VarDecl* keeperOf(const Expr* value) const;
    /// Whether a value is the condition of a `switch`.
    bool isSwitchedOn(const Stmt* value) const;
    const FunctionDecl* functionOf(const Stmt* node) const { return m_places.at(node).function; }
    const Usage& usageOf(const VarDecl* variable) const;
    bool hasLabels(const FunctionDecl* function) const { return m_labelled.contains(function); }
    bool contains(const Stmt* outer, const Stmt* inner) const;
    /// The nodes under one, and under those the nodes of the functions that it calls.
    std::vector<const Stmt*> within(const Stmt* node, bool followCalls) const;

private:
    struct Position {
        const Stmt* parent;
        const FunctionDecl* function;
        std::size_t first; ///< Its own index in `nodes`,
        std::size_t end;   ///< and the one past its last descendant's.
    };

    void visit(const Stmt* node, const Stmt* parent, const FunctionDecl* function);
    void noteMention(const clang::DeclRefExpr* mention);
    void noteAssembly(const Stmt* node);
    void refuseRecursion(const FunctionDecl* function, std::map<const FunctionDecl*, bool>& isOpen) const;

    std::unordered_map<const Stmt*, Position> m_places;
    std::map<const FunctionDecl*, std::vector<const CallExpr*>> m_callers;
    std::unordered_map<const VarDecl*, Usage> m_usages;
    std::set<const FunctionDecl*> m_labelled;
};

/// The loop whose body a statement is, or null.
const Stmt* loopOfBody(const Survey& survey, const Stmt* node);

} // namespace clscope::instrument
