#pragma once

#include "core/instrument/clang.h"
#include "core/twin/signature.h"

namespace clscope::instrument {

twin::Space spaceOf(QualType type);
/// "uint" or "float4" for a scalar or vector, whatever typedef stands for it. Otherwise empty.
std::string builtinName(QualType type);
/// Whether a variable can hold a copy of it. Images, samplers and events are opaque.
bool isPlainData(QualType type);
/// The components of a vector, or else one.
unsigned widthOf(QualType type);
/// The type of a vector's components, or else the type itself.
QualType scalarOf(QualType type);
/// Zero for a type without a size.
std::uint64_t bytesOf(const clang::ASTContext& context, QualType type);

/// The sixteenths of a vector that some of its components take.
std::uint16_t lanesOf(const clang::ASTContext& context, QualType vector, std::uint32_t components);
twin::Type describeType(const clang::ASTContext& context, QualType type);
std::vector<twin::Parameter> describeParameters(const FunctionDecl& kernel);

} // namespace clscope::instrument
