#pragma once

#include "core/capture/sources/source_unit.h"

/// Programs keep the binaries of their kernels, and have no source when they load those in a later run.
///
/// A binary fits only the driver that made it, so such a cache goes by the driver's or the platform's
/// version. The layer marks both. The program then misses what it cached without clscope, which stays as it
/// is, and builds from source. What it caches under the mark, clscope has the source of.
namespace clscope::capture {

/// The handler for clGetPlatformInfo and clGetDeviceInfo.
void markVersion(Invocation& call);

void rememberSourceOfBinary(std::string_view binary, const SourceUnits& built, cl_context context,
                            cl_device_id device);
/// Empty if it is not known.
SourceUnits recallSourceOfBinary(std::string_view binary);

} // namespace clscope::capture
