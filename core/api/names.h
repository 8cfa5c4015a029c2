#pragma once

#include "core/api/signature.h"

#include <string>

namespace clscope::api {

/// "CL_INVALID_CONTEXT" for -34; "error -9999" for a code that has no name.
std::string errorName(int code);

/// "CL_DEVICE_NAME" for 0x102B; the number in hexadecimal when it has no name.
std::string constantName(std::uint64_t value);

/// "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR", or "0". `type` is one of the flag types, or DeviceType.
std::string flagNames(Type type, std::uint64_t flags);

std::string_view kindName(ObjectKind kind);  ///< "buffer", "queue", "svm", ...: also the JSON keys.
std::string_view kindName(CommandKind kind); ///< "kernel", "read", ...

/// Buffers, images and pipes are all cl_mem.
constexpr ObjectKind handleKind(ObjectKind kind) {
    return kind == ObjectKind::Image || kind == ObjectKind::Pipe ? ObjectKind::Buffer : kind;
}

/// Whether an extension function that is not in the call table may, going by its name, create such an object.
bool extensionMayCreate(std::string_view function, ObjectKind kind);

/// Bytes of one pixel; 0 for a format that is not known.
std::size_t pixelBytes(std::uint32_t channelOrder, std::uint32_t channelType);

} // namespace clscope::api
