#include "core/capture/buffer_pool.h"

#include <list>
#include <mutex>

namespace clscope::capture {

class BufferPool::Idle {
public:
    struct Entry {
        Owned<cl_mem> buffer;
        Word bytes = 0;
    };

    explicit Idle(Word mostBytes) : m_mostBytes(mostBytes) {}

    Entry take(Word bytes) {
        const std::lock_guard lock(m_mutex);
        const auto fitting = std::ranges::find_if(m_entries, [bytes](const Entry& entry) {
            return entry.bytes >= bytes && entry.bytes / 4 <= bytes;
        });
        if (fitting == m_entries.end())
            return {};
        Entry taken = std::move(*fitting);
        m_entries.erase(fitting);
        m_bytes -= taken.bytes;
        return taken;
    }

    void add(Entry entry) {
        constexpr std::size_t mostEntries = 256;
        std::list<Entry> released; // Outside the lock.
        if (entry.bytes > m_mostBytes)
            return;
        const std::lock_guard lock(m_mutex);
        m_bytes += m_entries.emplace_front(std::move(entry)).bytes;
        while (m_bytes > m_mostBytes || m_entries.size() > mostEntries) {
            m_bytes -= m_entries.back().bytes;
            released.splice(released.end(), m_entries, std::prev(m_entries.end()));
        }
    }

private:
    const Word m_mostBytes;
    std::mutex m_mutex;
    std::list<Entry> m_entries; ///< The one that came back last is first.
    Word m_bytes = 0;
};

BufferPool::BufferPool(cl_context context, Word mostIdleBytes)
    : m_context(context), m_idle(std::make_shared<Idle>(mostIdleBytes)) {}

SharedBuffer BufferPool::take(Word bytes) {
    constexpr Word smallest = 4 << 10;
    bytes = std::max(bytes, smallest);
    Idle::Entry entry = m_idle->take(bytes);
    if (!entry.buffer)
        entry = {makeOwnBuffer(m_context, bytes), bytes};
    if (!entry.buffer)
        return nullptr;
    return {entry.buffer.release(), [idle = std::weak_ptr(m_idle), size = entry.bytes](cl_mem buffer) {
                Idle::Entry returned{Owned<cl_mem>(buffer), size};
                if (const auto pool = idle.lock())
                    pool->add(std::move(returned));
            }};
}

} // namespace clscope::capture
