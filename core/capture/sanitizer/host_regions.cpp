#include "core/capture/sanitizer/host_regions.h"

#include "core/capture/tracking/registry.h"

namespace clscope::capture {
namespace {

/// The driver is not asked, since a callback may have released the image during a blocking call.
api::ImageShape shapeOfImage(Word handle) {
    const TrackedPointer image = registry().find(handle, ObjectKind::Image);
    return image ? api::ImageShape{.type = image->imageType, .pixelBytes = image->pixelBytes}
                 : api::ImageShape();
}

api::Region placedAt(Word address, api::Region region) {
    region.offset += address;
    return region.contiguous() ? api::Region{region.offset, region.bytes()} : region;
}

} // namespace

bool isHostEnd(const Invocation& call, const api::TransferEnd& end) {
    return call.signature()[end.memory].type == api::Type::MixedPointer;
}

api::Region hostRegionOf(const Invocation& call, const api::TransferEnd& end) {
    return placedAt(call.number(end.memory), api::regionOf(call, end, [&call](Meaning image) {
                        return shapeOfImage(call.number(image));
                    }));
}

api::Region mappedRegionOf(const Invocation& map) {
    if (!map.has(Meaning::Region))
        return {map.result != 0 ? map.result : map.number(Meaning::Source), map.number(Meaning::Size)};
    const api::ImageShape image = shapeOfImage(map.number(Meaning::Source));
    const Word slicePitch = map.storedNumber(Meaning::SlicePitch);
    const Word rowPitch =
        image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY ? slicePitch : map.storedNumber(Meaning::RowPitch);
    return placedAt(map.result,
                    api::boxOf({}, map.numbers(Meaning::Region), image.pixelBytes, rowPitch, slicePitch));
}

Word unmappedPointerOf(const Invocation& unmap) {
    return unmap.number(unmap.has(Meaning::MappedPointer) ? Meaning::MappedPointer : Meaning::Memory);
}

std::optional<Word> hashOf(const api::Region& region) {
    constexpr Word piece = 256 << 10;
    std::string copy(std::min(region.width, piece), '\0');
    Word hash = 0;
    for (Word run = 0; run < region.rows * region.slices; ++run) {
        for (Word done = 0; done < region.width; done += piece) {
            const Word size = std::min(piece, region.width - done);
            if (!copyWithoutFault(copy.data(), fromWord<const void*>(region.startOfRun(run) + done), size))
                return {};
            hash = hash * 31 + std::hash<std::string_view>()({copy.data(), size});
        }
    }
    return hash;
}

bool mayRevealAnEnd(const Invocation& call) {
    return call.blocks() || call.function == Function::clGetEventProfilingInfo ||
           (call.function == Function::clGetEventInfo && call.asks(CL_EVENT_COMMAND_EXECUTION_STATUS));
}

} // namespace clscope::capture
