#include "core/record/size_cap.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/record/needless_bytes.h"
#include "core/record/skipped_part.h"
#include "core/session/reader.h"

#include <fmt/core.h>

#include <optional>

namespace clscope::record {

struct SizeCap::Shorter {
    DraftFile draft;
    session::Writer writer{draft.path()};
    session::Reader reader;
    std::uint64_t leastBytes = 0; ///< What the skipped part takes.
    NeedlessBytes needless;

    Shorter(const std::filesystem::path& file, std::uint64_t skipped)
        : draft(file), reader(file), needless(file, skipped) {
        std::filesystem::permissions(draft.path(), std::filesystem::status(file).permissions());
    }

    /// Takes the chunks of records that begin within the first `bytes` of them as one skipped part.
    void skip(std::uint64_t bytes) {
        std::optional<SkippedPart> part;
        session::ChunkDecoder decoder;
        session::Record record;
        std::span<const char> chunk;
        const std::vector<char> emptyBlob = session::compressChunk({});
        for (std::uint64_t passed = 0, blobs = 0; passed < bytes && !(chunk = reader.nextStored()).empty();) {
            if (session::ChunkHeader::of(chunk).holdsBlob()) {
                writer.sync();
                writer.addStored(needless.hasBlob(blobs++) ? emptyBlob
                                                           : chunk); // The others keep their numbers.
                continue;
            }
            if (!decoder.open(chunk))
                throw Error("something else has changed the session's file");
            passed += chunk.size();
            while (decoder.next(record)) {
                if (part) {
                    if (!needless.has(record))
                        part->add(record);
                } else { // The description stays first.
                    writer.add(record);
                    part.emplace(writer, session::OverSize, 0, std::vector<std::uint32_t>());
                }
            }
        }
        if (!part)
            throw Error("something else has changed the session's file");
        part->end(record.time);
        writer.sync();
        leastBytes = writer.recordBytes();
    }

    void copyTheRest() {
        for (std::span<const char> chunk; !(chunk = reader.nextStored()).empty();)
            writer.addStored(chunk);
    }
};

SizeCap::SizeCap(session::Writer& writer, std::filesystem::path file, std::uint64_t bytes)
    : m_writer(writer), m_file(std::move(file)), m_cap(bytes), m_startAt(bytes / 4 * 3) {
    writer.stopSharingLargeBlobs();
}

SizeCap::~SizeCap() = default;

void SizeCap::start() {
    m_shortening = std::async(std::launch::async, [this, skipped = m_writer.recordBytes() - m_cap / 2] {
        auto shorter = std::make_unique<Shorter>(m_file, skipped);
        shorter->skip(skipped);
        shorter->copyTheRest();
        return shorter;
    });
}

void SizeCap::replace() {
    const std::unique_ptr<Shorter> shorter = m_shortening.get();
    m_writer.sync();
    shorter->copyTheRest();
    shorter->draft.commit();
    m_droppedRecordBytes += m_writer.recordBytes() - shorter->writer.recordBytes();
    m_droppedContentBytes += shorter->needless.size();
    m_writer.takeFileOf(shorter->writer);
    // Live objects can fill the file by themselves, and then it must not be rewritten over and over.
    m_startAt = std::max(m_cap / 4 * 3, shorter->leastBytes / 4 * 5 + m_cap / 8 * 5);
}

void SizeCap::enforce() {
    const std::uint64_t bytes = m_writer.recordBytes();
    if (!m_shortening.valid() && bytes >= m_startAt)
        start();
    if (m_shortening.valid() && (bytes >= m_startAt + m_cap / 8 ||
                                 m_shortening.wait_for(std::chrono::seconds(0)) == std::future_status::ready))
        replace();
}

void SizeCap::tell(session::SharedMemory& shared) {
    if (const std::uint64_t eighths = (m_droppedRecordBytes + m_writer.recordBytes()) / (m_cap / 8);
        eighths != shared.eighthsOfCap)
        shared.eighthsOfCap = eighths;
    for (std::uint64_t spent = shared.keptContentBytes; m_droppedContentBytes > 0;)
        if (shared.keptContentBytes.compare_exchange_weak(spent,
                                                          spent - std::min(spent, m_droppedContentBytes)))
            m_droppedContentBytes = 0;
}

void SizeCap::finish() {
    if (m_shortening.valid())
        replace();
    if (m_writer.recordBytes() > m_cap) {
        start();
        replace();
    }
    if (m_writer.recordBytes() > m_cap)
        fmt::print(stderr,
                   "clscope: the session takes {}, more than --max-size: it keeps every stack, thread and "
                   "unreleased object\n",
                   formatBytes(m_writer.recordBytes()));
}

} // namespace clscope::record
