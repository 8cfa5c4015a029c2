#pragma once

#include "core/capture/contents/value_layout.h"

namespace clscope::capture {

/// A memory object's part in a command.
struct MemoryUse {
    TrackedPointer object;
    ValueLayout layout; ///< That of the kernel's parameter.
    Word argument = 0;  ///< Plus one; zero for a transfer.
    Word firstStep = 0;
    Word lastStep = 0; ///< The last launch that may write it.
    bool writes = false;
    bool isInput = false;            ///< Of a launch.
    bool isSource = false;           ///< Of a transfer.
    std::optional<api::Region> part; ///< What a transfer writes, if that is not all of it.
};

/// Each object that can be measured, once. `views` has those of each launch, or none to go without types.
std::vector<MemoryUse> memoryUsesOf(const Invocation& call, const Work& work,
                                    std::span<const ParameterViews> views);

} // namespace clscope::capture
