#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace clscope::devices {

struct Property {
    std::string group; ///< "Memory"
    std::string label; ///< "Global memory"
    std::string query; ///< "CL_DEVICE_GLOBAL_MEM_SIZE"
    std::string text;  ///< "16 GiB"
    std::variant<std::string, std::uint64_t, bool, std::vector<std::uint64_t>> value;
};

struct Device {
    std::string id; ///< "0:1": its platform's index and its own, as --device takes them.
    std::string name;
    std::string summary; ///< "CPU, 8 compute units, 16 GiB"
    /// Those that the driver answered, group by group.
    std::vector<Property> properties;
};

struct Platform {
    std::string name;
    std::vector<Property> properties;
    std::vector<Device> devices;
    std::string advice; ///< What to do, when it has no device.
};

struct Inventory {
    std::vector<Platform> platforms;
    std::string advice; ///< What to do, when there is no platform.
};

/// Whether `part` occurs in the text, in any letter case.
bool mentions(std::string_view text, std::string_view part);
/// The text of the property with that query; empty if the driver did not answer it.
std::string textOf(const std::vector<Property>& properties, std::string_view query);

/// The device that "P:D" or a part of a device's or platform's name stands for. An empty choice is the first
/// GPU, or else the first device. Throws Error with the devices there are.
const Device& choose(const Inventory& inventory, std::string_view choice);

std::string toJson(const Inventory& inventory);
Inventory fromJson(std::string_view json); ///< Throws Error.

} // namespace clscope::devices
