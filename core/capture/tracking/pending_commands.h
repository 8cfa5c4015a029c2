#pragma once

#include "core/capture/tracking/side_commands.h"
#include "core/capture/watcher.h"

namespace clscope::capture {

/// A command from its enqueue call until it is seen to be over. It keeps its objects valid, and carries what
/// the stages have added to it.
class PendingCommand {
public:
    /// Holds the objects, and counts the command among their writers.
    PendingCommand(const Invocation& call, cl_command_queue on, Work does);
    PendingCommand(const PendingCommand&) = delete;
    PendingCommand& operator=(const PendingCommand&) = delete;
    ~PendingCommand();

    const cl_command_queue queue;
    bool inOrder = false; ///< Of its queue.
    const Word token;
    const Word sequence; ///< Counts the process's commands.
    Work work;

    /// Before the call is passed on. It makes a launch quiet if it can be, or has the queue's quiet ones
    /// fetched if the program can learn from this command that they are over. See result_sheets.h.
    void chooseSheet(const Invocation& call, bool programGetsEvent);
    bool isQuiet() const { return m_sheet != nullptr; }
    const std::shared_ptr<QueueSheets>& sheets() const { return m_sheets; }

    /// Once the call has been passed on: its event, or null if it was refused or gives none.
    const SharedEvent& event(const Invocation& call);

    /// New commands of the layer's own around this one, for SideCommands::proceed() to enqueue it between.
    /// Null when its queue or wait list is not one, which is the driver's to refuse untouched.
    SideCommands* addSideCommands(const Invocation& call);
    /// Runs when the command is seen to be over, however it ended.
    void whenOver(std::function<void()> step) { m_whenOver.push_back(std::move(step)); }

    /// Hands it to the polls.
    static void watch(std::unique_ptr<PendingCommand> command);

private:
    friend void pollPendingCommands(Occasion occasion);
    bool concludeIfOver(Occasion occasion);
    void leaveSheet();

    std::shared_ptr<QueueSheets> m_sheets;
    SheetPointer m_sheet;
    bool m_isOnSheet = false;
    SharedEvent m_event;
    std::vector<std::unique_ptr<SideCommands>> m_sideCommands;
    std::vector<std::function<void()>> m_whenOver;
    bool m_waitedOnce = false;
};

/// Has the results of a queue's quiet launches fetched.
void closeSheetOf(const TrackedPointer& queue);

/// For clFinish, and a blocking command of an in-order queue: the next poll may count on their end.
void proceedWithWaitForQueue(Invocation& call);

/// Counts the times that the host may have changed memory which it shares with the device, while commands
/// were pending: in a callback, that needs no call that the layer sees.
std::atomic<unsigned>& sharedMemoryEpoch();

} // namespace clscope::capture
