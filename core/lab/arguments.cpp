#include "core/lab/arguments.h"

#include "core/api/opencl.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/data/generators.h"
#include "core/lab/errors.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope::lab {
namespace {

using Sizes = std::vector<std::uint64_t>;
using protocol::Argument;

struct SamplerWord {
    std::string_view word;
    std::size_t setting; ///< In Argument::sampler.
    std::uint32_t value;
};
constexpr std::array<SamplerWord, 9> samplerWords{{{"nearest", 2, CL_FILTER_NEAREST},
                                                   {"linear", 2, CL_FILTER_LINEAR},
                                                   {"none", 1, CL_ADDRESS_NONE},
                                                   {"clamp_to_edge", 1, CL_ADDRESS_CLAMP_TO_EDGE},
                                                   {"clamp", 1, CL_ADDRESS_CLAMP},
                                                   {"repeat", 1, CL_ADDRESS_REPEAT},
                                                   {"mirrored_repeat", 1, CL_ADDRESS_MIRRORED_REPEAT},
                                                   {"unnormalized", 0, CL_FALSE},
                                                   {"normalized", 0, CL_TRUE}}};

template <typename Named>
std::string namesOf(const std::vector<Named>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Named& item : items)
        names.push_back(item.name);
    return names.empty() ? "none" : joined(names);
}

std::string hexadecimalBytes(std::string digits) {
    std::erase(digits, ' ');
    if (digits.size() % 2 != 0 || digits.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
        throw Error("bytes: takes two hexadecimal digits for each byte");
    std::string bytes;
    for (std::size_t at = 0; at < digits.size(); at += 2)
        bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
    return bytes;
}

std::string vectorBytes(data::ElementType type, std::string_view text) {
    const std::size_t count = split(text).size();
    if (count != 1 && std::cmp_not_equal(count, type.width))
        throw Error(
            fmt::format("{} takes {}, not {}", type.name(), counted(type.width, "number"), excerpt(text)));
    return data::generate(fmt::format("constant({})", text), type, {1}).bytes;
}

/// "int:3, float2:1.5,2", laid out as OpenCL C does: each member at a multiple of its size.
std::string structBytes(std::string_view text) {
    Pairs members;
    for (const std::string& piece : split(text, ",;")) {
        if (const std::size_t colon = piece.find(':'); colon != std::string::npos)
            members.emplace_back(piece.substr(0, colon), piece.substr(colon + 1));
        else if (!members.empty())
            members.back().second += ',' + piece;
    }
    std::string bytes;
    std::size_t alignment = 1;
    const auto padTo = [&](std::size_t multiple) {
        bytes.resize((bytes.size() + multiple - 1) / multiple * multiple);
    };
    for (const auto& [typeName, value] : members) {
        const std::optional<data::ElementType> type = data::parseElementType(typeName);
        if (!type)
            throw Error(excerpt(typeName) + " is not a type");
        padTo(type->bytes());
        bytes += vectorBytes(*type, value);
        alignment = std::max(alignment, type->bytes());
    }
    if (members.empty())
        throw Error("give a struct as its members (int:3,float:1.5), as bytes:HEX or as @FILE");
    padTo(alignment);
    return bytes;
}

/// The numbers that a value's expressions come to. What is a number already keeps all its digits.
std::string evaluatedList(std::string_view text, const Scope& scope) {
    std::vector<std::string> items = data::parseNumber(text) ? split(text) : splitExpressions(text);
    for (std::string& item : items)
        if (!data::parseNumber(item))
            item = fmt::format("{}", scope.valueOf(item));
    return joined(items);
}

std::string valueBytes(const Parameter& parameter, std::string_view text, const ArgumentContext& context) {
    if (text.starts_with("bytes:"))
        return hexadecimalBytes(std::string(text.substr(text.find(':') + 1)));
    if (const auto file = fileOf(text, context.folder)) {
        const std::optional<data::StructType> structs = structOf(parameter);
        data::Array array = data::readArray(
            *file, parameter.element,
            {.member = parameter.name, .notes = &context.notes, .structs = structs ? &*structs : nullptr});
        return parameter.element ? adapt(std::move(array), *parameter.element, context.notes).bytes
                                 : array.bytes;
    }
    if (parameter.element)
        return vectorBytes(*parameter.element, evaluatedList(text, context.scope));
    return text.starts_with('{') ? structByField(parameter, text) : structBytes(text);
}

Argument samplerArgument(std::string_view text) {
    Argument argument{.kind = Argument::Kind::Sampler,
                      .sampler = {CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST}};
    for (const std::string& word : split(lowercase(text), ",|")) {
        const auto* known = std::ranges::find(samplerWords, word, &SamplerWord::word);
        if (known == samplerWords.end())
            throw Error(
                fmt::format("{} is none of a sampler's words: nearest or linear; none, clamp_to_edge, clamp, "
                            "repeat or mirrored_repeat; normalized",
                            excerpt(word)));
        argument.sampler[known->setting] = known->value;
    }
    return argument;
}

Argument localArgument(std::string_view text, const ArgumentContext& context) {
    const bool perItem = text.ends_with("/item");
    if (!text.starts_with("local:"))
        throw Error(
            fmt::format("local memory is given as local:BYTES or local:BYTES/item, not {}", excerpt(text)));
    if (perItem && context.localSize.empty())
        throw Error("bytes for each work-item need a local size");
    text.remove_prefix(text.find(':') + 1);
    const std::string amount(trimmed(perItem ? text.substr(0, text.rfind('/')) : text));
    const bool withUnit =
        amount.find_first_of("0123456789.") == 0 && amount.find_first_of("+-*/%<>(") == std::string::npos;
    const std::uint64_t bytes =
        std::min(withUnit ? parseBytes(amount) : context.scope.countOf(amount, 1), data::maxArrayBytes);
    if (bytes == 0)
        throw Error("local memory needs at least 1 byte");
    return {.kind = Argument::Kind::Local,
            .localBytes = bytes * (perItem ? data::productOf(context.localSize) : 1)};
}

} // namespace

const KernelSignature& kernelOf(const Program& program, const Step& step) {
    if (const KernelSignature* kernel = program.find(step.kernel))
        return *kernel;
    if (program.kernels.empty())
        throw Error("the source has no kernel");
    throw Error(
        fmt::format("{}; the source has {}",
                    step.kernel.empty() ? "say which kernel" : "there is no kernel " + excerpt(step.kernel),
                    namesOf(program.kernels)));
}

const std::string* argumentFor(const Step& step, const KernelSignature& kernel, std::size_t index) {
    const std::string* named = valueOf(step.arguments, kernel.parameters[index].name);
    return named ? named : valueOf(step.arguments, std::to_string(index));
}

void checkArgumentNames(const Step& step, const KernelSignature& kernel) {
    for (const auto& [name, value] : step.arguments)
        if (std::ranges::count(kernel.parameters, name, &Parameter::name) == 0 &&
            parseCount(name).value_or(kernel.parameters.size()) >= kernel.parameters.size())
            throw Error(fmt::format("kernel '{}' has no parameter {}; it has {}", kernel.name, excerpt(name),
                                    namesOf(kernel.parameters)));
    std::vector<std::string> missing;
    for (std::size_t index = 0; const Parameter& parameter : kernel.parameters)
        if (const std::string* text = argumentFor(step, kernel, index++); !text || trimmed(*text).empty())
            missing.push_back(fmt::format("'{}' ({})", parameter.name, parameter.declaredType()));
    if (!missing.empty())
        throw Error(fmt::format("kernel '{}' needs a value for {}", kernel.name, joined(missing)));
}

std::optional<BufferSpec> inlineBuffer(const std::string& text, std::size_t seed) {
    if (text.starts_with('@'))
        return BufferSpec{.fill = text};
    if (const std::vector<std::string> values = split(text);
        !values.empty() && data::parseNumber(values[0]) && !std::isalpha(text[0]))
        return BufferSpec{.fill = "values(" + text + ')'};
    const std::size_t colon = text.find(':');
    const std::string generator = lowercase(text.substr(0, colon));
    if (colon == std::string::npos || (generator != "zeros" && generator != "iota" && generator != "random"))
        return std::nullopt;
    return BufferSpec{.shape = text.substr(colon + 1),
                      .fill = generator == "random" ? fmt::format("random({})", seed)
                              : generator == "iota" ? "ramp"
                                                    : generator};
}

void declareInlineBuffers(Experiment& experiment, const Program& program) {
    for (Step& step : experiment.steps) {
        const KernelSignature* kernel = step.action == Action::Launch ? program.find(step.kernel) : nullptr;
        for (std::size_t index = 0; kernel && index < kernel->parameters.size(); ++index) {
            const Parameter& parameter = kernel->parameters[index];
            const std::string* text = argumentFor(step, *kernel, index);
            if (!parameter.takesBuffer() || !text || experiment.buffer(*text))
                continue;
            std::optional<BufferSpec> spec =
                concerning(fmt::format("{}parameter '{}'", experiment.placeOf(step.line), parameter.name),
                           [&] { return inlineBuffer(*text, experiment.buffers.size() + 1); });
            if (!spec)
                continue;
            // An image of N pixels has the shape of the work, if that has N items.
            if (parameter.isImage() && parseCount(spec->shape)) {
                const Sizes global = concerning("the global size", [&] {
                    return sizesOf(step.global, scopeOf(experiment, step, program), 1);
                });
                if (parseCount(spec->shape) == data::productOf(global))
                    spec->shape = data::formatShape({global.rbegin(), global.rend()});
            }
            spec->name = experiment.unusedName(parameter.name);
            spec->line = step.line;
            assign(step.arguments, parameter.name, spec->name);
            experiment.buffers.push_back(std::move(*spec));
        }
    }
}

std::string structByField(const Parameter& parameter, std::string_view text) {
    if (parameter.layout.fields.empty())
        throw Error(fmt::format("the fields of {} are not known; give its bytes as bytes:HEX or @FILE",
                                parameter.typeName()));
    return data::parseStruct(parameter.layout, text);
}

std::optional<data::StructType> structOf(const Parameter& parameter) {
    if (!parameter.hasNamedType())
        return std::nullopt;
    data::StructType type = parameter.layout;
    type.name = parameter.typeName();
    type.bytes = parameter.bytes;
    return type;
}

bool isNullPointer(const Parameter& parameter, std::string_view text) {
    // A launch captured from a binary program has no types, so its null pointers look like any 8 zero bytes.
    return (text == "null" || text == "bytes:0000000000000000") && !parameter.isImage();
}

Argument plainArgument(const Parameter& parameter, std::string_view text, const ArgumentContext& context) {
    text = trimmed(text);
    if (parameter.kind() == Parameter::Kind::Sampler)
        return samplerArgument(text);
    if (parameter.kind() == Parameter::Kind::Local)
        return localArgument(text, context);
    if (parameter.kind() != Parameter::Kind::Value)
        throw Error("the lab has no arguments of this type");
    Argument argument{Argument::Kind::Bytes, valueBytes(parameter, text, context)};
    if (parameter.bytes > 0 && argument.bytes.size() != parameter.bytes)
        throw Error(fmt::format("it takes {}, and {} makes {}", counted(parameter.bytes, "byte"),
                                excerpt(text), argument.bytes.size()));
    return argument;
}

std::string describeSampler(bool normalized, std::uint32_t addressing, std::uint32_t filter) {
    const std::array<std::uint32_t, 3> settings{normalized, addressing, filter};
    std::vector<std::string> words;
    for (const SamplerWord& known : samplerWords)
        if (settings[known.setting] == known.value)
            words.emplace_back(known.word);
    return joined(words, ",");
}

} // namespace clscope::lab
