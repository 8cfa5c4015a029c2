#pragma once

#include "core/capture/invocation.h"

/// The part of the layer that intervenes: --sanitize, and --capture-launch. It stands between the tracing and
/// the driver, so a session shows the calls as the program made them.
namespace clscope::capture::sanitizer {

void proceed(Invocation& call);

/// Whether a call on this handle would be refused, so that the layer must not use it either.
bool refuses(Word handle);

void enterCallback(const Invocation& callback);
/// The program has an extension function that is not traced.
void expectUnseenObjects();

/// Switches the checks around each command off and on, for timed runs. Programs get it by the name
/// "clscopeSetChecks" from clGetExtensionFunctionAddressForPlatform.
void setChecks(int enabled);

} // namespace clscope::capture::sanitizer
