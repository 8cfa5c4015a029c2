#include "core/record/output.h"

#include "core/session/description_json.h"
#include "core/session/notes.h"

#include <cmath>
#include <utility>

namespace clscope::record {
namespace {

constexpr Nanoseconds endOfTime = std::numeric_limits<Nanoseconds>::max();

Nanoseconds inNanoseconds(double seconds) {
    return std::llround(std::min(seconds, 1e9) * 1e9);
}

} // namespace

Output::Output(session::Writer& writer, const std::filesystem::path& file, const Options& options)
    : m_writer(writer) {
    const Nanoseconds start = inNanoseconds(options.startAfterSeconds);
    if (start > 0)
        m_schedule = {{0, session::BeforeStart}, {start, 0}};
    if (options.durationSeconds > 0)
        m_schedule.push_back({start + inNanoseconds(options.durationSeconds), session::AfterDuration});
    if (options.maxBytes > 0)
        m_cap.emplace(writer, file, options.maxBytes);
    applyDue(0);
}

void Output::apply(Change change) {
    if (change.skipCause != 0 && !m_skipped) {
        m_skipped.emplace(m_writer, change.skipCause, change.time, m_processOfThread);
    } else if (change.skipCause == 0 && m_skipped) {
        m_skipped->end(change.time);
        m_skipped.reset();
    }
    m_nextChunk = 0;
}

void Output::applyDue(Nanoseconds time) {
    for (; !m_schedule.empty() && m_schedule.front().time <= time; m_schedule.pop_front())
        apply(m_schedule.front());
    m_changeAt = m_schedule.empty() ? endOfTime : m_schedule.front().time;
}

void Output::route(const session::Record& record) {
    if (record.time >= m_changeAt)
        applyDue(record.time);
    if (record.kind == session::Kind::Thread)
        m_processOfThread.push_back(session::fieldsIn<session::ThreadStart>(record.words).process);
    if (m_skipped)
        m_skipped->add(record);
    else
        m_writer.add(record);
}

void Output::add(session::Record record, std::string_view blob) {
    const std::vector<session::Word> words = session::withBlob(record.words, blob);
    record.words = words;
    add(record);
}

/// A wish takes effect at the end of the pass, so that every command that is kept was asked for its times.
void Output::beginPass(std::optional<bool> pause, const Clock& clock, session::SharedMemory& shared) {
    if (pause)
        m_wish = Change{0, *pause ? session::Word{session::Paused} : session::Word{0}};
    const bool skips = m_skipped && (!m_wish || m_wish->skipCause != 0);
    const bool resumes = !m_schedule.empty() && m_schedule.front().skipCause == 0;
    if (const Nanoseconds until = skips ? clock.justBefore(resumes ? m_changeAt : endOfTime) : 0;
        until != shared.skipsUntil)
        shared.skipsUntil = until;
    if (m_cap)
        m_cap->tell(shared);
}

void Output::endPass(Nanoseconds time) {
    constexpr Nanoseconds chunkInterval = 50'000'000, whileSkipping = 400'000'000;
    applyDue(time);
    if (m_wish)
        apply({time, std::exchange(m_wish, std::nullopt)->skipCause});
    if (time >= m_nextChunk) {
        // In a skip the session's time stands still, since calls from before this moment may yet be written.
        m_writer.add({.kind = session::Kind::Tick,
                      .time = m_skipped ? 0 : time,
                      .words = std::array{static_cast<session::Word>(m_skipped ? time : 0)}});
        m_writer.flush();
        m_nextChunk = time + (m_skipped ? whileSkipping : chunkInterval);
    }
    if (m_cap && !m_skipped)
        m_cap->enforce();
}

void Output::finish(Nanoseconds time, const session::Ending& ending) {
    apply({time, 0});
    m_writer.add({.kind = session::Kind::Ending, .time = time}, toJson(ending));
    m_writer.sync();
    if (m_cap)
        m_cap->finish();
}

} // namespace clscope::record
