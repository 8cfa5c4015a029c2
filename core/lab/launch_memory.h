#pragma once

#include "core/model/model.h"

namespace clscope::lab {

/// Memory that one of a kept launch's arguments covers, or several that overlap.
struct MemoryBlock {
    model::ObjectId root;
    std::uint64_t offset = 0; ///< In the root.
    model::ObjectId object;   ///< The one that it is all of. None if it takes several to cover it.
    std::string before;
    std::string after;
};

/// Throws Error.
std::vector<MemoryBlock> memoryBlocksOf(const model::Model& model, const model::CapturedLaunch& launch);

/// Normalized coordinates, addressing mode and filter mode.
std::array<std::uint32_t, 3> samplerSettingsOf(const model::Model& model, model::ObjectId sampler);

} // namespace clscope::lab
