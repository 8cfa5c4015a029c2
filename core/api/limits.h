#pragma once

#include "core/api/meanings.h"

#include <string>
#include <tuple>
#include <vector>

/// What a call asks of a device, to hold against that device's limits or another's. The layer refuses calls
/// by these, and the rules explain them.
namespace clscope::api {

/// An amount that the answer to a query of clGetDeviceInfo limits.
struct Demand {
    std::uint32_t query = 0;
    std::uint64_t amount = 0;
    int code = CL_SUCCESS;       ///< What the specification gives for too much.
    std::uint32_t dimension = 0; ///< Of CL_DEVICE_MAX_WORK_ITEM_SIZES.
    std::uint32_t argument = 0;  ///< The kernel's, for a constant buffer.
    const char* field = "";      ///< Of an image's description.

    /// Most limits are a greatest amount. The others are an alignment in bits, and a set of capabilities.
    bool isBeyond(std::uint64_t limit) const;
};

/// A kernel with its arguments.
struct KernelNeeds {
    std::uint64_t ownLocalBytes = 0; ///< Of its own variables.
    std::uint64_t localArgumentBytes = 0;
    std::vector<std::pair<std::uint32_t, std::uint64_t>> constantBuffers; ///< Each argument with its bytes.
    std::array<std::uint64_t, 3> requiredGroupSize{};

    bool operator==(const KernelNeeds&) const = default;
};

/// The local memory of a kernel's own variables, from the driver's answer before any argument was set. NVIDIA
/// adds a byte that does not count against the limit, and pads it to the variables' alignment. Mesa 22's
/// rusticl counts them twice.
std::uint64_t ownLocalBytesIn(std::uint64_t answer, std::string_view vendor, std::string_view driverVersion);

Demand demandOfSvm(std::uint64_t flags);
std::vector<Demand> demandsOfImage(const cl_image_desc& image);
std::vector<Demand> demandsOfLaunch(const KernelNeeds& kernel, Sizes localSize);

/// Of a call that creates memory. Any other has none.
template <CallArguments Call>
std::vector<Demand> demandsOfCreation(const Call& call) {
    const Signature& signature = call.signature();
    if (signature.effect.role != Role::Create || !isMemory(signature.effect.kind))
        return {};
    if (signature.has(Meaning::ImageFormat))
        return demandsOfImage(imageRequestOf(call).description);
    if (const Sizes part = call.numbers(Meaning::Part); part.size() == 2)
        return {{CL_DEVICE_MEM_BASE_ADDR_ALIGN, part[0], CL_MISALIGNED_SUB_BUFFER_OFFSET}};
    if (!signature.has(Meaning::Size) || signature.effect.kind == ObjectKind::Pipe)
        return {};
    std::vector<Demand> demands{
        {CL_DEVICE_MAX_MEM_ALLOC_SIZE, call.number(Meaning::Size), CL_INVALID_BUFFER_SIZE}};
    if (&signature == &api::signature(Function::clSVMAlloc))
        demands.push_back(demandOfSvm(call.number(Meaning::Flags)));
    return demands;
}

/// The device of --as-device. It only ever takes away from a real one.
struct OtherDevice {
    struct Limit {
        std::uint32_t query = 0;
        std::vector<std::uint64_t> most; ///< One number, or one for each dimension.

        auto fields() { return std::tie(query, most); }
    };

    std::string name; ///< Empty without the option.
    std::vector<Limit> limits;
    bool listsExtensions = false; ///< Otherwise it has all of the real device's, but those for doubles.
    std::vector<std::string> extensions;

    std::optional<std::uint64_t> limit(std::uint32_t query, std::uint32_t dimension = 0) const;
    /// What it answers, where the real device gives that number: never more than either allows.
    std::uint64_t answerTo(std::uint32_t query, std::uint32_t dimension, std::uint64_t real) const;
    /// The first that is more than this device allows.
    std::optional<Demand> firstRefused(const std::vector<Demand>& demands) const;
    /// For an extension, or a feature of OpenCL C 3.0 that goes with one.
    bool lacks(std::string_view extension) const;

    auto fields() { return std::tie(name, limits, listsExtensions, extensions); }
};

} // namespace clscope::api
