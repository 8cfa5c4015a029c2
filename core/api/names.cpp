#include "core/api/names.h"

#include "core/api/opencl.h"

#include <charconv>

namespace clscope::api {
namespace {

struct Named {
    std::int64_t value;
    std::string_view name;
};

constexpr Named constants[] = {
    {0, "CL_SUCCESS"},
#include "constant_names.inc"
};

#define NAMED(constant)                                                                                      \
    Named {                                                                                                  \
        constant, #constant                                                                                  \
    }
constexpr std::array memFlags{NAMED(CL_MEM_READ_WRITE),      NAMED(CL_MEM_WRITE_ONLY),
                              NAMED(CL_MEM_READ_ONLY),       NAMED(CL_MEM_USE_HOST_PTR),
                              NAMED(CL_MEM_ALLOC_HOST_PTR),  NAMED(CL_MEM_COPY_HOST_PTR),
                              NAMED(CL_MEM_HOST_WRITE_ONLY), NAMED(CL_MEM_HOST_READ_ONLY),
                              NAMED(CL_MEM_HOST_NO_ACCESS),  NAMED(CL_MEM_SVM_FINE_GRAIN_BUFFER),
                              NAMED(CL_MEM_SVM_ATOMICS),     NAMED(CL_MEM_KERNEL_READ_AND_WRITE)};
constexpr std::array mapFlags{NAMED(CL_MAP_READ), NAMED(CL_MAP_WRITE), NAMED(CL_MAP_WRITE_INVALIDATE_REGION)};
constexpr std::array queueFlags{NAMED(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE),
                                NAMED(CL_QUEUE_PROFILING_ENABLE), NAMED(CL_QUEUE_ON_DEVICE),
                                NAMED(CL_QUEUE_ON_DEVICE_DEFAULT)};
constexpr std::array migrationFlags{NAMED(CL_MIGRATE_MEM_OBJECT_HOST),
                                    NAMED(CL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED)};
constexpr std::array deviceTypes{NAMED(CL_DEVICE_TYPE_ALL),         NAMED(CL_DEVICE_TYPE_DEFAULT),
                                 NAMED(CL_DEVICE_TYPE_CPU),         NAMED(CL_DEVICE_TYPE_GPU),
                                 NAMED(CL_DEVICE_TYPE_ACCELERATOR), NAMED(CL_DEVICE_TYPE_CUSTOM)};
#undef NAMED

std::span<const Named> flagsOf(Type type) {
    switch (type) {
    case Type::MemFlags: return memFlags;
    case Type::MapFlags: return mapFlags;
    case Type::QueueFlags: return queueFlags;
    case Type::MigrationFlags: return migrationFlags;
    case Type::DeviceType: return deviceTypes;
    default: return {};
    }
}

std::string_view lookUp(std::int64_t value) {
    for (const Named& constant : constants)
        if (constant.value == value)
            return constant.name;
    return {};
}

std::string hexadecimal(std::uint64_t value) {
    std::array<char, 16> digits{};
    return "0x" + std::string(digits.begin(), std::to_chars(digits.begin(), digits.end(), value, 16).ptr);
}

std::size_t channelCount(std::uint32_t order) {
    switch (order) {
    case CL_R:
    case CL_A:
    case CL_INTENSITY:
    case CL_LUMINANCE:
    case CL_DEPTH: return 1;
    case CL_RG:
    case CL_RA:
    case CL_Rx: return 2;
    case CL_RGB:
    case CL_RGx:
    case CL_sRGB: return 3;
    default: return 4;
    }
}

} // namespace

std::string errorName(int code) {
    const std::string_view name = code <= 0 ? lookUp(code) : "";
    return name.empty() ? "error " + std::to_string(code) : std::string(name);
}

std::string constantName(std::uint64_t value) {
    const auto number = static_cast<std::int64_t>(value);
    const std::string_view name = number > 0 ? lookUp(number) : "";
    return name.empty() ? hexadecimal(value) : std::string(name);
}

std::string flagNames(Type type, std::uint64_t flags) {
    std::string text;
    const auto add = [&](std::string_view name) { text.append(text.empty() ? "" : " | ").append(name); };
    for (const Named& flag : flagsOf(type)) {
        const auto bits = static_cast<std::uint64_t>(flag.value);
        if ((flags & bits) == bits) {
            add(flag.name);
            flags &= ~bits;
        }
    }
    if (flags != 0)
        add(hexadecimal(flags));
    return text.empty() ? "0" : text;
}

const KindTraits& traitsOf(ObjectKind kind) {
    static constexpr std::array traits{
#define CL_KIND(kind, ...) KindTraits{__VA_ARGS__},
#include "core/api/object_kinds.inc"
    };
    return traits[static_cast<std::size_t>(kind)];
}

std::string_view kindName(CommandKind kind) {
    switch (kind) {
    case CommandKind::Kernel: return "kernel";
    case CommandKind::NativeKernel: return "native kernel";
    case CommandKind::Read: return "read";
    case CommandKind::Write: return "write";
    case CommandKind::Copy: return "copy";
    case CommandKind::Fill: return "fill";
    case CommandKind::Map: return "map";
    case CommandKind::Unmap: return "unmap";
    case CommandKind::Migrate: return "migrate";
    case CommandKind::Marker: return "marker";
    case CommandKind::Barrier: return "barrier";
    case CommandKind::Free: return "free";
    case CommandKind::Acquire: return "acquire";
    case CommandKind::Release: return "release";
    case CommandKind::CommandBuffer: return "command buffer";
    case CommandKind::Signal: return "signal";
    case CommandKind::Wait: return "wait";
    case CommandKind::None: break;
    }
    return "none";
}

int invalidHandleCode(const Parameter& parameter) {
    return parameter.type == Type::WaitList && parameter.mayBeNull ? CL_INVALID_EVENT_WAIT_LIST
                                                                   : traitsOf(parameter.kind).invalidHandle;
}

std::size_t pixelBytes(std::uint32_t channelOrder, std::uint32_t channelType) {
    switch (channelType) {
    case CL_UNORM_SHORT_565:
    case CL_UNORM_SHORT_555: return 2;
    case CL_UNORM_INT_101010:
    case CL_UNORM_INT_101010_2: return 4;
    case CL_SNORM_INT8:
    case CL_UNORM_INT8:
    case CL_SIGNED_INT8:
    case CL_UNSIGNED_INT8: return channelCount(channelOrder);
    case CL_SNORM_INT16:
    case CL_UNORM_INT16:
    case CL_SIGNED_INT16:
    case CL_UNSIGNED_INT16:
    case CL_HALF_FLOAT: return 2 * channelCount(channelOrder);
    case CL_SIGNED_INT32:
    case CL_UNSIGNED_INT32:
    case CL_FLOAT: return 4 * channelCount(channelOrder);
    default: return 0;
    }
}

} // namespace clscope::api
