#pragma once

#include "core/instrument/clang.h"
#include "core/instrument/device_names.h"

namespace clscope::instrument {

/// Has the preprocessor note the lines of its main file that lie in a branch which it does not take. Where
/// that rests on a name which the device has not been asked about, it is a guess, and is left out.
void noteDeadLines(clang::Preprocessor& preprocessor, const DeviceNames& names,
                   std::vector<std::uint32_t>& lines);

} // namespace clscope::instrument
