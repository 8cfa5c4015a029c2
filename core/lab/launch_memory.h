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

} // namespace clscope::lab
