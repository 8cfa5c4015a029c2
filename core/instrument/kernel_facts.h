#pragma once

#include "core/instrument/text.h"
#include "core/twin/facts.h"

namespace clscope::instrument {

void addKernelFacts(const FunctionDecl& kernel, const Text& text, twin::Facts& program);

/// The dimension in a call such as get_local_id(1), if it is a constant. The name is `function`.
std::optional<unsigned> dimensionAskedOf(std::string_view function, const Stmt* node,
                                         const clang::ASTContext& context);

} // namespace clscope::instrument
