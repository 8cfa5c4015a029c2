#pragma once

#include "core/api/signature.h"
#include "core/capture/connection.h"
#include "core/session/notes.h"

#include <cstring>
#include <memory>
#include <utility>
#include <vector>

namespace clscope::capture {

using session::Word;

class StackTable;

/// One thread's writing end of its ring. A record is put word by word, then published; records do not nest.
/// With no slot, or once the recorder has stopped, it writes into a scratch buffer that nobody reads.
class ThreadLog {
public:
    static ThreadLog& current() { return s_current ? *s_current : attach(); }
    static ThreadLog* ifAttached() { return s_current; }
    /// Sets up what follows threads, forks and the exit.
    static void startProcess();

    bool recording() const { return m_slot != nullptr; }

    void put(Word word) {
        if (m_next == m_end) [[unlikely]]
            publishFragment();
        *m_next++ = word;
    }

    /// For the first few words of a record, which always have room.
    template <typename... Values>
    void putFirst(Values... values) {
        Word* next = m_next;
        ((*next++ = values), ...);
        m_next = next;
    }

    /// A null pointer and no bytes are told apart.
    void putBlob(const void* bytes, std::size_t size) {
        // Most kernel arguments have one of these two sizes, so they get a quicker path.
        if (bytes && (size == 4 || size == 8)) {
            Word word = 0;
            if (size == 4)
                std::memcpy(&word, bytes, 4);
            else
                std::memcpy(&word, bytes, 8);
            put(size + 1);
            put(word);
        } else {
            putAnyBlob(bytes, size);
        }
    }
    void putBlob(std::string_view text) { putBlob(text.data(), text.size()); }

    /// Stamps the record with the time, which it returns.
    template <typename Kind>
    std::uint64_t publish(Kind kind, std::uint16_t function = 0, std::uint32_t stack = 0) {
        const auto words = static_cast<std::size_t>(m_next - m_record);
        const session::RecordHeader header{function, static_cast<std::uint16_t>(words - headerWords),
                                           static_cast<std::uint8_t>(kind), stack, now()};
        std::memcpy(m_record, &header, sizeof header);
        m_head += words;
        m_published->store(m_head, std::memory_order_release);
        if (m_head >= m_checkpoint) [[unlikely]]
            makeRoom();
        else
            openRecord(m_ring + m_head % ringWords);
        return header.ticks;
    }

    /// Writes a whole record: a struct that names its `recordKind`.
    template <typename Note>
    void record(Note note) {
        session::writeFields(*this, note);
        publish(Note::recordKind);
    }

    /// Has the recorder store the bytes apart. The next record gets their number and size as its last words.
    void putLargeBlob(std::string_view bytes) {
        putBlob(bytes);
        publish(session::Message::LargeBlob);
    }

    /// Records that something was not seen or not checked. Equal details are counted together.
    void reportGap(session::GapKind kind, std::string_view detail = {}, Word count = 1);
    /// Records that the layer itself has failed, whatever record was open.
    static void reportFailure(const std::exception& failure) noexcept;

    static std::uint64_t now() { return session::readTicks(settings.useCycleCounter); }
    void addOverhead(std::uint64_t ticks);

    /// Names a command among all of the session's.
    Word nextCommandToken() { return ++m_commandToken; }
    StackTable& stacks() { return *m_stacks; }

    std::uint32_t calls = 0;
    int callbackDepth = 0;
    /// The kernel, and the count of kernel releases, at this thread's last clSetKernelArg with a stack.
    std::pair<Word, std::uint32_t> lastKernelSet;
    const api::Signature* inProgress = nullptr; ///< The innermost call or callback.

private:
    static constexpr std::size_t headerWords = session::headerWords, ringWords = session::ringWords,
                                 maxRecordWords = session::maxRecordWords;

    ThreadLog();
    ~ThreadLog();
    static ThreadLog& attach();

    void openRecord(Word* record) {
        m_record = record;
        m_next = record + headerWords;
        m_end = record + maxRecordWords;
        __builtin_prefetch(record + 64, 1);
    }
    void putAnyBlob(const void* bytes, std::size_t size);
    void publishFragment();
    void makeRoom();
    void touchRing();
    bool waitForRoom();
    void introduce();

    static inline constinit thread_local ThreadLog* s_current = nullptr;

    Word* m_next = nullptr;
    Word* m_end = nullptr;
    Word* m_record = nullptr;
    Word* m_ring = nullptr;
    std::uint64_t m_head = 0;
    std::uint64_t m_checkpoint = 0; ///< Up to here there is room, and the recorder needs no waking.
    bool m_isBusy = false;
    std::atomic<std::uint64_t> m_unread = 0;
    std::atomic<std::uint64_t>* m_published = &m_unread;
    session::ThreadSlot* m_slot = nullptr;
    Word m_commandToken = 0;
    Nanoseconds m_waited = 0;
    std::unique_ptr<StackTable> m_stacks;
    std::vector<Word> m_scratch;

    friend void reportStall(ThreadLog& log);
};

/// Records how long the thread has waited for the recorder since the last report, if it has.
inline void reportStall(ThreadLog& log) {
    if (log.m_waited != 0) [[unlikely]]
        log.record(session::Stall{static_cast<Word>(std::exchange(log.m_waited, 0))});
}

} // namespace clscope::capture
