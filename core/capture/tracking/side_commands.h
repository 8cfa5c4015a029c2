#pragma once

#include "core/capture/tracking/tracked.h"

#include <atomic>
#include <functional>

namespace clscope::capture {

/// The layer's own commands around one launch, and what to conclude from them.
///
/// They go on the launch's queue, ordered by events, and none of them blocks: the launch may be waiting for a
/// user event that this very thread will set later.
class SideCommands {
public:
    /// Memory that a command fills. It is empty if the command could not be enqueued.
    using Bytes = std::shared_ptr<std::string>;

    SideCommands(const Invocation& launch, cl_command_queue queue);
    SideCommands(const SideCommands&) = delete;
    SideCommands& operator=(const SideCommands&) = delete;
    ~SideCommands() { s_heldBytes -= m_heldBytes; }

    /// The host memory of all side commands that have not been seen to end.
    static Word heldBytes() { return s_heldBytes; }

    /// Before proceed() these come before the launch, and after it they follow the launch.
    Bytes read(Storage from, Word size, bool hostMayRead = true);
    Bytes readImage(cl_mem image);
    bool write(Storage to, std::string_view bytes);
    /// Of a buffer only.
    bool fill(Storage to, Word size, std::uint8_t byte);

    /// Runs once the launch has been enqueued, to add the commands that follow it.
    void afterLaunch(std::function<void()> step) { m_afterLaunch.push_back(std::move(step)); }
    /// Runs once the launch and all the commands have ended well.
    void conclude(std::function<void()> step) { m_conclusions.push_back(std::move(step)); }

    /// Passes the launch on, behind the commands so far, and then runs the steps of afterLaunch().
    void proceed(Invocation& launch);
    /// Waits for the commands so far for at most this long. They can be stuck behind another thread's.
    bool ends(Nanoseconds patience);
    void drawConclusions() const;

    Word token() const { return m_token; }

private:
    template <typename Enqueue>
    bool enqueue(Enqueue command);
    Bytes keep(Word size);

    static inline std::atomic<Word> s_heldBytes = 0;

    Word m_heldBytes = 0;
    cl_command_queue m_queue;
    Word m_token;
    std::vector<cl_event> m_follows;
    std::vector<SharedEvent> m_events;
    std::vector<Bytes> m_memory;
    std::vector<std::function<void()>> m_afterLaunch;
    std::vector<std::function<void()>> m_conclusions;
};

} // namespace clscope::capture
