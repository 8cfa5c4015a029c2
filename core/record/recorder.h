#pragma once

#include "core/session/description.h"

#include <filesystem>
#include <memory>

namespace clscope::record {

struct Options : session::Options {
    std::vector<std::string> command;
    std::filesystem::path output; ///< Empty for PROGRAM.clscope, or the first free name like it.
    bool keepOutput = false;      ///< The session is to carry what the program prints.
};

class SessionClaim;

struct Result {
    int exitStatus = 0; ///< The program's; 128 + its signal; 124 after the timeout.
    std::filesystem::path session;
    bool written = true; ///< False when the recording had to stop, which has been said on standard error.
    std::shared_ptr<SessionClaim>
        claim; ///< Keeps other recordings from replacing the session while it is read.
};

/// Runs the command with the layer in it, and writes the session until it has ended. Throws Error when it
/// can't be started, and then leaves any old file alone.
///
/// It takes over the process's signals and children, so anything but the command line runs `clscope record`.
Result run(Options options);

} // namespace clscope::record
