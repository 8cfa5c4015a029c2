#include "core/api/build_log.h"

#include <cstdlib>

using namespace clscope;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    for (const api::Diagnostic& diagnostic : api::parseBuildLog({data, size}))
        if (diagnostic.line < 0 || diagnostic.column < 0 ||
            (diagnostic.inProgramSource() && diagnostic.line == 0))
            std::abort();
    return 0;
}
