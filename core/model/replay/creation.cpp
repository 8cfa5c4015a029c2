#include "core/model/replay/creation.h"

#include "core/api/names.h"
#include "core/api/opencl.h"
#include "core/model/details.h"

namespace clscope::model {
namespace {

using api::Function;

constexpr std::uint32_t deviceAccessFlags = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
constexpr std::uint32_t hostAccessFlags =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
constexpr std::uint32_t hostPointerFlags = CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

void adopt(const Model& model, Object& object, ObjectId parent) {
    object.parent = parent;
    if (!parent)
        return;
    if (!object.context)
        object.context = model[parent].context;
    if (api::isMemory(object.kind))
        for (const std::uint32_t group : {deviceAccessFlags, hostAccessFlags, hostPointerFlags})
            object.flags |= object.flags & group ? 0 : model[parent].flags & group;
}

ImageDetails imageDetailsOf(Function function, const Arguments& arguments) {
    ImageDetails image;
    if (const auto format = arguments.numbers("image_format"); !format.empty()) {
        image.channelOrder = static_cast<std::uint32_t>(format[0]);
        image.channelType = static_cast<std::uint32_t>(format[0] >> 32);
        image.pixelBytes = api::pixelBytes(image.channelOrder, image.channelType);
    }
    if (const auto description = arguments.numbers("image_desc"); description.size() >= 5) {
        image.type = static_cast<std::uint32_t>(description[0]);
        const std::uint64_t width = description[1], height = description[2], layers = description[4];
        switch (image.type) {
        case CL_MEM_OBJECT_IMAGE1D_ARRAY: image.extent = {width, layers, 1}; break;
        case CL_MEM_OBJECT_IMAGE2D: image.extent = {width, height, 1}; break;
        case CL_MEM_OBJECT_IMAGE2D_ARRAY: image.extent = {width, height, layers}; break;
        case CL_MEM_OBJECT_IMAGE3D: image.extent = {width, height, description[3]}; break;
        default: image.extent = {width, 1, 1};
        }
    } else if (arguments.has("image_width")) {
        const bool deep = function == Function::clCreateImage3D;
        image.type = deep ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
        image.extent = {arguments.number("image_width"), arguments.number("image_height"),
                        deep ? arguments.number("image_depth") : 1};
    }
    return image;
}

std::uint64_t queueFlagsOf(Function function, const Arguments& arguments) {
    if (function == Function::clCreateCommandQueue)
        return arguments.number("properties");
    const auto list = arguments.numbers("properties");
    for (std::size_t i = 0; i + 1 < list.size(); i += 2)
        if (list[i] == CL_QUEUE_PROPERTIES)
            return list[i + 1];
    return 0;
}

} // namespace

Object objectCreatedBy(Model& model, OpenCall& call, std::uint64_t address) {
    using enum api::ObjectKind;
    const Arguments& arguments = call.arguments;
    const Function function = model[call.id].function;
    const ObjectId first = arguments.object(0);
    Object object{.address = address, .createdBy = call.id, .kind = arguments.signature().effect.kind};
    if (first && model[first].kind == Context && object.kind != Context)
        object.context = first;
    if (api::isMemory(object.kind)) {
        object.flags = static_cast<std::uint32_t>(arguments.number("flags"));
        object.size = arguments.number("size");
    }
    const auto addDetails = [&object](auto& column, auto row) {
        object.details = static_cast<std::uint32_t>(column.append(std::move(row)));
    };

    switch (object.kind) {
    case Device: adopt(model, object, first); break;
    case Queue:
        object.flags = static_cast<std::uint32_t>(queueFlagsOf(function, arguments));
        addDetails(model.queues, QueueDetails{arguments.object("device"), {}});
        break;
    case Buffer:
        if (const auto region = arguments.numbers(3);
            function == Function::clCreateSubBuffer && region.size() == 2) {
            adopt(model, object, first);
            object.size = region[1];
            addDetails(model.subBufferOffsets, region[0]);
        }
        break;
    case Image: {
        const ImageDetails image = imageDetailsOf(function, arguments);
        object.size = image.pixelBytes * image.extent[0] * image.extent[1] * image.extent[2];
        adopt(model, object, arguments.object("image_desc"));
        addDetails(model.images, image);
        break;
    }
    case Pipe:
        object.size = arguments.number("pipe_packet_size") * arguments.number("pipe_max_packets");
        break;
    case Svm:
        if (function == Function::clHostMemAllocINTEL || function == Function::clSharedMemAllocINTEL)
            object.flags = CL_MEM_SVM_FINE_GRAIN_BUFFER; // The host uses it without mapping.
        break;
    case Program: {
        const bool hasSource = function == Function::clCreateProgramWithSource;
        addDetails(
            model.programs,
            ProgramDetails{hasSource ? &*model.sources.insert(std::move(call.source)).first : nullptr, {}});
        break;
    }
    case Kernel:
        adopt(model, object, function == Function::clCloneKernel && first ? model[first].parent : first);
        break;
    default: break;
    }
    return object;
}

bool startsTouched(const Object& object) {
    return object.ownsMemory() && (object.flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0;
}

} // namespace clscope::model
