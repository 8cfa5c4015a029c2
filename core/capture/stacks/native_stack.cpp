#include "core/capture/stacks/native_stack.h"

#include <unwind.h>

namespace clscope::capture {
namespace {

constexpr std::size_t maxNativeFrames = 64;
constexpr std::size_t maxNodes = 1 << 17;

#ifdef __x86_64__
constexpr bool returnAddressEndsFrame = true;
#else
constexpr bool returnAddressEndsFrame = false; // Every stack is unwound in full.
#endif

struct Unwinding {
    const std::uintptr_t* firstPlace;
    NativeStacks::Addresses addresses;
    std::vector<const std::uintptr_t*> places;
    bool placesHold = returnAddressEndsFrame; ///< False past a signal handler's frame.
};

[[gnu::no_sanitize("address", "thread")]] _Unwind_Reason_Code addFrame(_Unwind_Context* frame, void* data) {
    Unwinding& unwinding = *static_cast<Unwinding*>(data);
    const std::uintptr_t address = _Unwind_GetIP(frame);
    const auto* place = reinterpret_cast<const std::uintptr_t*>(_Unwind_GetCFA(frame)) - 1;
    if (address == 0)
        return _URC_END_OF_STACK;
    if (unwinding.addresses.empty() && place < unwinding.firstPlace)
        return _URC_NO_REASON;
    unwinding.placesHold = unwinding.placesHold && *place == address;
    unwinding.addresses.push_back(address);
    unwinding.places.push_back(place);
    return unwinding.addresses.size() < maxNativeFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
}

} // namespace

inline std::size_t NativeStacks::probe(std::uint32_t parent, std::uintptr_t address) const {
    const std::size_t mask = m_nodes.size() - 1;
    std::size_t index = ((address + (std::uint64_t{parent} << 20)) * 0x9e3779b97f4a7c15 >> 40) & mask;
    while (m_nodes[index].address != 0 &&
           (m_nodes[index].address != address || m_nodes[index].parent != parent))
        index = (index + 1) & mask;
    return index;
}

[[gnu::noinline, gnu::no_sanitize("address", "thread")]] std::uint32_t NativeStacks::take() {
    const auto* firstPlace = static_cast<const std::uintptr_t*>(__builtin_frame_address(0)) + 1;
    Node* node = &m_nodes[probe(0, reinterpret_cast<std::uintptr_t>(firstPlace))];
    while (node->next) {
        const std::uintptr_t address = *node->next;
        Node* child = node->usualChild;
        if (!child || child->address != address) [[unlikely]] {
            child = &m_nodes[probe(static_cast<std::uint32_t>(node - m_nodes.data() + 1), address)];
            node->usualChild = child->address != 0 ? child : nullptr;
        }
        node = child;
    }
    std::uint32_t stack = node->stack;
    if (stack == 0)
        stack = learn(firstPlace);
    asm volatile("" : "+r"(stack)); // No tail call: this frame must still be there while it is unwound.
    return stack;
}

[[gnu::noinline]] std::uint32_t NativeStacks::learn(const std::uintptr_t* firstPlace) {
    Unwinding unwinding{firstPlace};
    _Unwind_Backtrace(addFrame, &unwinding);
    const auto [entry, isNew] = m_numbers.try_emplace(std::move(unwinding.addresses), m_stacks.size() + 1);
    if (isNew)
        m_stacks.push_back(&entry->first);
    if (unwinding.placesHold && !unwinding.places.empty() && unwinding.places.front() == firstPlace)
        remember(unwinding.places, entry->second);
    return entry->second;
}

void NativeStacks::remember(const std::vector<const std::uintptr_t*>& places, std::uint32_t stack) {
    if (2 * (m_used + places.size() + 1) > m_nodes.size()) {
        m_nodes.assign(std::min(4 * m_nodes.size(), maxNodes), {});
        m_used = 0;
    }
    const Addresses& returns = addresses(stack);
    std::uint32_t parent = 0;
    for (std::size_t i = 0; i <= places.size(); ++i) {
        const std::uintptr_t address = i == 0 ? reinterpret_cast<std::uintptr_t>(places[0]) : returns[i - 1];
        const std::size_t index = probe(parent, address);
        const bool last = i == places.size();
        m_used += m_nodes[index].address == 0;
        m_nodes[index] = {address, last ? nullptr : places[i], nullptr, parent, last ? stack : 0};
        parent = static_cast<std::uint32_t>(index + 1);
    }
}

} // namespace clscope::capture
