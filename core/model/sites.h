#pragma once

#include "core/model/model.h"

/// Where in the user's code a call came from.
namespace clscope::model {

/// The innermost frame of the user's code: outside the loader, the C++ wrapper headers and bindings such as
/// PyOpenCL, and with a source line if any such frame has one. Null when the call has no stack.
const Frame* siteOf(const Model& model, CallId call);

/// The binding's or library's function that the site called ("CLContext.release()"); empty for a direct call.
std::string viaOf(const Model& model, CallId call);

/// "main.c:31", or "libfoo.so+0x1a2b" without debug information.
std::string placeOf(const Frame& frame);
/// "main.c:31 in main, via CLContext.release()"; empty when the call has no stack.
std::string describeSite(const Model& model, CallId call);

/// Works out Stack::site and Stack::via.
Stack classifyStack(std::vector<Frame> frames);

} // namespace clscope::model
