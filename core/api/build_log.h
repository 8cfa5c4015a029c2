#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace clscope::api {

/// One message of a kernel compiler.
struct Diagnostic {
    enum class Severity : std::uint8_t { Note, Warning, Error };

    int line = 0;   ///< From 1. Zero for a message with no place, such as a linker's.
    int column = 0; ///< From 1, or zero.
    Severity severity = Severity::Error;
    std::string file; ///< As the compiler wrote it: for the program's own source, a name it made up.
    std::string message;

    /// Whether `line` is a line of the source given to OpenCL, rather than of an #included file.
    bool inProgramSource() const;
};

/// The messages of a build log, in order, as PoCL, rusticl, Oclgrind and NVIDIA write them.
/// Lines that are no message (source excerpts, carets, totals) are left out.
std::vector<Diagnostic> parseBuildLog(std::string_view log);

} // namespace clscope::api
