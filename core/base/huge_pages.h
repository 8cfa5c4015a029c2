#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>

namespace clscope {

inline constexpr std::size_t hugePageBytes = 2 << 20;

/// For memory that is about to be filled for the first time. In small pages, that takes longer than most work
/// on it.
inline void preferHugePages(void* start, std::size_t bytes) {
    const std::size_t lead = -reinterpret_cast<std::uintptr_t>(start) % hugePageBytes;
    if (bytes >= lead + hugePageBytes)
        madvise(static_cast<char*>(start) + lead, (bytes - lead) / hugePageBytes * hugePageBytes,
                MADV_HUGEPAGE);
}

} // namespace clscope
