#pragma once

#include "core/capture/connection.h"
#include "core/capture/invocation.h"

/// The part of the layer that intervenes: --sanitize, and --capture-launch. It stands between the tracing and
/// the driver, so a session shows the calls as the program made them.
namespace clscope::capture::sanitizer {

inline bool active() {
    return settings.sanitize || settings.captureNth != 0;
}

void proceed(Invocation& call);

/// Whether a call on this program would be refused, so that the layer must not use it either.
bool refuses(cl_program program);

void enterCallback();
void leaveCallback(Function callback, Word subject);
/// The program has an extension function that is not traced.
void expectUnseenObjects(std::string_view extension);

/// Switches the checks around each command off and on, for timed runs. Programs get it by the name
/// "clscopeSetChecks" from clGetExtensionFunctionAddressForPlatform.
void setChecks(int enabled);

} // namespace clscope::capture::sanitizer
