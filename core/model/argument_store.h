#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace clscope::model {

/// The arguments of all calls, as packed lists of words. A list that was added recently is stored only once,
/// so a loop of equal calls costs nothing here, and equal handles from add() mean equal arguments.
class ArgumentStore {
public:
    std::uint32_t add(std::span<const std::uint64_t> words);
    void read(std::uint32_t handle, std::vector<std::uint64_t>& words) const;

private:
    struct Recent {
        std::uint32_t handle = 0;
        std::uint32_t hash = 0; ///< Spares a look at a list that is long out of the processor's cache.
    };

    const std::uint8_t* packedAt(std::uint32_t handle) const;

    std::vector<std::vector<std::uint8_t>> m_blocks;
    std::vector<Recent> m_recent;
    std::vector<std::uint8_t> m_packed;
};

} // namespace clscope::model
