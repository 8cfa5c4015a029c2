#include "core/model/describe.h"

#include "core/api/names.h"
#include "core/api/queries.h"
#include "core/base/words.h"
#include "core/model/arguments.h"
#include "core/model/details.h"
#include "core/model/versions.h"

#include <fmt/core.h>

namespace clscope::model {
namespace {

using api::Type;

constexpr std::size_t longestList = 16;

template <typename Items, typename Describe>
std::string listOf(const Items& items, Describe describe) {
    std::string text = "[";
    for (std::size_t i = 0; i < std::min(items.size(), longestList); ++i)
        text += (i > 0 ? ", " : "") + describe(items[i]);
    return text +
           (items.size() > longestList ? fmt::format(", and {} more]", items.size() - longestList) : "]");
}

std::string decimal(std::uint64_t number) {
    return std::to_string(number);
}

std::string pointerText(std::uint64_t address) {
    return address == 0 ? "null" : fmt::format("{:#x}", address);
}

/// Bytes of no known type: a number if they have the size of one.
std::string untyped(std::string_view bytes) {
    std::uint64_t number = 0;
    bytes.copy(reinterpret_cast<char*>(&number), sizeof number);
    if (bytes.size() == 1 || bytes.size() == 2 || bytes.size() == 4 || bytes.size() == 8)
        return fmt::format("{:#0{}x}", number, 2 + 2 * bytes.size());
    std::string text = fmt::format("{}:", counted(bytes.size(), "byte"));
    for (const char byte : bytes.substr(0, 2 * longestList))
        text += fmt::format(" {:02x}", static_cast<unsigned char>(byte));
    return text + (bytes.size() > 2 * longestList ? " …" : "");
}

/// A kernel argument of a scalar or vector type such as "uint4", or a struct.
std::string typed(const std::optional<ValueType>& type, std::string_view bytes) {
    if (!type || bytes.size() != type->bytes())
        return untyped(bytes);
    const auto text = [bytes](const data::StructType::Field& field) {
        const std::string numbers = data::formatField(field, bytes);
        return field.type.width == 1 && field.count == 1 ? numbers : '(' + numbers + ')';
    };
    std::vector<std::string> fields;
    fields.reserve(type->layout.fields.size());
    for (const data::StructType::Field& field : type->layout.fields)
        fields.push_back(field.name + " = " + text(field));
    return type->isStruct() ? '{' + joined(fields) + '}' : text({.type = type->element});
}

std::string svmText(const Model& model, ObjectId allocation, std::uint64_t address) {
    if (!allocation)
        return pointerText(address);
    if (model[allocation].kind != api::ObjectKind::Svm)
        return fmt::format("{} in {}", pointerText(address), nameOf(model, allocation));
    const std::uint64_t offset = address - model[allocation].address;
    return nameOf(model, allocation) + (offset != 0 ? fmt::format(" + {}", offset) : "");
}

std::string kernelArgumentText(const Model& model, const Arguments& arguments) {
    const Meaning index = Meaning::ArgumentValue;
    const ObjectId object = arguments.object(index);
    if (api::isAddress(arguments.signature()[index].type))
        return svmText(model, object, arguments.number(index));
    const std::vector<KernelParameter>& parameters =
        kernelOf(model, arguments.object(Meaning::Kernel)).parameters;
    const std::size_t position = arguments.number(Meaning::ArgumentIndex);
    const KernelParameter parameter = position < parameters.size() ? parameters[position] : KernelParameter();
    const bool isLocal = parameter.kind() == KernelParameter::Kind::Local ||
                         parameter.kind() == KernelParameter::Kind::Unknown;
    if (arguments.isNull(index))
        return isLocal ? formatBytes(arguments.number(Meaning::ArgumentSize)) + " of local memory" : "null";
    if (object || (parameter.type.ends_with('*') && arguments.bytes(index).size() == sizeof(std::uint64_t)))
        return nameOf(model, object);
    const bool isValue = parameter.kind() == KernelParameter::Kind::Value;
    return typed(isValue ? parameterTypeOf(model, arguments.object(Meaning::Kernel), position) : std::nullopt,
                 arguments.bytes(index));
}

std::string propertiesText(std::span<const std::uint64_t> words) {
    std::vector<std::string> pairs;
    for (std::size_t i = 0; i + 1 < words.size() && words[i] != 0; i += 2) {
        const std::uint64_t value = words[i + 1];
        const bool isMode = words[i] == CL_SAMPLER_ADDRESSING_MODE || words[i] == CL_SAMPLER_FILTER_MODE;
        pairs.push_back(api::constantName(words[i]) + ": " +
                        (words[i] == CL_QUEUE_PROPERTIES ? api::flagNames(Type::QueueFlags, value)
                         : isMode                        ? api::constantName(value)
                         : value >> 32                   ? pointerText(value)
                                                         : decimal(value)));
    }
    return listOf(pairs, [](const std::string& pair) { return pair; });
}

std::string answerText(std::string_view bytes) {
    const std::string_view text = bytes.substr(0, bytes.find('\0'));
    const bool printable = std::ranges::all_of(
        text, [](char letter) { return letter == '\n' || (letter >= ' ' && letter < 127); });
    if (printable && text.size() + 1 >= bytes.size() && bytes.size() > 1 &&
        (bytes.size() != 4 || text.size() == 3))
        return fmt::format("\"{}\"", text);
    if (bytes.size() == 4)
        return std::to_string(api::valueIn<std::int32_t>(bytes));
    if (bytes.size() == 8)
        return decimal(api::valueIn<std::uint64_t>(bytes));
    return bytes.size() % 8 == 0 && !bytes.empty() ? listOf(session::wordsOf(bytes), decimal)
                                                   : untyped(bytes);
}

std::string imageText(const Model& model, const Arguments& arguments, std::size_t index) {
    const auto words = arguments.numbers(index);
    if (words.size() == 1)
        return api::constantName(words[0] & 0xffff'ffff) + ", " + api::constantName(words[0] >> 32);
    if (words.size() < 5)
        return "unreadable";
    const ObjectId buffer = arguments.object(index);
    return fmt::format("{} {}x{}x{}{}{}", api::constantName(words[0]), words[1], words[2], words[3],
                       words[4] > 1 ? ", " + counted(words[4], "layer") : "",
                       buffer ? ", over " + nameOf(model, buffer) : "");
}

std::string valueText(const Model& model, CallId call, const Arguments& arguments, std::size_t index) {
    const Type type = arguments.signature().declared[index].type;
    const std::uint64_t number = arguments.number(index);
    if (type == Type::KernelArgument)
        return kernelArgumentText(model, arguments);
    if (type >= Type::Handle && arguments.isNull(index))
        return "null";
    if (type == Type::OutStatus && model[call].returned)
        return api::errorName(model[call].status);
    if (api::isOutput(type) && (!model[call].returned || model[call].failed()))
        return "not set";
    switch (type) {
    case Type::Number:
    case Type::OutNumber: return decimal(number);
    case Type::Signed: return std::to_string(static_cast<std::int64_t>(number));
    case Type::Bool: return number != 0 ? "CL_TRUE" : "CL_FALSE";
    case Type::Constant: return api::constantName(number);
    case Type::Pointer: return pointerText(number);
    case Type::Handle:
    case Type::OutEvent: return nameOf(model, arguments.object(index));
    case Type::SvmPointer:
    case Type::DeviceAddress:
    case Type::MixedPointer: return svmText(model, arguments.object(index), number);
    case Type::Handles:
    case Type::WaitList:
    case Type::SvmPointers:
    case Type::OutHandles:
        return listOf(arguments.objects(index), [&](ObjectId id) { return nameOf(model, id); });
    case Type::Sizes:
    case Type::OutSizes: return listOf(arguments.numbers(index), decimal);
    case Type::SyncPoints: return listOf(arguments.syncPoints(), decimal);
    case Type::Text:
    case Type::Names: return fmt::format("\"{}\"", arguments.bytes(index));
    case Type::Sources: {
        const std::string* source = programOf(model, model[call].subject).source;
        return source ? formatBytes(source->size()) + " of source" : "source";
    }
    case Type::Data: return untyped(arguments.bytes(index));
    case Type::Properties: return propertiesText(arguments.numbers(index));
    case Type::ImageFormat:
    case Type::ImageDescription: return imageText(model, arguments, index);
    case Type::OutData: return answerText(arguments.bytes(index));
    default: return api::flagNames(type, number);
    }
}

/// Whether a parameter adds nothing to a one-line summary.
bool isNoise(const Arguments& arguments, std::size_t index) {
    const api::Signature& signature = arguments.signature();
    const api::Parameter& parameter = signature.declared[index];
    const bool countsAnother = std::ranges::any_of(signature.parameters(), [&](const api::Parameter& other) {
        return other.countName == parameter.name && other.type != Type::KernelArgument;
    });
    const bool optional = parameter.type == Type::Pointer || parameter.type > Type::DeviceAddress;
    return countsAnother || parameter.type == Type::OutStatus ||
           (optional && parameter.type != Type::KernelArgument && arguments.isNull(index));
}

std::string declarationOf(const Kernel& kernel, std::size_t index) {
    if (index >= kernel.parameters.size() || kernel.parameters[index].name.empty())
        return argumentName(kernel, index);
    const KernelParameter& parameter = kernel.parameters[index];
    const char* space = !parameter.type.ends_with('*')                             ? ""
                        : parameter.addressSpace == CL_KERNEL_ARG_ADDRESS_LOCAL    ? "local "
                        : parameter.addressSpace == CL_KERNEL_ARG_ADDRESS_CONSTANT ? "constant "
                        : parameter.typeQualifiers & CL_KERNEL_ARG_TYPE_CONST      ? "global const "
                                                                                   : "global ";
    return fmt::format("{}{} {}", space, parameter.type, parameter.name);
}

} // namespace

std::vector<ArgumentText> describeArguments(const Model& model, CallId call) {
    const Arguments arguments(model, call);
    std::vector<ArgumentText> texts;
    for (std::size_t i = 0; i < arguments.signature().count; ++i) {
        std::vector<ObjectId> objects = arguments.objects(i);
        objects.push_back(arguments.object(i));
        std::erase(objects, ObjectId());
        texts.push_back({std::string(arguments.signature().declared[i].name),
                         valueText(model, call, arguments, i), std::move(objects)});
    }
    return texts;
}

std::vector<ArgumentText> describeBindings(const Model& model, LaunchId launch) {
    std::vector<ArgumentText> texts;
    for (const Binding& binding : bindingsOf(model, launch)) {
        texts.push_back(
            {declarationOf(model[model[launch].kernel], texts.size()),
             binding.setBy ? kernelArgumentText(model, Arguments(model, binding.setBy)) : "not set",
             std::vector<ObjectId>(binding.object ? 1 : 0, binding.object)});
    }
    return texts;
}

std::string summarizeArguments(const Model& model, CallId call) {
    const Arguments arguments(model, call);
    std::string line;
    for (std::size_t i = 0; i < arguments.signature().count; ++i) {
        if (isNoise(arguments, i))
            continue;
        const api::Parameter& parameter = arguments.signature().declared[i];
        const bool speaksForItself =
            (parameter.type == Type::Handle && !arguments.isNull(i)) || parameter.type == Type::Constant;
        line += fmt::format("{}{}{}{}", line.empty() ? "" : ", ", speaksForItself ? "" : parameter.name,
                            speaksForItself ? "" : "=", valueText(model, call, arguments, i));
    }
    std::ranges::replace(line, '\n', ' ');
    return line;
}

} // namespace clscope::model
