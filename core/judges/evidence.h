#pragma once

#include "core/twin/twin.h"

#include <span>

/// The judges find in a twin's log what no work-item can see by itself. They are plain C++, and need no
/// device.
namespace clscope::judges {

/// The memory behind one of a launch's arguments.
struct ArgumentMemory {
    std::uint64_t bytes = 0;
    std::uint32_t allocation = 0; ///< Equal for arguments that lie in one buffer, and below 1,024.
    std::uint64_t origin = 0;     ///< In that buffer.
    bool isWriteOnly = false;
};

/// What a launch's events and faults refer to.
struct Evidence {
    const twin::Twin& twin;
    std::span<const ArgumentMemory> arguments; ///< One for each parameter.

    const twin::Site& siteAt(std::uint32_t place) const { return twin.sites[twin.places[place].site]; }
    const twin::Probe& probeAt(std::uint32_t place) const { return twin.probes[twin.places[place].site]; }
    /// Null unless the object is what a parameter points to.
    const ArgumentMemory* argumentOf(std::uint32_t object) const {
        const std::size_t index = object - std::size_t{twin::firstParameterObject};
        return index < arguments.size() ? &arguments[index] : nullptr;
    }
    std::uint64_t bytesOf(std::uint32_t object) const {
        return twin.objects[object].bytes + (argumentOf(object) ? argumentOf(object)->bytes : 0);
    }
};

} // namespace clscope::judges
