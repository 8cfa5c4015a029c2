#include "core/capture/instrument/written_map.h"

#include <atomic>

namespace clscope::capture {
namespace {

constexpr Word budgetOfMaps = Word{2} << 30;
constexpr std::size_t mostFills = 64;

std::atomic<Word> bytesOfMaps = 0;

} // namespace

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

WrittenMap::ForLaunch WrittenMap::forLaunch(cl_context context) {
    const std::lock_guard lock(m_mutex);
    if (m_whole)
        return {};
    if (!m_map) {
        // It gets its contents at once. A command to clear it could be held up behind a user event.
        const Word bytes = m_words + 1;
        cl_mem made = nullptr;
        if (bytesOfMaps + bytes <= budgetOfMaps) {
            std::string marks(bytes, '\0');
            for (const auto& [first, end] : std::exchange(m_missing, {}))
                marks.replace(first, end - first, end - first, '\1');
            made = driver.clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, bytes, marks.data(), nullptr);
        }
        m_whole = !made;
        if (!made)
            return {.overBudget = true};
        bytesOfMaps += bytes;
        m_map.reset(made, [bytes](cl_mem map) {
            bytesOfMaps -= bytes;
            Releaser()(map);
        });
    }
    if (m_missing.size() > mostFills)
        m_missing = {{m_missing.begin()->first, m_missing.rbegin()->second}};
    return {m_map, m_missing, m_version};
}

void WrittenMap::confirm(Word version) {
    const std::lock_guard lock(m_mutex);
    if (version == m_version)
        m_missing.clear();
}

} // namespace clscope::capture
