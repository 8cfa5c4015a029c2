#include "core/lab/emit/opencl_names.h"

#include "core/api/opencl.h"
#include "core/base/words.h"

namespace clscope::lab {

// CL/cl.h numbers each of these families in a row.

std::string memoryFlagsText(const HostBuffer& buffer, std::string_view prefix) {
    constexpr std::array<std::string_view, 10> names{
        "READ_WRITE",    "WRITE_ONLY", "READ_ONLY",       "USE_HOST_PTR",   "ALLOC_HOST_PTR",
        "COPY_HOST_PTR", "",           "HOST_WRITE_ONLY", "HOST_READ_ONLY", "HOST_NO_ACCESS"};
    cl_mem_flags flags = buffer.creation.flags;
    if (buffer.fill.kind != HostData::Kind::None && (flags & CL_MEM_USE_HOST_PTR) == 0)
        flags |= CL_MEM_COPY_HOST_PTR;
    std::vector<std::string> set;
    for (std::size_t bit = 0; bit < names.size(); ++bit)
        if ((flags >> bit & 1) != 0)
            set.push_back(std::string(prefix).append(names[bit]));
    return set.empty() ? "0" : joined(set, " | ");
}

std::string_view channelOrderName(std::uint32_t order) {
    constexpr std::array names{"R", "A", "RG", "RA", "RGB", "RGBA", "BGRA", "ARGB", "INTENSITY", "LUMINANCE"};
    return names.at(order - CL_R);
}

std::string_view channelTypeName(std::uint32_t type) {
    constexpr std::array names{
        "SNORM_INT8",      "SNORM_INT16",      "UNORM_INT8",     "UNORM_INT16",  "UNORM_SHORT_565",
        "UNORM_SHORT_555", "UNORM_INT_101010", "SIGNED_INT8",    "SIGNED_INT16", "SIGNED_INT32",
        "UNSIGNED_INT8",   "UNSIGNED_INT16",   "UNSIGNED_INT32", "HALF_FLOAT",   "FLOAT"};
    return names.at(type - CL_SNORM_INT8);
}

std::string_view addressingName(std::uint32_t mode) {
    constexpr std::array names{"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT", "MIRRORED_REPEAT"};
    return names.at(mode - CL_ADDRESS_NONE);
}

std::string_view filterName(std::uint32_t mode) {
    return mode == CL_FILTER_LINEAR ? "LINEAR" : "NEAREST";
}

} // namespace clscope::lab
