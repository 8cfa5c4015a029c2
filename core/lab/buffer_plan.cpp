#include "core/lab/buffer_plan.h"

#include "core/api/opencl.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/data/generators.h"
#include "core/lab/arguments.h"
#include "core/lab/errors.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope::lab {
namespace {

struct ChannelOrder {
    std::string_view name;
    cl_channel_order value;
    int width;
};
/// The first of each width is its default.
constexpr std::array<ChannelOrder, 9> channelOrders{{{"R", CL_R, 1},
                                                     {"RG", CL_RG, 2},
                                                     {"RGBA", CL_RGBA, 4},
                                                     {"A", CL_A, 1},
                                                     {"INTENSITY", CL_INTENSITY, 1},
                                                     {"LUMINANCE", CL_LUMINANCE, 1},
                                                     {"RA", CL_RA, 2},
                                                     {"BGRA", CL_BGRA, 4},
                                                     {"ARGB", CL_ARGB, 4}}};

struct ChannelType {
    data::Scalar scalar;
    cl_channel_type plain;
    cl_channel_type normalized;
};
constexpr std::array<ChannelType, 8> channelTypes{{{data::Scalar::Char, CL_SIGNED_INT8, CL_SNORM_INT8},
                                                   {data::Scalar::UChar, CL_UNSIGNED_INT8, CL_UNORM_INT8},
                                                   {data::Scalar::Short, CL_SIGNED_INT16, CL_SNORM_INT16},
                                                   {data::Scalar::UShort, CL_UNSIGNED_INT16, CL_UNORM_INT16},
                                                   {data::Scalar::Int, CL_SIGNED_INT32, CL_SIGNED_INT32},
                                                   {data::Scalar::UInt, CL_UNSIGNED_INT32, CL_UNSIGNED_INT32},
                                                   {data::Scalar::Half, CL_HALF_FLOAT, CL_HALF_FLOAT},
                                                   {data::Scalar::Float, CL_FLOAT, CL_FLOAT}}};

/// What the first kernel that reads or writes the buffer as an image takes its pixels for.
data::Scalar pixelScalarOf(const Experiment& experiment, const std::string& buffer, const Program& program) {
    for (const Step& step : experiment.steps) {
        const KernelSignature* kernel = step.passes(buffer) ? program.find(step.kernel) : nullptr;
        const twin::KernelFacts* facts = kernel ? program.facts.kernel(kernel->name) : nullptr;
        for (std::size_t i = 0; facts && i < facts->parameters.size(); ++i) {
            const twin::ParameterFacts& parameter = facts->parameters[i];
            const std::string* given = valueOf(step.arguments, parameter.name);
            given = given ? given : valueOf(step.arguments, std::to_string(i));
            if (const auto type = api::builtInType(parameter.pixel); type && given && *given == buffer)
                return type->scalar;
        }
    }
    return data::Scalar::Float;
}

cl_mem_flags parseMemoryFlags(const std::vector<std::string>& names) {
    static const std::vector<std::pair<std::string, cl_mem_flags>> known{
        {"read_write", CL_MEM_READ_WRITE},           {"read_only", CL_MEM_READ_ONLY},
        {"write_only", CL_MEM_WRITE_ONLY},           {"use_host_ptr", CL_MEM_USE_HOST_PTR},
        {"alloc_host_ptr", CL_MEM_ALLOC_HOST_PTR},   {"host_read_only", CL_MEM_HOST_READ_ONLY},
        {"host_write_only", CL_MEM_HOST_WRITE_ONLY}, {"host_no_access", CL_MEM_HOST_NO_ACCESS}};
    cl_mem_flags flags = 0;
    for (const std::string& name : names) {
        const std::string word = lowercase(name);
        const auto flag = std::ranges::find_if(
            known, [&](const auto& row) { return word == row.first || word == "cl_mem_" + row.first; });
        if (flag == known.end())
            throw Error(
                fmt::format("{} is none of the flags read_write, read_only, write_only, use_host_ptr, "
                            "alloc_host_ptr, host_read_only, host_write_only and host_no_access",
                            excerpt(name)));
        flags |= flag->second;
    }
    return flags;
}

std::optional<data::ElementType> declaredTypeOf(const BufferSpec& spec) {
    const std::optional<data::ElementType> type = data::parseElementType(spec.type);
    if (!type && !spec.type.empty())
        throw Error(excerpt(spec.type) + " is not an OpenCL C type, like float, uchar or int4");
    return type;
}

/// A file's values as pixels: a last axis of channels becomes a vector, and 64 bits become 32.
data::Array asPixels(data::Array array, const BufferPlan& plan, data::Notes& notes) {
    data::ElementType type = array.type;
    if (type.width == 1 && array.shape.size() == plan.parameter->imageAxes() + 1 && array.shape.back() <= 4) {
        type.width = static_cast<int>(array.shape.back());
        if (type.width == 1)
            array.shape.pop_back();
    }
    if (bytesOf(type.scalar) == 8)
        type.scalar = plan.pixelScalar;
    if (type.width == 3)
        type.width = 4;
    return adapt(std::move(array), type, notes);
}

/// Reads a file that fills the buffer, or that the buffer expects.
data::Array readFor(const BufferPlan& plan, const std::filesystem::path& file,
                    std::optional<data::ElementType> type, data::Notes& notes) {
    const bool untyped = plan.spec.type.empty() || plan.spec.type == "uchar";
    const bool takesBytes = !plan.parameter || plan.parameter->typeName() == "void";
    const std::optional<data::StructType> structs =
        plan.parameter && untyped && !plan.spec.reinterpret ? structOf(*plan.parameter) : std::nullopt;
    // Programs pass a buffer of floats as float4 and handle its tail themselves, so raw bytes may end there.
    return data::readArray(file, type,
                           {.member = plan.spec.name,
                            .partialVector = true,
                            .notes = &notes,
                            .structs = structs ? &*structs : nullptr,
                            .recordsAsBytes = untyped && (plan.spec.reinterpret || takesBytes)});
}

data::Array fileContents(const BufferPlan& plan, const std::filesystem::path& file,
                         std::optional<data::ElementType> type, data::Notes& notes) {
    data::Array array = readFor(plan, file, type, notes);
    if (type && array.type.scalar == type->scalar && array.bytes.size() % type->bytes() != 0 &&
        data::formatOf(data::fileOnDisk(file)) == data::Format::Raw)
        type->width = 1;
    array = concerning(file.string(), [&] {
        if (type && (!plan.spec.reinterpret || !plan.spec.type.empty()))
            return adapt(std::move(array), *type, notes);
        return plan.isImage() ? asPixels(std::move(array), plan, notes) : std::move(array);
    });
    if (!plan.spec.shape.empty()) {
        data::Shape shape = data::parseShape(plan.spec.shape);
        // The shape of a buffer of structs counts structs, as it does for a generator.
        if (const std::uint64_t each = plan.parameter && !type ? plan.parameter->bytes : 0;
            each > array.type.bytes() &&
            data::bytesOf({data::Scalar::UChar}, shape) * each == array.bytes.size())
            shape.push_back(each / array.type.bytes());
        if (data::bytesOf(array.type, shape) != array.bytes.size())
            throw Error(fmt::format("{} holds {}, which does not fit the shape {}", file.string(),
                                    array.describe(), plan.spec.shape));
        array.shape = shape;
    }
    return array;
}

void checkBufferSize(std::uint64_t bytes, std::uint64_t maxBytes) {
    if (bytes > maxBytes)
        throw Error(fmt::format("it needs {}, and the device's largest buffer is {}", formatBytes(bytes),
                                formatBytes(maxBytes)));
}

data::Array repeatedStruct(const Parameter& parameter, std::string_view fields, data::ElementType type,
                           const data::Shape& shape) {
    const std::string one = structByField(parameter, fields);
    data::Array array = data::Array::zeros(type, shape);
    for (std::size_t at = 0; at + one.size() <= array.bytes.size(); at += one.size())
        one.copy(&array.bytes[at], one.size());
    return array;
}

data::Array generatedContents(const BufferPlan& plan, std::optional<data::ElementType> type,
                              std::uint64_t maxBytes) {
    data::Shape shape = plan.spec.shape.empty() ? data::Shape() : data::parseShape(plan.spec.shape);
    if (!type && plan.isImage()) {
        type = {plan.pixelScalar, 4};
    } else if (!type && plan.parameter) { // A struct is a row of bytes.
        type = {data::Scalar::UChar};
        if (!shape.empty() && plan.parameter->bytes > 1)
            shape.push_back(plan.parameter->bytes);
    }
    const data::ElementType element = type.value_or(data::ElementType{});
    if (!shape.empty())
        checkBufferSize(data::bytesOf(element, shape), maxBytes);
    if (plan.parameter && plan.spec.fill.starts_with('{') && !shape.empty())
        return repeatedStruct(*plan.parameter, plan.spec.fill, element, shape);
    if (plan.spec.fill != "none" && plan.spec.parent.empty())
        return data::generate(plan.spec.fill.empty() ? "zeros" : plan.spec.fill, element, shape);
    if (shape.empty())
        throw Error("it needs a shape");
    return {element, shape};
}

void describeImage(const BufferPlan& plan, const data::Array& contents, protocol::Create& creation) {
    const std::size_t axes = plan.parameter->imageAxes();
    if (contents.shape.size() != axes)
        throw Error(fmt::format("as an {} it needs a shape of {}, and it is {}", plan.parameter->typeName(),
                                axes == 2 ? "ROWSxCOLUMNS" : "SLICESxROWSxCOLUMNS", contents.describe()));
    const auto* order = std::ranges::find_if(channelOrders, [&](const ChannelOrder& known) {
        return known.width == contents.type.width &&
               (plan.spec.order.empty() || lowercase(plan.spec.order) == lowercase(known.name));
    });
    const auto* type = std::ranges::find(channelTypes, contents.type.scalar, &ChannelType::scalar);
    if (order == channelOrders.end() || type == channelTypes.end())
        throw Error(fmt::format(
            "no image has pixels of {}{}; images have 1, 2 or 4 channels of up to 32 bits",
            contents.type.name(), plan.spec.order.empty() ? "" : " in the order " + plan.spec.order));
    const std::string& channels = plan.spec.channels;
    if (!channels.empty() && channels != "normalized" && channels != "integer")
        throw Error("channels must be normalized or integer");
    const bool normalized =
        channels.empty() ? plan.pixelScalar == data::Scalar::Float : channels == "normalized";
    creation.extent.assign(contents.shape.rbegin(), contents.shape.rend());
    creation.channelOrder = order->value;
    creation.channelType = normalized ? type->normalized : type->plain;
}

} // namespace

std::string BufferPlan::fingerprint() const {
    std::string text =
        joined({spec.type, spec.shape, joined(spec.flags), spec.fill, spec.channels, spec.order, spec.parent,
                std::to_string(spec.origin), spec.reinterpret ? "reinterpret" : ""},
               "\n");
    if (parameter)
        text +=
            fmt::format(" {} {} {}", parameter->element ? parameter->element->name() : parameter->typeName(),
                        parameter->bytes, isImage() ? static_cast<int>(pixelScalar) : -1);
    if (parameter)
        for (const data::StructType::Field& field : parameter->layout.fields)
            text += fmt::format(" {} {} {}", field.name, field.offset, field.typeName());
    return text + fileOf(spec.fill, folder).value_or("").string() + fileStampOf(spec.fill, folder);
}

std::string fileStampOf(std::string_view text, const std::filesystem::path& folder) {
    const std::optional<std::filesystem::path> named = fileOf(text, folder);
    if (!named)
        return {};
    const std::filesystem::path file = data::fileOnDisk(*named);
    std::error_code unreadable;
    return fmt::format("{} {}", file_size(file, unreadable),
                       last_write_time(file, unreadable).time_since_epoch().count());
}

std::optional<Parameter> parameterTaking(const Experiment& experiment, const std::string& buffer,
                                         const Program& program) {
    for (const Step& step : experiment.steps) {
        const KernelSignature* kernel =
            step.action == Action::Launch && step.passes(buffer) ? program.find(step.kernel) : nullptr;
        for (std::size_t index = 0; kernel && index < kernel->parameters.size(); ++index)
            if (const std::string* name = argumentFor(step, *kernel, index);
                name && *name == buffer && kernel->parameters[index].takesBuffer())
                return kernel->parameters[index];
    }
    return std::nullopt;
}

data::Shape shapeOf(const Experiment& experiment, const BufferSpec& spec, const Program& program) {
    if (spec.shape.find_first_not_of("0123456789x") == std::string::npos)
        return Scope().countsOf(spec.shape, 1);
    const auto user =
        std::ranges::find_if(experiment.steps, [&](const Step& step) { return step.passes(spec.name); });
    return scopeOf(experiment, user == experiment.steps.end() ? Step() : *user, program)
        .countsOf(spec.shape, 1);
}

std::vector<BufferPlan> planBuffers(const Experiment& experiment, const Program& program) {
    std::vector<BufferPlan> plans;
    const auto find = [&](const std::string& name) {
        return std::ranges::find_if(plans, [&](const BufferPlan& plan) { return plan.spec.name == name; });
    };
    for (const BufferSpec& spec : experiment.buffers) {
        const std::string place = experiment.placeOf(spec.line);
        if (spec.name.empty())
            throw Error(place + "a buffer needs a name");
        if (find(spec.name) != plans.end())
            throw Error(fmt::format("{}there is already a buffer '{}'", place, spec.name));
        if (!spec.parent.empty() && find(spec.parent) == plans.end())
            throw Error(fmt::format("{}buffer '{}': its parent '{}' must be declared before it", place,
                                    spec.name, spec.parent));
        plans.push_back({spec, experiment.folder, parameterTaking(experiment, spec.name, program),
                         pixelScalarOf(experiment, spec.name, program)});
    }
    for (BufferPlan& plan : plans)
        concerning(
            fmt::format("{}buffer '{}': its shape", experiment.placeOf(plan.spec.line), plan.spec.name),
            [&] { plan.spec.shape = data::formatShape(shapeOf(experiment, plan.spec, program)); });
    return plans;
}

BufferSpec subBufferOf(const Step& step, data::ElementType parentType) {
    if (step.name.empty() || step.size == 0)
        throw Error("a sub-buffer needs a name and a size in bytes");
    const data::ElementType type =
        step.size % parentType.bytes() == 0 ? parentType : data::ElementType{data::Scalar::UChar};
    return {.name = step.name,
            .type = type.name(),
            .shape = std::to_string(step.size / type.bytes()),
            .parent = step.buffer,
            .origin = step.origin};
}

data::Array initialContents(const BufferPlan& plan, std::uint64_t maxBytes, data::Notes& notes) {
    const std::optional<data::ElementType> wanted = plan.parameter ? plan.parameter->element : std::nullopt;
    const std::optional<data::ElementType> declared = declaredTypeOf(plan.spec);
    const std::optional<std::filesystem::path> file = fileOf(plan.spec.fill, plan.folder);
    if (!plan.spec.parent.empty() && !plan.spec.fill.empty())
        throw Error("a sub-buffer has no fill: it shows its parent's bytes");
    data::Array array = file ? fileContents(plan, *file, declared ? declared : wanted, notes)
                             : generatedContents(plan, declared ? declared : wanted, maxBytes);

    const bool differs =
        wanted && (array.type.scalar != wanted->scalar || (array.type.width == 3) != (wanted->width == 3));
    if (differs && !plan.spec.reinterpret && !array.bytes.empty())
        array = concerning(
            fmt::format("parameter '{}' is {}", plan.parameter->name, plan.parameter->declaredType()),
            [&] { return adapt(std::move(array), *wanted, notes); });
    const std::uint64_t bytes = data::bytesOf(array.type, array.shape);
    if (plan.parameter && !wanted && !plan.spec.reinterpret && plan.parameter->bytes > 0 &&
        bytes % plan.parameter->bytes != 0)
        throw Error(fmt::format("its {} are not a whole number of {} ({} each)", counted(bytes, "byte"),
                                plan.parameter->typeName(), counted(plan.parameter->bytes, "byte")));
    checkBufferSize(bytes, maxBytes);
    return array;
}

protocol::Create creationOf(const BufferPlan& plan, const data::Array& contents) {
    protocol::Create creation{.bytes = data::bytesOf(contents.type, contents.shape),
                              .flags = parseMemoryFlags(plan.spec.flags),
                              .offset = plan.spec.origin,
                              .name = plan.spec.name};
    if (plan.isImage())
        describeImage(plan, contents, creation);
    return creation;
}

data::Array valuesFor(const BufferPlan& plan, std::string_view fill, data::ElementType type,
                      const data::Shape& shape, data::Notes& notes) {
    const std::optional<std::filesystem::path> file = fileOf(fill, plan.folder);
    if (!file)
        return plan.parameter && fill.starts_with('{') ? repeatedStruct(*plan.parameter, fill, type, shape)
                                                       : data::generate(fill, type, shape);
    data::Array values = readFor(plan, *file, type, notes);
    // Structs are the same whether an array holds them as bytes or as numbers.
    if (plan.parameter && plan.parameter->hasNamedType() && plan.spec.type.empty() &&
        values.bytes.size() == data::bytesOf(type, shape) && !plan.parameter->layout.fields.empty())
        return {type, shape, std::move(values.bytes)};
    if (values.values() == data::productOf(shape) * type.width)
        return values;
    return padChannels(std::move(values), type.width, notes);
}

data::Array valuesToWrite(const BufferPlan& plan, std::string_view fill, data::ElementType type,
                          const data::Shape& shape, data::Notes& notes) {
    if (fill.empty())
        fill = plan.spec.fill;
    data::Array values = adapt(
        valuesFor(plan, fill.empty() || fill == "none" ? "zeros" : fill, type, shape, notes), type, notes);
    if (values.bytes.size() != data::bytesOf(type, shape))
        throw Error(fmt::format("{} holds {}, and the buffer {}", excerpt(fill),
                                counted(values.bytes.size(), "byte"),
                                formatCount(data::bytesOf(type, shape))));
    values.shape = shape;
    return values;
}

std::optional<BufferSpec> describeImageFormat(std::uint32_t channelOrder, std::uint32_t channelType) {
    const auto* order = std::ranges::find(channelOrders, channelOrder, &ChannelOrder::value);
    const auto* type = std::ranges::find_if(channelTypes, [=](const ChannelType& known) {
        return known.plain == channelType || known.normalized == channelType;
    });
    if (order == channelOrders.end() || type == channelTypes.end())
        return std::nullopt;
    return BufferSpec{.type = data::ElementType{type->scalar, order->width}.name(),
                      .channels = type->plain == type->normalized ? ""
                                  : type->plain == channelType    ? "integer"
                                                                  : "normalized",
                      .order = std::string(order->name)};
}

} // namespace clscope::lab
