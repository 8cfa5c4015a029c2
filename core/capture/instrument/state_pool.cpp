#include "core/capture/instrument/state_pool.h"

#include <algorithm>

namespace clscope::capture {

StatePool::StatePool(cl_context context, cl_device_id device, bool inOrder)
    : m_context(context), m_inOrder(inOrder),
      m_budget(std::min(valueAnswer<Word>(driver.clGetDeviceInfo, device, CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                        valueAnswer<Word>(driver.clGetDeviceInfo, device, CL_DEVICE_GLOBAL_MEM_SIZE) / 8)) {}

Word StatePool::room() const {
    constexpr Word least = 1 << 20;
    Word used = 0;
    for (const Entry& entry : m_entries)
        used += isFree(entry) ? 0 : entry.bytes;
    return std::max(m_budget - std::min(used, m_budget), least);
}

std::shared_ptr<_cl_mem> StatePool::take(Word bytes) {
    for (const Entry& entry : m_entries)
        if (isFree(entry) && entry.bytes >= bytes)
            return entry.buffer;
    std::erase_if(m_entries, [this](const Entry& entry) { return isFree(entry); });
    cl_mem made = driver.clCreateBuffer(m_context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    return made ? m_entries.emplace_back(Entry{{made, Releaser()}, bytes}).buffer : nullptr;
}

} // namespace clscope::capture
