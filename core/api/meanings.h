#pragma once

#include "core/api/geometry.h"
#include "core/api/names.h"
#include "core/api/opencl.h"

#include <concepts>
#include <numeric>

/// What a call's arguments say, read the same way while it is made (capture::Invocation) and afterwards
/// (model::Arguments). Objects are left to the caller, since each side has its own account of them.
namespace clscope::api {

/// A parameter that the call lacks, or a null array, reads as zero or empty.
template <typename Call>
concept CallArguments = requires(const Call& call, Meaning meaning) {
    { call.signature() } -> std::convertible_to<const Signature&>;
    { call.number(meaning) } -> std::convertible_to<std::uint64_t>;
    { call.numbers(meaning) } -> std::convertible_to<Sizes>;
};

// The groups of cl_mem_flags.
inline constexpr std::uint64_t kernelAccessFlags = CL_MEM_READ_WRITE | CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY;
inline constexpr std::uint64_t hostAccessFlags =
    CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS;
inline constexpr std::uint64_t hostMemoryFlags =
    CL_MEM_USE_HOST_PTR | CL_MEM_ALLOC_HOST_PTR | CL_MEM_COPY_HOST_PTR;

/// The flags of a sub-buffer or an image, with each group that it leaves open taken from its parent.
std::uint64_t withInheritedFlags(std::uint64_t flags, std::uint64_t parentFlags);

/// The value of one property in a list.
std::optional<std::uint64_t> propertyIn(Sizes properties, std::uint64_t name);

/// Whether a command's timestamps are placeholders: rusticl answers 0, 1, 2 and 3.
constexpr bool isFakeTimestamp(std::uint64_t time) {
    return time <= 3;
}

/// The sizes of a kernel launch. They point into the call's arguments.
struct Grid {
    Sizes offset;
    Sizes global;
    Sizes local; ///< Empty when the driver chooses.

    static std::uint64_t productOf(Sizes sizes) {
        return std::accumulate(sizes.begin(), sizes.end(), std::uint64_t{!sizes.empty()}, std::multiplies());
    }
    std::uint64_t workItems() const { return productOf(global); }
    std::uint64_t groupItems() const { return productOf(local); }
};

template <CallArguments Call>
Grid launchOf(const Call& call) {
    static constexpr std::array<std::uint64_t, 1> one{1};
    if (!call.signature().has(Meaning::GlobalSize))
        return {{}, one, one};
    return {call.numbers(Meaning::GlobalOffset), call.numbers(Meaning::GlobalSize),
            call.numbers(Meaning::LocalSize)};
}

/// The parameters of one end of a transfer.
struct TransferEnd {
    Meaning memory, offset, origin, rowPitch, slicePitch;
    Meaning otherMemory;
};
inline constexpr TransferEnd sourceEnd{Meaning::Source,           Meaning::SourceOffset,
                                       Meaning::SourceOrigin,     Meaning::SourceRowPitch,
                                       Meaning::SourceSlicePitch, Meaning::Target};
inline constexpr TransferEnd targetEnd{Meaning::Target,           Meaning::TargetOffset,
                                       Meaning::TargetOrigin,     Meaning::TargetRowPitch,
                                       Meaning::TargetSlicePitch, Meaning::Source};

/// The bytes that a transfer covers at one end, counted from the start of its object or from its pointer.
/// `shapeOf` gives the ImageShape of the image in the parameter of some meaning.
template <CallArguments Call, typename ShapeOf>
Region regionOf(const Call& call, const TransferEnd& end, ShapeOf shapeOf) {
    const Signature& signature = call.signature();
    if (!signature.has(Meaning::Region))
        return {call.number(end.offset), call.number(Meaning::Size)};
    const Sizes origin = call.numbers(end.origin), extent = call.numbers(Meaning::Region);
    if (signature[end.memory].kind == ObjectKind::Image)
        return shapeOf(end.memory).boxAt(origin, extent);
    std::uint64_t rowPitch = call.number(end.rowPitch), elementBytes = 1;
    const std::uint64_t slicePitch = call.number(end.slicePitch);
    if (signature[end.otherMemory].kind == ObjectKind::Image) {
        const ImageShape image = shapeOf(end.otherMemory);
        elementBytes = image.pixelBytes;
        if (image.type == CL_MEM_OBJECT_IMAGE1D_ARRAY) // Its rows are its layers.
            rowPitch = std::max(rowPitch, slicePitch);
    }
    Region box = boxOf(origin, extent, elementBytes, rowPitch, slicePitch);
    box.offset += call.number(end.offset);
    return box;
}

/// The image that a creating call asks for, in the form of the newest call.
struct ImageRequest {
    cl_image_format format{};
    cl_image_desc description{};

    ImageRequest(Sizes formatWords, Sizes descriptionWords);
    ImageShape shape() const;
};

template <CallArguments Call>
ImageRequest imageRequestOf(const Call& call) {
    const Signature& signature = call.signature();
    const std::array<std::uint64_t, 9> older{
        std::uint64_t(signature.has(Meaning::Depth) ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D),
        call.number(Meaning::Width),
        call.number(Meaning::Height),
        call.number(Meaning::Depth),
        0,
        call.number(Meaning::RowPitch),
        call.number(Meaning::SlicePitch)};
    return {call.numbers(Meaning::ImageFormat),
            signature.has(Meaning::Width) ? Sizes(older) : call.numbers(Meaning::ImageDescription)};
}

/// What a creating call asks for.
struct Creation {
    ObjectKind kind{};
    Meaning parent = Meaning::None; ///< The parameter that holds what the new object keeps alive, if any.
    std::uint64_t flags = 0;        ///< cl_mem_flags before inheritance, or a queue's properties.
    std::uint64_t size = 0;         ///< Of memory. Zero when the arguments do not give it.
    std::uint64_t origin = 0;       ///< Of a sub-buffer.
    std::uint64_t hostPointer = 0;  ///< Of CL_MEM_USE_HOST_PTR.
    ImageShape image;
    /// Memory that the host, another API or a stored address can reach with no command that names it.
    bool reachedUnseen = false;
};

template <CallArguments Call>
Creation creationOf(const Call& call) {
    const Signature& signature = call.signature();
    const Sizes properties = call.numbers(Meaning::Properties);
    Creation made{.kind = signature.effect.kind, .flags = call.number(Meaning::Flags)};
    for (const Meaning parent : {Meaning::Parent, Meaning::ImageDescription, Meaning::Program})
        if (signature.has(parent))
            made.parent = parent;
    if (made.kind == ObjectKind::Queue)
        made.flags = propertyIn(properties, CL_QUEUE_PROPERTIES).value_or(made.flags);
    if (!isMemory(made.kind))
        return made;

    made.size =
        call.number(Meaning::Size) * (signature.has(Meaning::Packets) ? call.number(Meaning::Packets) : 1);
    if (const Sizes part = call.numbers(Meaning::Part); part.size() == 2) {
        made.origin = part[0];
        made.size = part[1];
    }
    if (signature.has(Meaning::ImageFormat)) {
        made.image = imageRequestOf(call).shape();
        made.size = made.image.whole().bytes();
    }
    if (made.flags & CL_MEM_USE_HOST_PTR)
        made.hostPointer = call.number(Meaning::HostData);
    if (signature.effect.sharing == Sharing::Host)
        made.flags |= CL_MEM_SVM_FINE_GRAIN_BUFFER;
    // The properties of a buffer or an image import its memory, or give it an address.
    made.reachedUnseen = signature.effect.sharing != Sharing::None ||
                         (made.flags & (CL_MEM_USE_HOST_PTR | CL_MEM_SVM_FINE_GRAIN_BUFFER)) != 0 ||
                         (made.kind != ObjectKind::Svm && properties.size() > 1);
    return made;
}

} // namespace clscope::api
