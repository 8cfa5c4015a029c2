#pragma once

#include "core/capture/tracking/tracked.h"

#include <span>

/// The layer's commands that follow one of the program's may read memory which the program owns: SVM, or that
/// of CL_MEM_USE_HOST_PTR. The program may free or reuse it as soon as it learns that its command is over. So
/// it does not learn that before the layer's are over too, in any of these ways: a wait, a blocking call, a
/// query of the event, a callback, or a command that waits for the event. clFinish and later commands of an
/// in-order queue need no help. Other memory is the driver's, which keeps it for any command that uses it.
namespace clscope::capture {

/// Whether any of this memory is the program's own to free or reuse.
bool usesMemoryOfProgram(const Work& work);

/// While it lives, `command` counts as over only once all of `trailing` are.
class TrailingCommands {
public:
    TrailingCommands(cl_event command, cl_command_queue queue, std::span<const SharedEvent> trailing);
    TrailingCommands(const TrailingCommands&) = delete;
    TrailingCommands& operator=(const TrailingCommands&) = delete;
    ~TrailingCommands();

private:
    cl_event m_command;
};

/// Waits for commands of the layer's own. They can be stuck behind another thread's, so the wait has an end.
void awaitOwnCommands(cl_command_queue queue, std::span<const SharedEvent> events);

/// Whether there is a user event that is not set yet, or anything else that can hold a command up for as long
/// as the program likes.
bool programCanHoldCommandsUp();

} // namespace clscope::capture
