#include "core/record/skipped_part.h"

#include "core/api/opencl.h"
#include "core/session/contents.h"
#include "core/session/kernel_notes.h"
#include "core/session/notes.h"

#include <algorithm>
#include <utility>

namespace clscope::record {

using session::fieldsIn;
using session::Kind;
using session::Record;
using session::Word;

namespace {

/// What a record says of a command.
struct Outcome {
    Word token = 0;
    bool isMistake = false;
};

Outcome outcomeIn(const Record& record) {
    switch (record.kind) {
    case Kind::Violation: {
        const auto note = fieldsIn<session::Violation>(record.words);
        return {note.token, note.kind != session::ViolationKind::ChangedIfNotByLaunch};
    }
    case Kind::UnwrittenRead: return {fieldsIn<Word>(record.words), true};
    case Kind::Snapshot: return {fieldsIn<session::Snapshot>(record.words).token};
    case Kind::CommandEnd: {
        const auto end = fieldsIn<session::CommandEnd>(record.words);
        return {end.token, end.status != CL_COMPLETE};
    }
    case Kind::KernelFault: {
        const auto note = fieldsIn<session::KernelFault>(record.words);
        return {note.token, twin::isMistake(note.fault.kind)};
    }
    default: return {fieldsIn<Word>(record.words)}; // The others begin with their token.
    }
}

bool isProgramsCall(const Record& record) {
    return record.kind == Kind::Enter && api::signatures[record.function].effect.role != api::Role::Callback;
}

/// Programs find out what a driver has by asking for it.
bool isMistake(const Record& returned, const session::CallOutcome& outcome) {
    return outcome.status != 0 && outcome.status != CL_DEVICE_NOT_FOUND &&
           api::signatures[returned.function].effect.role != api::Role::Query;
}

} // namespace

SkippedPart::SkippedPart(session::Writer& writer, Word causes, Nanoseconds time,
                         const std::vector<std::uint32_t>& processes)
    : m_writer(writer) {
    for (const std::uint32_t process : processes)
        m_threads.push_back({process});
    addNote(m_writer, time, session::SkipEdge{causes});
}

void SkippedPart::enter(Thread& thread, const Record& record) {
    Survivors::Call& call = thread.open.emplace_back(std::move(thread.latest));
    if (call.use_count() == 1) {
        call->exit.order = 0;
        call->facts.clear();
        call->named.clear();
        call->arguments.clear();
    } else {
        call = std::make_shared<HeldCall>();
    }
    call->process = thread.process;
    call->entry.assign(m_order, record);
    m_calls += isProgramsCall(record) ? 1 : 0;
    if (!thread.hasEnqueued && api::signatures[record.function].effect.role == api::Role::Enqueue &&
        !record.words.empty()) {
        thread.hasEnqueued = true;
        m_firstTokens.emplace(record.words.back() >> session::tokenCountBits, record.words.back());
    }
    if (m_innerCauses == 0) // A skip has counted its own.
        m_launches.enter(*call);
    m_survivors.enter(*call);
}

void SkippedPart::leave(Thread& thread, const Record& record) {
    // An exception or a longjmp out of a callback leaves calls that never return.
    while (!thread.open.empty() && thread.open.back()->entry.header.function != record.function)
        thread.open.pop_back();
    const session::CallOutcome outcome(api::signatures[record.function], record.words);
    if (thread.open.empty()) {
        thread.latest = std::make_shared<HeldCall>(HeldCall{thread.process});
    } else {
        thread.latest = std::move(thread.open.back());
        thread.open.pop_back();
        m_mistakes += isMistake(record, outcome) && m_innerCauses == 0 ? 1 : 0;
    }
    thread.latest->exit.assign(m_order, record);
    m_launches.leave(*thread.latest, outcome);
    m_survivors.leave(thread.latest, outcome);
}

void SkippedPart::addFacts(Thread& thread, const Record& record) {
    m_launches.addFacts(thread.process, record.words);
    if (!thread.latest && thread.open.empty())
        keep(record);
    else
        (thread.latest ? thread.latest : thread.open.back())->facts.emplace_back().assign(m_order, record);
}

/// Keeps the record for as long as that object matters.
void SkippedPart::attach(const Record& record, api::ObjectKind kind, Word address) {
    const auto note = std::make_shared<HeldCall>(HeldCall{m_threads.at(record.thread).process});
    note->facts.emplace_back().assign(m_order, record);
    m_survivors.attach(note, kind, address);
}

/// The user has asked for this very launch, so it is kept with its memory.
void SkippedPart::addChosenLaunch(Thread& thread, const Record& record) {
    m_chosenToken = fieldsIn<session::ChosenLaunch>(record.words).token;
    if (!thread.open.empty())
        m_survivors.keepWithItsObjects(thread.open.back());
    keep(record);
}

/// The times and the results of checks are kept for commands that were enqueued before the skip.
void SkippedPart::addAboutCommand(const Record& record) {
    const auto [token, isMistake] = outcomeIn(record);
    const auto first = m_firstTokens.find(token >> session::tokenCountBits);
    if (first == m_firstTokens.end() || token < first->second ||
        (record.kind == Kind::Contents && token == m_chosenToken))
        keep(record);
    else if (isMistake)
        ++m_mistakes;
}

void SkippedPart::addGap(const Record& record) {
    auto gap = fieldsIn<session::Gap>(record.words);
    HeldRecord& held = m_gaps[{gap.kind, std::string(gap.detail)}];
    if (held.order == 0)
        return held.assign(m_order, record);
    gap.count += fieldsIn<session::Gap>(held.words).count;
    held.words = session::wordsIn(gap);
}

void SkippedPart::addResident(const Record& record) {
    const auto [process, bytes] = fieldsIn<session::Resident>(record.words);
    Sizes& sizes = m_resident[process];
    const bool isPeak = sizes.peak.order == 0 || bytes > fieldsIn<session::Resident>(sizes.peak.words).bytes;
    (isPeak ? sizes.peak : sizes.last).assign(m_order, record);
}

void SkippedPart::add(const Record& record) {
    ++m_order;
    switch (record.kind) {
    case Kind::Enter: return enter(m_threads.at(record.thread), record);
    case Kind::Return: return leave(m_threads.at(record.thread), record);
    case Kind::Facts: return addFacts(m_threads.at(record.thread), record);
    case Kind::ProgramFacts: return attach(record, api::ObjectKind::Program, fieldsIn<Word>(record.words));
    case Kind::ProgramPart:
        return attach(record, api::ObjectKind::Kernel, fieldsIn<std::array<Word, 2>>(record.words)[1]);
    case Kind::ChosenLaunch: return addChosenLaunch(m_threads.at(record.thread), record);
    case Kind::SkippedLaunches: return m_launches.add(fieldsIn<session::SkippedLaunches>(record.words));
    case Kind::Gap: return addGap(record);
    case Kind::Resident: return addResident(record);
    case Kind::PartAnswer:
    case Kind::LackingExtension:
    case Kind::Stall:
    case Kind::Tick: return;
    case Kind::Recording:
    case Kind::Signature:
    case Kind::ProgramFiles:
    case Kind::Stack:
        return m_writer.add({record.kind, record.function, record.thread, record.stack, 0, record.words});
    case Kind::Thread:
        m_threads.push_back({fieldsIn<session::ThreadStart>(record.words).process});
        [[fallthrough]];
    case Kind::Process:
    case Kind::ProcessEnd:
    case Kind::Name:
    case Kind::ContentBytes:
    case Kind::OwnBuild:
    case Kind::Ending: return keep(record);
    case Kind::Skip: {
        const auto inner = fieldsIn<session::SkipEdge>(record.words);
        m_innerCauses = inner.causes;
        m_calls += inner.calls;
        m_mistakes += inner.mistakes;
        return;
    }
    default: return addAboutCommand(record);
    }
}

void SkippedPart::end(Nanoseconds time) {
    addNote(m_writer, 0, m_launches.total());
    std::vector<Survivors::Call> open;
    for (const Thread& thread : m_threads)
        open.insert(open.end(), thread.open.begin(), thread.open.end());
    std::vector<const HeldRecord*> records = m_survivors.gather(std::move(open));
    for (const HeldRecord& record : m_kept)
        records.push_back(&record);
    for (const auto& [key, gap] : m_gaps)
        records.push_back(&gap);
    for (const auto& [process, sizes] : m_resident)
        records.insert(records.end(), {&sizes.peak, &sizes.last});
    std::ranges::sort(records, {}, &HeldRecord::order);
    for (const HeldRecord* held : records) {
        if (held->order == 0)
            continue;
        Record record = held->header;
        record.words = held->words;
        m_calls -= isProgramsCall(record) ? 1 : 0;
        m_writer.add(record);
    }
    addNote(m_writer, time, session::SkipEdge{.calls = m_calls, .mistakes = m_mistakes});
    if (m_innerCauses != 0) {
        addNote(m_writer, time, session::SkipEdge{m_innerCauses});
        addNote(m_writer, 0, session::SkippedLaunches{});
    }
}

} // namespace clscope::record
