#include "app/worker/kept_memory.h"

#include <algorithm>
#include <string_view>

namespace clscope::lab {

KeptMemory::KeptMemory(const DeviceMemory& memory) : m_memory(memory), m_copy(memory.copyOut()) {
    memory.readInto(m_before);
}

bool KeptMemory::isAsExpected(bool afterPart) {
    if (m_expected.size() != m_before.size())
        return true;
    m_memory.readInto(m_now);
    if (!afterPart)
        return m_now == m_expected;
    constexpr std::size_t block = 4096;
    for (std::size_t start = 0; start < m_now.size(); start += block) {
        if (m_now.compare(start, block, m_before, start, block) == 0)
            continue;
        for (std::size_t at = start; at < std::min(start + block, m_now.size()); ++at)
            if (m_now[at] != m_before[at] && m_now[at] != m_expected[at])
                return false;
    }
    return true;
}

} // namespace clscope::lab
