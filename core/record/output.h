#pragma once

#include "core/record/clock.h"
#include "core/record/recorder.h"
#include "core/record/size_cap.h"
#include "core/record/skipped_part.h"

namespace clscope::record {

/// Where the recorder's records go: into the session, or into the part that is being skipped.
class Output {
public:
    /// `file` is where the writer's session lies.
    Output(session::Writer& writer, const std::filesystem::path& file, const Options& options);

    /// These throw Error when an earlier write failed.
    void add(const session::Record& record) {
        if (record.time < m_changeAt && !m_skipped && record.kind != session::Kind::Thread) [[likely]]
            m_writer.add(record);
        else
            route(record);
    }
    void add(session::Record record, std::string_view blob);
    std::uint32_t addLargeBlob(std::string_view bytes) { return m_writer.addLargeBlob(bytes); }

    /// Before each pass over the rings, with any wish of the user's since the last. Tells the layer what is
    /// kept.
    void beginPass(std::optional<bool> pause, const Clock& clock, session::SharedMemory& shared);
    /// After it. Lets those who follow the file see what has come.
    void endPass(Nanoseconds time);
    void finish(Nanoseconds time, const session::Ending& ending);

private:
    struct Change {
        Nanoseconds time;
        session::Word skipCause; ///< Zero to keep calls.
    };

    void route(const session::Record& record);
    void apply(Change change);
    void applyDue(Nanoseconds time);

    session::Writer& m_writer;
    std::optional<SkippedPart> m_skipped;
    std::optional<SizeCap> m_cap;
    std::vector<std::uint32_t> m_processOfThread;
    std::deque<Change> m_schedule;
    std::optional<Change> m_wish;
    Nanoseconds m_changeAt = 0; ///< Of the first in the schedule.
    Nanoseconds m_nextChunk = 0;
};

} // namespace clscope::record
