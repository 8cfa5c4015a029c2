#pragma once

#include "core/base/units.h"
#include "core/capture/invocation.h"

#include <mutex>
#include <random>
#include <unordered_map>

namespace clscope::capture {

/// Decides which commands --device-timing auto and sampled time. Both take the first few of each kernel and
/// size, and all the later ones if those were long. Of the rest, `sampled` takes a random share, and `auto`
/// as many as it can pay for with a small share of the time that passes.
class Sampling {
public:
    /// Sampling goes by a kernel's name, because programs make the same kernel again and again.
    void addKernel(cl_kernel kernel, std::string_view name);

    /// The group of a command that is to be timed at this cost; zero for one that is not.
    Word choose(const Invocation& call, Nanoseconds cost);
    void addTime(Word group, Word nanoseconds);
    /// For what timing has cost beyond what choose() was told.
    void charge(Nanoseconds cost);

private:
    struct Group {
        std::uint64_t seen = 0;
        std::uint64_t measured = 0;
        double recentMean = 0;
    };

    Word groupOf(const Invocation& call);
    bool canAfford(Nanoseconds cost);

    std::mutex m_mutex;
    std::unordered_map<Word, Word> m_kernelNames;
    std::unordered_map<Word, Group> m_groups;
    std::minstd_rand m_random;
    Nanoseconds m_earnedUntil = 0;
    Nanoseconds m_credit = 0;
    Nanoseconds m_savingFor = 0; ///< The credit at which timing begins again. Zero while it goes on.
};

} // namespace clscope::capture
