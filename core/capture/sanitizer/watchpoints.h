#pragma once

#include "core/capture/invocation.h"

#include <sys/types.h>

/// The processor's watchpoints, through perf_event_open. A thread has four, of up to eight bytes each.
///
/// They change no mapping and no byte. So system calls, the device and the variables next door work as ever,
/// which page protection could not promise. A hit comes as SIGURG, which does nothing by default: a program
/// that takes the handler away loses the check, and no more.
namespace clscope::capture {

inline constexpr std::size_t watchpointsOfThread = 4;

struct Watchpoint {
    pid_t thread = 0;
    Word address = 0;
    Word length = 0; ///< 1, 2, 4 or 8, and the address is a multiple of it.
    /// Whether system calls hit it too, where the system allows that. The signal would cut short one that has
    /// more to copy.
    bool inSystemCalls = false;
    bool isProgramsThread = false; ///< Otherwise it may be a driver's.
    Word command = 0;              ///< The token of the command whose result this is a part of,
    Word start = 0, end = 0;       ///< and where all of that lies.

    bool operator==(const Watchpoint&) const = default;
};

/// Makes these the armed ones. Gives why some could not be, as the end of a sentence, or nothing. One thread
/// at a time may call this and the next.
std::string_view armWatchpoints(std::span<const Watchpoint> wanted);

struct WatchpointHits {
    std::vector<Word> commands;        ///< Whose result the program has touched.
    std::vector<pid_t> driversThreads; ///< That are not worth watching again.
};
WatchpointHits watchpointHits();

} // namespace clscope::capture
