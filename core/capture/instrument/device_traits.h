#pragma once

#include "core/capture/invocation.h"
#include "core/twin/twin.h"

namespace clscope::capture {

/// What the twins need to know about a device.
struct DeviceTraits {
    using SuggestLocalSize = cl_int (*)(cl_command_queue, cl_kernel, cl_uint, const std::size_t*,
                                        const std::size_t*, std::size_t*);

    std::string identity; ///< Its name, with the driver's version.
    twin::Target target = twin::Target::Cpu;
    cl_uint addressBits = 0;
    Word parameterBytes = 0;
    Word mostGroupItems = 0;
    Word memoryBytes = 0;
    Word largestBuffer = 0;
    cl_uint computeUnits = 0;
    bool hasClock = false;                       ///< One that a timing twin knows how to read.
    SuggestLocalSize suggestLocalSize = nullptr; ///< Of cl_khr_suggested_local_work_size.

    explicit DeviceTraits(cl_device_id device);
};

/// Testing a product for NaN gives it a second use, and a GPU's compiler then fuses it otherwise. So there a
/// twin of its own does that, on copies. A CPU's compiler fuses by the form of the expression, which a twin
/// keeps.
inline bool watchesFloatsInPlace(const DeviceTraits& device) {
    return device.target == twin::Target::Cpu;
}

} // namespace clscope::capture
