#pragma once

#include <iosfwd>

/// The Debug Adapter Protocol, through which editors step a work-item. docs/reference/debugger.md lists what
/// they can ask.
namespace clscope::debug::dap {

/// Answers requests until the client disconnects or its messages end. Throws Error for one that is not of the
/// protocol.
void serve(std::istream& requests, std::ostream& replies);

} // namespace clscope::debug::dap
