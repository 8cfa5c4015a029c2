#pragma once

namespace clscope::capture {

/// Switches the checks around each command off and on, for timed runs. Programs get it by the name
/// "clscopeSetChecks" from clGetExtensionFunctionAddressForPlatform.
void setSanitizerChecks(int enabled);

} // namespace clscope::capture
