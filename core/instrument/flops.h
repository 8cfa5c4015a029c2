#pragma once

#include "core/instrument/builtins.h"

namespace clscope::instrument {

/// The floating-point operations of one node, without those of its operands.
struct Flops {
    std::uint32_t count = 0;
    bool inDouble = false;
};

/// Adding, subtracting, multiplying and dividing are one for each component, and so is a function such as
/// `sqrt` or `exp`. Signs, comparisons, rounding and conversions are none, and nor is a constant expression.
Flops flopsOf(const clang::ASTContext& context, const Stmt* node);

} // namespace clscope::instrument
