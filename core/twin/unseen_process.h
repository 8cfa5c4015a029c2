#pragma once

#include <chrono>
#include <string>
#include <vector>

namespace clscope::twin {

struct ProcessAnswer {
    int error = 0; ///< An errno if it could not be run, and ETIMEDOUT if it was killed for its silence.
    std::string output;
};

/// Runs `program argument` with this standard input, in a way that the calling process can't notice. That
/// gets no SIGCHLD and no child for wait(), none of its descriptors is opened or passed on, and its memory is
/// not copied. The program starts in "/" with no environment but the one given, and dies with the caller. Any
/// number of threads may call this at once.
ProcessAnswer runUnseen(const std::string& program, const char* argument, std::string_view input,
                        std::chrono::milliseconds patience, const std::vector<std::string>& environment = {});

} // namespace clscope::twin
