#pragma once

/// Files that are built into the program.
extern "C" {
extern const char clscopeRuntime[];         ///< runtime.cl
extern const char clscopeCountingRuntime[]; ///< counting.cl
extern const char clscopeBaseHeader[];      ///< Clang's opencl-c-base.h
extern const char clscopeWholeHeader[];     ///< Clang's opencl-c.h
}
