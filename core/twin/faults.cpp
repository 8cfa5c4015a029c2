#include "core/twin/faults.h"

#include <algorithm>
#include <utility>

namespace clscope::twin {

std::vector<Fault> faultsIn(const Report& report, const Twin& twin, std::span<const std::uint64_t> sizes) {
    std::vector<Slot> slots;
    std::ranges::copy_if(report.faults, std::back_inserter(slots),
                         [](const Slot& slot) { return slot.low != 0; });
    std::ranges::sort(slots, {}, [](const Slot& slot) { return std::pair(slot.key & 0xffff, slot.key); });

    std::vector<Fault> faults;
    for (const Slot& slot : slots) {
        const std::size_t site = slot.key & 0xffff, object = slot.key >> 20 & 0xfff, other = slot.key >> 32;
        const auto kind = static_cast<FaultKind>(slot.key >> 16 & 0xf);
        // A kernel can write anywhere through a pointer that has no bounds.
        if (std::max(site, other) >= twin.sites.size() || object >= twin.objects.size() ||
            kind < FaultKind::OutOfBounds || kind > FaultKind::MadeInf)
            continue;
        const std::uint64_t value = ~(slot.high << 32 | (slot.low & 0xffffffff));
        Fault fault{.kind = kind,
                    .site = twin.sites[site],
                    .object = twin.objects[object],
                    .item = ~slot.low >> 32,
                    .value = static_cast<std::int64_t>(value),
                    .furthest = slot.extra};
        if (fault.object.kind == Object::Kind::Argument) {
            fault.argument = static_cast<int>(object - firstParameterObject);
            fault.object.bytes += sizes[fault.argument];
        }
        if (kind == FaultKind::Race || kind == FaultKind::SameValue) {
            fault.other = twin.sites[other];
            fault.otherItem = slot.extra & 0xffffffff;
            fault.raceTraits = value >> 32;
            fault.value &= 0xffffffff;
        } else if (kind == FaultKind::Divergence) {
            fault.other = std::exchange(fault.site, twin.sites[fault.site.barrier]);
            fault.otherItem = value;
        } else if (kind == FaultKind::OutsideImage) {
            for (const int axis : {0, 1, 2})
                fault.pixel[axis] = (fault.value >> 20 * axis & 0xfffff) - (1 << 19);
        }
        faults.push_back(std::move(fault));
    }
    return faults;
}

} // namespace clscope::twin
