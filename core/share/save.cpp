#include "core/share/save.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/findings/keys.h"
#include "core/model/loader.h"
#include "core/model/marks.h"
#include "core/model/skips.h"
#include "core/session/description_json.h"
#include "core/session/reader.h"
#include "core/share/cutting.h"
#include "core/share/finding_parts.h"
#include "core/share/host_source.h"

#include <fmt/core.h>

namespace clscope::share {
namespace {

struct Cancelled {};

/// The file may have been recorded over since the model was read.
void requireSameRecording(const model::Model& model, const std::filesystem::path& file) {
    session::Reader reader(file);
    session::Recording recording;
    if (session::Record first;
        reader.nextChunk() && reader.next(first) && first.kind == session::Kind::Recording)
        fromJson(session::WordReader(first.words).blob(), recording);
    // A live model may not have got that far.
    if (!model.recording.command.empty() &&
        (recording.origin != model.recording.origin || recording.startedAt != model.recording.startedAt))
        throw Error(file.string() + " holds another recording now");
}

void requireSafeTarget(const model::Model& model, const Request& request) {
    if (std::error_code missing; !std::filesystem::equivalent(request.session, request.target, missing))
        return;
    if (!std::holds_alternative<std::monostate>(request.extent))
        throw Error(
            fmt::format("a trimmed copy would replace {}; choose another name", request.target.string()));
    if (!model.ending || model.truncated)
        throw Error(
            fmt::format("{} is damaged or still being recorded, so it is left alone; choose another name",
                        request.target.string()));
}

void attach(const model::Model& model, const model::Attachments& attachments, session::Writer& writer) {
    for (const session::Part part : session::allParts) {
        writer.flush();
        if (!hasPart(attachments, part))
            continue;
        const std::vector<session::Word> words = recordOf(model, attachments, part);
        if (std::span(words).size_bytes() > session::maxStreamBytes)
            throw Error("one of the parts to attach takes more than " + formatBytes(session::maxStreamBytes));
        writer.add({.kind = session::Kind::Attachment, .words = words});
    }
    writer.sync();
}

/// The recording's chunks are copied as they are, up to any damage.
void copyRecording(const std::filesystem::path& file, session::Writer& writer, const Advance& advance) {
    session::Reader reader(file);
    if (reader.majorVersion() != session::majorVersion)
        return writeRanges(file, std::array{model::TimeRange()}, writer, advance);
    session::ChunkDecoder decoder;
    for (std::span<const char> chunk; !(chunk = reader.nextStored()).empty();) {
        const bool hasRecords = !session::ChunkHeader::of(chunk).holdsBlob();
        if (hasRecords && !decoder.open(chunk))
            break;
        if (session::Record first;
            !hasRecords || !decoder.next(first) || first.kind != session::Kind::Attachment)
            writer.addStored(chunk);
        advance(static_cast<double>(reader.position()) / static_cast<double>(reader.size()));
    }
}

/// A trimmed copy, before it has its large blobs and its attachments.
class Trial {
public:
    Trial(const model::Model& whole, const Request& request, std::span<const model::TimeRange> kept,
          const Advance& advance)
        : m_whole(whole), m_records(request.target, std::filesystem::perms::owner_all) {
        session::Writer writer(m_records.path());
        writeRanges(request.session, kept, writer, advance);
        m_cut = model::load(m_records.path());
        m_cut.largeBlobs = whole.largeBlobs;
        m_found = findings::analyze(m_cut).findings;
    }

    bool shows(const findings::Finding& finding) const {
        return std::ranges::any_of(m_found, [&](const findings::Finding& other) {
            return tellsTheSame(m_whole, finding, m_cut, other);
        });
    }

    Saved write(const model::Attachments& attachments, session::Writer& writer,
                const Advance& advance) const {
        const std::vector<findings::Finding> truth = findings::analyze(m_whole).findings;
        writeWithBlobs(m_records.path(), m_cut, writer, advance);
        std::map<std::string, findings::Severity> worst;
        for (const findings::Finding& finding : truth)
            worst.try_emplace(identityOf(m_whole, finding), finding.severity);
        for (const findings::Finding& finding : m_found)
            if (const auto known = worst.find(identityOf(m_cut, finding));
                known == worst.end() || known->second < finding.severity)
                addNote(writer, 0, session::RuledOut{markOf(m_cut, keyOf(finding))});
        const model::Attachments kept = carriedOver(attachments, truth);
        attach(m_cut, kept, writer);
        return {m_cut.callCount, attachments.notes.size() + attachments.bookmarks.size() - kept.notes.size() -
                                     kept.bookmarks.size()};
    }

private:
    /// A finding whose first occurrence was cut goes by a later one.
    std::optional<model::Topic> inCopy(const model::Topic& topic,
                                       const std::vector<findings::Finding>& truth) const {
        std::optional<model::Topic> same = topicAt(m_cut, markOf(m_whole, topic));
        const auto* key = std::get_if<model::FindingKey>(&topic);
        const auto original = key ? std::ranges::find(truth, *key, findings::keyOf) : truth.end();
        if (original == truth.end())
            return same;
        std::optional<model::Topic> alike;
        for (const findings::Finding& finding : m_found) {
            if (same == model::Topic(keyOf(finding)))
                return same;
            if (!alike && identityOf(m_cut, finding) == identityOf(m_whole, *original))
                alike = keyOf(finding);
        }
        return alike;
    }

    bool keepsTimeIn(Nanoseconds from, Nanoseconds to) const { return keptTime(m_cut, {from, to}) > 0; }

    model::Attachments carriedOver(const model::Attachments& all,
                                   const std::vector<findings::Finding>& truth) const {
        model::Attachments kept{.output = all.output, .source = all.source};
        narrowHostSource(m_cut, kept.source);
        for (const auto& [object, name] : all.names)
            if (const auto topic = inCopy(object, truth))
                kept.names[std::get<model::ObjectId>(*topic)] = name;
        for (const model::UserNote& note : all.notes)
            if (const auto topic = inCopy(note.topic, truth))
                kept.notes.push_back({*topic, note.text});
        for (model::Bookmark bookmark : all.bookmarks) {
            bookmark.topic = inCopy(bookmark.topic, truth).value_or(model::Topic());
            if (bookmark.time && !keepsTimeIn(*bookmark.time - 1, *bookmark.time + 1))
                bookmark.time.reset();
            if (bookmark.range && !keepsTimeIn(bookmark.range->first, bookmark.range->second))
                bookmark.range.reset();
            if (bookmark.topic != model::Topic() || bookmark.time || bookmark.range)
                kept.bookmarks.push_back(std::move(bookmark));
        }
        return kept;
    }

    const model::Model& m_whole;
    DraftFile m_records;
    model::Model m_cut;
    std::vector<findings::Finding> m_found;
};

Saved writeCopy(const model::Model& model, const Request& request, session::Writer& writer,
                const Advance& advance) {
    const auto* finding = std::get_if<findings::Finding>(&request.extent);
    std::vector<std::vector<model::TimeRange>> choices;
    if (finding)
        choices = rangesToTry(model, *finding);
    else if (const auto* range = std::get_if<model::TimeRange>(&request.extent))
        choices = {{*range}};

    // How many tries it takes is not known, so each fills half of what is left of the progress.
    double done = 0;
    for (const std::vector<model::TimeRange>& kept : choices) {
        if (kept.front() == model::TimeRange())
            break;
        const Trial trial(model, request, kept, [&](double part) { advance(done + part * (1 - done) / 2); });
        done += (1 - done) / 2;
        if (!finding || trial.shows(*finding))
            return trial.write(request.attachments, writer,
                               [&](double part) { advance(done + part * (1 - done)); });
    }
    copyRecording(request.session, writer, [&](double part) { advance(done + part * (1 - done)); });
    attach(model, request.attachments, writer);
    return {model.callCount};
}

} // namespace

std::optional<Saved> save(const model::Model& model, const Request& request, const Progress& progress) {
    requireSameRecording(model, request.session);
    requireSafeTarget(model, request);
    DraftFile draft(request.target, permissionsOf(request.session));
    try {
        session::Writer writer(draft.path());
        const Saved saved = writeCopy(model, request, writer, [&](double done) {
            if (progress && !progress(done))
                throw Cancelled();
        });
        draft.commit();
        return saved;
    } catch (const Cancelled&) {
        return std::nullopt;
    }
}

} // namespace clscope::share
