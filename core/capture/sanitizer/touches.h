#pragma once

#include "core/capture/sanitizer/watchpoints.h"

#include <ucontext.h>

/// Whose code hit a watchpoint, and the record of the program's. The code that was interrupted may be the
/// allocator's, so the two functions for the signal's handler allocate only where it is plain that it is not.
namespace clscope::capture {

#ifdef __x86_64__
inline constexpr bool touchesCanBeIdentified = true;
#else
inline constexpr bool touchesCanBeIdentified = false;
#endif

enum class Toucher : std::uint8_t {
    /// The driver inside a call, or the C library reading past the end of a string next door.
    Bystander,
    DriversThread,
    Program
};

/// Call it as the layer is loaded. Later, another thread may hold the dynamic linker's lock and wait for this
/// one.
void prepareForTouches();

Toucher identifyToucher(const Watchpoint& point, const ucontext_t& interrupted);
/// Records a hostAccess with its stack and its violation, or else keeps it for recordKeptTouch().
void recordTouch(const Watchpoint& point, const ucontext_t& interrupted);
void recordKeptTouch();

} // namespace clscope::capture
