#include "core/capture/instrument/written_map.h"

#include "core/capture/spare_memory.h"

#include <atomic>
#include <bit>

namespace clscope::capture {
namespace {

constexpr Word budgetOfMaps = Word{2} << 30;
constexpr std::size_t mostFills = 64;

std::atomic<Word> bytesOfMaps = 0, liveQueues = 0;

Word bytesOfMap(Word words) {
    return words / 16 * 16 + 16;
}

} // namespace

void WrittenMap::countQueues(int change) {
    liveQueues += change;
}

void WrittenMap::add(Word offset, Word bytes) {
    const std::lock_guard lock(m_mutex);
    if (m_whole || bytes == 0)
        return;
    Word first = std::min(offset / 4, m_words), end = std::min((offset + bytes + 3) / 4, m_words);
    auto next = m_missing.upper_bound(first);
    if (next != m_missing.begin() && std::prev(next)->second >= first)
        --next;
    for (; next != m_missing.end() && next->first <= end; next = m_missing.erase(next)) {
        first = std::min(first, next->first);
        end = std::max(end, next->second);
    }
    m_missing[first] = end;
    ++m_version;
    m_whole = first == 0 && end == m_words;
    if (m_whole)
        m_map = nullptr;
}

bool WrittenMap::makeMap(QueueChecks& queue) {
    const Word bytes = bytesOfMap(m_words);
    SharedBuffer made;
    if (bytesOfMaps + bytes > budgetOfMaps || bytes > spareMemory())
        return false;
    if (queue.isInOrder && liveQueues == 1) {
        made = queue.pool.take(bytes);
        m_clearingQueue = &queue;
    } else {
        std::string marks(bytes, '\0');
        for (const auto& [first, end] : std::exchange(m_missing, {}))
            marks.replace(first, end - first, end - first, '\1');
        if (cl_mem buffer =
                driver.clCreateBuffer(queue.context, CL_MEM_COPY_HOST_PTR, bytes, marks.data(), nullptr))
            made.reset(buffer, Releaser());
    }
    if (!made)
        return false;
    bytesOfMaps += bytes;
    m_map.reset(made.get(), [bytes, made](cl_mem /*map*/) { bytesOfMaps -= bytes; });
    return true;
}

WrittenMap::ForLaunch WrittenMap::forLaunch(QueueChecks& queue) {
    const std::lock_guard lock(m_mutex);
    // A launch on a queue that was made meanwhile might run first, and its marks would be cleared.
    if (m_clearingQueue && m_clearingQueue != &queue) {
        m_whole = true;
        m_map = nullptr;
    }
    if (m_whole)
        return {};
    const bool isNew = !m_map;
    if (isNew && !makeMap(queue)) {
        m_whole = true;
        return {.overBudget = true};
    }
    if (m_missing.size() > mostFills)
        m_missing = {{m_missing.begin()->first, m_missing.rbegin()->second}};
    return {m_map, isNew && m_clearingQueue ? bytesOfMap(m_words) : 0, m_missing, m_version};
}

void WrittenMap::noteWriter(Writer writer) {
    const std::lock_guard lock(m_mutex);
    writer.fillsList |= m_writer.fillsList;
    writer.scatters |= m_writer.scatters;
    m_writer = writer;
}

WrittenMap::ForRead WrittenMap::forRead(const QueueChecks* queue) {
    constexpr Word firstReads = 16;
    const std::lock_guard lock(m_mutex);
    if (!m_map || m_writer.token == 0 || m_writer.fillsList || (m_clearingQueue && m_clearingQueue != queue))
        return {};
    ++m_reads;
    return m_reads <= firstReads || std::has_single_bit(m_reads) ? ForRead{m_map, m_missing, m_writer}
                                                                 : ForRead();
}

void WrittenMap::confirm(Word version) {
    const std::lock_guard lock(m_mutex);
    m_clearingQueue = nullptr;
    if (version == m_version)
        m_missing.clear();
}

} // namespace clscope::capture
