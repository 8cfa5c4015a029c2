#include "core/api/limits.h"

#include <algorithm>

namespace clscope::api {

bool Demand::isBeyond(std::uint64_t limit) const {
    if (query == CL_DEVICE_MEM_BASE_ADDR_ALIGN)
        return limit >= 8 && amount % (limit / 8) != 0;
    return query == CL_DEVICE_SVM_CAPABILITIES ? (amount & ~limit) != 0 : amount > limit;
}

Demand demandOfSvm(std::uint64_t flags) {
    return {CL_DEVICE_SVM_CAPABILITIES,
            std::uint64_t{CL_DEVICE_SVM_COARSE_GRAIN_BUFFER} |
                (flags & CL_MEM_SVM_FINE_GRAIN_BUFFER ? CL_DEVICE_SVM_FINE_GRAIN_BUFFER : 0) |
                (flags & CL_MEM_SVM_ATOMICS ? CL_DEVICE_SVM_ATOMICS : 0),
            CL_INVALID_OPERATION};
}

std::uint64_t ownLocalBytesIn(std::uint64_t answer, std::string_view vendor, std::string_view driverVersion) {
    constexpr std::uint64_t widestAlignment = 128;
    if (vendor.starts_with("Mesa") && driverVersion.starts_with("22."))
        return answer / 2;
    return vendor.starts_with("NVIDIA") ? answer - std::min(answer & -answer, widestAlignment) : answer;
}

std::vector<Demand> demandsOfImage(const cl_image_desc& image) {
    std::vector<Demand> demands{{CL_DEVICE_IMAGE_SUPPORT, 1, CL_INVALID_OPERATION}};
    const auto add = [&](const char* field, std::uint64_t size, std::uint32_t query) {
        demands.push_back({.query = query, .amount = size, .code = CL_INVALID_IMAGE_SIZE, .field = field});
    };
    const cl_mem_object_type type = image.image_type;
    if (type < CL_MEM_OBJECT_IMAGE2D || type > CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return demands;
    const bool solid = type == CL_MEM_OBJECT_IMAGE3D;
    add("image_width", image.image_width,
        solid                                  ? CL_DEVICE_IMAGE3D_MAX_WIDTH
        : type == CL_MEM_OBJECT_IMAGE1D_BUFFER ? CL_DEVICE_IMAGE_MAX_BUFFER_SIZE
                                               : CL_DEVICE_IMAGE2D_MAX_WIDTH);
    if (solid || type == CL_MEM_OBJECT_IMAGE2D || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        add("image_height", image.image_height,
            solid ? CL_DEVICE_IMAGE3D_MAX_HEIGHT : CL_DEVICE_IMAGE2D_MAX_HEIGHT);
    if (solid)
        add("image_depth", image.image_depth, CL_DEVICE_IMAGE3D_MAX_DEPTH);
    if (type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY)
        add("image_array_size", image.image_array_size, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
    return demands;
}

std::vector<Demand> demandsOfLaunch(const KernelNeeds& kernel, Sizes localSize) {
    if (localSize.empty())
        localSize = kernel.requiredGroupSize;
    std::vector<Demand> demands{
        {CL_DEVICE_MAX_WORK_GROUP_SIZE, Grid::productOf(localSize), CL_INVALID_WORK_GROUP_SIZE}};
    for (std::uint32_t i = 0; i < localSize.size(); ++i)
        demands.push_back({CL_DEVICE_MAX_WORK_ITEM_SIZES, localSize[i], CL_INVALID_WORK_ITEM_SIZE, i});
    demands.push_back(
        {CL_DEVICE_LOCAL_MEM_SIZE, kernel.ownLocalBytes + kernel.localArgumentBytes, CL_OUT_OF_RESOURCES});
    demands.push_back({CL_DEVICE_MAX_CONSTANT_ARGS, kernel.constantBuffers.size(), CL_OUT_OF_RESOURCES});
    for (const auto& [argument, bytes] : kernel.constantBuffers)
        demands.push_back({CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE, bytes, CL_OUT_OF_RESOURCES, 0, argument});
    return demands;
}

std::optional<std::uint64_t> OtherDevice::limit(std::uint32_t query, std::uint32_t dimension) const {
    const auto found = std::ranges::find(limits, query, &Limit::query);
    return found != limits.end() && dimension < found->most.size() ? std::optional(found->most[dimension])
                                                                   : std::nullopt;
}

std::uint64_t OtherDevice::answerTo(std::uint32_t query, std::uint32_t dimension, std::uint64_t real) const {
    const std::uint64_t own = limit(query, dimension).value_or(real);
    return query == CL_DEVICE_MEM_BASE_ADDR_ALIGN ? std::max(real, own)
           : query == CL_DEVICE_SVM_CAPABILITIES  ? real & own
                                                  : std::min(real, own);
}

std::optional<Demand> OtherDevice::firstRefused(const std::vector<Demand>& demands) const {
    for (const Demand& demand : demands)
        if (const auto most = limit(demand.query, demand.dimension); most && demand.isBeyond(*most))
            return demand;
    return {};
}

bool OtherDevice::lacks(std::string_view extension) const {
    if (name.empty())
        return false;
    const bool isFeature = extension.starts_with("__opencl_c_");
    if (extension.find("fp64") != std::string_view::npos && (isFeature || !listsExtensions))
        return !listsExtensions || lacks("cl_khr_fp64");
    if (isFeature && extension.ends_with("images"))
        return limit(CL_DEVICE_IMAGE_SUPPORT) == 0U;
    if (extension == "__opencl_c_3d_image_writes")
        return lacks("cl_khr_3d_image_writes");
    return !isFeature && listsExtensions && std::ranges::count(extensions, extension) == 0;
}

} // namespace clscope::api
