#include "core/twin/generated_code.h"

#include <cstdlib>

using namespace clscope;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    const std::string text(data, size);
    twin::Generated generated;
    readResources("Compiling entry function 'k'" + text, "k", generated);
    for (const twin::Generated::Piece& piece :
         twin::readCode(".entry k(" + text, "k", [](std::uint32_t line) { return line; }))
        if (!piece.text.ends_with('\n'))
            std::abort();
    return 0;
}
