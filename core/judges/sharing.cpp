#include "core/judges/sharing.h"

#include <utility>

namespace clscope::judges {

void Sharing::clear() {
    ++m_generation;
    m_pages.clear();
    m_anyIsContested = false;
}

Sharing::Page& Sharing::addPage(std::uint64_t page) {
    if (2 * m_pages.size() >= m_table.size())
        for (const Entry& entry : std::exchange(m_table, std::vector<Entry>(4 * m_table.size())))
            if (entry.generation == m_generation)
                entryOf(entry.page) = entry;
    entryOf(page) = {page, static_cast<std::uint32_t>(m_pages.size()), m_generation};
    return m_pages.emplace_back();
}

} // namespace clscope::judges
