#include "core/model/accesses.h"

#include "core/api/meanings.h"
#include "core/model/details.h"

namespace clscope::model {
namespace {

using api::Access;
using api::CommandKind;
using api::ObjectKind;

MemoryAccess accessTo(const Model& model, ObjectId object, Region region, Access access) {
    const Placement placement = placementOf(model, object);
    if (region.contiguous())
        region = {region.offset, region.bytes()};
    region.offset += placement.offset;
    return {object, placement.root, region, access};
}

MemoryAccess wholeOf(const Model& model, ObjectId object, Access access) {
    const ImageDetails& image = imageOf(model, object);
    return accessTo(model, object,
                    image.pixelBytes != 0 ? image.whole() : Region{.width = model[object].size}, access);
}

MemoryAccess accessAtEnd(const Model& model, const Arguments& arguments, const api::TransferEnd& end,
                         Access access) {
    const ObjectId object = arguments.object(end.memory);
    const api::Parameter& parameter = arguments.signature()[end.memory];
    if (parameter.kind == ObjectKind::Image && imageOf(model, object).pixelBytes == 0)
        return wholeOf(model, object, access);
    Region region =
        api::regionOf(arguments, end, [&](Meaning image) { return imageOf(model, arguments.object(image)); });
    if (api::isAddress(parameter.type))
        region.offset += arguments.number(end.memory) - model[object].address;
    MemoryAccess found = accessTo(model, object, region, access);
    found.asHostMemory = api::isAddress(parameter.type) && parameter.kind != ObjectKind::Svm;
    return found;
}

Access accessOfMap(std::uint64_t flags) {
    return flags & CL_MAP_WRITE_INVALIDATE_REGION ? Access::Write
           : flags == CL_MAP_READ                 ? Access::Read
           : flags == CL_MAP_WRITE                ? Access::Write
                                                  : Access::ReadWrite;
}

/// Puts what the kernel's twin found out in the place of what the parameter's type allows.
void sharpen(MemoryAccess& access, const CheckedLaunch& launch) {
    const auto accessOf = [&](std::uint64_t reads, std::uint64_t writes) {
        return static_cast<Access>((reads >> access.kernelArgument & 1) |
                                   (writes >> access.kernelArgument & 1) << 1);
    };
    const Access possible = accessOf(launch.mayRead, launch.mayWrite);
    if (possible == accessOf(launch.didRead, launch.didWrite) || !access.certain) {
        access.access = possible;
        access.certain = possible == accessOf(launch.didRead, launch.didWrite);
    }
}

std::vector<MemoryAccess> accessesOfLaunch(const Model& model, CommandId command) {
    const LaunchId launch = model[command].launch;
    const auto checked = model.checkedLaunches.find(command);
    const std::vector<KernelParameter>& parameters = model[model[launch].kernel].parameters;
    const std::vector<Binding> bindings = bindingsOf(model, launch);
    std::vector<MemoryAccess> accesses;
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        const ObjectId object = bindings[i].object;
        if (!object || !api::isMemory(model[object].kind))
            continue;
        const KernelParameter parameter = i < parameters.size() ? parameters[i] : KernelParameter();
        const bool readOnly = parameter.isReadOnly(), writeOnly = parameter.isWriteOnly();
        const std::uint32_t flags = model[object].flags;
        MemoryAccess access = wholeOf(model, object,
                                      readOnly                    ? Access::Read
                                      : writeOnly                 ? Access::Write
                                      : flags & CL_MEM_READ_ONLY  ? Access::Read
                                      : flags & CL_MEM_WRITE_ONLY ? Access::Write
                                                                  : Access::ReadWrite);
        access.certain = readOnly || writeOnly;
        access.kernelArgument = static_cast<int>(i);
        if (checked != model.checkedLaunches.end() && i < 64)
            sharpen(access, checked->second);
        accesses.push_back(access);
    }
    return accesses;
}

} // namespace

std::vector<MemoryAccess> accessesOf(const Model& model, CommandId id) {
    const Command& command = model[id];
    if (command.launch)
        return model[command.launch].workItems == 0 ? std::vector<MemoryAccess>()
                                                    : accessesOfLaunch(model, id);
    if (command.kind == CommandKind::Unmap) {
        if (const auto found = model.unmappings.find(id); found != model.unmappings.end()) {
            std::vector<MemoryAccess> accesses = accessesOf(model, model.mappings[found->second].map);
            for (MemoryAccess& access : accesses)
                access.access = api::writes(access.access) ? Access::Write : Access::None;
            return accesses;
        }
    }

    const Arguments arguments(model, id);
    std::vector<MemoryAccess> accesses;
    const auto isMemory = [&](ObjectId object) { return object && api::isMemory(model[object].kind); };
    const Access ofSource =
        command.kind == CommandKind::Map ? accessOfMap(arguments.number(Meaning::MapFlags)) : Access::Read;
    for (const auto& [end, access] : {std::pair{api::sourceEnd, ofSource}, {api::targetEnd, Access::Write}})
        if (isMemory(arguments.object(end.memory)))
            accesses.push_back(accessAtEnd(model, arguments, end, access));

    std::vector<ObjectId> others = arguments.objects(Meaning::Objects);
    others.push_back(arguments.object(Meaning::Memory));
    const bool native = command.kind == CommandKind::NativeKernel;
    for (const ObjectId object : others | std::views::filter(isMemory)) {
        accesses.push_back(wholeOf(model, object, native ? Access::ReadWrite : Access::None));
        accesses.back().certain = !native;
    }
    return accesses;
}

std::uint64_t transferBytes(const Model& model, CommandId id) {
    const CommandKind kind = model[id].kind;
    if (!api::isTransfer(kind) || (kind == CommandKind::Unmap && !model.unmappings.contains(id)))
        return 0;
    if (const Arguments arguments(model, id); arguments.has(Meaning::Size))
        return arguments.number(Meaning::Size);
    const std::vector<MemoryAccess> accesses = accessesOf(model, id);
    return accesses.empty() ? 0 : accesses.front().region.bytes();
}

} // namespace clscope::model
