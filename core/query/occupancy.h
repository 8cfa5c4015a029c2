#pragma once

#include "core/twin/profile.h"

#include <optional>

/// How much of a device a launch can keep busy.
namespace clscope::query {

/// The share of a compute unit's warps that a kernel can have running at once.
struct Occupancy {
    double share = 0;
    std::string_view limitedBy; ///< "registers", "local-memory" or "group-size". Empty when it is full.
};
/// None unless the driver has told the kernel's registers, and the device is of a known kind.
std::optional<Occupancy> occupancyOf(const twin::Profile& profile);
/// "It uses 40 registers and spills none. Its occupancy is 75%, limited by its registers." Empty if not
/// known.
std::string describeResources(const twin::Profile& profile);

/// The share of the compute units that get a group. If the driver chooses the groups, the most that it could
/// be.
double filledShareOf(const twin::Filling& filling);
/// A launch that fills this share, or less, has too few groups.
inline constexpr double underfilledShare = 0.5;
/// "4 groups for 132 compute units", or "1 work-item for 8 compute units".
std::string describeFilling(const twin::Filling& filling);

} // namespace clscope::query
