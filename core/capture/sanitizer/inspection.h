#pragma once

#include "core/capture/sanitizer/registry.h"

#include <functional>

namespace clscope::capture::sanitizer {

SharedEvent adoptEvent(cl_event event);
/// CL_COMPLETE, a negative error, or a positive state for a command that is still to end.
cl_int stateOf(const SharedEvent& event);

/// The layer's own commands around one launch, and what to conclude from them.
///
/// They go on the launch's queue, ordered by events, and none of them blocks: the launch may be waiting for a
/// user event that this very thread will set later.
class Inspection {
public:
    /// Memory that a command fills. It is empty if the command could not be enqueued.
    using Bytes = std::shared_ptr<std::string>;

    explicit Inspection(const Invocation& launch);

    /// Before launched() these come before the launch, and after it they follow the launch.
    Bytes read(Storage from, Word size, bool hostMayRead = true);
    Bytes readImage(cl_mem image);
    bool write(Storage to, std::string_view bytes);

    /// Runs once the launch has been enqueued, to add the commands that follow it.
    void afterLaunch(std::function<void()> step) { m_afterLaunch.push_back(std::move(step)); }
    /// Runs once the launch and all the commands have ended well.
    void conclude(std::function<void()> step) { m_conclusions.push_back(std::move(step)); }

    /// The launch's wait list: the program's and the layer's.
    std::vector<cl_event> waitList() const;
    void launched(const SharedEvent& launch);
    /// Waits for the commands so far for at most this long. They can be stuck behind another thread's.
    bool ends(Nanoseconds patience);
    void drawConclusions() const;

    Word token() const { return m_token; }

private:
    template <typename Enqueue>
    bool enqueue(Enqueue command);
    Bytes keep(Word size);

    cl_command_queue m_queue;
    Word m_token;
    std::vector<cl_event> m_follows;
    std::vector<SharedEvent> m_events;
    std::vector<Bytes> m_memory;
    std::vector<std::function<void()>> m_afterLaunch;
    std::vector<std::function<void()>> m_conclusions;
};

} // namespace clscope::capture::sanitizer
