#pragma once

#include "core/instrument/text.h"
#include "core/twin/signature.h"

/// Pieces of OpenCL C for values of any type.
namespace clscope::instrument {

/// The type of a value, for a variable that holds it. Arrays decay, and qualifiers go. For other than numbers
/// it is the type before any implicit conversion.
Code typeOf(const Text& text, const Expr* value);
/// One component of a vector, or a scalar as it is.
Code componentOf(const Code& value, QualType type, unsigned index);
/// A pointer as a `ulong`.
Code addressOf(const Code& pointer, twin::Space space);
/// The scalars of a value, packed into `ulong`s. Those of a vector that lie outside its `lanes` are zero.
/// Empty for a union or a very large value.
std::vector<Code> wordsOf(const clang::ASTContext& context, const Code& value, QualType type,
                          std::uint16_t lanes = 0xffff);
/// A `ulong` that has the bits of a value of up to eight bytes, and a hash of a larger one. Empty for a union
/// or a very large value.
Code bitsOf(const clang::ASTContext& context, const Code& value, QualType type);
/// A `uint` that depends on the first scalars of a value, other than pointers, and is cheap to work out.
Code foldOf(const clang::ASTContext& context, const Code& value, QualType type);

/// The operands of a floating sum of products and quotients, or else the value itself. A compiler fuses
/// products and sums by the form of their expression, so that must stay while its operands are held in
/// variables.
std::vector<const Expr*> leavesOf(const Expr* value);
/// The operand of a sign or of a cast that changes nothing, which a compiler looks through.
const Expr* operandSeenThrough(const Expr* value);
bool isFloating(const Expr* value);
bool isFloatArithmetic(const Expr* value);

} // namespace clscope::instrument
