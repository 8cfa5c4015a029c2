#pragma once

#include "core/capture/tracking/result_sheets.h"
#include "core/capture/tracking/trailing_commands.h"

#include <atomic>
#include <functional>
#include <optional>

namespace clscope::capture {

/// The region that covers a whole image.
std::array<std::size_t, 3> regionOfImage(cl_mem image);

/// Waits for at most this long until none of the events is still to end.
bool endWithin(cl_command_queue queue, std::span<const SharedEvent> events, Nanoseconds patience);

/// The layer's own commands around one launch, and what to conclude from them.
///
/// They go on the launch's queue, ordered by events, and none of them blocks: the launch may be waiting for a
/// user event that this very thread will set later.
class SideCommands {
public:
    /// Memory that a command fills. It is empty if the command could not be enqueued.
    using Bytes = std::shared_ptr<std::string>;

    /// `shared` is the sheet of a quiet launch.
    SideCommands(const Invocation& launch, cl_command_queue queue, std::shared_ptr<QueueSheets> sheets,
                 SheetPointer shared);
    SideCommands(const SideCommands&) = delete;
    SideCommands& operator=(const SideCommands&) = delete;
    ~SideCommands();

    static Bytes allocate(Word size);
    /// The host memory of all side commands that have not been seen to end.
    static Word heldBytes() { return s_heldBytes; }

    /// Before proceed() these come before the launch, and after it they follow the launch.
    Bytes read(Storage from, Word size, bool hostMayRead = true);
    bool write(Storage to, std::string_view bytes);
    /// Of a buffer only.
    bool fill(Storage to, Word size, std::uint8_t byte);

    /// Any other command. `command` gets the queue and the last three arguments of an enqueue call. It comes
    /// after `earlier`, if that is given. Null if it was refused.
    template <typename Enqueue>
    SharedEvent add(Enqueue command, const SharedEvent& earlier = nullptr) {
        bool added = false;
        const auto step = [&] {
            added = enqueue([&](auto... events) { return command(m_queue, events...); });
        };
        if (earlier)
            follow(earlier, step);
        else
            step();
        return added ? latest() : nullptr;
    }
    /// The commands that `steps` adds come after `earlier`, which is one of these, or null.
    template <typename Steps>
    void follow(const SharedEvent& earlier, Steps steps) {
        const std::vector<cl_event> usual =
            std::exchange(m_follows, earlier ? std::vector{earlier.get()} : m_follows);
        steps();
        m_follows = usual;
    }
    /// Room for what kernels find. Add them with addKernel(), and then give the place to fetch().
    ResultPlace reserve(Word bytes);
    /// It follows all the commands so far, and has no event if the launch is quiet.
    bool addKernel(cl_kernel kernel, std::span<const std::size_t> global, std::span<const std::size_t> local);
    bool fetch(const ResultPlace& place);

    /// From now on each command follows the one before it, on an out-of-order queue too.
    void keepInOrder() { m_keepsOrder = true; }
    const SharedEvent& latest() const { return m_events.back(); }
    /// Holds something that a command uses until all are over.
    void keepAlive(std::shared_ptr<void> used) { m_used.push_back(std::move(used)); }
    /// Makes the launch wait for another event.
    void waitFor(SharedEvent event) { m_events.push_back(std::move(event)); }

    /// Runs once the launch has been enqueued, to add the commands that follow it.
    void afterLaunch(std::function<void()> step) { m_afterLaunch.push_back(std::move(step)); }
    /// Runs once the launch and all the commands have ended well.
    void conclude(std::function<void()> step) { m_conclusions.push_back(std::move(step)); }

    /// Passes the launch on, behind the commands so far, and then runs the steps of afterLaunch().
    void proceed(Invocation& launch);
    /// Waits for the commands so far for at most this long. They can be stuck behind another thread's.
    bool ends(Nanoseconds patience) { return endWithin(m_queue, m_events, patience); }
    bool endedWell() const;
    void drawConclusions() const;

    Word token() const { return m_token; }

private:
    template <typename Enqueue>
    bool enqueue(Enqueue command) {
        cl_event event = nullptr;
        if (command(static_cast<cl_uint>(m_follows.size()), m_follows.empty() ? nullptr : m_follows.data(),
                    &event) != CL_SUCCESS)
            return false;
        m_events.push_back(adoptEvent(event));
        if (m_keepsOrder)
            m_follows = {event};
        return true;
    }
    template <typename Enqueue>
    bool enqueueBehindAll(Enqueue command);
    Bytes keep(Word size);
    void protectMemoryOfProgram(const Invocation& launch, std::size_t firstTrailing);

    static inline std::atomic<Word> s_heldBytes = 0;

    bool m_keepsOrder = false;
    Word m_heldBytes = 0;
    cl_command_queue m_queue;
    Word m_token;
    std::shared_ptr<QueueSheets> m_sheets;
    SheetPointer m_sharedSheet;
    std::vector<cl_event> m_follows;
    std::vector<SharedEvent> m_events;
    std::vector<Bytes> m_memory;
    std::vector<std::shared_ptr<void>> m_used;
    std::vector<std::function<void()>> m_afterLaunch;
    std::vector<std::function<void()>> m_conclusions;
    std::optional<TrailingCommands> m_trailing;
};

} // namespace clscope::capture
