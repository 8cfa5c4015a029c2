#pragma once

#include "core/api/kernel_types.h"
#include "core/api/opencl.h"

namespace clscope::api {

/// How an image's pixel is stored. One whose channels are packed into bits counts as its bytes.
inline ElementType storedTypeOf(std::uint32_t channelType, std::uint64_t pixelBytes) {
    const auto scalar = [channelType] {
        switch (channelType) {
        case CL_SNORM_INT8:
        case CL_SIGNED_INT8: return Scalar::Char;
        case CL_SNORM_INT16:
        case CL_SIGNED_INT16: return Scalar::Short;
        case CL_UNORM_INT16:
        case CL_UNSIGNED_INT16: return Scalar::UShort;
        case CL_SIGNED_INT32: return Scalar::Int;
        case CL_UNSIGNED_INT32: return Scalar::UInt;
        case CL_HALF_FLOAT: return Scalar::Half;
        case CL_FLOAT: return Scalar::Float;
        default: return Scalar::UChar;
        }
    }();
    const std::uint64_t width = pixelBytes / bytesOf(scalar);
    return {scalar, width == 2 || width == 4 ? static_cast<int>(width) : 1};
}

} // namespace clscope::api
