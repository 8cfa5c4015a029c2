#pragma once

#include "core/instrument/survey.h"

#include <unordered_set>

namespace clscope::instrument {

/// The order in which a kernel's nodes can run, from Clang's control-flow graphs. Every question about
/// control flow is asked here.
class Flow {
public:
    using Nodes = std::unordered_set<const Stmt*>;
    using Test = std::function<bool(const Stmt*)>;

    /// One way out of a condition.
    struct Way {
        std::size_t vertex = 0;
        bool isTrue = false;                    ///< Unless the condition is that of a `switch`,
        const clang::CaseStmt* label = nullptr; ///< where only the default has no label.
    };

    explicit Flow(const Survey& survey);

    /// The nodes that can run after any of these, in whatever function. A path ends with the first node that
    /// `stops`. A null among them stands for the end of the kernel.
    Nodes after(const std::vector<const Stmt*>& starts, const Test& stops = {}) const;
    Nodes after(const Way& way, const Test& stops) const;
    Nodes before(const std::vector<const Stmt*>& starts, const Test& stops = {}) const;
    /// The nodes of its own function that can follow a variable's declaration.
    Nodes afterDeclaration(const VarDecl* variable, const Test& stops) const;

    /// The conditions in its own function that decide whether, or how often, a node runs. Those of `&&` and
    /// `||` are their operands.
    const std::vector<const Expr*>& decidersOf(const Stmt* node) const;
    const std::vector<Way>& waysOf(const Expr* condition) const { return m_ways.at(condition); }

private:
    enum Direction : std::uint8_t { Forwards, Backwards };
    class Walk;

    struct Vertex {
        const Stmt* node = nullptr; ///< Null at the start of a block.
        std::size_t block = 0;
        std::array<std::vector<std::size_t>, 2> edges; ///< By direction.
    };
    struct Function {
        std::array<std::size_t, 2> ends{}; ///< Where a walk in each direction enters it.
    };

    void add(const FunctionDecl& function);
    std::size_t vertexOf(const Stmt* node) const;
    Nodes from(const std::vector<const Stmt*>& starts, Direction direction, const Test& stops) const;

    const Survey& m_survey;
    std::vector<Vertex> m_vertices;
    std::vector<std::vector<const Expr*>> m_deciders; ///< By block.
    std::vector<const FunctionDecl*> m_owners;        ///< By block.
    std::map<const FunctionDecl*, Function> m_functions;
    std::unordered_map<const void*, std::size_t>
        m_vertexOf; ///< By node, or by the variable that it declares.
    std::map<const Expr*, std::vector<Way>> m_ways;
};

} // namespace clscope::instrument
