#pragma once

#include "core/lab/experiment/experiment.h"
#include "core/lab/worker/protocol.h"

/// What a declared buffer becomes, given the parameters it is passed to. Every function throws Error.
namespace clscope::lab {

struct BufferPlan {
    BufferSpec spec;
    std::filesystem::path folder;
    /// The first parameter that takes it, which decides its type and whether it is an image.
    std::optional<Parameter> parameter;
    /// For an image that does not say: the scalar that the source's read_image and write_image calls work
    /// with.
    data::Scalar pixelScalar = data::Scalar::Float;

    bool isImage() const { return parameter && parameter->isImage(); }
    /// Differs whenever the buffer on the device would.
    std::string fingerprint() const;
};

/// In the order of declaration, in which a parent comes before its sub-buffers.
std::vector<BufferPlan> planBuffers(const Experiment& experiment, const Program& program);

/// Has a type and a shape but no bytes when the fill is "none".
data::Array initialContents(const BufferPlan& plan, std::uint64_t maxBytes);
/// All but the ids of the buffer and its parent.
protocol::Create creationOf(const BufferPlan& plan, const data::Array& contents);

/// A generator's or a file's values for a buffer that exists. A file keeps its own scalar type.
data::Array valuesFor(std::string_view fill, data::ElementType type, const data::Shape& shape,
                      const std::filesystem::path& folder);

/// The ways of BufferSpec to say an image format; nothing for a format that the lab has not.
std::optional<BufferSpec> describeImageFormat(std::uint32_t channelOrder, std::uint32_t channelType);

} // namespace clscope::lab
