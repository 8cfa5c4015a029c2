#include "core/api/meanings.h"

#include <cstring>

namespace clscope::api {

std::uint64_t withInheritedFlags(std::uint64_t flags, std::uint64_t parentFlags) {
    for (const std::uint64_t group : {kernelAccessFlags, hostAccessFlags, hostMemoryFlags})
        if ((flags & group) == 0)
            flags |= parentFlags & group;
    return flags;
}

std::optional<std::uint64_t> propertyIn(Sizes properties, std::uint64_t name) {
    for (std::size_t i = 0; i + 1 < properties.size(); i += 2)
        if (properties[i] == name)
            return properties[i + 1];
    return {};
}

ImageRequest::ImageRequest(Sizes formatWords, Sizes descriptionWords) {
    if (formatWords.size_bytes() >= sizeof format)
        std::memcpy(&format, formatWords.data(), sizeof format);
    if (descriptionWords.size_bytes() >= sizeof description)
        std::memcpy(&description, descriptionWords.data(), sizeof description);
}

ImageShape ImageRequest::shape() const {
    ImageShape image{description.image_type, format.image_channel_order, format.image_channel_data_type};
    image.pixelBytes = pixelBytes(image.channelOrder, image.channelType);
    const std::uint64_t width = description.image_width, height = description.image_height;
    switch (image.type) {
    case CL_MEM_OBJECT_IMAGE1D_ARRAY: image.extent = {width, description.image_array_size, 1}; break;
    case CL_MEM_OBJECT_IMAGE2D: image.extent = {width, height, 1}; break;
    case CL_MEM_OBJECT_IMAGE2D_ARRAY: image.extent = {width, height, description.image_array_size}; break;
    case CL_MEM_OBJECT_IMAGE3D: image.extent = {width, height, description.image_depth}; break;
    default: image.extent = {width, 1, 1};
    }
    if (description.buffer)
        image.rowPitch = description.image_row_pitch;
    return image;
}

} // namespace clscope::api
