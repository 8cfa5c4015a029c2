#include "core/model/versions.h"

#include "core/api/pixel_types.h"
#include "core/base/error.h"
#include "core/base/words.h"
#include "core/model/arguments.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/program_facts.h"
#include "core/model/skips.h"

#include <fmt/core.h>

namespace clscope::model {
namespace {

VersionId latestUpTo(const Model& model, ObjectId object, std::pair<CommandId, bool> moment) {
    const std::span<const VersionId> history = historyOf(model, object);
    const auto later = std::ranges::upper_bound(
        history, moment, {}, [&](VersionId id) { return std::pair(model[id].command, !model[id].isInput); });
    return later == history.begin() ? VersionId() : *std::prev(later);
}

/// The object's history up to and with a version.
std::span<const VersionId> historyUpTo(const Model& model, VersionId version) {
    const std::span<const VersionId> history = historyOf(model, model[version].object);
    auto place = std::ranges::lower_bound(history, model[version].command, {},
                                          [&](VersionId id) { return model[id].command; });
    place = std::find(place, history.end(), version);
    return {history.begin(), std::next(place)};
}

/// The rows and columns of a buffer, from the launch's grid, or where that is rounded up from its whole
/// numbers.
data::Shape gridOf(const Model& model, CommandId command, std::uint64_t elements) {
    const Arguments launch(model, command);
    const auto global = launch.numbers(Meaning::GlobalSize);
    if (global.size() < 2)
        return {};
    data::Shape shape;
    for (const std::uint64_t extent : global | std::views::reverse)
        if (extent > 1)
            shape.push_back(extent);
    if (shape.size() > 1 && data::productOf(shape) == elements)
        return shape;
    std::vector<std::uint64_t> widths{global[0]};
    for (const NamedNumber& number : numbersOf(model, model[command].launch))
        if (!api::isFloating(number.scalar) && number.value > 1 && number.value < elements)
            widths.push_back(static_cast<std::uint64_t>(number.value));
    constexpr std::uint64_t mostRounding = 64;
    const auto isNear = [](std::uint64_t extent, std::uint64_t items) {
        return extent <= items && items - extent < mostRounding;
    };
    for (const std::uint64_t width : widths)
        if (width > 1 && elements % width == 0 && elements > width &&
            (isNear(width, global[0]) || isNear(elements / width, global[1])))
            return {elements / width, width};
    return {};
}

void addNumbers(std::vector<NamedNumber>& numbers, const std::string& name, data::ElementType type,
                std::string_view bytes) {
    for (int i = 0; i < type.width && bytes.size() >= type.bytes(); ++i)
        numbers.push_back({type.width == 1 ? name : fmt::format("{}.s{:x}", name, i), type.scalar,
                           data::load(type.scalar, &bytes[i * bytesOf(type.scalar)])});
}

/// A skipped command may have written the object since.
VersionId unlessOutdated(const Model& model, VersionId version, CommandId command) {
    const bool mayBeOutdated = version && command && model[version].command != command &&
                               skipsBetween(model, model[model[version].command].call, model[command].call);
    return mayBeOutdated ? VersionId() : version;
}

} // namespace

std::span<const VersionId> historyOf(const Model& model, ObjectId object) {
    const auto found = model.contents.histories.find(object);
    return found == model.contents.histories.end() ? std::span<const VersionId>() : found->second;
}

VersionId versionBefore(const Model& model, CommandId command, ObjectId object) {
    return unlessOutdated(model, latestUpTo(model, object, {command, false}), command);
}

VersionId versionAfter(const Model& model, CommandId command, ObjectId object) {
    return unlessOutdated(model, latestUpTo(model, object, {command, true}), command);
}

VersionId outputOf(const Model& model, CommandId command, ObjectId object) {
    const VersionId latest = versionAfter(model, command, object);
    return latest && model[latest].command == command && !model[latest].isInput ? latest : VersionId();
}

const StoredBytes* storedBytesOf(const Model& model, VersionId id) {
    if (!id || !model[id].isKnown)
        return nullptr;
    const auto found = model.contents.bytes.find(model[id].statistics.hash);
    return found != model.contents.bytes.end() && found->second.size == model[id].size ? &found->second
                                                                                       : nullptr;
}

CommandId lastWriterOf(const Model& model, VersionId version) {
    for (const VersionId id : historyUpTo(model, version) | std::views::reverse)
        if (!model[id].isInput)
            return model[id].command;
    return {};
}

bool hasInitialData(const Model& model, ObjectId object) {
    return (model[object].flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0;
}

bool isWritten(const Model& model, VersionId version) {
    if (skipsBetween(model, model[model[version].object].createdBy, model[model[version].command].call))
        return true;
    const Object& object = model[model[version].object];
    return object.parent || object.reachedUnseen || hasInitialData(model, model[version].object) ||
           lastWriterOf(model, version);
}

std::optional<ValueType> parameterTypeOf(const Model& model, ObjectId kernelObject, std::size_t index) {
    const Kernel& kernel = kernelOf(model, kernelObject);
    if (index < kernel.parameters.size())
        if (const auto builtIn = kernel.parameters[index].elementType())
            return ValueType{*builtIn};
    const twin::Facts* facts = recordedFactsOf(model, kernelObject);
    const twin::KernelFacts* declared = facts ? facts->kernel(kernel.name) : nullptr;
    if (!declared || index >= declared->parameters.size())
        return std::nullopt;
    const twin::Type& named = declared->parameters[index].type;
    if (const auto builtIn = api::builtInType(named.name))
        return ValueType{*builtIn};
    ValueType type{.layout = data::structTypeOf(named)};
    return type.isStruct() ? std::optional(std::move(type)) : std::nullopt;
}

std::string Interpretation::placeOf(std::uint64_t byte) const {
    std::uint64_t element = byte / type.bytes();
    std::vector<std::string> indices(shape.size());
    for (std::size_t axis = shape.size(); axis-- > 0; element /= std::max<std::uint64_t>(shape[axis], 1))
        indices[axis] = std::to_string(axis > 0 ? element % shape[axis] : element);
    std::string place = '[' + joined(indices) + ']';
    byte %= type.bytes();
    data::ElementType vector = type.element;
    for (const data::StructType::Field& field : type.layout.fields) {
        if (byte - field.offset >= field.bytes())
            continue;
        byte -= field.offset;
        place += '.' + field.name + (field.count > 1 ? fmt::format("[{}]", byte / field.type.bytes()) : "");
        vector = field.type;
        break;
    }
    return vector.width > 1 ? fmt::format("{}.s{:x}", place, byte % vector.bytes() / bytesOf(vector.scalar))
                            : place;
}

data::Array Interpretation::arrayOf(std::string bytes) const {
    data::Array array{type.element, shape, std::move(bytes)};
    if (type.isStruct())
        array.shape.push_back(type.bytes());
    array.bytes.resize(data::productOf(shape) * type.bytes());
    return array;
}

Interpretation interpretationOf(const Model& model, VersionId version) {
    const ObjectId object = model[version].object;
    if (const ImageDetails& image = imageOf(model, object); image.pixelBytes != 0) {
        Interpretation pixels{{api::storedTypeOf(image.channelType, image.pixelBytes)}};
        for (const std::uint64_t extent : image.extent | std::views::reverse)
            if (extent > 1 || !pixels.shape.empty())
                pixels.shape.push_back(extent);
        if (const std::uint64_t parts = image.pixelBytes / pixels.type.bytes();
            parts > 1 || pixels.shape.empty())
            pixels.shape.push_back(parts);
        if (data::productOf(pixels.shape) * pixels.type.bytes() == model[version].size)
            return pixels;
    }

    // The nearest launch gives the type. A later one of two dimensions may give the shape.
    const std::uint64_t bytes = model[version].isPart ? model[object].size : model[version].size;
    const std::span<const VersionId> history = historyOf(model, object);
    const std::size_t own = historyUpTo(model, version).size() - 1;
    constexpr int mostLaunches = 8;
    std::optional<ValueType> type;
    for (std::size_t step = 0, tried = 0; step < 2 * history.size() && tried < mostLaunches; ++step) {
        const std::size_t index = step % 2 == 0 ? own - step / 2 : own + step / 2 + 1;
        if (index >= history.size() || model[history[index]].argument < 0)
            continue;
        ++tried;
        const Version& use = model[history[index]];
        if (!type)
            type = parameterTypeOf(model, model[model[use.command].launch].kernelObject, use.argument);
        if (type && bytes % type->bytes() != 0)
            type =
                ValueType{{type->isStruct() || bytes < bytesOf(type->element.scalar) ? data::Scalar::UChar
                                                                                     : type->element.scalar}};
        if (data::Shape grid = type ? gridOf(model, use.command, bytes / type->bytes()) : data::Shape();
            !grid.empty())
            return {*type, std::move(grid)};
    }
    return {type.value_or(ValueType()), {bytes / type.value_or(ValueType()).bytes()}};
}

std::string readVersion(const Model& model, VersionId version) {
    const ObjectId object = model[version].object;
    const auto read = [&](VersionId id) {
        if (const StoredBytes* stored = storedBytesOf(model, id))
            return stored->read(model);
        if (!model[id].isKnown)
            throw Error(fmt::format("what {} held then could not be measured; the session's gaps say why",
                                    nameOf(model, object)));
        throw Error(fmt::format(
            "of what {} held then, only statistics were kept; record with a --contents-budget above {}",
            nameOf(model, object), formatBytes(model.recording.contentsBudget)));
    };
    const std::span<const VersionId> history = historyUpTo(model, version);
    std::size_t firstPart = history.size();
    while (firstPart > 0 && model[history[firstPart - 1]].isPart)
        --firstPart;
    if (firstPart == 0 && (hasInitialData(model, object) || model[object].size > data::maxArrayBytes))
        throw Error(fmt::format("only a part of {} was measured then; see it before its first launch",
                                nameOf(model, object)));
    std::string bytes = firstPart > 0 ? read(history[firstPart - 1]) : std::string(model[object].size, '\0');
    for (const VersionId part : history.subspan(firstPart))
        if (model[part].offset <= bytes.size())
            read(part).copy(&bytes[model[part].offset], bytes.size() - model[part].offset);
    return bytes;
}

std::string describeStatistics(const Version& version) {
    const session::Statistics& numbers = version.statistics;
    if (!version.isKnown)
        return "not measured";
    if (!version.scalar)
        return fmt::format("hash {:016x}", numbers.hash);
    if (numbers.finite > 0 && numbers.zeros == numbers.finite && numbers.nans + numbers.infinities == 0)
        return "all zero";
    std::vector<std::string> parts;
    if (numbers.finite > 0)
        parts.push_back(fmt::format("min {0:.{3}g}, max {1:.{3}g}, mean {2:.6g}", numbers.low, numbers.high,
                                    numbers.mean, api::isFloating(*version.scalar) ? 6 : 15));
    for (const auto& [count, what] :
         {std::pair{numbers.nans, " NaN"}, {numbers.infinities, " Inf"}, {numbers.zeros, " zero"}})
        if (count > 0)
            parts.push_back(formatCount(count) + what);
    return joined(parts);
}

std::vector<NamedNumber> numbersOf(const Model& model, LaunchId launch) {
    std::vector<NamedNumber> numbers;
    const Kernel& kernel = kernelOf(model, model[launch].kernelObject);
    const std::vector<Binding> bindings = bindingsOf(model, launch);
    for (std::size_t i = 0; i < std::min(bindings.size(), kernel.parameters.size()); ++i) {
        const bool isValue = bindings[i].setBy && kernel.parameters[i].kind() == KernelParameter::Kind::Value;
        const std::optional<ValueType> type =
            isValue ? parameterTypeOf(model, model[launch].kernelObject, i) : std::nullopt;
        if (!type)
            continue;
        const Arguments set(model, bindings[i].setBy);
        const std::string_view bytes = set.bytes(Meaning::ArgumentValue);
        if (bytes.size() != type->bytes())
            continue;
        if (!type->isStruct())
            addNumbers(numbers, kernel.parameters[i].name, type->element, bytes);
        constexpr std::uint64_t longestArray = 16;
        for (const data::StructType::Field& field : type->layout.fields)
            for (std::uint64_t n = 0; n < std::min(field.count, longestArray); ++n)
                addNumbers(numbers,
                           kernel.parameters[i].name + '.' + field.name +
                               (field.count > 1 ? fmt::format("[{}]", n) : ""),
                           field.type, bytes.substr(field.offset + n * field.type.bytes()));
    }
    return numbers;
}

std::optional<CapturedLaunch> keptLaunchOf(const Model& model, CommandId launch) {
    const auto captured = std::ranges::find(model.capturedLaunches, launch, &CapturedLaunch::command);
    if (captured != model.capturedLaunches.end())
        return *captured;
    if (!model.recording.contents || !model[launch].launch || !model[model[launch].launch].kernel ||
        model[launch].recorded)
        return std::nullopt;
    CapturedLaunch kept{.command = launch, .complete = true};
    for (const Binding& binding : bindingsOf(model, model[launch].launch)) {
        if (!binding.object || !api::isMemory(model[binding.object].kind))
            continue;
        const VersionId before = versionBefore(model, launch, binding.object);
        const StoredBytes *input = storedBytesOf(model, before),
                          *output = storedBytesOf(model, versionAfter(model, launch, binding.object));
        if (!input || model[before].isPart)
            return std::nullopt;
        kept.complete &= output != nullptr;
        kept.snapshots.push_back({binding.object, *input, output ? *output : StoredBytes()});
    }
    if (const twin::Facts* facts = recordedFactsOf(model, model[model[launch].launch].kernelObject,
                                                   queueOf(model, model[launch].queue).device))
        kept.includes = facts->includes;
    return kept;
}

} // namespace clscope::model
