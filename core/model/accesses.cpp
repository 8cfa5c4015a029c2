#include "core/model/accesses.h"

#include "core/api/opencl.h"
#include "core/model/details.h"

namespace clscope::model {
namespace {

using api::Access;
using api::CommandKind;
using api::ObjectKind;

MemoryAccess accessTo(const Model& model, ObjectId object, Region region, Access access) {
    const Placement placement = placementOf(model, object);
    region.offset += placement.offset;
    return {object, placement.root, region, access};
}

MemoryAccess wholeOf(const Model& model, ObjectId object, Access access) {
    return accessTo(model, object, {.width = model[object].size}, access);
}

/// A box of `region` elements at `origin`. Pitches of zero mean tightly packed.
Region boxOf(std::span<const std::uint64_t> origin, std::span<const std::uint64_t> region,
             std::uint64_t elementBytes, std::uint64_t rowPitch, std::uint64_t slicePitch) {
    if (origin.size() < 3 || region.size() < 3 || region[1] == 0 || region[2] == 0)
        return {};
    Region box{0, region[0] * elementBytes, region[1], region[2], rowPitch, slicePitch};
    box.rowPitch = rowPitch != 0 ? rowPitch : box.width;
    box.slicePitch = slicePitch != 0 ? slicePitch : box.rowPitch * box.rows;
    box.offset = origin[0] * elementBytes + origin[1] * box.rowPitch + origin[2] * box.slicePitch;
    const bool contiguous = (box.rows == 1 || box.rowPitch == box.width) &&
                            (box.slices == 1 || box.slicePitch == box.width * box.rows);
    return contiguous ? Region{box.offset, box.bytes()} : box;
}

/// The part of the memory parameter `index` that a transfer covers. Its companions share the prefix of its
/// name.
Region regionOf(const Model& model, const Arguments& arguments, std::size_t index) {
    const ObjectId object = arguments.object(index);
    const api::Parameter& parameter = arguments.signature().declared[index];
    const bool sided = parameter.name.starts_with("src_") || parameter.name.starts_with("dst_");
    const std::string prefix(sided                            ? parameter.name.substr(0, 4)
                             : arguments.has("buffer_origin") ? "buffer_"
                                                              : "");
    const auto named = [&prefix](const char* name) { return prefix + name; };
    const auto region = arguments.numbers("region");

    if (parameter.type != api::Type::Handle)
        return {arguments.number(index) - model[object].address, arguments.number("size")};
    if (parameter.kind == ObjectKind::Image) {
        const ImageDetails& image = imageOf(model, object);
        if (image.pixelBytes == 0)
            return {.width = model[object].size};
        const std::uint64_t row = image.extent[0] * image.pixelBytes;
        return boxOf(arguments.numbers(named("origin").c_str()), region, image.pixelBytes, row,
                     row * image.extent[1]);
    }
    if (arguments.has(named("origin").c_str()))
        return boxOf(arguments.numbers(named("origin").c_str()), region, 1,
                     arguments.number(named("row_pitch").c_str()),
                     arguments.number(named("slice_pitch").c_str()));
    std::uint64_t size = arguments.number("size");
    if (region.size() == 3) { // The buffer's side of a copy to or from an image.
        const ObjectId image = arguments.object(arguments.has("src_image") ? "src_image" : "dst_image");
        size = region[0] * region[1] * region[2] * imageOf(model, image).pixelBytes;
    }
    return {arguments.number(named("offset").c_str()), size};
}

Access accessOfMap(std::uint64_t flags) {
    return flags & CL_MAP_WRITE_INVALIDATE_REGION ? Access::Write
           : flags == CL_MAP_READ                 ? Access::Read
           : flags == CL_MAP_WRITE                ? Access::Write
                                                  : Access::ReadWrite;
}

std::vector<MemoryAccess> accessesOfLaunch(const Model& model, LaunchId launch) {
    const std::vector<KernelParameter>& parameters = model[model[launch].kernel].parameters;
    const std::vector<Binding> bindings = bindingsOf(model, launch);
    std::vector<MemoryAccess> accesses;
    for (std::size_t i = 0; i < bindings.size(); ++i) {
        const ObjectId object = bindings[i].object;
        if (!object || !api::isMemory(model[object].kind))
            continue;
        const KernelParameter parameter = i < parameters.size() ? parameters[i] : KernelParameter();
        const bool isImage = model[object].kind == ObjectKind::Image;
        const bool readOnly = isImage ? parameter.access == CL_KERNEL_ARG_ACCESS_READ_ONLY
                                      : parameter.addressSpace == CL_KERNEL_ARG_ADDRESS_CONSTANT ||
                                            (parameter.typeQualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
        const bool writeOnly = isImage && parameter.access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
        const std::uint32_t flags = model[object].flags;
        MemoryAccess access = wholeOf(model, object,
                                      readOnly                    ? Access::Read
                                      : writeOnly                 ? Access::Write
                                      : flags & CL_MEM_READ_ONLY  ? Access::Read
                                      : flags & CL_MEM_WRITE_ONLY ? Access::Write
                                                                  : Access::ReadWrite);
        access.certain = readOnly || writeOnly;
        access.kernelArgument = static_cast<int>(i);
        accesses.push_back(access);
    }
    return accesses;
}

} // namespace

std::vector<MemoryAccess> accessesOf(const Model& model, CommandId id) {
    const Command& command = model[id];
    if (command.launch)
        return accessesOfLaunch(model, command.launch);
    if (command.kind == CommandKind::Unmap) {
        if (const auto found = model.unmappings.find(id); found != model.unmappings.end()) {
            std::vector<MemoryAccess> accesses = accessesOf(model, model.mappings[found->second].map);
            for (MemoryAccess& access : accesses)
                access.access = api::writes(access.access) ? Access::Write : Access::None;
            return accesses;
        }
    }

    const Arguments arguments(model, command.call);
    const bool isTransfer = command.kind >= CommandKind::Read && command.kind <= CommandKind::Map;
    std::vector<MemoryAccess> accesses;
    for (std::size_t i = 1; i < arguments.signature().count; ++i) {
        const ObjectId single = arguments.object(i);
        if (isTransfer && !single)
            continue;
        std::vector<ObjectId> objects = arguments.objects(i);
        objects.push_back(single);
        for (const ObjectId object : objects) {
            if (!object || !api::isMemory(model[object].kind))
                continue;
            if (isTransfer) {
                const Access access = command.kind == CommandKind::Map
                                          ? accessOfMap(arguments.number("map_flags"))
                                          : arguments.signature().declared[i].access;
                accesses.push_back(accessTo(model, object, regionOf(model, arguments, i), access));
            } else {
                const bool native = command.kind == CommandKind::NativeKernel;
                accesses.push_back(wholeOf(model, object, native ? Access::ReadWrite : Access::None));
                accesses.back().certain = !native;
            }
        }
    }
    return accesses;
}

std::uint64_t transferBytes(const Model& model, CommandId id) {
    const CommandKind kind = model[id].kind;
    if (kind < CommandKind::Read || kind > CommandKind::Unmap ||
        (kind == CommandKind::Unmap && !model.unmappings.contains(id)))
        return 0;
    if (const Arguments arguments(model, model[id].call); arguments.has("size"))
        return arguments.number("size");
    const std::vector<MemoryAccess> accesses = accessesOf(model, id);
    return accesses.empty() ? 0 : accesses.front().region.bytes();
}

} // namespace clscope::model
