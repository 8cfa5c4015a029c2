#pragma once

#include "core/record/launch_tally.h"
#include "core/record/survivors.h"
#include "core/session/writer.h"

namespace clscope::record {

/// Stands in for the writer during a part of the run that is not to be kept. Only at its end is it known
/// which calls the rest of the session depends on, so those are written then, with their own times.
class SkippedPart {
public:
    /// Writes the skip's beginning. `processes` has the process of each thread so far.
    SkippedPart(session::Writer& writer, session::Word causes, Nanoseconds time,
                const std::vector<std::uint32_t>& processes);

    /// The records may be those of a session with skips of its own.
    void add(const session::Record& record);
    /// Writes what is kept, and the skip's end.
    void end(Nanoseconds time);

private:
    struct Thread {
        std::uint32_t process = 0;
        bool hasEnqueued = false;
        std::vector<Survivors::Call> open;
        Survivors::Call latest; ///< That returned, to which facts belong.
    };
    struct Sizes {
        HeldRecord peak;
        HeldRecord last;
    };

    void enter(Thread& thread, const session::Record& record);
    void leave(Thread& thread, const session::Record& record);
    void addFacts(Thread& thread, const session::Record& record);
    void attach(const session::Record& record, api::ObjectKind kind, session::Word address);
    void addChosenLaunch(Thread& thread, const session::Record& record);
    void addAboutCommand(const session::Record& record);
    void addGap(const session::Record& record);
    void addResident(const session::Record& record);
    void keep(const session::Record& record) { m_kept.emplace_back().assign(m_order, record); }

    session::Writer& m_writer;
    Survivors m_survivors;
    LaunchTally m_launches;
    session::Word m_chosenToken = 0;
    std::vector<Thread> m_threads;
    std::vector<HeldRecord> m_kept;
    std::unordered_map<session::Word, session::Word> m_firstTokens;        ///< In this part, by thread.
    std::map<std::pair<session::GapKind, std::string>, HeldRecord> m_gaps; ///< By all but their count.
    std::map<session::Word, Sizes> m_resident;                             ///< By process.
    std::uint64_t m_order = 0;
    std::uint64_t m_calls = 0;
    std::uint64_t m_mistakes = 0;
    session::Word m_innerCauses = 0; ///< Of a skip among the records that has not ended.
};

} // namespace clscope::record
