#pragma once

/// Files that are built into the program.
extern "C" {
// The .cl files of this folder.
extern const char clscope_runtime[], clscope_pass_bounds[], clscope_pass_count[], clscope_pass_ids[],
    clscope_pass_inspect[], clscope_pass_log[], clscope_pass_orders[], clscope_pass_overflow[],
    clscope_pass_scout[], clscope_pass_summary[], clscope_pass_time[], clscope_pass_trace[],
    clscope_pass_written[];
extern const char clscopeBaseHeader[];  ///< Clang's opencl-c-base.h
extern const char clscopeWholeHeader[]; ///< Clang's opencl-c.h
}
