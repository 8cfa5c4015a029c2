#include "core/twin/source.h"

namespace clscope::twin {

bool mayIncludeFiles(std::string_view text, std::string_view options) {
    // A directive's name can't come from a macro, but it may go on in the next line.
    std::string joinedLines(text);
    std::erase_if(joinedLines,
                  [](char letter) { return letter == '\\' || letter == '\r' || letter == '\n'; });
    return joinedLines.find("include") != std::string::npos ||
           options.find("-include") != std::string_view::npos;
}

} // namespace clscope::twin
