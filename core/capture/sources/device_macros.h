#pragma once

#include "core/capture/owned.h"
#include "core/twin/compiler.h"

namespace clscope::capture {

/// The macros of these devices that --as-device takes away. Extensions come before the features that go with
/// them.
std::vector<std::string> hiddenMacrosOf(const std::vector<cl_device_id>& devices);

/// Preprocesses the source as the device's own compiler does. Where that depends on the device's macros, a
/// small kernel is built and run on a queue of the layer's own to find them out. Its answers are kept in the
/// user's cache. Threads may call this at once. Inside a callback, questions that no earlier probe and no
/// extension answers stay open.
twin::Expanded expandAsDevice(const twin::Compiler& compiler, twin::Source source, cl_context context,
                              cl_device_id device);

/// Gives the source the device's language, and all its macros that the source depends on.
void addDeviceMacros(const twin::Compiler& compiler, twin::Source& source, cl_context context,
                     cl_device_id device);

} // namespace clscope::capture
