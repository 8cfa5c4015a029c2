#include "core/api/geometry.h"

namespace clscope::api {

Region boxOf(Sizes origin, Sizes extent, std::uint64_t elementBytes, std::uint64_t rowPitch,
             std::uint64_t slicePitch) {
    if (extent.size() < 3 || extent[1] == 0 || extent[2] == 0)
        return {};
    Region box{0, extent[0] * elementBytes, extent[1], extent[2]};
    box.rowPitch = rowPitch != 0 ? rowPitch : box.width;
    box.slicePitch = slicePitch != 0 ? slicePitch : box.rowPitch * box.rows;
    if (origin.size() >= 3)
        box.offset = origin[0] * elementBytes + origin[1] * box.rowPitch + origin[2] * box.slicePitch;
    return box;
}

Region ImageShape::boxAt(Sizes origin, Sizes size) const {
    const std::uint64_t row = rowPitch != 0 ? rowPitch : extent[0] * pixelBytes;
    return boxOf(origin, size, pixelBytes, row, row * extent[1]);
}

} // namespace clscope::api
