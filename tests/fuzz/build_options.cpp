#include "core/api/build_options.h"

#include "core/twin/macro_probe.h"

#include <cstdlib>

using namespace clscope;

/// The input is read as a build's options, and as what a probe of the device wrote.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::string text(data, size);
    if (api::readBuildOptions(text).forCompiler.size() > 2 * size)
        std::abort();
    const twin::MacroProbe probe({"first", "__has_builtin(second)"},
                                 {.options = text, .macros = {{"known"}}});
    if (const std::size_t answers = probe.answersIn(text).size(); answers != 0 && answers != 2)
        std::abort();
    return 0;
}
