#pragma once

#include "core/instrument/pass.h"
#include "core/instrument/points.h"
#include "core/instrument/products.h"

namespace clscope::instrument {

/// Writes a record of each step, and of each value that the step reads from memory or writes anywhere.
/// pass_trace.cpp has steps and variables, and pass_trace_memory.cpp what is reached through an address.
class TracePass : public Pass {
public:
    explicit TracePass(Draft& shared);

    bool wants(const Access& access) override;
    bool wants(Hook hook, const Stmt* node) override;
    void onMemory(MemoryEvent& event) override;
    void onVariable(VariableEvent& event) override;
    void onBuiltin(BuiltinEvent& event) override;
    void onDeclaration(DeclarationEvent& event) override;
    Code onValue(const Expr* expression, const Code& value) override;
    Code onCondition(const Expr* condition, const Code& value) override;
    Code onEntry(const Stmt* node) override;
    Probes onStatement(const Stmt* statement) override;
    Code helperParameters(const FunctionDecl& helper) override;
    Code helperArguments(const CallExpr* call) override;
    Support support() override;

private:
    using Kind = twin::Point::Kind;

    /// What a record holds besides its point. Empty code is left out.
    struct Contents {
        Code head;
        Code value;
        QualType type;
        std::vector<Code> moreWords;
        Code isSought = "false";
        Code slot; ///< Which of the point's.
    };

    /// The statement that writes a point's record. The point's description must be complete.
    Code record(std::uint32_t point, const Contents& contents);
    std::uint32_t reserveSlots(std::uint32_t point);
    Code step(std::uint32_t point, const Code& call = "0");
    bool isResumedAfter(const Stmt* node) const;
    bool isReturned(const Stmt* node) const;
    Code recordVariable(std::uint32_t point, const VarDecl* variable);
    Code recordAddress(const Stmt* node, const VarDecl* variable);
    void addInputsOfWrite(std::uint32_t point, const Access& access);

    std::uint32_t pointOfAccess(const MemoryEvent& event, Kind kind, QualType type);
    Code recordAccess(const MemoryEvent& event, std::uint32_t point, const Code& value, QualType type);
    Code spreadOverSlots(const MemoryEvent& event, std::uint32_t point);
    void onArgumentMemory(MemoryEvent& event);
    void onImage(BuiltinEvent& event);
    void onCopy(BuiltinEvent& event);

    Points m_points;
    Products m_products;
    std::map<const Stmt*, Code> m_rounds;
    bool m_hasLoosePointers = false; ///< Some pointer does not carry its object.
};

} // namespace clscope::instrument
