#pragma once

#include "core/model/ids.h"
#include "core/twin/faults.h"
#include "core/twin/profile.h"

#include <optional>

/// What --check-kernels and --profile-kernels found out.
namespace clscope::model {

/// A launch that its kernel's twin has checked, to its end. Its device time may be the twin's.
struct CheckedLaunch {
    std::uint64_t limits = 0; ///< The session::CheckLimit bits.
    // Each has a bit for each of the first 64 arguments.
    std::uint64_t mayRead = 0;
    std::uint64_t mayWrite = 0;
    std::uint64_t didRead = 0;
    std::uint64_t didWrite = 0;
    std::optional<std::uint64_t> inspectedItems; ///< Sessions of format 2.0 do not say.
};

struct KernelFault : twin::Fault {
    CommandId command;
};

/// A launch whose work was counted, in a run of its own on copies. Its device time is the kernel's own.
struct CountedLaunch : twin::Profile {
    CommandId command;
};

} // namespace clscope::model
