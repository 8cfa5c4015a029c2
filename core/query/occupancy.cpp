#include "core/query/occupancy.h"

#include "core/base/units.h"
#include "core/query/line_costs.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope::query {
namespace {

/// What one multiprocessor holds at once, from the CUDA programming guide's table of compute capabilities.
struct UnitLimits {
    std::uint32_t capability;
    std::uint64_t warps, groups, localKibibytes;
};
constexpr std::array<UnitLimits, 15> unitLimits{{{30, 64, 16, 48},
                                                 {35, 64, 16, 48},
                                                 {50, 64, 32, 64},
                                                 {52, 64, 32, 96},
                                                 {60, 64, 32, 64},
                                                 {61, 64, 32, 96},
                                                 {70, 64, 32, 96},
                                                 {75, 32, 16, 64},
                                                 {80, 64, 32, 164},
                                                 {86, 48, 16, 100},
                                                 {87, 48, 16, 164},
                                                 {89, 48, 24, 100},
                                                 {90, 64, 32, 228},
                                                 {100, 64, 32, 228},
                                                 {120, 48, 24, 100}}};

std::uint64_t partsFor(std::uint64_t whole, std::uint64_t part) {
    return whole / part + (whole % part != 0 ? 1 : 0);
}

std::uint64_t groupsOf(const twin::Filling& filling) {
    const std::uint64_t smallestChosen = filling.isGpu ? twin::warpItems : 1;
    return partsFor(filling.workItems, filling.groupItems != 0 ? filling.groupItems : smallestChosen);
}

} // namespace

std::optional<Occupancy> occupancyOf(const twin::Profile& profile) {
    // Each quarter of a unit has registers of its own, and gives them to a warp eight a work-item at a time.
    constexpr std::uint64_t quarters = 4, registersOfQuarter = 16384, registerStep = 8, localStep = 128;
    const twin::Generated& generated = profile.generated;
    const auto* unit = std::ranges::find(unitLimits, generated.capability, &UnitLimits::capability);
    const std::uint64_t warps = partsFor(profile.filling.groupItems, twin::warpItems);
    if (generated.registers == 0 || unit == unitLimits.end() || warps == 0)
        return std::nullopt;
    const std::uint64_t reservedLocalBytes = generated.capability >= 80 ? 1024 : 0;
    const std::uint64_t localSteps =
        partsFor(generated.localBytes, localStep) + reservedLocalBytes / localStep;
    const std::array<std::pair<std::uint64_t, std::string_view>, 3> groups{
        {{std::min(unit->groups, unit->warps / warps), "group-size"},
         {registersOfQuarter /
              (partsFor(generated.registers, registerStep) * registerStep * twin::warpItems) * quarters /
              warps,
          "registers"},
         {unit->localKibibytes * 1024 / localStep / std::max<std::uint64_t>(localSteps, 1), "local-memory"}}};
    const auto& [fitting, limit] =
        *std::ranges::min_element(groups, {}, [](const auto& each) { return each.first; });
    return Occupancy{static_cast<double>(fitting * warps) / static_cast<double>(unit->warps),
                     fitting * warps == unit->warps ? "" : limit};
}

std::string describeResources(const twin::Profile& profile) {
    const twin::Generated& generated = profile.generated;
    if (generated.registers == 0)
        return {};
    std::string text =
        fmt::format("A work-item has {}{} and spills {}.", counted(generated.registers, "register"),
                    generated.stackBytes > 0
                        ? fmt::format(", keeps {} in private memory", formatBytes(generated.stackBytes))
                        : "",
                    generated.spillBytes > 0 ? formatBytes(generated.spillBytes) : "nothing");
    if (const std::optional<Occupancy> occupancy = occupancyOf(profile))
        text += fmt::format(
            " Its occupancy can reach {}{}.", percentOf(occupancy->share),
            occupancy->limitedBy.empty()          ? ""
            : occupancy->limitedBy == "registers" ? ", limited by its registers"
            : occupancy->limitedBy == "local-memory"
                ? fmt::format(", limited by a group's {} of local memory", formatBytes(generated.localBytes))
                : fmt::format(", limited by its groups of {}", profile.filling.groupItems));
    return text;
}

double filledShareOf(const twin::Filling& filling) {
    return filling.computeUnits == 0
               ? 1
               : std::min(static_cast<double>(groupsOf(filling)) / filling.computeUnits, 1.0);
}

std::string describeFilling(const twin::Filling& filling) {
    return fmt::format("{} for {}",
                       filling.groupItems != 0 ? counted(groupsOf(filling), "group")
                                               : counted(filling.workItems, "work-item"),
                       counted(filling.computeUnits, "compute unit"));
}

} // namespace clscope::query
