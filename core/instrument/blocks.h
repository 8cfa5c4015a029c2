#pragma once

#include "core/instrument/origins.h"
#include "core/twin/counters.h"

namespace clscope::instrument {

/// Cuts a kernel's code into the blocks that a counting twin counts, and works out what each of them does.
/// pass_count.cpp writes the code that goes with it.
class Blocks {
public:
    Blocks(const Survey& survey, const Origins& origins);

    const twin::Counters& tables() const { return m_tables; }

    /// The block that begins with a function's body, a statement or an operand.
    std::optional<std::uint32_t> startedBy(const Stmt* node) const;
    /// The probe of an access, by its place or pointer; of a branch or a loop, by its statement.
    const twin::Counters::Probe* probeOf(const Stmt* node) const;
    /// The innermost loop around a node in its own function, or null.
    const Stmt* loopAround(const Stmt* node) const;
    /// Its place in the tables' lines.
    std::uint32_t lineOf(const Stmt* node);
    /// The labels of a `switch`, in the order of its probe's arms, without those that lead straight to
    /// another.
    static std::vector<const clang::SwitchCase*> armsOf(const clang::SwitchStmt* choice);

private:
    using Probe = twin::Counters::Probe;

    /// Gives the block that whatever follows the node is in, if the node does not jump.
    std::uint32_t visit(const Stmt* node, std::uint32_t block);
    std::uint32_t visitSequence(const clang::CompoundStmt* sequence, std::uint32_t block);
    void visitLoop(const Stmt* loop, std::uint32_t block);
    void visitBranch(const Stmt* branch, std::uint32_t block);
    void visitExpression(const Expr* expression, std::uint32_t block);
    /// Gives an operand that does not always run a block of its own, if it does anything that is counted.
    void visitOperand(const Stmt* operand, std::uint32_t block, std::uint32_t likeliest);
    void addAccess(const Access& access, std::uint32_t block);
    void addPixelAccess(const CallExpr* call, std::uint32_t block);
    void describeObject(const Origins::Set& origins, Probe& probe) const;

    std::uint32_t start(const Stmt* node, std::uint32_t parent);
    twin::Counters::Share& shareOf(const Stmt* node, std::uint32_t block);
    std::uint32_t slotsFor(const Stmt* node) const;
    void add(const Stmt* key, Probe probe);

    const Survey& m_survey;
    const Origins& m_origins;
    twin::Counters m_tables;
    std::map<const Stmt*, std::uint32_t> m_starts;
    std::map<const Stmt*, std::size_t> m_probes;
    std::map<std::tuple<std::string, std::uint32_t, std::string>, std::uint32_t> m_lines;
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> m_shares;
    std::set<const Stmt*> m_visited;
};

/// Whether it is a private variable or a named part of one, which is a register to any compiler.
bool isRegister(const Expr* place);
bool movesBytes(const Access& access);
/// The statement that a label or a case stands in front of. Null for any other node.
const Stmt* labelledBy(const Stmt* node);
/// The statement that a loop repeats.
const Stmt* bodyOf(const Stmt* loop);

} // namespace clscope::instrument
