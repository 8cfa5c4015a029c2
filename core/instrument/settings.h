#pragma once

#include "core/instrument/clang.h"
#include "core/twin/source.h"

namespace clscope::instrument {

/// Has the preprocessor note Expanded::settings.
void noteSettings(clang::Preprocessor& preprocessor, std::vector<twin::Setting>& settings);

} // namespace clscope::instrument
