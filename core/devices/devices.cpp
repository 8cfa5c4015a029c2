#include "core/devices/devices.h"

#include "core/base/error.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope::devices {

bool mentions(std::string_view text, std::string_view part) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return !std::ranges::search(text, part, {}, lower, lower).empty();
}

std::string textOf(const std::vector<Property>& properties, std::string_view query) {
    const auto found = std::ranges::find(properties, query, &Property::query);
    return found == properties.end() ? "" : found->text;
}

const Device& choose(const Inventory& inventory, std::string_view choice) {
    const Device* best = nullptr;
    int bestRank = 0;
    std::string offered;
    for (const Platform& platform : inventory.platforms) {
        const std::string platformText =
            platform.name + ' ' + textOf(platform.properties, "CL_PLATFORM_VERSION");
        for (const Device& device : platform.devices) {
            offered += fmt::format("{}{} {}", offered.empty() ? "" : "; ", device.id, device.name);
            const std::string type = textOf(device.properties, "CL_DEVICE_TYPE");
            int rank = 0;
            if (choice.empty())
                rank = type == "GPU" ? 2 : 1;
            else if (choice == device.id || choice == device.name)
                rank = 3;
            else if (mentions(device.name, choice))
                rank = 2;
            else if (mentions(platformText, choice) || mentions(type, choice))
                rank = 1;
            if (rank > bestRank) {
                best = &device;
                bestRank = rank;
            }
        }
    }
    if (best)
        return *best;
    if (offered.empty())
        throw Error(inventory.platforms.empty()
                        ? inventory.advice
                        : inventory.platforms[0].name + ": " + inventory.platforms[0].advice);
    throw Error(fmt::format("no device matches '{}'; the devices are: {}", choice, offered));
}

} // namespace clscope::devices
