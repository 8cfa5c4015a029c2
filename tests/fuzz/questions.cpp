#include "core/base/error.h"
#include "core/data/element_table.h"
#include "core/debug/dap/server.h"
#include "core/debug/writers.h"

#include <cstdlib>
#include <sstream>

using namespace clscope;

namespace {

void askOf(char reader, const std::string& text) {
    const debug::Grid grid{.dimensions = 2, .global = {4, 3, 1}, .offset = {1, 1, 0}};
    static const data::ElementTable table(
        std::make_shared<data::Array>(data::Array::zeros({data::Scalar::Int, 2}, {2, 3})), {});
    static const twin::Type vector{"float4", 16};
    std::istringstream requests(text);
    std::ostringstream replies;
    switch (reader & 7) {
    case 0:
        if (!grid.has(grid.itemNamed(text)))
            std::abort();
        break;
    case 1: debug::indicesIn(text); break;
    case 2:
        if (const debug::Part part = debug::partNamed({vector, {2, 3}}, text);
            part.offset < 0 || part.offset + part.layout.bytes() > 96)
            std::abort();
        break;
    case 3:
        if (table.rowNamed(text) >= table.rows())
            std::abort();
        break;
    case 4: chooseRows(table, {text, text}); break;
    default:
        if (text.find("launch") == std::string::npos) // It must not read the machine's files.
            debug::dap::serve(requests, replies);
    }
}

} // namespace

/// What users and editors type into the debugger. The first byte chooses the reader.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    try {
        if (size > 0)
            askOf(data[0], {data + 1, size - 1});
    } catch (const Error&) {
        return 0; // A refusal is a right answer.
    }
    return 0;
}
