#pragma once

#include "core/instrument/clang.h"
#include "core/instrument/device_names.h"

namespace clscope::instrument {

/// Has the preprocessor note Expanded::settings.
void noteSettings(clang::Preprocessor& preprocessor, const DeviceNames& names,
                  std::vector<twin::Setting>& settings);

} // namespace clscope::instrument
