#include "core/lab/arguments.h"

#include "core/api/opencl.h"
#include "core/base/words.h"
#include "core/data/formats.h"
#include "core/data/generators.h"
#include "core/lab/errors.h"
#include "core/lab/experiment/build_options.h"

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

Sizes parseSizes(std::string_view what, const std::string& text, const std::string& options,
                 std::uint64_t least) {
    Sizes sizes;
    const bool digitsOnly = text.find_first_not_of("0123456789x ") == std::string::npos;
    for (const std::string& piece : split(text, digitsOnly ? "x" : ",")) {
        const std::optional<std::uint64_t> size = parseCount(defineOf(options, piece).value_or(piece));
        if (!size || *size < least || sizes.size() == 3)
            throw Error(
                fmt::format("the {} {} must be 1 to 3 whole numbers from {}, or names defined with -D", what,
                            excerpt(text), least));
        sizes.push_back(*size);
    }
    return sizes;
}

void checkLocalSize(const protocol::WorkSize& size, const KernelSignature& kernel, const DeviceLimits& device,
                    bool mayBeUneven) {
    const std::string local = "the local size " + data::formatShape(size.local, ",");
    for (std::size_t axis = 0; axis < size.local.size(); ++axis) {
        if (kernel.requiredGroupSize[0] > 0 && size.local[axis] != kernel.requiredGroupSize[axis])
            throw Error(fmt::format(
                "{} is not the {} that the kernel's reqd_work_group_size asks for", local,
                data::formatShape({kernel.requiredGroupSize.begin(), kernel.requiredGroupSize.end()}, ",")));
        if (size.local[axis] > device.maxLocalSize[axis])
            throw Error(fmt::format("{} is over the device's limit of {} in dimension {}", local,
                                    device.maxLocalSize[axis], axis));
        if (size.global[axis] % size.local[axis] != 0 && !mayBeUneven)
            throw Error(
                fmt::format("{} does not divide the global size {}: in dimension {}, the next multiple is {}",
                            local, data::formatShape(size.global, ","), axis,
                            (size.global[axis] / size.local[axis] + 1) * size.local[axis]));
    }
    if (data::productOf(size.local) > device.maxGroupSize)
        throw Error(fmt::format("{} makes work-groups of {}, and the device's limit is {}", local,
                                data::productOf(size.local), device.maxGroupSize));
}

/// The buffer that text like "random:1024" stands for, if it is such text.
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
    return BufferSpec{.shape = data::formatShape(data::parseShape(text.substr(colon + 1))),
                      .fill = generator == "random" ? fmt::format("random({})", seed)
                              : generator == "iota" ? "ramp"
                                                    : generator};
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

std::string valueBytes(const Parameter& parameter, std::string_view text,
                       const std::filesystem::path& folder) {
    if (text.starts_with("bytes:"))
        return hexadecimalBytes(std::string(text.substr(text.find(':') + 1)));
    if (const auto file = fileOf(text, folder)) {
        const data::Array array = data::readArray(*file, parameter.type);
        return parameter.type ? convert(array, *parameter.type).bytes : array.bytes;
    }
    return parameter.type ? vectorBytes(*parameter.type, text) : structBytes(text);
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

Argument localArgument(std::string_view text, const protocol::WorkSize& size) {
    const bool perItem = text.ends_with("/item");
    if (!text.starts_with("local:"))
        throw Error(
            fmt::format("local memory is given as local:BYTES or local:BYTES/item, not {}", excerpt(text)));
    if (perItem && size.local.empty())
        throw Error("bytes for each work-item need a local size");
    text.remove_prefix(text.find(':') + 1);
    const std::uint64_t bytes = std::min(parseBytes(text.substr(0, text.find("/item"))), data::maxArrayBytes);
    if (bytes == 0)
        throw Error("local memory needs at least 1 byte");
    return {.kind = Argument::Kind::Local, .localBytes = bytes * (perItem ? data::productOf(size.local) : 1)};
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
                const Sizes global = parseSizes("global size", step.global, experiment.options, 1);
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

protocol::WorkSize workSizeOf(const Step& step, const std::string& options, const KernelSignature& kernel,
                              const DeviceLimits& device) {
    protocol::WorkSize size{
        parseSizes("global size", step.global, options, 1),
        parseSizes("local size", lowercase(step.local) == "auto" ? "" : step.local, options, 1),
        parseSizes("offset", step.offset, options, 0)};
    if (size.global.empty())
        throw Error("it needs a global size");
    if (size.local.empty() && kernel.requiredGroupSize[0] > 0)
        size.local.assign(kernel.requiredGroupSize.begin(),
                          kernel.requiredGroupSize.begin() + size.global.size());
    for (const auto& [what, sizes] : {std::pair("local size", size.local), std::pair("offset", size.offset)})
        if (!sizes.empty() && sizes.size() != size.global.size())
            throw Error(fmt::format("the {} has {}, and the global size has {}", what,
                                    counted(sizes.size(), "dimension"), size.global.size()));
    const bool version2 =
        options.find("-cl-std=CL2") != std::string::npos || options.find("-cl-std=CL3") != std::string::npos;
    checkLocalSize(size, kernel, device, device.nonUniformGroups && version2);
    return size;
}

Argument plainArgument(const Parameter& parameter, std::string_view text, const protocol::WorkSize& size,
                       const std::filesystem::path& folder) {
    text = trimmed(text);
    if (parameter.kind == Parameter::Kind::Sampler)
        return samplerArgument(text);
    if (parameter.kind == Parameter::Kind::Local)
        return localArgument(text, size);
    if (parameter.kind != Parameter::Kind::Value)
        throw Error("the lab has no arguments of this type");
    Argument argument{Argument::Kind::Bytes, valueBytes(parameter, text, folder)};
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
