#include "core/capture/instrument/builders.h"

#include "core/base/wire.h"
#include "core/capture/connection.h"
#include "core/capture/process_state.h"
#include "core/twin/builder.h"
#include "core/twin/unseen_process.h"

#include <dlfcn.h>
#include <unistd.h>

#include <filesystem>

namespace clscope::capture {
namespace {

struct Builders {
    std::atomic<Word> running = 0;
    std::atomic<bool> haveFailed = false;
};

const std::vector<std::string>& environment() {
    static const auto* kept = [] {
        auto* variables = new std::vector<std::string>;
        for (char** each = environ; each && *each; ++each)
            if (const std::string_view variable = *each; !variable.starts_with("LD_PRELOAD="))
                variables->emplace_back(variable);
        return variables;
    }();
    return *kept;
}

twin::BuildRequest requestFor(cl_device_id device) {
    Dl_info library{};
    dladdr(reinterpret_cast<void*>((*reinterpret_cast<cl_icd_dispatch**>(device))->clGetDeviceInfo),
           &library);
    const auto platform = valueAnswer<cl_platform_id>(driver.clGetDeviceInfo, device, CL_DEVICE_PLATFORM);
    std::array<cl_device_id, 64> devices{};
    driver.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, devices.size(), devices.data(), nullptr);
    return {.driver = library.dli_fname ? library.dli_fname : "",
            .device = static_cast<std::uint32_t>(std::ranges::find(devices, device) - devices.begin()),
            .deviceName = textAnswer(driver.clGetDeviceInfo, device, CL_DEVICE_NAME)};
}

std::string binaryIn(std::string_view answer) try {
    return wire::take<std::string>(answer);
} catch (const std::runtime_error&) {
    return {};
}

} // namespace

void prepareBuilders() {
    environment();
}

std::string buildElsewhere(cl_device_id device, const DeviceTraits& traits, const twin::Twin& twin,
                           const std::string& options) {
    constexpr std::size_t fewestPlaces = 24; // A smaller twin is built sooner than a process has a context.
    constexpr Word memoryForEach = Word{6} << 30; // Each context takes some of the device's memory.
    auto& builders = processState<Builders>();
    if (traits.target != twin::Target::Nvidia || twin.places.size() < fewestPlaces || builders.haveFailed)
        return {};
    twin::BuildRequest request = requestFor(device);
    request.source = twin.source;
    request.options = options;
    std::string question, binary;
    wire::put(question, request);
    const auto program = std::filesystem::path(settings.compiler.data()).replace_filename("clscope-builder");
    if (++builders.running <= traits.memoryBytes / memoryForEach) {
        binary =
            binaryIn(twin::runUnseen(program, "-", question, std::chrono::minutes(10), environment()).output);
        builders.haveFailed = binary.empty();
    }
    --builders.running;
    return binary;
}

} // namespace clscope::capture
