#pragma once

#include "core/instrument/builtins.h"

namespace clscope::instrument {

/// What one node computes, without its operands and its accesses to memory.
struct Work {
    /// Adding, subtracting, multiplying and dividing are one for each component, and so is a function such as
    /// `sqrt` or `exp`. Signs, comparisons, rounding and conversions are none.
    std::uint32_t flops = 0;
    bool inDouble = false;
    /// One for each component of an operator or builtin function on integers, comparisons included.
    std::uint32_t integers = 0;
    std::uint32_t weight = 0; ///< A guess at its time, in additions.
};

/// A constant expression is no work.
Work workOf(const clang::ASTContext& context, const Stmt* node);

} // namespace clscope::instrument
