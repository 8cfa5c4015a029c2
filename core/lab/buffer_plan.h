#pragma once

#include "core/lab/experiment/experiment.h"
#include "core/lab/worker/protocol.h"

/// What a declared buffer becomes, given the parameters it is passed to. Every function throws Error.
namespace clscope::lab {

struct BufferPlan {
    BufferSpec spec; ///< With its shape as plain numbers.
    std::filesystem::path folder;
    /// The first parameter that takes it, which decides its type and whether it is an image.
    std::optional<Parameter> parameter;
    /// For an image that does not say: the scalar that the kernel reads or writes it as.
    data::Scalar pixelScalar = data::Scalar::Float;

    bool isImage() const { return parameter && parameter->isImage(); }
    /// Differs whenever the buffer on the device would.
    std::string fingerprint() const;
};

/// The size and time of the file that "@FILE" names, to tell when it has changed. Empty for other text.
std::string fileStampOf(std::string_view text, const std::filesystem::path& folder);

/// The first parameter that the buffer is passed to.
std::optional<Parameter> parameterTaking(const Experiment& experiment, const std::string& buffer,
                                         const Program& program);
/// What the shape's expressions come to, with the arguments of the first launch that takes the buffer.
data::Shape shapeOf(const Experiment& experiment, const BufferSpec& spec, const Program& program);

/// In the order of declaration, in which a parent comes before its sub-buffers.
std::vector<BufferPlan> planBuffers(const Experiment& experiment, const Program& program);

/// What a sub-buffer step declares.
BufferSpec subBufferOf(const Step& step, data::ElementType parentType);

/// Has a type and a shape but no bytes when the fill is "none".
data::Array initialContents(const BufferPlan& plan, std::uint64_t maxBytes, data::Notes& notes);
/// All but the ids of the buffer and its parent.
protocol::Create creationOf(const BufferPlan& plan, const data::Array& contents);

/// A generator's or a file's values for a buffer that exists. A file keeps its own scalar type.
data::Array valuesFor(const BufferPlan& plan, std::string_view fill, data::ElementType type,
                      const data::Shape& shape, data::Notes& notes);
/// The same in the buffer's own type and size. An empty fill is the buffer's own.
data::Array valuesToWrite(const BufferPlan& plan, std::string_view fill, data::ElementType type,
                          const data::Shape& shape, data::Notes& notes);

/// An image format as the fields of a BufferSpec; nothing for a format that the lab does not support.
std::optional<BufferSpec> describeImageFormat(std::uint32_t channelOrder, std::uint32_t channelType);

} // namespace clscope::lab
