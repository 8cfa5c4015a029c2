#pragma once

namespace clscope::capture {

/// Switches the checks around each command off and on, for timed runs. Programs get it by the name
/// "clscopeSetChecks" from clGetExtensionFunctionAddressForPlatform.
/// 0 is none, 1 those of --sanitize, and 2 those of --check-kernels too.
void setSanitizerChecks(int level);
bool kernelChecksAreOn();

} // namespace clscope::capture
