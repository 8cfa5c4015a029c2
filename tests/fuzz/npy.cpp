#include "core/base/error.h"
#include "core/data/formats.h"
#include "core/data/records.h"

#include <cstdlib>

using namespace clscope;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        data::StructType record;
        const data::Array array = data::decodeNpy({data, size}, &record);
        if (array.bytes.size() != data::bytesOf(array.type, array.shape))
            std::abort();
        const data::StructType type{
            32, {{"tag", 0, {data::Scalar::Char}}, {"pos", 16, {data::Scalar::Float, 3}}}};
        data::Notes notes;
        if (record.fields.empty())
            data::valuesAsStructs(array, type, notes);
        else if (size % 3 == 0)
            data::recordsAsValues(array, record, data::ElementType{data::Scalar::Float, size % 2 ? 1 : 3},
                                  notes);
        else
            data::recordsAsStructs(array, record, size % 3 == 1 ? type : record, notes);
    } catch (const Error&) {
        return 0; // A refusal is a right answer.
    }
    return 0;
}
