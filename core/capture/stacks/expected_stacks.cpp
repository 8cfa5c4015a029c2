#include "core/capture/stacks/expected_stacks.h"

#include <algorithm>
#include <utility>

namespace clscope::capture {

/// Each place is read only once the frame inside it has matched, which proves that it is on the stack.
[[gnu::no_sanitize("address", "thread")]] inline bool
ExpectedStacks::isCalling(const Stack& stack, NativeStacks::Place firstPlace, Positions positions) const {
    const Runtime::Position* frame = m_frames.data() + stack.first;
    if (stack.depth == 0 || frame->first != reinterpret_cast<std::uintptr_t>(firstPlace) ||
        stack.positions != positions.size())
        return false;
    for (const auto* const end = frame + stack.depth; frame != end; ++frame)
        if (*reinterpret_cast<const std::int64_t*>(frame->first) != frame->second)
            return false;
    return std::equal(positions.begin(), positions.end(), frame);
}

[[gnu::no_sanitize("address", "thread")]] std::uint32_t ExpectedStacks::recognise(const void* frame,
                                                                                  Positions positions) {
    for (const std::uint32_t number : m_stacks[m_latest].followers)
        if (isCalling(m_stacks[number], static_cast<NativeStacks::Place>(frame) - 1, positions))
            return m_latest = number;
    return 0;
}

void ExpectedStacks::add(std::uint32_t number, const NativeStacks& native, Positions positions) {
    constexpr std::size_t mostFrames = 1 << 16;
    if (m_frames.size() > mostFrames)
        clear();
    m_stacks.resize(std::max<std::size_t>(m_stacks.size(), number + 1));
    auto& followers = m_stacks[std::exchange(m_latest, number)].followers;
    if (followers[0] != number)
        followers = {number, followers[0]};
    Stack& stack = m_stacks[number];
    const std::span<const NativeStacks::Place> places = native.places();
    // Most stacks of a program's start never come again.
    if (!std::exchange(stack.wasSeen, true) || places.empty())
        return;
    if (stack.depth != places.size() || stack.positions != positions.size()) {
        stack.first = m_frames.size();
        stack.depth = places.size();
        stack.positions = positions.size();
        m_frames.resize(m_frames.size() + places.size() + positions.size());
    }
    auto frame = m_frames.begin() + stack.first;
    for (std::size_t i = 0; i < places.size(); ++i)
        *frame++ = {reinterpret_cast<std::uintptr_t>(places[i]), native.addresses()[i]};
    std::ranges::copy(positions, frame);
}

void ExpectedStacks::clear() {
    *this = {};
}

} // namespace clscope::capture
