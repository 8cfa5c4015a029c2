#pragma once

#include "core/instrument/clang.h"
#include "core/twin/facts.h"

namespace clscope::instrument {

/// Adds to Facts::structs each of the kernel's parameters that points to structs.
void addStructValues(const FunctionDecl& kernel, twin::Facts& facts);

} // namespace clscope::instrument
