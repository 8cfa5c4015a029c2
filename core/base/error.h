#pragma once

#include <stdexcept>

namespace clscope {

/// Wrong usage or an unusable file. The text is one line for the user that names the cause;
/// the command line prints it and exits with 2.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace clscope
