#include "core/instrument/instrument.h"

#include <algorithm>
#include <cstdlib>

using namespace clscope;

/// Form feeds separate the options, the source, a header named "h" and an expression for its first line.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    std::array<std::string, 4> parts;
    for (std::size_t part = 0; const char letter : std::string_view(data, size)) {
        if (letter == '\f' && part + 1 < parts.size())
            ++part;
        else if (letter != '/') // It must not read the machine's files.
            parts[part] += letter;
    }
    const twin::Expanded unit = instrument::expand(
        {.text = parts[1], .options = parts[0], .headers = {{"h", parts[2]}}, .expression = parts[3]});
    if (unit.includes.empty() && !unit.withIncludes.empty())
        std::abort();
    return 0;
}
