#pragma once

#include "core/lab/emit/host_program.h"

/// The constants in a host program by their names in CL/cl.h, less the prefix that the caller supplies.
namespace clscope::lab {

/// "READ_ONLY | COPY_HOST_PTR", each after the prefix.
std::string memoryFlagsText(const HostBuffer& buffer, std::string_view prefix);
std::string_view channelOrderName(std::uint32_t order); ///< "RGBA"
std::string_view channelTypeName(std::uint32_t type);   ///< "UNORM_INT8"
std::string_view addressingName(std::uint32_t mode);    ///< "CLAMP_TO_EDGE"
std::string_view filterName(std::uint32_t mode);        ///< "LINEAR"

} // namespace clscope::lab
