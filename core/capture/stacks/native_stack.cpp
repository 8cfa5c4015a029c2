#include "core/capture/stacks/native_stack.h"

#include <unwind.h>

#include <algorithm>
#include <utility>

namespace clscope::capture {
namespace {

constexpr std::size_t maxSteps = 1 << 17;

#ifdef __x86_64__
constexpr bool returnAddressEndsFrame = true;
#else
constexpr bool returnAddressEndsFrame = false; // Every stack is unwound in full.
#endif

/// It goes one frame past the limit, to learn where the last one leads.
struct Unwinding {
    const std::uintptr_t* firstPlace;
    NativeStacks::IsLast isLast;
    std::size_t depth = 0;
    std::array<std::uintptr_t, NativeStacks::maxFrames + 1> addresses{};
    std::array<const std::uintptr_t*, NativeStacks::maxFrames + 1> places{};
    bool placesHold = returnAddressEndsFrame; ///< False past a signal handler's frame.
};

[[gnu::no_sanitize("address", "thread")]] _Unwind_Reason_Code addFrame(_Unwind_Context* frame, void* data) {
    Unwinding& unwinding = *static_cast<Unwinding*>(data);
    const std::uintptr_t address = _Unwind_GetIP(frame);
    const auto* place = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(frame)) - 1;
    if (address == 0)
        return _URC_END_OF_STACK;
    if (unwinding.depth == 0 && place < unwinding.firstPlace)
        return _URC_NO_REASON;
    unwinding.placesHold = unwinding.placesHold && *place == address;
    unwinding.addresses[unwinding.depth] = address;
    unwinding.places[unwinding.depth++] = place;
    const bool ends =
        unwinding.depth > NativeStacks::maxFrames || (unwinding.isLast && unwinding.isLast(address));
    return ends ? _URC_END_OF_STACK : _URC_NO_REASON;
}

} // namespace

inline NativeStacks::Step& NativeStacks::stepAt(Place place, std::uintptr_t address) {
    const std::size_t mask = m_steps.size() - 1;
    std::size_t index = mixed(reinterpret_cast<std::uintptr_t>(place), address) >> 40 & mask;
    while (m_steps[index].address != 0 &&
           (m_steps[index].address != address || m_steps[index].place != place))
        index = (index + 1) & mask;
    return m_steps[index];
}

[[gnu::no_sanitize("address", "thread")]] std::uint64_t NativeStacks::take(const void* frame) {
    const auto* firstPlace = static_cast<Place>(frame) - 1;
    Step* step = &stepAt(firstPlace, *firstPlace);
    if (step->address == 0) [[unlikely]]
        return learn(firstPlace);
    std::uint64_t hash = 0;
    for (std::size_t depth = 0;; step = step->usualNext) {
        hash = mixed(hash, m_addresses[depth] = step->address);
        m_places[depth] = step->place;
        if (++depth == maxFrames || !step->next) {
            m_depth = depth;
            m_placesHold = true;
            return hash;
        }
        if (!step->usualNext || step->usualNext->address != *step->next) [[unlikely]] {
            Step& other = stepAt(step->next, *step->next);
            if (other.address == 0)
                return learn(firstPlace);
            step->usualNext = &other;
        }
    }
}

[[gnu::noinline]] std::uint64_t NativeStacks::learn(Place firstPlace) {
    Unwinding unwinding{firstPlace, m_isLast};
    _Unwind_Backtrace(addFrame, &unwinding);
    m_depth = std::min(unwinding.depth, maxFrames);
    m_placesHold = unwinding.placesHold && unwinding.places[0] == firstPlace;
    if (2 * (m_used + m_depth) > m_steps.size()) {
        m_steps.assign(std::min(4 * m_steps.size(), maxSteps), {});
        m_used = 0;
    }
    std::uint64_t hash = 0;
    for (std::size_t i = 0; i < m_depth; ++i) {
        hash = mixed(hash, m_addresses[i] = unwinding.addresses[i]);
        m_places[i] = unwinding.places[i];
        if (!m_placesHold)
            continue;
        Step& step = stepAt(unwinding.places[i], m_addresses[i]);
        m_used += step.address == 0;
        step = {m_addresses[i], unwinding.places[i + 1], nullptr, unwinding.places[i]};
    }
    return hash;
}

} // namespace clscope::capture
