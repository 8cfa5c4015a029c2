#pragma once

#include "core/api/signature.h"

#include <optional>
#include <string>

namespace clscope::api {

/// "CL_INVALID_CONTEXT" for -34; "error -9999" for a code that has no name.
std::string errorName(int code);

/// "CL_DEVICE_NAME" for 0x102B; the number in hexadecimal when it has no name.
std::string constantName(std::uint64_t value);

/// "CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR", or "0". `type` is one of the flag types, or DeviceType.
std::string flagNames(Type type, std::uint64_t flags);

/// A row of object_kinds.inc.
struct KindTraits {
    std::string_view name; ///< "buffer", "queue", "svm", ...
    int invalidHandle;     ///< The error code for a bad handle of this kind.
    std::optional<Function> release;
    std::uint32_t referenceCountQuery;
};
const KindTraits& traitsOf(ObjectKind kind);

inline std::string_view kindName(ObjectKind kind) {
    return traitsOf(kind).name;
}
std::string_view kindName(CommandKind kind); ///< "kernel", "read", ...

/// The error code for a bad handle in this parameter.
int invalidHandleCode(const Parameter& parameter);

/// Bytes of one pixel; 0 for a format that is not known.
std::size_t pixelBytes(std::uint32_t channelOrder, std::uint32_t channelType);

} // namespace clscope::api
