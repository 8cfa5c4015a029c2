#pragma once

#include "core/capture/shared_memory.h"
#include "core/record/clock.h"
#include "core/record/process_watch.h"
#include "core/record/stack_resolver.h"

namespace clscope::record {

/// Moves records from the threads' rings into the session, merged into one order by time.
///
/// A pass reads the clock first and then takes every record stamped before it. A thread publishes a call's
/// entry before the driver runs and its return before the program goes on, so whatever caused a record is in
/// the same pass or an earlier one. The model relies on that order to tell one use of an address from the
/// next.
class Drain {
public:
    Drain(capture::SharedMemory& shared, Clock& clock, ProcessWatch& processes, session::Writer& writer)
        : m_shared(shared), m_clock(clock), m_processes(processes), m_writer(writer) {}

    void pass();
    /// Waits for the last stacks to be resolved.
    void finish();
    Nanoseconds overhead() const { return m_clock.durationOf(m_overheadTicks); }

private:
    /// The reading end of one ring.
    struct Source {
        capture::Slot* slot = nullptr;
        const session::Word* ring = nullptr;
        std::uint64_t position = 0;
        std::uint64_t head = 0;
        capture::RecordHeader next{};
        bool introduced = false;
        std::uint32_t process = 0;
        std::uint32_t thread = 0;
        std::int64_t ringBytes = 0;
        std::vector<session::Word> fragments;
        std::vector<std::uint32_t> stacks; ///< The session's number for each of the thread's.
    };

    bool peek(Source& source);
    void consume(Source& source);
    void consumeMessage(Source& source, session::Words words, Nanoseconds time);
    void settle(Source& source, bool retired);
    void recordStacks();

    capture::SharedMemory& m_shared;
    Clock& m_clock;
    ProcessWatch& m_processes;
    session::Writer& m_writer;
    StackResolver m_stacks;
    std::vector<Source> m_sources;
    std::uint64_t m_passEnd = 0;
    std::uint64_t m_plausibleTicks = 0;
    std::uint32_t m_threadCount = 0;
    std::int64_t m_overheadTicks = 0;
};

} // namespace clscope::record
