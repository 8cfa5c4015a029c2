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
/// Whether a variable is not private, so that a kernel can declare it only once and in its outermost block.
bool isPinned(const VarDecl* variable);
bool isPinned(const Stmt* statement);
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

/// The code that one kernel can run: its functions, their nodes and their variables.
class Survey {
public:
    /// Throws Unsupported for code that a twin can't stand in for.
    Survey(const FunctionDecl& kernel, const Text& text);

    const FunctionDecl& kernel;
    clang::ASTContext& context;
    const Text& text;
    std::vector<const Stmt*> nodes; ///< Of every function, parents first.
    std::vector<Access> accesses;

    bool reaches(const FunctionDecl* function) const { return m_callers.contains(function); }
    const std::vector<const CallExpr*>& callersOf(const FunctionDecl* function) const {
        return m_callers.at(function);
    }
    const Stmt* parentOf(const Stmt* node) const { return m_places.at(node).parent; }
    /// The nearest parent that is not a pair of parentheses.
    const Stmt* userOf(const Stmt* node) const;
    const FunctionDecl* functionOf(const Stmt* node) const { return m_places.at(node).function; }
    const Usage& usageOf(const VarDecl* variable) const;
    bool hasLabels(const FunctionDecl* function) const { return m_labelled.contains(function); }
    bool contains(const Stmt* outer, const Stmt* inner) const;
    /// Whether `first` is evaluated before `second`, in one pass through their function.
    bool precedes(const Stmt* first, const Stmt* second) const;
    /// Whether a work-item can run `later` after `earlier`, in whatever functions they are.
    bool mayFollow(const Stmt* later, const Stmt* earlier) const;
    /// The nodes under one, and under those the nodes of the functions that it calls.
    std::vector<const Stmt*> within(const Stmt* node, bool followCalls) const;

private:
    struct Place {
        const Stmt* parent;
        const FunctionDecl* function;
        std::size_t first; ///< Its own index in `nodes`,
        std::size_t end;   ///< and the one past its last descendant's.
    };

    void visit(const Stmt* node, const Stmt* parent, const FunctionDecl* function,
               std::vector<const FunctionDecl*>& open);
    void noteMention(const clang::DeclRefExpr* mention);
    void noteAssembly(const Stmt* node);
    /// The node, and every call that can be in progress while it runs.
    std::set<const Stmt*> withCallers(const Stmt* node) const;

    std::unordered_map<const Stmt*, Place> m_places;
    std::map<const FunctionDecl*, std::vector<const CallExpr*>> m_callers;
    std::unordered_map<const VarDecl*, Usage> m_usages;
    std::set<const FunctionDecl*> m_labelled;
};

} // namespace clscope::instrument
