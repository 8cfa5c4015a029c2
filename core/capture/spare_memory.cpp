#include "core/capture/spare_memory.h"

#include "core/session/shared_memory.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <filesystem>
#include <fstream>

namespace clscope::capture {
namespace {

constexpr Word noMemoryLimit = ~Word{0} / 2;

std::atomic<Word> ownMemory = 0;

/// The tightest limit of the process's control group and those above it, as containers and batch jobs set.
Word limitOfControlGroup() {
    std::ifstream groups("/proc/self/cgroup");
    Word tightest = noMemoryLimit;
    for (std::string line; std::getline(groups, line);) {
        if (!line.starts_with("0::/"))
            continue;
        for (std::filesystem::path group = line.substr(4);; group = group.parent_path()) {
            if (Word limit = 0; std::ifstream("/sys/fs/cgroup" / group / "memory.max") >> limit)
                tightest = std::min(tightest, limit);
            if (!group.has_relative_path())
                break;
        }
    }
    return tightest;
}

Word memoryLeft() {
    static const Word ofGroup = limitOfControlGroup();
    rlimit addresses{}, data{};
    getrlimit(RLIMIT_AS, &addresses);
    getrlimit(RLIMIT_DATA, &data);
    if (std::min<Word>({ofGroup, addresses.rlim_cur, data.rlim_cur}) >= noMemoryLimit)
        return noMemoryLimit;
    Word mapped = 0, resident = 0, other = 0, writable = 0;
    std::ifstream("/proc/self/statm") >> mapped >> resident >> other >> other >> other >> writable;
    const auto left = [](Word limit, Word pages) { return limit - std::min(limit, pages * getpagesize()); };
    return std::min(
        {left(ofGroup, resident), left(addresses.rlim_cur, mapped), left(data.rlim_cur, writable)});
}

} // namespace

Word spareMemory() {
    constexpr Nanoseconds goodFor = 5'000'000;
    static std::atomic<Nanoseconds> askedAt = 0;
    static std::atomic<Word> share = 0;
    const Word taken = ownMemory;
    if (const Nanoseconds now = session::monotonicNow(); now - askedAt > goodFor) {
        share = (memoryLeft() + taken) / 4;
        askedAt = now;
    }
    return std::max<Word>(share, taken) - taken;
}

void countOwnMemory(std::int64_t bytes) {
    ownMemory += bytes;
}

} // namespace clscope::capture
