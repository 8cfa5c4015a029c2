#include "core/model/loader.h"

#include "core/base/error.h"
#include "core/model/marks.h"
#include "core/model/program_files.h"
#include "core/model/replay/content_notes.h"
#include "core/model/replay/kernel_notes.h"
#include "core/model/replay/layer_notes.h"
#include "core/model/replay/skip_notes.h"
#include "core/model/sites.h"
#include "core/model/wrappers.h"
#include "core/session/description_json.h"
#include "core/session/notes.h"
#include "core/session/reader.h"
#include "core/session/signatures.h"

#include <fmt/core.h>

namespace clscope::model {

using session::fieldsIn;
using session::Kind;
using session::Record;

/// Applies each kind of record to the model.
struct Loader::Parts {
    /// A thread joins the model with its first call, so the layer's own thread never does.
    struct RecordedThread {
        Thread description;
        ThreadId id;
        CallId latestCall;
    };

    Model& model;
    session::Reader reader;
    session::Translation translation{reader.majorVersion()};
    CallReplay replay{model};
    Wrappers wrappers;
    std::vector<RecordedThread> threads;
    std::vector<Frame> knownFrames;
    std::string problem;

    StackId stackOf(const Record& record) {
        // Stacks are numbered as they are met, and a thread may meet a few before its call uses one.
        constexpr std::size_t furthestAhead = 1 << 16;
        if (record.stack > model.stacks.size() + furthestAhead)
            throw Error("a stack's number is out of sequence");
        while (model.stacks.size() < record.stack)
            model.stacks.append({});
        return StackId(record.stack - 1);
    }

    RecordedThread& threadOf(const Record& record) {
        if (record.thread >= threads.size())
            throw Error("a record is of a thread that was never introduced");
        return threads[record.thread];
    }

    Process& processAt(session::Word index) {
        if (index >= model.processes.size())
            throw Error("a record is of a process that was never introduced");
        return model.processes[ProcessId(index)];
    }

    void applyCall(Record record) {
        RecordedThread& thread = threadOf(record);
        if (!translation.apply(record)) [[unlikely]] {
            if (record.kind == Kind::Enter)
                addGap(model, {session::GapKind::LaterVersion, "calls", 1});
            return;
        }
        if (!thread.id)
            thread.id = model.threads.append(std::move(thread.description));
        const auto function = static_cast<api::Function>(record.function);
        if (record.kind == Kind::Enter) {
            replay.enter(thread.id, function, stackOf(record), record.words);
            thread.latestCall = CallId(model.calls.size() - 1);
        } else {
            replay.leave(thread.id, function, stackOf(record), record.words);
        }
        if (thread.latestCall)
            wrappers.noteCall(StackId(record.stack - 1), thread.latestCall);
    }

    void applyEnding(std::string_view text) {
        session::Ending ending;
        fromJson(text, ending);
        if (!ending.exitCode && !ending.signal)
            throw Error("its end does not say how the program ended");
        model.ending = ending;
        // A shell reports its child's signal as 128 + the signal, and has collected the status before the
        // recorder.
        const int reported =
            ending.signal.value_or(ending.exitCode.value_or(0) - 128 * ending.exitCode.has_value());
        Process* last = nullptr;
        for (const ProcessId id : model.processes.ids())
            if (!last || model[id].end >= last->end)
                last = &model.processes[id];
        if (last && last->fate == Fate::Vanished && reported > 0 && reported < 32) {
            last->fate = Fate::Signalled;
            last->signal = reported;
        }
    }

    void endProcess(const session::ProcessEnd& end) {
        Process& process = processAt(end.process);
        constexpr std::array fates{Fate::Exited, Fate::Signalled, Fate::Replaced, Fate::Vanished};
        process.fate = fates[std::min(static_cast<std::size_t>(end.fate), fates.size() - 1)];
        process.signal = end.signal;
        if (end.exitCodePlusOne != 0)
            process.exitCode = static_cast<int>(end.exitCodePlusOne - 1);
        process.end = model.end;
    }

    void applyStack(StackId id, session::WordReader& words) {
        constexpr std::size_t mostFrames = 4096;
        std::vector<Frame> frames;
        fromJson(words.blob(), frames);
        if (!words.atEnd()) {
            std::ranges::move(frames, std::back_inserter(knownFrames));
            frames.clear();
            const session::Words numbers = session::wordsOf(words.blob());
            if (numbers.size() > mostFrames)
                throw Error("a stack is deeper than any that is recorded");
            frames.reserve(numbers.size());
            for (const session::Word number : numbers) {
                if (number >= knownFrames.size())
                    throw Error("a stack has a frame that was never described");
                frames.push_back(knownFrames[number]);
            }
        }
        if (id)
            model.stacks[id] = classifyStack(std::move(frames));
    }

    void applySkip(const session::SkipEdge& edge) {
        const session::Word causes = edge.causes;
        if (causes != 0 && !model.isSkipping()) {
            model.skips.push_back(
                {.from = model.end, .causes = causes, .commandsBefore = model.commands.size()});
            replay.beginSkip();
        } else if (causes == 0 && model.isSkipping()) {
            Skip& skip = model.skips.back();
            skip.to = model.end;
            skip.calls = edge.calls;
            skip.mistakes += edge.mistakes;
        }
    }

    void applyAttachment(session::Words words) {
        if (!readPart(model, words, model.attachments))
            return addGap(model, {session::GapKind::LaterVersion, "records", 1});
        for (const auto& [object, name] : model.attachments.names)
            model.objectNames[object] = name;
    }

    void applyRuledOut(session::Words words) {
        const Topic topic = topicAt(model, fieldsIn<session::RuledOut>(words).finding).value_or(Topic());
        if (const auto* finding = std::get_if<FindingKey>(&topic))
            model.ruledOut.push_back(*finding);
    }

    void applyDescription(const Record& record) {
        session::WordReader words(record.words);
        switch (record.kind) {
        case Kind::Recording: return fromJson(words.blob(), model.recording);
        case Kind::Ending: return applyEnding(words.blob());
        case Kind::ProcessEnd: return endProcess(fieldsIn<session::ProcessEnd>(record.words));
        case Kind::Stack: return applyStack(stackOf(record), words);
        case Kind::Skip: return applySkip(fieldsIn<session::SkipEdge>(record.words));
        case Kind::SkippedLaunches: return applySkippedLaunches(model, replay, record.words);
        case Kind::Process: {
            const auto [id, command] = fieldsIn<session::ProcessStart>(record.words);
            model.processes.append({id, std::string(command), model.end});
            return;
        }
        case Kind::Thread: {
            const auto [process, id, name] = fieldsIn<session::ThreadStart>(record.words);
            processAt(process);
            threads.push_back({{ProcessId(process), id, std::string(name)}});
            return;
        }
        case Kind::Resident: {
            const auto [process, bytes] = fieldsIn<session::Resident>(record.words);
            return processAt(process).resident.set(model.end,
                                                   static_cast<std::int64_t>(bytes % (1ULL << 50)));
        }
        case Kind::Signature: return translation.define(record.function, words.blob());
        case Kind::ProgramFiles: {
            auto note = fieldsIn<session::ProgramFiles>(record.words);
            model.programFiles[note.sourceHash] = std::move(note.files);
            return;
        }
        case Kind::Attachment: return applyAttachment(record.words);
        case Kind::RuledOut: return applyRuledOut(record.words);
        case Kind::Tick: return;
        default: return addGap(model, {session::GapKind::LaterVersion, "records", 1});
        }
    }

    void apply(const Record& record) {
        model.end = std::max(model.end, record.time);
        switch (record.kind) {
        case Kind::Enter:
        case Kind::Return: return applyCall(record);
        case Kind::CommandEnd: return replay.commands().end(record.words);
        case Kind::Violation: return applyViolation(model, replay, threadOf(record).latestCall, record.words);
        case Kind::CheckedLaunch: return applyCheckedLaunch(model, replay, record.words);
        case Kind::Contents: return applyContents(model, replay, record.words);
        case Kind::ChosenLaunch:
            return applyChosenLaunch(model, replay, threadOf(record).latestCall, record.words);
        case Kind::ContentBytes: return applyContentBytes(model, record.words);
        case Kind::ProgramPart:
            return applyProgramPart(model, replay, threadOf(record).description.process, record.words);
        case Kind::ProgramFacts:
            return applyProgramFacts(model, replay, threadOf(record).description.process, record.words);
        case Kind::KernelFault: return applyKernelFault(model, replay, record.words);
        case Kind::UnwrittenRead: return applyUnwrittenRead(model, replay, record.words);
        case Kind::PartAnswer:
            if (const CallId call = threadOf(record).latestCall)
                model.partAnswers.push_back({call, fieldsIn<session::PartAnswer>(record.words).variable});
            return;
        case Kind::LackingExtension:
            if (const CallId call = threadOf(record).latestCall)
                model.lackingExtensions.push_back({fieldsIn<session::LackingExtension>(record.words), call});
            return;
        case Kind::CountedLaunch: return applyCountedLaunch(model, replay, record.words);
        case Kind::Snapshot: return applySnapshot(model, replay, record.words);
        case Kind::Gap:
            return applyGap(model,
                            record.thread < threads.size() ? threads[record.thread].latestCall : CallId(),
                            record.words);
        case Kind::Name: return applyName(model, replay, threadOf(record).description.process, record.words);
        case Kind::Facts:
            if (const CallId call = threadOf(record).latestCall)
                applyFacts(model, replay, call, record.words);
            return;
        case Kind::OwnBuild:
            if (const ThreadId thread = threadOf(record).id)
                model.threads[thread].ownBuild = fieldsIn<session::OwnBuild>(record.words).kernel;
            return;
        case Kind::Stall:
            if (const ThreadId thread = threadOf(record).id) {
                const auto [length, wasReadingTimes] = fieldsIn<session::Stall>(record.words);
                const auto waited = static_cast<Nanoseconds>(std::min<session::Word>(length, model.end));
                (wasReadingTimes ? model.readings : model.stalls)
                    .push_back({thread, model.end - waited, waited});
            }
            return;
        default: return applyDescription(record);
        }
    }
};

Loader::Loader(const std::filesystem::path& file) : m_parts(new Parts{m_model, session::Reader(file)}) {
    m_model.largeBlobs = m_parts->reader.largeBlobs();
}

Loader::~Loader() = default;

bool Loader::step() {
    if (!m_parts->problem.empty() || !m_parts->reader.nextChunk()) {
        m_parts->wrappers.placeSites(m_model);
        return false;
    }
    try {
        for (Record record; m_parts->reader.next(record);)
            m_parts->apply(record);
        m_parts->replay.storeOpenCalls();
    } catch (const Error& error) {
        m_parts->problem = error.what();
    }
    m_parts->replay.commands().fillLanes(m_model.ending.has_value());
    return true;
}

void Loader::finish() {
    m_parts->replay.finish();
    m_parts->wrappers.placeSites(m_model);
    placeKernelLines(m_model);
    const session::Reader& reader = m_parts->reader;
    const std::string good = formatCount(reader.position());
    if (!m_parts->problem.empty())
        m_model.damage = fmt::format("Reading stopped before byte {}: {}.", good, m_parts->problem);
    else if (reader.damaged())
        m_model.damage =
            fmt::format("The file is damaged after byte {} of {}.", good, formatCount(reader.size()));
    else if (!m_model.ending)
        m_model.damage =
            fmt::format("The recording stops after byte {}, before the program's end: the file was "
                        "cut, or clscope was killed or ran out of disk.",
                        good);
    m_model.truncated = !m_model.damage.empty();
}

double Loader::progress() const {
    const session::Reader& reader = m_parts->reader;
    return static_cast<double>(reader.position()) /
           static_cast<double>(std::max(reader.size(), reader.position()));
}

Model load(const std::filesystem::path& file) {
    Loader loader(file);
    while (loader.step()) {
    }
    loader.finish();
    return std::move(loader).take();
}

} // namespace clscope::model
