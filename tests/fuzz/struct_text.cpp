#include "core/base/error.h"
#include "core/data/struct_type.h"

#include <cstdlib>

using namespace clscope;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const data::StructType type{48,
                                {{"a", 0, {data::Scalar::Char}}, {"b.c", 16, {data::Scalar::Float, 3}, 2}}};
    try {
        if (data::parseStruct(type, {data, size}).size() != type.bytes)
            std::abort();
    } catch (const Error&) {
        return 0; // A refusal is a right answer.
    }
    return 0;
}
