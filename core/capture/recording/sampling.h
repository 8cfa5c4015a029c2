#pragma once

#include "core/capture/invocation.h"

#include <mutex>
#include <random>
#include <unordered_map>

namespace clscope::capture {

/// Decides which commands --device-timing sampled times: the first few of each kernel and size, then all the
/// later ones if those were long, and a random share if they were short.
class Sampling {
public:
    /// Sampling goes by a kernel's name, because programs make the same kernel again and again.
    void addKernel(cl_kernel kernel);

    /// The group of a command that is to be timed; zero for one that is not.
    Word choose(const Invocation& call);
    void addTime(Word group, Word nanoseconds);

private:
    struct Group {
        std::uint64_t seen = 0;
        std::uint64_t measured = 0;
        double recentMean = 0;
    };

    Word groupOf(const Invocation& call);

    std::mutex m_mutex;
    std::unordered_map<Word, Word> m_kernelNames;
    std::unordered_map<Word, Group> m_groups;
    std::minstd_rand m_random;
};

} // namespace clscope::capture
