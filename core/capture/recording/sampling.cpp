#include "core/capture/recording/sampling.h"

namespace clscope::capture {
namespace {

constexpr std::uint64_t alwaysTimed = 16;
constexpr std::uint64_t timedUntilKnown = 256; ///< For a program that enqueues far ahead of the device.
constexpr double longCommand = 250'000;        ///< ns. An event's 10 µs is then under 4%.
constexpr unsigned oneIn = 64;
constexpr std::size_t maxGroups = 1 << 16;

} // namespace

void Sampling::addKernel(cl_kernel kernel) {
    const Word name =
        std::hash<std::string>()(textAnswer(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME));
    const std::lock_guard lock(m_mutex);
    m_kernelNames[toWord(kernel)] = name;
}

Word Sampling::groupOf(const Invocation& call) {
    Word group = static_cast<Word>(call.function);
    const auto mix = [&group](Word word) { group = (group ^ word) * 0x9e3779b97f4a7c15 + 1; };
    const bool launches = call.has(Meaning::Kernel);
    mix(launches ? m_kernelNames[call.number(Meaning::Kernel)] : call.number(Meaning::Size));
    mix(call.number(Meaning::CommandBuffer));
    for (const Meaning sizes : {Meaning::GlobalSize, Meaning::LocalSize, Meaning::Region})
        for (const Word size : call.numbers(sizes))
            mix(size);
    return group | 1;
}

Word Sampling::choose(const Invocation& call) {
    const std::lock_guard lock(m_mutex);
    if (m_groups.size() >= maxGroups)
        m_groups.clear();
    const Word key = groupOf(call);
    Group& group = m_groups[key];
    const bool early = ++group.seen <= (group.measured == 0 ? timedUntilKnown : alwaysTimed);
    const bool isLong = group.recentMean >= longCommand;
    return early || isLong || m_random() / 1024 % oneIn == 0 ? key : 0;
}

void Sampling::addTime(Word key, Word nanoseconds) {
    const std::lock_guard lock(m_mutex);
    Group& group = m_groups[key];
    const auto weight = static_cast<double>(std::min(++group.measured, alwaysTimed));
    group.recentMean += (static_cast<double>(nanoseconds) - group.recentMean) / weight;
}

} // namespace clscope::capture
