#pragma once

#include "core/model/model.h"

/// Where in the user's code a call came from.
namespace clscope::model {

/// The line that the user would edit: ownFrameOf(), or where that is in a wrapper of the user's, the line
/// that called the wrapper. wrappers.h has the rule. Null when the call has no stack.
const Frame* siteOf(const Model& model, CallId call);
/// The innermost frame of the user's code: outside the loader, the C++ wrapper headers and bindings such as
/// PyOpenCL, and with a source line if any such frame has one. It does not depend on the rest of the run, so
/// it is what scripts get, and what runs are matched by.
const Frame* ownFrameOf(const Model& model, CallId call);
/// Whether those two differ.
bool isWrapped(const Model& model, CallId call);

/// The binding's or library's function that the user's code called ("CLContext.release()"); empty for a
/// direct call.
std::string outsideFunctionOf(const Model& model, CallId call);
/// The function that the site called: the user's wrapper, or else that.
std::string viaOf(const Model& model, CallId call);

/// "main.c:31", or "libfoo.so+0x1a2b" without debug information.
std::string placeOf(const Frame& frame);
/// "main.c:31 in main, via CLContext.release()"; empty when the call has no stack.
std::string describeSite(const Model& model, CallId call);

/// The library that made the call on the user's behalf ("cv2", "libclblast"); empty for the user's own call,
/// and for one through a binding, which only passes calls on.
std::string libraryOf(const Model& model, CallId call);
/// The library whose kernels and buffers a call is about. That is libraryOf(), or PyOpenCL for what its own
/// algorithms do, as opposed to the calls that it passes on.
std::string kernelLibraryOf(const Model& model, CallId call);
/// The function of a binding or a library that the site called, past any generated wrapper. Null for a direct
/// call.
const Frame* entryOf(const Model& model, CallId call);
/// Whether a binding made the call for itself, on a thread of its own. org.jocl so waits for every
/// non-blocking transfer, and the program learns nothing from that.
bool isBindingsOwn(const Model& model, CallId call);

/// The function's name, without the template arguments of a long one, or the functions around a local one.
std::string functionOf(const Frame& frame);
/// Its name without any template arguments, return type, anonymous namespace or Java package.
std::string plainFunctionOf(const Frame& frame);
/// Whether a frame is the system's, the loader's or a binding's.
bool isPlumbing(const Frame& frame);
/// Whether a frame is of PyOpenCL's native module.
bool isPyOpenCl(const Frame& frame);
/// Whether a frame is of code that the user would change, and not a library's or a binding's.
bool isUsersOwn(const Frame& frame);

/// Works out all that a stack says by itself, so its site is its `own` frame.
Stack classifyStack(std::vector<Frame> frames);

} // namespace clscope::model
