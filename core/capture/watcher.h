#pragma once

#include "core/capture/invocation.h"

#include <functional>

/// When the layer looks at the events that it holds.
///
/// Mostly that is on the program's own threads, after its waits and now and then as it enqueues. A thread of
/// the layer's looks too: during a long wait, so that its progress shows live and it is not taken for a hang,
/// and while the program expects a destructor callback, which an event that the layer holds would keep back.
/// Nothing looks from inside a callback, where the driver may hold its own locks. The thread rests while the
/// program forks, and from its exit on.
namespace clscope::capture {

enum class Occasion : std::uint8_t {
    InPassing,
    /// The program has just learnt that commands have ended. What the layer added to them may be waited for.
    AfterWait,
    /// On the layer's thread, while a thread of the program's waits. Nothing may be released, since that
    /// could run the program's callbacks.
    DuringWait,
    AtExit ///< The last look. Waiting now crashes some drivers.
};

/// Starts a thread that gets none of the program's signals. False if the system has no room for one.
bool startOwnThread(std::function<void()> work);

using Poll = void (*)(Occasion);

/// Adds a stage's way of looking at its events. Call it from the stage's first command, and not sooner: the
/// exit handler that it sets up must run before those of the driver. The poll for device times goes `first`,
/// so that a session shows a command as over before a call is refused for that.
void watchWith(Poll poll, bool first = false);
/// Runs every stage's poll, unless this is inside a callback.
void pollEvents(Occasion occasion = Occasion::InPassing);
/// Whether the last poll has begun, in which nothing may wait for the device.
bool isProcessExiting();
bool isOnOwnThread();
/// One last poll.
void stopWatching();

/// Spans a call that may wait for the device.
class HostWait {
public:
    HostWait();
    HostWait(const HostWait&) = delete;
    HostWait& operator=(const HostWait&) = delete;
    ~HostWait();
};

/// Counts the destructor callbacks that the program has set, less those that have run.
void expectDestructors(int change);

} // namespace clscope::capture
