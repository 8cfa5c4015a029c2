#pragma once

#include "core/model/ids.h"
#include "core/session/kernel_notes.h"

/// What --check-kernels and --profile-kernels found out.
namespace clscope::model {

/// A launch that its kernel's twin has checked, to its end. Its device time may be the twin's.
using CheckedLaunch = session::LaunchChecks;

struct KernelFault : twin::Fault {
    CommandId command;
};

struct UnwrittenRead : session::UnwrittenRead {
    CommandId command;
    CommandId writer; ///< None if it was in a part that was skipped.
};

struct LackingExtension : session::LackingExtension {
    CallId build;
};

/// A launch whose work was counted, in a run of its own on copies. Its device time is the kernel's own.
struct CountedLaunch : twin::Profile {
    CommandId command;
};

} // namespace clscope::model
