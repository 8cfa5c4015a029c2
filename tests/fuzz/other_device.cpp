#include "core/devices/other_device.h"

#include "core/base/error.h"
#include "core/base/files.h"

#include <unistd.h>

using namespace clscope;

/// The input is read as the file of --as-device.
extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const std::filesystem::path file =
        std::filesystem::temp_directory_path() / ("clscope-fuzz-" + std::to_string(getpid()));
    writeFile(file, {data, size});
    try {
        if (devices::otherDeviceNamed(file).limit(CL_DEVICE_MAX_WORK_GROUP_SIZE).value_or(0) == 0)
            std::abort();
    } catch (const Error&) {
        return 0;
    }
    return 0;
}
