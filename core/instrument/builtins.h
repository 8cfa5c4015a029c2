#pragma once

#include "core/instrument/clang.h"

namespace clscope::instrument {

/// The kinds of builtin function that matter to the checks.
enum class Builtin : std::uint8_t {
    None, ///< Not a call, or a call to one of the program's own functions.
    Load, ///< vload4, vload_half
    Store,
    Atomic,
    SecondResult, ///< sincos and others that store through their last argument
    Copy,         ///< async_work_group_copy
    Barrier,
    Collective, ///< Other functions that the whole group must reach.
    Wait,       ///< wait_group_events
    Fence,
    SubGroupBarrier,
    SubGroupCollective, ///< The whole sub-group must reach it.
    SubGroup,           ///< Some of a sub-group may.
    BlockRead,          ///< intel_sub_group_block_read
    BlockWrite,
    Multiply24,
    ImageRead,
    ImageWrite,
    Print,
    Harmless, ///< It takes a pointer, and changes nothing through it.
    Other,
};

/// The definition of the function that is called, unless it is a builtin.
const FunctionDecl* calleeOf(const Stmt* node);
std::string calledName(const CallExpr* call);
Builtin builtinOf(const Stmt* node);
/// The elements that a work-item reads or writes in one call of a builtin that takes a pointer.
unsigned widthOfMemoryCall(const CallExpr* call);

inline bool needsWholeGroup(Builtin builtin) {
    return builtin == Builtin::Barrier || builtin == Builtin::Collective || builtin == Builtin::Copy ||
           builtin == Builtin::Wait;
}

inline bool isOfSubGroup(Builtin builtin) {
    return builtin >= Builtin::SubGroupBarrier && builtin <= Builtin::BlockWrite;
}

} // namespace clscope::instrument
