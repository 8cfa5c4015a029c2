#pragma once

#include "core/instrument/draft.h"

namespace clscope::instrument {

/// What a pass can add a probe to. Each goes with a hook of Pass.
enum class Hook : std::uint8_t { Variable, Value, Condition, Builtin, Arithmetic, Entry, Exit, Statement };

/// The statements that go around an operation. Those that come after it can use its result.
struct Probes {
    Code before;
    Code after;
    Code result;
};

struct BuiltinEvent;

/// A read or write of memory. Its operands have been evaluated, and it is yet to be made.
struct MemoryEvent : Probes {
    Access access;
    Sites::Entry site;
    twin::Space space = twin::Space::Private;
    Code bounds;  ///< A _cs_Bounds.
    Code address; ///< A ulong.
    Code bits;    ///< What a plain store writes, as a ulong that is equal for equal values. Or empty.
    Code allowed = "true"; ///< Where this is false, the access goes to spare memory, and a read gives zero.
    Code fault = "_cs_noFault()"; ///< A _cs_Fault, if it is outside its bounds or misaligned.
    Code isUnwritten = "false";   ///< It reads global memory that nothing has written.
    Code checked;                 ///< Statements that come after those `before`, and may use `reached`:
    Code reached;                 ///< the memory, or the spare. For a swizzle it is the whole vector.
    QualType reachedType;
    const BuiltinEvent* builtin = nullptr; ///< The call, if the access is to an argument of one.
};

/// A use of a private scalar, vector or pointer by its name.
struct VariableEvent : Probes {
    Access access;
    const VarDecl* variable = nullptr;
};

/// A call of a builtin function, whose arguments have been evaluated.
struct BuiltinEvent : Probes {
    const CallExpr* call = nullptr;
    std::vector<Code> arguments; ///< A pass may put others of the same type in their place.
    std::vector<Code> given;     ///< The arguments before any did.
    Code allowed = "true";       ///< Whether a pixel lies in its image.
    std::vector<Code> bounds;    ///< Of the pointers that a copy or a wait for one is given.
    Code onlyIf;                 ///< Otherwise the call is left out, and its result is zero.
    Code instead;                ///< Runs in the call's place.
};

/// An operator, a conversion or a builtin, with the variables that hold its operands. A floating sum of
/// products counts as one. What an assignment or a step changes is the last operand, with its earlier value.
struct ArithmeticEvent : Probes {
    const Expr* operation = nullptr;
    std::vector<std::pair<Code, QualType>> operands;
};

struct DeclarationEvent : Probes {
    const VarDecl* variable = nullptr;
    Code initializer; ///< For a scalar, vector or pointer that has none.
    Code declared;    ///< Statements that run before the next variable is declared, in a `for` too.
};

/// One feature of a twin. The printer finds the events in the kernel, and a pass says what code goes with
/// them.
///
/// A probe is straight-line: no branch, loop or atomic. Anything else splits warps, changes which products
/// are fused with which sums, and is miscompiled by PoCL after a barrier. The functions that probes call are
/// in a .cl file of the pass's name.
class Pass {
public:
    explicit Pass(Draft& shared) : draft(shared) {}
    Pass(const Pass&) = delete;
    Pass& operator=(const Pass&) = delete;
    virtual ~Pass() = default;

    /// A hook is called only for what the pass wants. What no pass wants is left as it was written.
    virtual bool wants(const Access& /*access*/) { return false; }
    virtual bool wants(Hook /*hook*/, const Stmt* /*node*/) { return false; }

    virtual void onMemory(MemoryEvent& /*event*/) {}
    virtual void onVariable(VariableEvent& /*event*/) {}
    virtual void onBuiltin(BuiltinEvent& /*event*/) {}
    virtual void onArithmetic(ArithmeticEvent& /*event*/) {}
    virtual void onDeclaration(DeclarationEvent& /*event*/) {}
    /// These give statements. `value` is a variable, which the first may change.
    virtual Code onValue(const Expr* /*expression*/, const Code& /*value*/) { return {}; }
    virtual Code onCondition(const Expr* /*condition*/, const Code& /*value*/) { return {}; }
    /// In front of a statement, an operand or a function's body.
    virtual Code onEntry(const Stmt* /*node*/) { return {}; }
    /// What goes before and after a statement, which may be an expression.
    virtual Probes onStatement(const Stmt* /*statement*/) { return {}; }
    /// In front of a block's closing brace.
    virtual Code onExit(const Stmt* /*block*/) { return {}; }

    /// What it adds to each helper function and to each call of one, beginning with a comma.
    virtual Code helperParameters(const FunctionDecl& /*helper*/) { return {}; }
    virtual Code helperArguments(const CallExpr* /*call*/) { return {}; }

    /// What stands in front of the kernel's code. It is asked for last.
    struct Support {
        Code constants;
        Code fields; ///< Of _cs_Item, which start as zeros.
        Code functions;
        Code atStart; ///< Of a work-item,
        Code atEnd;   ///< where the passes run in reverse order.
    };
    virtual Support support() { return {}; }

protected:
    Draft& draft;
};

using Passes = std::vector<std::unique_ptr<Pass>>;

/// Stops and reports accesses outside their object or image, and misaligned ones.
std::unique_ptr<Pass> boundsPass(Draft& draft);
/// Reports integer division by zero, and factors beyond 24 bits.
std::unique_ptr<Pass> integerPass(Draft& draft);
/// Reports signed overflow, and floating values that become integers which can't hold them.
std::unique_ptr<Pass> overflowPass(Draft& draft);
/// Keeps a twin from printing twice, from writing where its copies do not reach, and from hanging.
std::unique_ptr<Pass> guestPass(Draft& draft);
/// Marks the maps of written global memory. In an inspecting twin it also reports reads of what is not
/// marked.
std::unique_ptr<Pass> writtenPass(Draft& draft);
/// Reports reads of private variables that have no value.
std::unique_ptr<Pass> unsetPass(Draft& draft);
/// Gives the events that the judges need to `_cs_log`, which one of the next two defines.
std::unique_ptr<Pass> inspectPass(Draft& draft);
std::unique_ptr<Pass> logPass(Draft& draft);
std::unique_ptr<Pass> summaryPass(Draft& draft);
/// Notes where a work-item first makes NaN, and first Inf.
std::unique_ptr<Pass> floatsPass(Draft& draft);
std::unique_ptr<Pass> countPass(Draft& draft);
std::unique_ptr<Pass> timePass(Draft& draft);
/// Reads the debugger's twin::Orders for the next three, counts barriers, and ends endless loops.
std::unique_ptr<Pass> ordersPass(Draft& draft);
std::unique_ptr<Pass> scoutPass(Draft& draft);
std::unique_ptr<Pass> tracePass(Draft& draft);
/// Shows a part of a launch the ids and sizes of the whole.
std::unique_ptr<Pass> idsPass(Draft& draft);

} // namespace clscope::instrument
