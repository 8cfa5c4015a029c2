#include "core/capture/instrument/buffer_pool.h"

namespace clscope::capture {

SharedBuffer BufferPool::take(Word bytes) {
    constexpr Word smallest = 64 << 10;
    bytes = std::max(bytes, smallest);
    const std::lock_guard lock(m_mutex);
    const auto fitting = std::ranges::find_if(m_entries, [bytes](const Entry& entry) {
        return entry.buffer.use_count() == 1 && entry.bytes >= bytes && entry.bytes / 4 <= bytes;
    });
    if (fitting != m_entries.end()) {
        std::rotate(m_entries.begin(), fitting, fitting + 1);
        return m_entries.front().buffer;
    }
    cl_mem made = driver.clCreateBuffer(m_context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
    return made ? m_entries.insert(m_entries.begin(), {{made, Releaser()}, bytes})->buffer : nullptr;
}

void BufferPool::trim() {
    constexpr std::size_t mostIdleBuffers = 64;
    const std::lock_guard lock(m_mutex);
    Word idleBytes = 0;
    std::size_t idleBuffers = 0;
    std::erase_if(m_entries, [&](const Entry& entry) {
        if (entry.buffer.use_count() > 1)
            return false;
        const bool stays = idleBytes + entry.bytes <= m_mostIdleBytes && ++idleBuffers <= mostIdleBuffers;
        idleBytes += stays ? entry.bytes : 0;
        return !stays;
    });
}

} // namespace clscope::capture
