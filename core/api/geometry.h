#pragma once

#include <array>
#include <cstdint>
#include <span>

/// Which bytes a rectangle or an image covers.
namespace clscope::api {

using Sizes = std::span<const std::uint64_t>;

/// `slices` times `rows` runs of `width` bytes.
struct Region {
    std::uint64_t offset = 0;
    std::uint64_t width = 0;
    std::uint64_t rows = 1;
    std::uint64_t slices = 1;
    std::uint64_t rowPitch = 0;
    std::uint64_t slicePitch = 0;

    std::uint64_t bytes() const { return width * rows * slices; }
    /// One past the last byte.
    std::uint64_t end() const { return offset + (slices - 1) * slicePitch + (rows - 1) * rowPitch + width; }
    bool contiguous() const { return end() - offset == bytes(); }
    /// Where a run starts, counting over all slices.
    std::uint64_t startOfRun(std::uint64_t run) const {
        return offset + run / rows * slicePitch + run % rows * rowPitch;
    }
    bool operator==(const Region&) const = default;
};

/// A box of `extent` elements at `origin`, which may be empty for the corner. Pitches of zero mean tightly
/// packed. It has no bytes unless `extent` is three sizes.
Region boxOf(Sizes origin, Sizes extent, std::uint64_t elementBytes, std::uint64_t rowPitch,
             std::uint64_t slicePitch);

struct ImageShape {
    std::uint32_t type = 0; ///< CL_MEM_OBJECT_IMAGE2D, ...
    std::uint32_t channelOrder = 0;
    std::uint32_t channelType = 0;
    std::uint64_t pixelBytes = 0; ///< Zero when the format is not known.
    /// As a `region` counts: an array's layers are its last axis.
    std::array<std::uint64_t, 3> extent{1, 1, 1};
    /// In the buffer that it was made from. Zero for any other image, which counts as tightly packed.
    std::uint64_t rowPitch = 0;

    /// The bytes of `size` pixels at `origin`.
    Region boxAt(Sizes origin, Sizes size) const;
    Region whole() const { return boxAt({}, extent); }
};

} // namespace clscope::api
