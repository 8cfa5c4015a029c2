#pragma once

#include "core/api/signature.h"
#include "core/record/clock.h"
#include "core/record/process_watch.h"
#include "core/record/stack_resolver.h"
#include "core/session/shared_memory.h"

namespace clscope::record {

/// Moves records from the threads' rings into the session, merged into one order by time.
///
/// A pass reads the clock first and then takes every record stamped before it. A thread publishes a call's
/// entry before the driver runs and its return before the program goes on, so whatever caused a record is in
/// the same pass or an earlier one. The model relies on that order to tell one use of an address from the
/// next.
class Drain {
public:
    Drain(session::SharedMemory& shared, Clock& clock, ProcessWatch& processes, Output& output)
        : m_shared(shared), m_clock(clock), m_processes(processes), m_output(output) {}

    void pass();
    /// Waits for the last stacks to be resolved.
    void finish();
    /// Whether a thread entered a call before `time`, and has not been heard from since.
    bool isInCallSince(Nanoseconds time) const;
    Nanoseconds overhead() const { return m_clock.durationOf(m_overheadTicks); }

private:
    /// The reading end of one ring.
    struct Source {
        session::ThreadSlot* slot = nullptr;
        const session::Word* ring = nullptr;
        std::uint64_t position = 0;
        std::uint64_t head = 0;
        session::RecordHeader next{};
        bool introduced = false;
        std::uint32_t process = 0;
        std::uint32_t thread = 0;
        std::int64_t ringBytes = 0;
        Nanoseconds enteredAt = 0; ///< If its last record was the entry to a call.
        std::vector<session::Word> fragments;
        std::vector<session::Word> largeBlob; ///< Its number and size, until the next record takes them.
        std::vector<std::uint32_t> stacks;    ///< The session's number for each of the thread's.
    };

    bool peek(Source& source);
    void consume(Source& source);
    void consumeMessage(Source& source, session::Words words, Nanoseconds time);
    void describe(std::uint16_t function, Nanoseconds time);
    session::Words withLargeBlob(Source& source, session::Words words);
    void settle(Source& source, bool retired);
    void recordStacks();

    session::SharedMemory& m_shared;
    Clock& m_clock;
    ProcessWatch& m_processes;
    Output& m_output;
    StackResolver m_stacks;
    std::vector<Source> m_sources;
    std::array<bool, api::functionCount> m_described{};
    std::vector<session::Word> m_joined;
    std::vector<session::Word> m_spareFragments; ///< Empty. It has the room of the latest long record.
    std::uint64_t m_passEnd = 0;
    std::uint64_t m_plausibleTicks = 0;
    std::uint32_t m_threadCount = 0;
    std::int64_t m_overheadTicks = 0;
};

} // namespace clscope::record
