#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <cstdint>
#include <new>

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

/// Gives huge pages to an array that fills one or more.
template <typename Value>
struct HugePageAllocator {
    using value_type = Value; // NOLINT(readability-identifier-naming): the standard's name.

    HugePageAllocator() = default;
    template <typename Other>
    explicit HugePageAllocator(const HugePageAllocator<Other>& /*other*/) {}

    Value* allocate(std::size_t count) {
        void* start = operator new(count * sizeof(Value), alignmentFor(count));
        preferHugePages(start, count * sizeof(Value));
        return static_cast<Value*>(start);
    }
    void deallocate(Value* start, std::size_t count) { operator delete(start, alignmentFor(count)); }
    bool operator==(const HugePageAllocator&) const = default;

private:
    static std::align_val_t alignmentFor(std::size_t count) {
        return std::align_val_t(count * sizeof(Value) >= hugePageBytes ? hugePageBytes : alignof(Value));
    }
};

} // namespace clscope
