#pragma once

#include <cstdint>
#include <string_view>

namespace clscope::api {

/// Bytes of a scalar or vector type of OpenCL C, such as "uint4"; zero for a struct, a typedef or a pointer.
std::uint64_t sizeOfType(std::string_view type);

} // namespace clscope::api
