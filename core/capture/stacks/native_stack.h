#pragma once

#include <cstdint>
#include <map>
#include <vector>

namespace clscope::capture {

/// Takes one thread's native stacks, at a few nanoseconds a frame for a stack that it has seen before.
///
/// A new stack is unwound by libgcc, which takes microseconds, and the place of each return address is noted.
/// A function's frame has the same size at the same instruction, so where the next return address lies
/// follows from the ones before it. The next time, reading those places down a trie is enough to recognise
/// the stack. Unlike libunwind, this needs no descriptors, which the program may close and reuse under it.
class NativeStacks {
public:
    using Addresses = std::vector<std::uintptr_t>;

    /// The calling stack, numbered from 1.
    std::uint32_t take();
    /// Its return addresses, innermost first.
    const Addresses& addresses(std::uint32_t stack) const { return *m_stacks[stack - 1]; }
    std::size_t size() const { return m_stacks.size(); }

private:
    struct Node {
        std::uintptr_t address = 0; ///< A return address; for a root, the place of the first. Zero when free.
        const std::uintptr_t* next = nullptr;
        Node* usualChild = nullptr; ///< The one taken last, which spares the hash lookup.
        std::uint32_t parent = 0;
        std::uint32_t stack = 0; ///< Set where a stack ends.
    };

    std::size_t probe(std::uint32_t parent, std::uintptr_t address) const;
    std::uint32_t learn(const std::uintptr_t* firstPlace);
    void remember(const std::vector<const std::uintptr_t*>& places, std::uint32_t stack);

    std::vector<Node> m_nodes = std::vector<Node>(1 << 9);
    std::size_t m_used = 0;
    std::map<Addresses, std::uint32_t> m_numbers;
    std::vector<const Addresses*> m_stacks;
};

} // namespace clscope::capture
