#pragma once

#include "core/instrument/pass.h"

/// Tests of whether a store reaches the byte or the pixel that twin::Orders ask about.
namespace clscope::instrument {

/// The sixteenths of the vector around a place that it stands for. All, unless it is a swizzle.
std::uint16_t lanesReachedBy(const clang::ASTContext& context, const Access& access);

Code isSoughtStore(Draft& draft, const MemoryEvent& event);
/// For a call of write_image, or an asynchronous copy.
Code isSoughtStore(Draft& draft, const BuiltinEvent& event);

} // namespace clscope::instrument
