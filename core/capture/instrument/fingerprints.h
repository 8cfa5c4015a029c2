#pragma once

#include "core/capture/instrument/launch_setting.h"

namespace clscope::capture {

/// Has the kernel that takes fingerprints built beside the program's own work.
void prepareFingerprints(const TrackedPointer& context, cl_device_id device);

/// Adds the commands that hash, on the device, all that a launch may write through these arguments. Padding,
/// pointers and the difference between one NaN and another are left out. The bytes are there once the
/// commands have ended, and are null or empty if that can't be done.
SideCommands::Bytes takeFingerprint(LaunchSetting& setting, const twin::Twin& twin,
                                    std::span<const ArgumentValue> values, SideCommands& side);

} // namespace clscope::capture
