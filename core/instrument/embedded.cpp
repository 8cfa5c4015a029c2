#include "core/instrument/embedded.h"

#ifdef RUNTIME_FOLDER // The lint reads this file with the flags of its neighbours.
#define EMBED(symbol, file)                                                                                  \
    asm(".pushsection .rodata\n.global " #symbol "\n" #symbol ": .incbin \"" file "\"\n.byte "               \
        "0\n.popsection")

EMBED(clscope_runtime, RUNTIME_FOLDER "/runtime.cl");
EMBED(clscope_pass_bounds, RUNTIME_FOLDER "/pass_bounds.cl");
EMBED(clscope_pass_count, RUNTIME_FOLDER "/pass_count.cl");
EMBED(clscope_pass_ids, RUNTIME_FOLDER "/pass_ids.cl");
EMBED(clscope_pass_inspect, RUNTIME_FOLDER "/pass_inspect.cl");
EMBED(clscope_pass_log, RUNTIME_FOLDER "/pass_log.cl");
EMBED(clscope_pass_orders, RUNTIME_FOLDER "/pass_orders.cl");
EMBED(clscope_pass_overflow, RUNTIME_FOLDER "/pass_overflow.cl");
EMBED(clscope_pass_scout, RUNTIME_FOLDER "/pass_scout.cl");
EMBED(clscope_pass_summary, RUNTIME_FOLDER "/pass_summary.cl");
EMBED(clscope_pass_time, RUNTIME_FOLDER "/pass_time.cl");
EMBED(clscope_pass_trace, RUNTIME_FOLDER "/pass_trace.cl");
EMBED(clscope_pass_written, RUNTIME_FOLDER "/pass_written.cl");
EMBED(clscopeBaseHeader, CLANG_HEADERS "/opencl-c-base.h");
EMBED(clscopeWholeHeader, CLANG_HEADERS "/opencl-c.h");
// A compiler cache does not see what the assembler includes, so this changes along with them.
asm("/* " RUNTIME_DIGEST " */");
#endif
