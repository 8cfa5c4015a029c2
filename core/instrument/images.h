#pragma once

#include "core/instrument/pass.h"

/// The parts of a call of read_image or write_image.
namespace clscope::instrument {

bool isSampled(const CallExpr* call);
/// The kernel's own parameter that an image or sampler is sure to be, or null.
const clang::ParmVarDecl* parameterBehind(const Draft& draft, const Expr* value);
/// The twin::Extent of a call's sampler. Zero if it is not known.
Code samplerOf(const Draft& draft, const CallExpr* call);
/// False if the sampler is sure to clamp, or is not known.
bool mayBeUnclamped(const Draft& draft, const CallExpr* call);
/// An `int4`, with zero for a dimension that the image does not have or whose size is not known.
Code sizeOfImage(const Draft& draft, const BuiltinEvent& event);
/// An `int4` or a `float4`.
Code coordinateOf(const BuiltinEvent& event);

} // namespace clscope::instrument
