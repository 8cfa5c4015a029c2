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
    std::vector<std::vector<std::uint8_t>> m_blocks;
    std::vector<std::uint32_t> m_recent;
    std::vector<std::uint8_t> m_packed;
};

} // namespace clscope::model
