#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace clscope::findings {

enum class Rule : std::uint8_t {
    UseAfterRelease,
    OverRelease,
    ContextMismatch,
    BuildFailure,
    OutOfBoundsWrite,
    ReadOnlyWritten,
    HostMemoryChanged,
    DeviceLost,
    ApiError,
    Crash,
    Blocked,
    Leak,
    Growth,
    NeverUnmapped,
    UsedWhileMapped,
    Unsynchronized,
    UninitializedRead,
    MemoryLimit,
    ObjectChurn,
    UnusedBuffer,
    RepeatedBuild,
    TinyWorkGroup
};

/// In the order of Rule. Scripts and suppression files rely on these.
inline constexpr auto ruleNames = std::to_array<std::string_view>({"use-after-release",
                                                                   "over-release",
                                                                   "context-mismatch",
                                                                   "build-failure",
                                                                   "out-of-bounds-write",
                                                                   "read-only-written",
                                                                   "host-memory-changed",
                                                                   "device-lost",
                                                                   "api-error",
                                                                   "crash",
                                                                   "blocked",
                                                                   "leak",
                                                                   "growth",
                                                                   "never-unmapped",
                                                                   "used-while-mapped",
                                                                   "unsynchronized",
                                                                   "uninitialized-read",
                                                                   "memory-limit",
                                                                   "object-churn",
                                                                   "unused-buffer",
                                                                   "repeated-build",
                                                                   "tiny-work-group"});

class Inspection;

// Each is a file in rules/. analyze() gives the order in which they run.
void findUsesAfterRelease(Inspection& inspection);
void findOverReleases(Inspection& inspection);
void findContextMismatches(Inspection& inspection);
void findBuildFailures(Inspection& inspection);
void findOutOfBoundsWrites(Inspection& inspection);
void findReadOnlyWrites(Inspection& inspection);
void findChangedHostMemory(Inspection& inspection);
void findLostDevices(Inspection& inspection);
void findApiErrors(Inspection& inspection);
void findCrashes(Inspection& inspection);
void findBlockedCalls(Inspection& inspection);
void findLeaks(Inspection& inspection);
void findGrowth(Inspection& inspection);
void findResidentGrowth(Inspection& inspection);
void findOpenMappings(Inspection& inspection);
void findUsesWhileMapped(Inspection& inspection);
void findUnsynchronizedAccesses(Inspection& inspection);
void findUninitializedReads(Inspection& inspection);
void findObjectChurn(Inspection& inspection);
void findUnusedBuffers(Inspection& inspection);
void findRepeatedBuilds(Inspection& inspection);
void findTinyWorkGroups(Inspection& inspection);
void findMemoryOverLimit(Inspection& inspection, std::uint64_t limit);

} // namespace clscope::findings
