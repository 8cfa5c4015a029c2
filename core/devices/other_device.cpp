#include "core/devices/other_device.h"

#include "core/api/device_language.h"
#include "core/base/error.h"
#include "core/base/files.h"

#include <algorithm>
#include <fmt/core.h>

namespace clscope::devices {
namespace {

constexpr std::array<std::uint32_t, 17> limitQueries{
    CL_DEVICE_MAX_WORK_GROUP_SIZE,      CL_DEVICE_MAX_WORK_ITEM_SIZES,
    CL_DEVICE_LOCAL_MEM_SIZE,           CL_DEVICE_MAX_CONSTANT_ARGS,
    CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, CL_DEVICE_MAX_MEM_ALLOC_SIZE,
    CL_DEVICE_GLOBAL_MEM_SIZE,          CL_DEVICE_IMAGE_SUPPORT,
    CL_DEVICE_IMAGE2D_MAX_WIDTH,        CL_DEVICE_IMAGE2D_MAX_HEIGHT,
    CL_DEVICE_IMAGE3D_MAX_WIDTH,        CL_DEVICE_IMAGE3D_MAX_HEIGHT,
    CL_DEVICE_IMAGE3D_MAX_DEPTH,        CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
    CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,     CL_DEVICE_MEM_BASE_ADDR_ALIGN,
    CL_DEVICE_SVM_CAPABILITIES};

/// Programs may count on a quarter of the global memory for one buffer. The images are OpenCL 3.0's least.
api::OtherDevice modest() {
    return {std::string(modestDevice),
            {{CL_DEVICE_MAX_WORK_GROUP_SIZE, {256}},
             {CL_DEVICE_MAX_WORK_ITEM_SIZES, {256, 256, 256}},
             {CL_DEVICE_LOCAL_MEM_SIZE, {32 << 10}},
             {CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, {64 << 10}},
             {CL_DEVICE_MAX_MEM_ALLOC_SIZE, {256 << 20}},
             {CL_DEVICE_GLOBAL_MEM_SIZE, {1 << 30}},
             {CL_DEVICE_IMAGE2D_MAX_WIDTH, {16384}},
             {CL_DEVICE_IMAGE2D_MAX_HEIGHT, {16384}},
             {CL_DEVICE_IMAGE3D_MAX_WIDTH, {2048}},
             {CL_DEVICE_IMAGE3D_MAX_HEIGHT, {2048}},
             {CL_DEVICE_IMAGE3D_MAX_DEPTH, {2048}}}};
}

std::vector<std::uint64_t> numbersOf(const Property& property) {
    if (const auto* list = std::get_if<std::vector<std::uint64_t>>(&property.value))
        return *list;
    if (const auto* number = std::get_if<std::uint64_t>(&property.value))
        return {*number};
    if (const auto* truth = std::get_if<bool>(&property.value))
        return {*truth ? 1U : 0U};
    throw Error(fmt::format("the value of {} is text, and must be a number", property.query));
}

api::OtherDevice limitsOf(const Device& device) {
    api::OtherDevice other{device.name.empty() ? device.id : device.name};
    for (const Property& property : device.properties) {
        for (const std::uint32_t query : limitQueries)
            if (property.query == api::constantName(query))
                other.limits.push_back({query, numbersOf(property)});
        if (const auto* text = std::get_if<std::string>(&property.value);
            text && property.query == "CL_DEVICE_EXTENSIONS") {
            other.listsExtensions = true;
            other.extensions = api::extensionsIn(*text);
        }
    }
    // A device before OpenCL 2.0 does not know the query.
    if (!other.limit(CL_DEVICE_SVM_CAPABILITIES))
        other.limits.push_back({CL_DEVICE_SVM_CAPABILITIES, {0}});
    if (other.name.empty() || other.limit(CL_DEVICE_MAX_WORK_GROUP_SIZE).value_or(0) == 0 ||
        !other.listsExtensions)
        throw Error(fmt::format(
            "its device {} lacks a name, CL_DEVICE_MAX_WORK_GROUP_SIZE or CL_DEVICE_EXTENSIONS", device.id));
    return other;
}

} // namespace

Inventory inventoryIn(const std::filesystem::path& file) {
    constexpr std::uint64_t largestFile = 16 << 20;
    Inventory inventory = fromJson(readFile(file, largestFile));
    if (std::ranges::all_of(inventory.platforms, [](const Platform& each) { return each.devices.empty(); }))
        throw Error("it lists no device");
    return inventory;
}

api::OtherDevice otherDeviceNamed(const std::string& choice, const std::filesystem::path& folder) {
    if (choice == modestDevice)
        return modest();

    // The file's own name may have colons, so it is the longest part that exists.
    std::size_t end = choice.size();
    for (std::error_code ignored; !exists(folder / choice.substr(0, end), ignored);) {
        end = end == 0 ? std::string::npos : choice.rfind(':', end - 1);
        if (end == std::string::npos || end == 0)
            throw Error(
                fmt::format("--as-device takes '{}' or a file from `clscope devices --json`, and there "
                            "is no file '{}'",
                            modestDevice, choice));
    }
    const std::string file = choice.substr(0, end);
    try {
        const Inventory inventory = inventoryIn(folder / file);
        return limitsOf(choose(inventory, end < choice.size() ? choice.substr(end + 1) : ""));
    } catch (const Error& error) {
        throw Error(fmt::format("--as-device can't use {}: {}", file, error.what()));
    }
}

} // namespace clscope::devices
