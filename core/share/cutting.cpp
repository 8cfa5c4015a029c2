#include "core/share/cutting.h"

#include "core/base/error.h"
#include "core/record/skipped_part.h"
#include "core/session/notes.h"
#include "core/session/reader.h"
#include "core/session/signatures.h"

#include <bitset>

namespace clscope::share {
namespace {

using session::fieldsIn;
using session::Kind;
using session::Record;

/// Sends each record to the writer or to a skipped part, by its time.
class Cutter {
public:
    Cutter(session::Writer& writer, std::uint16_t major, std::span<const model::TimeRange> kept)
        : m_writer(writer), m_translation(major), m_edges{0} {
        for (const auto [from, to] : kept) {
            if (from == 0)
                m_edges.clear();
            else
                m_edges.push_back(from);
            if (to != model::never)
                m_edges.push_back(to + 1);
        }
    }

    void add(Record record) {
        if (!prepare(record))
            return;
        m_time = record.time;
        // The description stays first.
        for (; record.kind != Kind::Recording && !m_edges.empty() && m_edges.front() <= m_time;
             m_edges.pop_front()) {
            m_isCutting = !m_isCutting;
            follow(m_edges.front());
        }
        if (record.kind == Kind::Ending)
            finish();
        introduce(record);
        if (m_part)
            m_part->add(record);
        else
            m_writer.add(record);
        if (record.kind == Kind::Skip) {
            m_isInOwnSkip = fieldsIn<session::SkipEdge>(record.words).causes != 0;
            follow(m_time);
        }
    }

    void finish() {
        m_edges.clear();
        m_isCutting = false;
        follow(m_time);
    }

private:
    /// False for a record that is left out.
    bool prepare(Record& record) {
        if (record.kind == Kind::Signature)
            m_translation.define(record.function, session::WordReader(record.words).blob());
        if (record.kind > Kind::Return)
            return record.kind != Kind::Signature && record.kind != Kind::Attachment &&
                   record.kind != Kind::RuledOut;
        if (!m_translation.apply(record))
            throw Error("the session has calls that only a later clscope knows; trim it with that one");
        if (!m_described[record.function]) [[unlikely]] {
            m_described[record.function] = true;
            m_writer.add({.kind = Kind::Signature, .function = record.function},
                         session::signatureText(api::signatures[record.function]));
        }
        return true;
    }

    /// A skipped part trusts the recorder's numbers of threads and processes, and a file may hold any.
    void introduce(const Record& record) {
        bool isKnown = true;
        if (record.kind == Kind::Process) {
            ++m_processCount;
        } else if (record.kind == Kind::Thread) {
            m_processOfThread.push_back(fieldsIn<session::ThreadStart>(record.words).process);
            isKnown = m_processOfThread.back() < m_processCount;
        } else if (!isRecordersOwn(record.kind) && record.kind != Kind::Gap) {
            isKnown = record.thread < m_processOfThread.size();
        }
        if (!isKnown)
            throw Error(
                "the session is damaged: a record is of a thread or process that was never introduced");
    }

    /// A cut does not begin within a part that the session skips anyway, since that has counted its launches.
    void follow(Nanoseconds time) {
        if (m_isCutting && !m_part && !m_isInOwnSkip) {
            m_part.emplace(m_writer, session::Trimmed, time, m_processOfThread);
        } else if (!m_isCutting && m_part) {
            m_part->end(time);
            m_part.reset();
        }
    }

    session::Writer& m_writer;
    session::Translation m_translation;
    std::deque<Nanoseconds> m_edges; ///< Where cutting begins, and ends, and so on.
    std::bitset<api::functionCount> m_described;
    std::vector<std::uint32_t> m_processOfThread;
    std::size_t m_processCount = 0;
    std::optional<record::SkippedPart> m_part;
    Nanoseconds m_time = 0;
    bool m_isCutting = false;
    bool m_isInOwnSkip = false;
};

template <typename Action>
void forEachRecord(session::Reader& reader, const Advance& advance, Action action) {
    while (reader.nextChunk()) {
        for (Record record; reader.next(record);)
            action(record);
        advance(static_cast<double>(reader.position()) / static_cast<double>(reader.size()));
    }
}

std::unordered_set<session::Word> blobsNeededBy(const model::Model& model) {
    std::unordered_set<session::Word> needed;
    const auto add = [&](const model::StoredBytes& bytes) {
        needed.insert(bytes.largeBlobs.begin(), bytes.largeBlobs.end());
    };
    for (const model::VersionId id : model.contents.versions.ids())
        if (const auto stored = model.contents.bytes.find(model[id].statistics.hash);
            stored != model.contents.bytes.end())
            add(stored->second);
    for (const model::CapturedLaunch& launch : model.capturedLaunches) {
        for (const model::Snapshot& snapshot : launch.snapshots) {
            add(snapshot.before);
            add(snapshot.after);
        }
    }
    return needed;
}

} // namespace

void writeRanges(const std::filesystem::path& session, std::span<const model::TimeRange> kept,
                 session::Writer& writer, const Advance& advance) {
    session::Reader reader(session);
    Cutter cutter(writer, reader.majorVersion(), kept);
    forEachRecord(reader, advance, [&](const Record& record) { cutter.add(record); });
    cutter.finish();
    writer.sync();
}

void writeWithBlobs(const std::filesystem::path& records, const model::Model& cut, session::Writer& writer,
                    const Advance& advance) {
    const std::unordered_set<session::Word> needed = blobsNeededBy(cut);
    const auto renumber = [&](session::Word& blob) {
        if (!needed.contains(blob))
            return false;
        blob = writer.addLargeBlob(cut.largeBlobs->read(blob));
        return true;
    };
    session::Reader reader(records);
    std::vector<session::Word> words;
    forEachRecord(reader, advance, [&](Record record) {
        if (record.kind == Kind::ContentBytes) {
            auto piece = fieldsIn<session::ContentPiece>(record.words);
            if (!renumber(piece.blob))
                return;
            record.words = words = session::wordsIn(piece);
        } else if (record.kind == Kind::Snapshot) {
            if (auto snapshot = fieldsIn<session::Snapshot>(record.words); snapshot.largeBlob) {
                if (!renumber(*snapshot.largeBlob))
                    return;
                record.words = words = session::wordsIn(snapshot);
            }
        }
        writer.add(record);
    });
}

} // namespace clscope::share
