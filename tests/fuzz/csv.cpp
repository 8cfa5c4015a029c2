#include "core/base/error.h"
#include "core/lab/data/formats.h"

#include <cstdlib>

using namespace clscope;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        const lab::Array array =
            lab::decodeCsv({data, size}, static_cast<lab::Scalar>(size % lab::scalarCount));
        if (array.bytes.size() != lab::bytesOf(array.type, array.shape))
            std::abort();
    } catch (const Error&) {
        return 0; // A refusal is a right answer.
    }
    return 0;
}
