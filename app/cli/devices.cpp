#include "core/devices/devices.h"
#include "app/cli/subcommand.h"
#include "core/lab/worker/worker.h"

#include <fmt/format.h>

namespace clscope::cli {
namespace {

void printProperties(const std::vector<devices::Property>& properties, int indent) {
    constexpr int valueColumn = 40;
    constexpr std::size_t valueWidth = 70;
    std::string_view group = "Platform";
    for (const devices::Property& property : properties) {
        if (std::exchange(group, property.group) != property.group)
            fmt::print("{:{}}{}\n", "", indent - 2, group);
        std::string_view label = property.label;
        std::string_view text = property.text;
        do {
            const std::size_t length = text.size() > valueWidth ? text.rfind(' ', valueWidth) : text.size();
            fmt::print("{:{}}{:{}}{}\n", "", indent, std::exchange(label, ""), valueColumn - indent,
                       text.substr(0, length));
            text = length < text.size() ? text.substr(length + 1) : "";
        } while (!text.empty());
    }
}

void printInventory(const devices::Inventory& inventory) {
    if (inventory.platforms.empty())
        fmt::print("{}\n", inventory.advice);
    for (std::size_t index = 0; const devices::Platform& platform : inventory.platforms) {
        fmt::print("{}Platform {}: {}\n", index > 0 ? "\n" : "", index, platform.name);
        ++index;
        printProperties(platform.properties, 2);
        if (platform.devices.empty())
            fmt::print("\n  {}\n", platform.advice);
        for (const devices::Device& device : platform.devices) {
            fmt::print("\n  Device {}: {} ({})\n", device.id, device.name, device.summary);
            printProperties(device.properties, 6);
        }
    }
}

const Subcommand devicesCommand("devices", [](CLI::App& app) -> Subcommand::Action {
    app.description("List the OpenCL platforms and devices, with their properties");
    const auto json = std::make_shared<bool>();
    app.add_flag("--json", *json, "Print JSON");
    return [json] {
        const std::atomic<bool> neverStopped = false;
        const devices::Inventory inventory = lab::listDevices(neverStopped);
        if (*json)
            fmt::print("{}\n", devices::toJson(inventory));
        else
            printInventory(inventory);
        return 0;
    };
});

} // namespace
} // namespace clscope::cli
