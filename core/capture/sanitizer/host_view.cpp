#include "core/capture/sanitizer/host_view.h"

#include "core/capture/process_state.h"

namespace clscope::capture {
namespace {

struct HostViews {
    std::mutex mutex;
    ByAddress<std::weak_ptr<HostView>> placed;
    std::atomic<Word> changesBegun = 0, changesEnded = 0; ///< Of all views at once.

    std::atomic<Word> hashedBytes = 0;
    const Nanoseconds since = session::monotonicNow();

    /// Hashing goes at a few GB/s, and each byte is hashed twice. So this keeps it to about a tenth of a long
    /// run.
    bool affords(Word bytes) {
        constexpr Word always = 512 << 20, nanosecondsForByte = 8, overhead = 4096;
        const Word allowance =
            always + static_cast<Word>(session::monotonicNow() - since) / nanosecondsForByte;
        if (hashedBytes + bytes > allowance) {
            ThreadLog::current().reportGap(
                session::GapKind::HostViewNotCompared,
                "hashing it would have slowed the program too much. Try a smaller problem.");
            return false;
        }
        hashedBytes += bytes + overhead;
        return true;
    }
};

} // namespace

HostView::~HostView() {
    place({});
}

std::vector<std::shared_ptr<HostView>> HostView::overlapping(const api::Region& region) {
    std::vector<std::shared_ptr<HostView>> found;
    auto& views = processState<HostViews>();
    const std::lock_guard lock(views.mutex);
    for (auto entry = views.placed.find(region); entry != views.placed.entries.end();
         entry = views.placed.find(region, std::next(entry)))
        if (auto view = entry->second.value.lock())
            found.push_back(std::move(view));
    return found;
}

void HostView::beginChangeOfAll() {
    ++processState<HostViews>().changesBegun;
}

void HostView::endChangeOfAll() {
    ++processState<HostViews>().changesEnded;
}

void HostView::place(const api::Region& memory) {
    auto& views = processState<HostViews>();
    const std::lock_guard lock(views.mutex);
    if (m_entry)
        views.placed.entries.erase(*m_entry);
    m_entry.reset();
    m_memory = memory;
    if (memory.bytes() != 0)
        m_entry = views.placed.add(memory, weak_from_this());
}

void HostView::placeOverHostPointer(const api::Region& memory) {
    const std::lock_guard lock(m_mutex);
    m_isHostPointer = true;
    place(memory);
    remember();
}

api::Region HostView::memory() {
    const std::lock_guard lock(m_mutex);
    return m_memory;
}

bool HostView::affords(Word bytes) {
    return processState<HostViews>().affords(bytes);
}

void HostView::giveUp() {
    const std::lock_guard lock(m_mutex);
    m_givenUp = true;
    m_hashes.clear();
}

void HostView::beginChange() {
    const std::lock_guard lock(m_mutex);
    ++m_changes;
    m_hashes.clear();
    if (m_isHostPointer) // From here on, a write is likelier to be through the program's own array.
        m_unmapped = {};
}

void HostView::endChange() {
    const std::lock_guard lock(m_mutex);
    --m_changes;
    remember();
}

void HostView::noteMap(const api::Region& mapped, bool forWriting) {
    const std::lock_guard lock(m_mutex);
    m_mappings.emplace(mapped.offset, Mapping{mapped, forWriting});
    m_hashes.clear();
}

void HostView::noteUnmap(Word pointer, Word token, bool staysTheObjects) {
    const std::lock_guard lock(m_mutex);
    const auto ended = m_mappings.extract(pointer);
    if (!ended)
        return;
    m_unmap = token;
    m_unmapped = ended.mapped().forWriting || !m_isHostPointer ? ended.mapped().region : api::Region();
    if (!m_isHostPointer)
        place(staysTheObjects ? m_unmapped : api::Region());
    remember();
}

void HostView::remember() {
    auto& views = processState<HostViews>();
    m_hashes.clear();
    m_changesOfAll = views.changesEnded;
    if (m_changes == 0 && m_changesOfAll == views.changesBegun && m_mappings.empty() && !m_givenUp &&
        m_memory.bytes() != 0 && views.affords(m_memory.bytes()))
        m_hashes = hashPieces().value_or(std::vector<Word>());
}

Word HostView::pieceBytes() const {
    constexpr Word smallest = 64, mostPieces = 1024;
    return m_memory.contiguous() ? std::bit_ceil(std::max(m_memory.bytes() / mostPieces, smallest))
                                 : m_memory.bytes();
}

std::optional<std::vector<Word>> HostView::hashPieces() const {
    const Word bytes = m_memory.bytes(), piece = pieceBytes();
    if (!m_memory.contiguous()) {
        const std::optional<Word> hash = hashOf(m_memory);
        return hash ? std::optional(std::vector{*hash}) : std::nullopt;
    }
    std::vector<Word> hashes;
    std::string copy(std::min(bytes, std::max<Word>(piece, 256 << 10)), '\0');
    for (Word done = 0; done < bytes; done += copy.size()) {
        const std::string_view batch(copy.data(), std::min<Word>(copy.size(), bytes - done));
        if (!copyWithoutFault(copy.data(), fromWord<const void*>(m_memory.offset + done), batch.size()))
            return {};
        for (Word start = 0; start < batch.size(); start += piece)
            hashes.push_back(std::hash<std::string_view>()(batch.substr(start, piece)));
    }
    return hashes;
}

std::optional<session::Violation> HostView::compare(const api::Region& used) {
    const std::lock_guard lock(m_mutex);
    if (m_hashes.empty() || (used.bytes() == 0 && m_unmapped.bytes() == 0))
        return {};
    const std::vector<Word> now = hashPieces().value_or(m_hashes);
    if (m_changesOfAll != processState<HostViews>().changesBegun) {
        remember();
        return {};
    }
    const Word piece = pieceBytes();
    std::optional<session::Violation> found;
    for (Word i = 0; i < now.size(); ++i) {
        const Word start = i * piece, end = std::min(start + piece, m_memory.bytes());
        const bool isUsed = start >= used.offset && end <= used.end();
        const bool wasMapped =
            m_memory.offset + end > m_unmapped.offset && m_memory.offset + start < m_unmapped.end();
        if (now[i] == m_hashes[i] || (m_isHostPointer && !isUsed))
            continue;
        m_hashes[i] = now[i];
        if (!found)
            found = wasMapped ? session::Violation{.kind = session::ViolationKind::WrittenAfterUnmap,
                                                   .token = m_unmap,
                                                   .offset = start}
                              : session::Violation{.kind = session::ViolationKind::ChangedWithoutMap,
                                                   .offset = start};
    }
    if (!processState<HostViews>().affords(m_memory.bytes() / 2))
        m_hashes.clear();
    return found;
}

} // namespace clscope::capture
