#include "core/instrument/embedded.h"

#ifdef RUNTIME_FOLDER // The lint reads this file with the flags of its neighbours.
#define EMBED(symbol, file)                                                                                  \
    asm(".pushsection .rodata\n.global " #symbol "\n" #symbol ": .incbin \"" file "\"\n.byte "               \
        "0\n.popsection")

EMBED(clscopeRuntime, RUNTIME_FOLDER "/runtime.cl");
EMBED(clscopeCountingRuntime, RUNTIME_FOLDER "/counting.cl");
EMBED(clscopeBaseHeader, CLANG_HEADERS "/opencl-c-base.h");
EMBED(clscopeWholeHeader, CLANG_HEADERS "/opencl-c.h");
// A compiler cache does not see what the assembler includes, so this changes along with them.
asm("/* " RUNTIME_DIGEST " */");
#endif
