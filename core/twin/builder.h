#pragma once

#include <cstdint>
#include <string>
#include <tuple>

namespace clscope::twin {

/// What clscope-builder reads from its standard input. Its answer is the binary, or nothing if it fails.
struct BuildRequest {
    std::string driver;       ///< The path of the vendor's library.
    std::uint32_t device = 0; ///< Its place among the devices of the driver's first platform.
    std::string deviceName;
    std::string source;
    std::string options;

    auto fields() { return std::tie(driver, device, deviceName, source, options); }
};

} // namespace clscope::twin
