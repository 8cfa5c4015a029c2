#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace clscope::capture {

/// Adds a word to the hash by which a stack is recognised.
constexpr std::uint64_t mixed(std::uint64_t hash, std::uint64_t word) {
    return ((hash << 29 | hash >> 35) ^ word) * 0x9e37'79b9'7f4a'7c15;
}

/// Takes one thread's native stacks, at a few nanoseconds a frame for frames that it has seen before.
///
/// A stack with a new frame is unwound by libgcc, which takes microseconds, and the place of each return
/// address is noted. A function's frame has the same size at the same instruction, so a return address and
/// its place tell where the next one lies. From then on, reading those places is enough, also for a stack
/// that combines known frames in a new way. Unlike libunwind, this needs no descriptors, which the program
/// may close and reuse under it.
class NativeStacks {
public:
    static constexpr std::size_t maxFrames = 64;
    using Place = const std::uintptr_t*;
    using IsLast = bool (*)(std::uintptr_t address);

    /// A stack ends early at the first return address for which `isLast` holds.
    explicit NativeStacks(IsLast isLast = nullptr) : m_isLast(isLast) {}

    /// A hash of the calling stack, from the return address of the frame that ends at `frame` outwards.
    std::uint64_t take(const void* frame);
    /// The return addresses of the stack that was taken last, innermost first.
    std::span<const std::uintptr_t> addresses() const { return {m_addresses.data(), m_depth}; }
    /// Where each of them lies. Empty if that can't be relied on.
    std::span<const Place> places() const { return {m_places.data(), m_placesHold ? m_depth : 0}; }

private:
    struct Step {
        std::uintptr_t address = 0; ///< Zero when the entry is free.
        Place next = nullptr;       ///< Null for the outermost.
        Step* usualNext = nullptr;  ///< The one taken last, which spares the hash lookup.
        Place place = nullptr;
    };

    Step& stepAt(Place place, std::uintptr_t address);
    std::uint64_t learn(Place firstPlace);

    IsLast m_isLast;
    std::vector<Step> m_steps = std::vector<Step>(1 << 8);
    std::size_t m_used = 0;
    std::size_t m_depth = 0;
    std::array<std::uintptr_t, maxFrames> m_addresses{};
    std::array<Place, maxFrames> m_places{};
    bool m_placesHold = false;
};

} // namespace clscope::capture
