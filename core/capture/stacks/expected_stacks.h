#pragma once

#include "core/capture/stacks/native_stack.h"
#include "core/capture/stacks/runtime.h"

namespace clscope::capture {

/// In a loop, one stack follows another in the same order each time. This keeps the two that have last
/// followed each, with their frames side by side, so that most are recognised by comparing a few words.
class ExpectedStacks {
public:
    using Positions = std::span<const Runtime::Position>;

    /// The calling stack's number if it is one that is expected now, and otherwise zero.
    std::uint32_t recognise(const void* frame, Positions positions);
    /// For a stack that was not: `native` has just taken it.
    void add(std::uint32_t number, const NativeStacks& native, Positions positions);
    /// For when numbers are given out afresh.
    void clear();

private:
    struct Stack {
        std::array<std::uint32_t, 2> followers{};
        std::uint32_t first = 0; ///< In `m_frames`. The runtime's positions follow the native frames.
        std::uint16_t depth = 0; ///< Zero while its frames are not kept.
        std::uint8_t positions = 0;
        bool wasSeen = false;
    };

    bool isCalling(const Stack& stack, NativeStacks::Place firstPlace, Positions positions) const;

    std::vector<Stack> m_stacks = std::vector<Stack>(1); ///< By number.
    std::vector<Runtime::Position> m_frames; ///< A native one is a place and the return address there.
    std::uint32_t m_latest = 0;
};

} // namespace clscope::capture
