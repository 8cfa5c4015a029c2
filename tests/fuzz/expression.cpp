#include "core/lab/experiment/expression.h"
#include "core/base/error.h"

#include <cstdlib>

using namespace clscope;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const lab::Scope scope({{"N", "64"}, {"HALF", "N / 2"}, {"T", "float"}, {"SELF", "SELF + 1"}});
    try {
        for (const std::uint64_t count : scope.countsOf({data, size}, 1))
            if (count == 0)
                std::abort();
        scope.namesBehind({data, size});
    } catch (const Error&) {
        return 0; // A refusal is a right answer.
    }
    return 0;
}
