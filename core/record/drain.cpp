#include "core/record/drain.h"

#include "core/session/notes.h"
#include "core/session/signatures.h"

#include <algorithm>
#include <cstring>
#include <utility>

namespace clscope::record {

using namespace session;

/// The context and the count, in the entry of clCreateProgramWithSource.
constexpr std::size_t wordsBeforeSource = 2;

/// Whether the source's next record belongs to this pass.
inline bool Drain::peek(Source& source) {
    if (source.position >= source.head)
        return false;
    const Word* record = source.ring + source.position % ringWords;
    __builtin_prefetch(record + 96);
    std::memcpy(&source.next, record, sizeof source.next);
    const std::uint64_t words = headerWords + source.next.count;
    // A program with a stray pointer can write anything here. That must neither crash the recorder nor block
    // it.
    if (words > std::min<std::uint64_t>(maxRecordWords, source.head - source.position) ||
        source.next.ticks > m_plausibleTicks) [[unlikely]] {
        ++m_shared.droppedCalls;
        source.position = source.head;
        return false;
    }
    return source.next.ticks < m_passEnd;
}

inline void Drain::consume(Source& source) {
    const RecordHeader& header = source.next;
    Words words(source.ring + source.position % ringWords + headerWords, header.count);
    const bool isFragment = header.kind == static_cast<std::uint8_t>(Message::Fragment);
    if (isFragment || !source.fragments.empty()) [[unlikely]] {
        if (source.fragments.empty())
            source.fragments = std::exchange(m_spareFragments, {});
        source.fragments.insert(source.fragments.end(), words.begin(), words.end());
        words = source.fragments;
        words = words.first(std::min(words.size(), maxStreamBytes / 2 / sizeof(Word)));
    }

    const Nanoseconds time = m_clock.timeOf(header.ticks);
    const auto kind = static_cast<Kind>(header.kind);
    if (header.kind >= static_cast<std::uint8_t>(Message::Fragment)) [[unlikely]] {
        consumeMessage(source, words, time);
    } else if (!source.introduced || isRecordersOwn(kind) || header.function >= api::functionCount)
        [[unlikely]] {
        ++m_shared.droppedCalls;
    } else {
        if (kind == Kind::Enter && !m_described[header.function]) [[unlikely]]
            describe(header.function, time);
        if (!source.largeBlob.empty()) [[unlikely]]
            words = withLargeBlob(source, words);
        if (header.function == static_cast<std::uint16_t>(api::Function::clCreateProgramWithSource) &&
            kind == Kind::Enter && words.size() > wordsBeforeSource) [[unlikely]]
            m_stacks.addSource(WordReader(words.subspan(wordsBeforeSource)).blob());
        const std::uint32_t stack = header.stack < source.stacks.size() ? source.stacks[header.stack] : 0;
        m_output.add({kind, header.function, source.thread, stack, time, words});
        source.enteredAt = kind == Kind::Enter ? time : 0;
    }
    if (!source.fragments.empty() && !isFragment) [[unlikely]] {
        m_spareFragments = std::exchange(source.fragments, {});
        m_spareFragments.clear();
    }

    // Room is given back in steps, since each store takes a cache line from the thread.
    constexpr std::uint64_t step = ringWords / 16;
    const std::uint64_t before = std::exchange(source.position, source.position + headerWords + header.count);
    if (before / step != source.position / step) [[unlikely]]
        source.slot->tail = source.position;
}

void Drain::describe(std::uint16_t function, Nanoseconds time) {
    m_described[function] = true;
    m_output.add({.kind = Kind::Signature, .function = function, .time = time},
                 signatureText(api::signatures[function]));
}

Words Drain::withLargeBlob(Source& source, Words words) {
    m_joined = std::exchange(source.largeBlob, {});
    m_joined.insert(m_joined.begin(), words.begin(), words.end());
    return m_joined;
}

void Drain::consumeMessage(Source& source, Words words, Nanoseconds time) {
    constexpr std::uint32_t maxThreadStacks = 1 << 20;
    const auto message = static_cast<Message>(source.next.kind);
    if (message == Message::ThreadStart) {
        WordReader reader(words);
        const Word serial = reader.next();
        const NamespacedId process{static_cast<pid_t>(reader.next()), reader.next()};
        const Word thread = reader.next();
        const std::string_view name = reader.blob();
        source.process = m_processes.introduce(serial, process, reader.blob(), time);
        source.thread = m_threadCount++;
        source.introduced = true;
        addNote(m_output, time,
                session::ThreadStart{source.process, static_cast<std::uint32_t>(thread), name});
    } else if (message == Message::StackFrames && source.next.stack < maxThreadStacks) {
        source.stacks.resize(std::max<std::size_t>(source.stacks.size(), source.next.stack + 1));
        source.stacks[source.next.stack] = m_stacks.intern(words);
    } else if (message == Message::Exiting && source.introduced) {
        m_processes.sawExitHandlers(source.process);
    } else if (message == Message::LargeBlob) {
        const std::string_view bytes = WordReader(words).blob();
        source.largeBlob = {m_output.addLargeBlob(bytes), bytes.size()};
    }
}

void Drain::pass() {
    m_passEnd = m_clock.advance();
    m_sources.resize(std::clamp<std::size_t>(m_shared.slotsInUse, m_sources.size(), maxThreads));
    std::vector<bool> retired(m_sources.size());
    for (std::size_t i = 0; i < m_sources.size(); ++i) {
        Source& source = m_sources[i];
        source.slot = &m_shared.slots[i];
        source.ring = m_shared.rings[i].data();
        retired[i] = source.slot->state == SlotState::Retired;
        source.head = std::min(source.slot->head.load(), source.position + ringWords);
    }
    m_plausibleTicks = m_clock.ticksNow() + 1'000'000'000;

    // The sources with records, in the order of their next one. The first is read until another is earlier.
    using Pending = std::pair<std::uint64_t, Source*>;
    std::vector<Pending> pending;
    for (Source& source : m_sources)
        if (peek(source))
            pending.emplace_back(source.next.ticks, &source);
    std::ranges::sort(pending);
    while (!pending.empty()) {
        Source& source = *pending.front().second;
        const std::uint64_t until = pending.size() > 1 ? pending[1].first : m_passEnd;
        bool more = true;
        while (more && source.next.ticks <= until) {
            consume(source);
            more = peek(source);
        }
        std::size_t place = 0;
        for (; place + 1 < pending.size() && (!more || pending[place + 1].first < source.next.ticks); ++place)
            pending[place] = pending[place + 1];
        pending[place] = {source.next.ticks, &source};
        if (!more)
            pending.pop_back();
    }

    m_processes.recordEnds(m_clock.latest());
    for (std::size_t i = 0; i < m_sources.size(); ++i)
        settle(m_sources[i], retired[i]);
    recordStacks();
}

/// Gives the thread its room back, or the slot to the next thread if this one is gone.
void Drain::settle(Source& source, bool retired) {
    source.slot->tail = source.position;
    if (!source.introduced)
        return;
    m_overheadTicks += static_cast<std::int64_t>(source.slot->overheadTicks.exchange(0));
    const auto touched =
        static_cast<std::int64_t>(std::min<std::uint64_t>(source.head, ringWords) * sizeof(Word));
    m_processes.addRingBytes(source.process,
                             (touched & ~4095) - std::exchange(source.ringBytes, touched & ~4095));
    if (source.position < source.head || (!retired && !m_processes.hasEnded(source.process)))
        return;
    ThreadSlot& slot = *source.slot;
    // The next thread writes over the same pages, which the process has mapped already.
    m_processes.addRingBytes(source.process, -source.ringBytes);
    source = {};
    slot.head = slot.tail = 0;
    slot.state = SlotState::Free;
}

bool Drain::isInCallSince(Nanoseconds time) const {
    return std::ranges::any_of(
        m_sources, [time](const Source& source) { return source.enteredAt > 0 && source.enteredAt < time; });
}

void Drain::recordStacks() {
    for (const auto& [number, words, kind] : m_stacks.takeResolved())
        m_output.add({.kind = kind, .stack = number, .words = words});
}

void Drain::finish() {
    m_stacks.finish();
    recordStacks();
}

} // namespace clscope::record
