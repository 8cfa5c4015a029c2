#include "core/api/kernel_types.h"

#include "core/api/queries.h"

namespace clscope::api {
namespace {

constexpr std::array<std::pair<std::string_view, std::size_t>, scalarCount> scalars{{{"char", 1},
                                                                                     {"uchar", 1},
                                                                                     {"short", 2},
                                                                                     {"ushort", 2},
                                                                                     {"int", 4},
                                                                                     {"uint", 4},
                                                                                     {"long", 8},
                                                                                     {"ulong", 8},
                                                                                     {"half", 2},
                                                                                     {"float", 4},
                                                                                     {"double", 8}}};

} // namespace

const std::array<std::uint32_t, 5> kernelParameterQueries{
    CL_KERNEL_ARG_NAME, CL_KERNEL_ARG_TYPE_NAME, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
    CL_KERNEL_ARG_ACCESS_QUALIFIER, CL_KERNEL_ARG_TYPE_QUALIFIER};

std::size_t bytesOf(Scalar scalar) {
    return scalars[static_cast<std::size_t>(scalar)].second;
}

std::string ElementType::name() const {
    return std::string(scalars[static_cast<std::size_t>(scalar)].first) +
           (width > 1 ? std::to_string(width) : "");
}

std::optional<ElementType> builtInType(std::string_view name) {
    constexpr std::string_view sign = "unsigned ";
    const std::string spelled =
        name.starts_with(sign) ? 'u' + std::string(name.substr(sign.size())) : std::string(name);
    for (int scalar = 0; scalar < scalarCount; ++scalar)
        if (spelled.starts_with(scalars[scalar].first))
            for (const int width : {1, 2, 3, 4, 8, 16})
                if (const ElementType type{static_cast<Scalar>(scalar), width}; type.name() == spelled)
                    return type;
    return {};
}

void KernelParameter::learn(std::uint32_t query, std::string_view answer) {
    switch (query) {
    case CL_KERNEL_ARG_NAME:
        name = textIn(answer);
        if (name.starts_with("_cl_")) // PoCL renames whatever is named like a builtin function.
            name.erase(0, 4);
        break;
    case CL_KERNEL_ARG_TYPE_NAME: type = textIn(answer); break;
    case CL_KERNEL_ARG_ADDRESS_QUALIFIER: addressSpace = valueIn<std::uint32_t>(answer); break;
    case CL_KERNEL_ARG_ACCESS_QUALIFIER: access = valueIn<std::uint32_t>(answer); break;
    case CL_KERNEL_ARG_TYPE_QUALIFIER: typeQualifiers = valueIn<std::uint64_t>(answer); break;
    default: break;
    }
}

KernelParameter::Kind KernelParameter::kind() const {
    if (addressSpace == 0)
        return Kind::Unknown;
    if (typeQualifiers & CL_KERNEL_ARG_TYPE_PIPE)
        return Kind::Pipe;
    if (type.ends_with("_t")) {
        if (type == "sampler_t")
            return Kind::Sampler;
        if (type == "queue_t")
            return Kind::Queue;
        if (type.starts_with("image1d") || type.starts_with("image2d") || type.starts_with("image3d"))
            return Kind::Image;
    }
    switch (addressSpace) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL: return Kind::Global;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT: return Kind::Constant;
    case CL_KERNEL_ARG_ADDRESS_LOCAL: return Kind::Local;
    default: return Kind::Value;
    }
}

bool KernelParameter::takesMemory() const {
    const Kind own = kind();
    return own == Kind::Global || own == Kind::Constant || own == Kind::Image || own == Kind::Pipe;
}

bool KernelParameter::isReadOnly() const {
    if (kind() == Kind::Image)
        return access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    return addressSpace == CL_KERNEL_ARG_ADDRESS_CONSTANT || (typeQualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
}

bool KernelParameter::isWriteOnly() const {
    return access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY && kind() == Kind::Image;
}

std::optional<ElementType> KernelParameter::elementType() const {
    return builtInType(typeName());
}

} // namespace clscope::api
