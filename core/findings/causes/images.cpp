#include "core/findings/causes/diagnosis.h"

namespace clscope::findings {
namespace {

std::string formatText(std::uint32_t order, std::uint32_t type) {
    return fmt::format("{} / {}", api::constantName(order), api::constantName(type));
}

void checkImageSize(Diagnosis& call, const cl_image_desc& image) {
    for (const api::Demand& side : api::demandsOfImage(image))
        if (side.amount == 0)
            call.broken(side.code, fmt::format("{} is 0", side.field),
                        "Give every size of this type of image.");
}

void checkRowPitch(Diagnosis& call, int code, const char* name, std::uint64_t pitch, std::uint64_t width,
                   std::uint64_t pixel) {
    if (pitch != 0 && pitch < width * pixel)
        call.broken(code,
                    fmt::format("{} is {}, less than the {} bytes of a row of {}", name, pitch, width * pixel,
                                counted(width, "pixel")),
                    "A pitch counts bytes, not pixels. Pass 0 for rows without padding.");
}

void checkImageStorage(Diagnosis& call, const api::ImageRequest& image) {
    const cl_image_desc& description = image.description;
    const std::uint64_t pixel =
        api::pixelBytes(image.format.image_channel_order, image.format.image_channel_data_type);
    const int code =
        call.arguments.has(Meaning::ImageDescription) ? CL_INVALID_IMAGE_DESCRIPTOR : CL_INVALID_IMAGE_SIZE;
    const ObjectId buffer = call.known(Meaning::ImageDescription);
    if (!buffer && call.arguments.isNull(Meaning::HostData) &&
        (description.image_row_pitch | description.image_slice_pitch) != 0)
        call.broken(code, "a pitch is given, but host_ptr is NULL",
                    "Pitches describe host memory: without it, pass 0.");
    checkRowPitch(call, code, "image_row_pitch", description.image_row_pitch, description.image_width, pixel);
    if (pixel > 0 && description.image_row_pitch % pixel != 0)
        call.broken(code,
                    fmt::format("image_row_pitch {} is not a multiple of the pixel size {}",
                                description.image_row_pitch, pixel),
                    "Pad rows by whole pixels.");
    if (description.num_mip_levels != 0 || description.num_samples != 0)
        call.broken(code, "num_mip_levels or num_samples is not 0",
                    "Zero the whole cl_image_desc before you fill it in.");
    if (description.image_type == CL_MEM_OBJECT_IMAGE1D_BUFFER &&
        !call.arguments.object(Meaning::ImageDescription))
        call.broken(code, "the type is CL_MEM_OBJECT_IMAGE1D_BUFFER, but no buffer is given",
                    "Set image_desc's buffer.");
    if (buffer && call.model[buffer].kind == ObjectKind::Buffer) {
        const std::uint64_t row =
            std::max<std::uint64_t>(description.image_row_pitch, description.image_width * pixel);
        checkRange(call, buffer, 0,
                   description.image_type == CL_MEM_OBJECT_IMAGE2D ? row * description.image_height : row);
    }
}

void checkImageRegion(Diagnosis& call, const api::TransferEnd& end) {
    const ObjectId image = call.known(end.memory);
    const std::string_view originName = call.name(end.origin);
    const auto origin = call.triple(end.origin), region = call.triple(Meaning::Region);
    if (!image || call.model[image].kind != ObjectKind::Image || !origin || !region)
        return;
    const std::array<std::uint64_t, 3>& extent = imageOf(call.model, image).extent;
    for (std::size_t axis = 0; axis < 3; ++axis)
        if ((*origin)[axis] > extent[axis] || (*region)[axis] > extent[axis] - (*origin)[axis])
            call.broken(CL_INVALID_VALUE,
                        fmt::format("{}[{}] + region[{}] is {} + {}, which exceeds the {} pixels of {} by {}",
                                    originName, axis, axis, (*origin)[axis], (*region)[axis],
                                    extentText(extent), call.name(image),
                                    (*origin)[axis] + (*region)[axis] - extent[axis]),
                        "An image's origin and region count pixels, not bytes. On an axis that it lacks they "
                        "are 0 and 1.",
                        image);
}

} // namespace

void checkImageCreation(Diagnosis& call) {
    if (!call.arguments.has(Meaning::ImageFormat))
        return;
    if (call.arguments.isNull(Meaning::ImageFormat))
        return call.broken(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "image_format is NULL",
                           "Pass a cl_image_format.");
    if (call.arguments.has(Meaning::ImageDescription) && call.arguments.isNull(Meaning::ImageDescription))
        return call.broken(CL_INVALID_IMAGE_DESCRIPTOR, "image_desc is NULL", "Pass a cl_image_desc.");
    const api::ImageRequest image = api::imageRequestOf(call.arguments);
    const std::string format =
        formatText(image.format.image_channel_order, image.format.image_channel_data_type);
    if (call.code == CL_INVALID_IMAGE_FORMAT_DESCRIPTOR)
        call.broken(call.code, format + " is not a valid pair of channel order and type",
                    "The order comes first. CL_RGB goes only with the packed types: use CL_RGBA.");
    const Cause unsupported{"the device does not support the format " + format,
                            "clGetSupportedImageFormats lists the ones that it does.",
                            {}};
    if (call.code == CL_IMAGE_FORMAT_NOT_SUPPORTED)
        call.broken(call.code, unsupported);
    if (image.description.image_type < CL_MEM_OBJECT_IMAGE2D ||
        image.description.image_type > CL_MEM_OBJECT_IMAGE1D_BUFFER)
        return call.broken(CL_INVALID_IMAGE_DESCRIPTOR,
                           fmt::format("image_type is {}, which is no type of image",
                                       api::constantName(image.description.image_type)),
                           "Set it, for example to CL_MEM_OBJECT_IMAGE2D.");
    checkImageSize(call, image.description);
    checkImageStorage(call, image);
    // PoCL's answer to a format that it lacks. With another code than the call's, any other cause comes
    // first.
    if (call.code == CL_INVALID_OPERATION && !call.arguments.object(Meaning::ImageDescription))
        call.broken(CL_IMAGE_FORMAT_NOT_SUPPORTED, unsupported);
}

void checkImageTransfer(Diagnosis& call) {
    const api::Signature& signature = call.arguments.signature();
    const auto imageAt = [&](Meaning end) {
        return signature[end].kind == ObjectKind::Image ? call.known(end) : ObjectId();
    };
    const ObjectId source = imageAt(Meaning::Source), target = imageAt(Meaning::Target);
    for (const api::TransferEnd& end : {api::sourceEnd, api::targetEnd})
        if (imageAt(end.memory))
            checkImageRegion(call, end);
    const auto region = call.triple(Meaning::Region);
    const model::ImageDetails& image = imageOf(call.model, source ? source : target);
    if (!region || image.pixelBytes == 0)
        return;
    const api::TransferEnd& flat = source ? api::targetEnd : api::sourceEnd;
    const auto [width, height, depth] = *region;
    checkRowPitch(call, CL_INVALID_VALUE, "row_pitch", call.arguments.number(flat.rowPitch), width,
                  image.pixelBytes);
    if (call.arguments.number(flat.slicePitch) != 0 &&
        (image.type == CL_MEM_OBJECT_IMAGE2D || image.type == CL_MEM_OBJECT_IMAGE1D))
        call.broken(CL_INVALID_VALUE, "slice_pitch is not 0, but the image has no slices", "Pass 0.");
    if (call.arguments.has(Meaning::RowPitch) && call.arguments.isNull(Meaning::RowPitch))
        call.broken(CL_INVALID_VALUE, "image_row_pitch is NULL",
                    "Take the pitch: mapped rows can be padded.");
    if (call.arguments.has(flat.offset))
        checkRange(call, call.known(flat.memory), call.arguments.number(flat.offset),
                   width * height * depth * image.pixelBytes);
    if (const model::ImageDetails& other = imageOf(call.model, target);
        source && target &&
        (image.channelOrder != other.channelOrder || image.channelType != other.channelType))
        call.broken(CL_IMAGE_FORMAT_MISMATCH,
                    fmt::format("{} is {}, but {} is {}", call.name(source),
                                formatText(image.channelOrder, image.channelType), call.name(target),
                                formatText(other.channelOrder, other.channelType)),
                    "A copy does not convert pixels: use a kernel for that.", target);
}

} // namespace clscope::findings
