#pragma once

#include "core/instrument/text.h"
#include "core/twin/facts.h"

namespace clscope::instrument {

void addKernelFacts(const FunctionDecl& kernel, const Text& text, twin::Facts& program);

} // namespace clscope::instrument
