#include "core/record/variables.h"

#include <sstream>

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    std::istringstream text(std::string(reinterpret_cast<const char*>(data), size));
    std::vector<std::string> lines;
    for (std::string line; std::getline(text, line);)
        lines.push_back(line);
    for (int line = 0; line <= std::ssize(lines) + 1; ++line)
        clscope::record::variableOnLine(lines, line);
    return 0;
}
