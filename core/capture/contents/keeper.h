#pragma once

#include "core/capture/tracking/side_commands.h"

namespace clscope::capture {

/// The bytes of one version of an object, from their arrival until the session has them or nobody wants them.
struct HeldBytes {
    Word hash = 0;
    SideCommands::Bytes bytes;
};
using HeldPointer = std::shared_ptr<HeldBytes>;

/// How useful a version is to keep. A higher priority may use more of the budget. The launch of
/// --capture-launch is outside the budget.
enum class Priority : std::uint8_t { Ordinary, FirstLaunch, Suspect, Essential, Chosen };

/// Whether bytes of this size are worth reading now, if they can get at most this priority.
bool wantsBytes(Word size, Priority priority);
/// Once the budget's ordinary part is spent, most versions are read only in case they turn out to matter. For
/// a large buffer that takes far longer than its launches, so it is read when one is known to matter.
bool isReadOnDemand(const Tracked& object);
/// Counts such a read. False if the session has these bytes, or no room for them.
bool mayReadOnDemand(Word hash, Word size);
/// Puts the bytes in the session, unless it has them or they do not fit.
void keep(const HeldPointer& held, Priority priority);
/// Says that a record refers to these bytes.
void noteMention(Word hash);
/// A moment, to be given to mayBeDropped() later.
Word mentionTime();
/// Under --max-size, bytes that no record has referred to since then may have left the session.
bool mayBeDropped(Word mentioned);
/// Holds on to an object's latest bytes if the session lacks them. They may be the input of a launch that
/// goes wrong, and they are kept at the exit. `object` is a number that no other has.
void holdLatest(Word object, const HeldPointer& held);

} // namespace clscope::capture
