#pragma once

#include "core/capture/tracking/side_commands.h"

#include <atomic>
#include <optional>

/// Bytes that a launch must leave as they were, and how to tell whether it did.
namespace clscope::capture {

inline constexpr Word largestGuardCheck = 16 << 20;

/// What a guard holds. Each object gets its own, or a kernel that copied one guard to another would leave no
/// trace. The bytes make ordinary numbers of every floating-point type, which arithmetic changes.
std::string_view patternFor(Word handle, Word size);
/// All are parts of the pattern of handle 0, which repeats. This is where an object's begins.
Word patternShiftFor(Word handle);
inline constexpr Word patternPeriod = 8192;

/// One writing of the pattern into a guard. Later launches on the same in-order queue rely on it, and so need
/// no write of their own.
struct Arming {
    cl_command_queue queue = nullptr;
    Word size = 0;
    /// Set when the launch that wrote it has ended well. These two belong to whoever draws conclusions.
    bool written = false;
    std::string damaged; ///< What the guard was last seen to hold, if that was not the pattern.
    std::atomic<bool> spoilt = false;
};

/// The first byte that a launch changed, and the one after the last.
struct Damage {
    Word first = 0;
    Word end = 0;
};

struct Zone {
    Storage where;
    Word size = 0;
    SideCommands::Bytes copy; ///< What the bytes were, unless they are a guard.
    std::string_view pattern;
    Word patternShift = 0;
    std::shared_ptr<Arming> arming;
    bool isArmedByThisLaunch = false;
    SideCommands::Bytes after; ///< It may begin before the zone,
    Word offsetInAfter = 0;    ///< by this much.
    ResultPlace scanned;       ///< In the place of `after`, if a kernel has compared it.

    /// For when the launch and its reads have ended. Call it once.
    std::optional<Damage> damage() const;
};

} // namespace clscope::capture
