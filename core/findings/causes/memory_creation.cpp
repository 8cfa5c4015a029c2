#include "core/findings/causes/diagnosis.h"

#include <bit>

namespace clscope::findings {
namespace {

constexpr std::uint64_t kernelAccess = api::kernelAccessFlags, hostAccess = api::hostAccessFlags;
constexpr std::uint64_t takesPointer = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR;

std::string memFlags(std::uint64_t flags) {
    return api::flagNames(api::Type::MemFlags, flags);
}

void checkFlags(Diagnosis& call, std::uint64_t flags) {
    constexpr std::uint64_t useOrAllocate = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR;
    for (const std::uint64_t exclusive : {kernelAccess, hostAccess, takesPointer, useOrAllocate})
        if (std::popcount(flags & exclusive) > 1)
            call.broken(
                CL_INVALID_VALUE, fmt::format("the flags {} exclude each other", memFlags(flags & exclusive)),
                exclusive == kernelAccess ? "For both reading and writing, pass CL_MEM_READ_WRITE alone."
                                          : "Keep one of them.");
    if (!call.arguments.has(Meaning::HostData))
        return;
    if ((flags & takesPointer) != 0 && call.arguments.isNull(Meaning::HostData))
        call.broken(CL_INVALID_HOST_PTR, memFlags(flags & takesPointer) + " is set, but host_ptr is NULL",
                    "Pass the host memory, or drop the flag.");
    if ((flags & takesPointer) == 0 && !call.arguments.isNull(Meaning::HostData))
        call.broken(CL_INVALID_HOST_PTR,
                    "host_ptr is given, but neither CL_MEM_COPY_HOST_PTR nor CL_MEM_USE_HOST_PTR is set",
                    "Add CL_MEM_COPY_HOST_PTR to start with that data, or pass NULL.");
}

void checkSize(Diagnosis& call, std::uint64_t size) {
    if (size == 0)
        call.broken(CL_INVALID_BUFFER_SIZE, "size is 0",
                    "OpenCL has no empty buffers: skip it, or allocate one element.");
}

/// For sub-buffers, and images made from a buffer.
void checkInheritedFlags(Diagnosis& call, ObjectId parent, std::uint64_t flags) {
    const std::uint64_t inherited = call.model[parent].flags;
    if (const std::uint64_t own = flags & (takesPointer | CL_MEM_ALLOC_HOST_PTR))
        call.broken(CL_INVALID_VALUE, memFlags(own) + " is inherited from the parent, and can't be given",
                    "Drop the flag.", parent);
    const auto checkNarrower = [&](std::uint64_t group, std::uint64_t limits, std::uint64_t narrowest) {
        if ((inherited & limits) != 0 && (flags & group & ~narrowest & ~inherited) != 0)
            call.broken(CL_INVALID_VALUE,
                        fmt::format("{} allows more than {}, which is {}", memFlags(flags & group),
                                    call.name(parent), memFlags(inherited & group)),
                        "Pass 0 to inherit the parent's flags.", parent);
    };
    checkNarrower(kernelAccess, CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY, 0);
    checkNarrower(hostAccess, hostAccess, CL_MEM_HOST_NO_ACCESS);
}

void checkSubBuffer(Diagnosis& call, ObjectId parent) {
    if (call.model[parent].parent)
        call.broken(CL_INVALID_MEM_OBJECT, call.name(parent) + " is a sub-buffer itself",
                    "Make it from the parent buffer, and add the two offsets.", parent);
    if (call.arguments.number(Meaning::PartType) != CL_BUFFER_CREATE_TYPE_REGION)
        call.broken(CL_INVALID_VALUE, "buffer_create_type is not CL_BUFFER_CREATE_TYPE_REGION",
                    "There is no other type.");
    const std::span<const std::uint64_t> region = call.arguments.numbers(Meaning::Part);
    if (region.size() != 2)
        return;
    checkSize(call, region[1]);
    checkRange(call, parent, region[0], region[1]);
}

void checkSvmRequest(Diagnosis& call, std::uint64_t flags) {
    if ((flags & (CL_MEM_SVM_ATOMICS | CL_MEM_SVM_FINE_GRAIN_BUFFER)) == CL_MEM_SVM_ATOMICS)
        call.broken(CL_INVALID_VALUE, "CL_MEM_SVM_ATOMICS is set without CL_MEM_SVM_FINE_GRAIN_BUFFER",
                    "Set both.");
    if (const std::uint64_t alignment = call.arguments.number(Meaning::Alignment);
        std::popcount(alignment) > 1)
        call.broken(CL_INVALID_VALUE, fmt::format("alignment is {}, not a power of two", alignment),
                    "Pass 0 for the default.");
}

void checkExhaustion(Diagnosis& call) {
    const auto capacity = call.limit(CL_DEVICE_GLOBAL_MEM_SIZE);
    const auto held = static_cast<std::uint64_t>(call.model.requestedBytes.at(call.model[call.id].start));
    const std::uint64_t wanted =
        call.model[call.id].role() == api::Role::Create ? call.arguments.number(Meaning::Size) : 0;
    if (capacity && (call.code == CL_MEM_OBJECT_ALLOCATION_FAILURE || held + wanted > *capacity))
        call.broken(
            call.code,
            fmt::format("memory ran out with {} requested so far{}, on a device with {}", formatBytes(held),
                        wanted > 0 ? fmt::format(" and {} more here", formatBytes(wanted)) : "",
                        formatBytes(*capacity)),
            "Drivers allocate on first use, so the call that fails need not be the one that asked for too "
            "much. The Memory view shows what was alive; other programs use the device too.");
}

} // namespace

void checkMemoryCreation(Diagnosis& call) {
    const api::Effect& effect = call.arguments.signature().effect;
    if (effect.role == api::Role::Create && api::isMemory(effect.kind)) {
        const std::uint64_t flags = call.arguments.number(Meaning::Flags);
        const ObjectId parent = call.known(api::creationOf(call.arguments).parent);
        if (parent)
            checkInheritedFlags(call, parent, flags);
        if (parent && call.arguments.has(Meaning::Part))
            checkSubBuffer(call, parent);
        checkFlags(call, flags);
        if (call.arguments.has(Meaning::Size) && effect.kind != ObjectKind::Pipe)
            checkSize(call, call.arguments.number(Meaning::Size));
        if (call.function == Function::clSVMAlloc)
            checkSvmRequest(call, flags);
        if (call.function == Function::clCreatePipe && call.code == CL_INVALID_OPERATION)
            call.broken(call.code, "no device in the context supports pipes",
                        "Ask CL_DEVICE_PIPE_SUPPORT first.");
    }
    if (call.code == CL_MEM_OBJECT_ALLOCATION_FAILURE || call.code == CL_OUT_OF_RESOURCES ||
        call.code == CL_OUT_OF_HOST_MEMORY)
        checkExhaustion(call);
}

} // namespace clscope::findings
