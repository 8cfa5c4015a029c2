#pragma once

#include "core/instrument/survey.h"
#include "core/twin/twin.h"

namespace clscope::instrument {

/// The dimension in a call such as get_local_id(1), if it is a constant. The name is `function`.
std::optional<unsigned> dimensionAskedOf(std::string_view function, const Stmt* node,
                                         const clang::ASTContext& context);

std::vector<twin::DimensionUse> dimensionsUsedBy(const Survey& survey);

} // namespace clscope::instrument
