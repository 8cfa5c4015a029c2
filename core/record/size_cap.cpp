#include "core/record/size_cap.h"

#include "core/base/error.h"
#include "core/base/files.h"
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

    explicit Shorter(const std::filesystem::path& file) : draft(file), reader(file) {
        std::filesystem::permissions(draft.path(), std::filesystem::status(file).permissions());
    }

    /// Takes the chunks of records that begin within the first `bytes` of them as one skipped part.
    void skip(std::uint64_t bytes) {
        std::optional<SkippedPart> part;
        session::ChunkDecoder decoder;
        session::Record record;
        std::span<const char> chunk;
        for (std::uint64_t passed = 0; passed < bytes && !(chunk = reader.nextStored()).empty();) {
            if (session::ChunkHeader::of(chunk).holdsBlob()) {
                writer.sync();
                writer.addStored(chunk);
                continue;
            }
            if (!decoder.open(chunk))
                throw Error("something else has changed the session's file");
            passed += chunk.size();
            while (decoder.next(record)) {
                if (part) {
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
    : m_writer(writer), m_file(std::move(file)), m_cap(bytes), m_startAt(bytes / 4 * 3) {}

SizeCap::~SizeCap() = default;

void SizeCap::start() {
    m_shortening = std::async(std::launch::async, [this, skipped = m_writer.recordBytes() - m_cap / 2] {
        auto shorter = std::make_unique<Shorter>(m_file);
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
