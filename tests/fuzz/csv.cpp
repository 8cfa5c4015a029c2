#include "core/base/error.h"
#include "core/data/formats.h"

#include <cstdlib>

using namespace clscope;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        data::Notes notes;
        const data::Array array =
            data::decodeCsv({data, size}, static_cast<data::Scalar>(size % data::scalarCount), &notes);
        if (array.bytes.size() != data::bytesOf(array.type, array.shape))
            std::abort();
    } catch (const Error&) {
        return 0; // A refusal is a right answer.
    }
    return 0;
}
