#pragma once

#include "core/instrument/draft.h"

/// Program-scope variables.
namespace clscope::instrument {

/// The values of constant tables that nothing reached by the kernel names.
std::vector<Span> unusedTables(const Survey& survey);

/// A twin is a program of its own, and so has its own variables. If the kernel uses one that some kernel can
/// change, this notes so in the twin and gives the kernel that carries them from twin to twin.
Code kernelThatMovesVariables(Draft& draft);

} // namespace clscope::instrument
