#include "core/model/versions.h"

#include "core/api/pixel_types.h"
#include "core/base/words.h"
#include "core/model/arguments.h"
#include "core/model/details.h"
#include "core/model/program_facts.h"
#include "core/model/skips.h"

#include <fmt/core.h>

namespace clscope::model {
namespace {

/// The first of the versions that is later than the moment.
auto firstAfter(const Model& model, std::span<const VersionId> versions, Moment moment) {
    return std::ranges::upper_bound(versions, moment, {}, [&](VersionId id) { return momentOf(model[id]); });
}

VersionId latestUpTo(const Model& model, ObjectId object, Moment moment) {
    const std::span<const VersionId> history = historyOf(model, object);
    const auto later = firstAfter(model, history, moment);
    return later == history.begin() ? VersionId() : *std::prev(later);
}

/// Libraries such as OpenCV pass a picture as bytes, with the length of a row and the number of rows.
data::Shape rowsOfBytes(const Model& model, CommandId command, std::uint64_t bytes) {
    const Arguments launch(model, command);
    const auto global = launch.numbers(Meaning::GlobalSize);
    if (global.size() < 2)
        return {};
    std::vector<NamedNumber> numbers = numbersOf(model, model[command].launch);
    std::erase_if(numbers,
                  [](const NamedNumber& one) { return api::isFloating(one.scalar) || one.value < 2; });
    for (const NamedNumber& row : numbers)
        for (const NamedNumber& rows : numbers)
            if (&row != &rows && row.value >= global[0] && row.value * rows.value == bytes)
                return {static_cast<std::uint64_t>(rows.value), static_cast<std::uint64_t>(row.value)};
    return {};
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

data::Shape shapeAt(const Model& model, CommandId launch, std::uint64_t bytes, const ValueType& type) {
    data::Shape shape = type.bytes() == 1 ? rowsOfBytes(model, launch, bytes) : data::Shape();
    return shape.empty() ? gridOf(model, launch, bytes / type.bytes()) : shape;
}

void addNumbers(std::vector<NamedNumber>& numbers, const std::string& name, data::ElementType type,
                std::string_view bytes) {
    for (int i = 0; i < type.width && bytes.size() >= type.bytes(); ++i)
        numbers.push_back({type.width == 1 ? name : fmt::format("{}.s{:x}", name, i), type.scalar,
                           data::load(type.scalar, &bytes[i * bytesOf(type.scalar)])});
}

VersionId versionAt(const Model& model, ObjectId object, Moment moment) {
    const VersionId version = latestUpTo(model, object, moment);
    if (!version || !moment.command || momentOf(model[version]) == moment)
        return version;
    const CommandId measured = model[version].command;
    const CallId call = model[moment.command].call;
    if ((measured != moment.command && skipsBetween(model, model[measured].call, call)) ||
        (moment.isAfter && !model[call].returned))
        return {};
    for (const PossibleWrite& write : writesUpTo(model, object, moment) | std::views::reverse) {
        if (Moment{write.command, true} <= momentOf(model[version]))
            break;
        if (overlap(model, write.object, object))
            return {};
    }
    return version;
}

} // namespace

std::span<const VersionId> historyOf(const Model& model, ObjectId object) {
    const auto found = model.contents.histories.find(object);
    return found == model.contents.histories.end() ? std::span<const VersionId>() : found->second;
}

std::span<const VersionId> versionsUpTo(const Model& model, ObjectId object, Moment moment) {
    const auto found = model.contents.roots.find(placementOf(model, object).root);
    if (found == model.contents.roots.end())
        return {};
    const std::span versions(found->second.versions);
    return versions.first(firstAfter(model, versions, moment) - std::span<const VersionId>(versions).begin());
}

std::span<const PossibleWrite> writesUpTo(const Model& model, ObjectId object, Moment moment) {
    const auto found = model.contents.roots.find(placementOf(model, object).root);
    if (found == model.contents.roots.end())
        return {};
    const std::vector<PossibleWrite>& writes = found->second.writes;
    return {writes.begin(), std::ranges::upper_bound(writes, moment, {}, [](const PossibleWrite& write) {
                return Moment{write.command, true};
            })};
}

api::Region regionOf(const Model& model, ObjectId object) {
    const ImageDetails& image = imageOf(model, object);
    api::Region region = image.pixelBytes != 0 ? image.whole() : api::Region{.width = model[object].size};
    if (const auto history = historyOf(model, object);
        model[object].kind == api::ObjectKind::Image && image.pixelBytes == 0 && !history.empty())
        region.width = model[history.front()].size; // An image from another API.
    if (region.contiguous())
        region = {.width = region.bytes()};
    region.offset = placementOf(model, object).offset;
    return region;
}

bool overlap(const Model& model, ObjectId one, ObjectId other) {
    if (one == other || placementOf(model, one).root != placementOf(model, other).root)
        return one == other;
    const api::Region first = regionOf(model, one), second = regionOf(model, other);
    return first.offset < second.end() && second.offset < first.end();
}

VersionId versionBefore(const Model& model, CommandId command, ObjectId object) {
    return versionAt(model, object, {command, false});
}

VersionId versionAfter(const Model& model, CommandId command, ObjectId object) {
    return versionAt(model, object, {command, true});
}

VersionId outputOf(const Model& model, CommandId command, ObjectId object) {
    const VersionId latest = latestUpTo(model, object, {command, true});
    return latest && momentOf(model[latest]) == Moment{command, true} ? latest : VersionId();
}

bool mayHaveBeenMeasuring(const Model& model, ProcessId process) {
    for (const auto& [root, history] : model.contents.roots) {
        if (history.writes.empty())
            continue;
        const auto [id, object] = history.writes.back();
        const Command& command = model[id];
        const bool isMeasured =
            model.recording.contents
                ? !command.recorded && command.kind != api::CommandKind::Map
                : std::ranges::count(model.capturedLaunches, id, &CapturedLaunch::command) > 0;
        if (isMeasured && command.status == 0 && model.processOf(command.call) == process &&
            !outputOf(model, id, object))
            return true;
    }
    return false;
}

const StoredBytes* storedBytesOf(const Model& model, VersionId id) {
    if (!id || !model[id].isKnown)
        return nullptr;
    const auto found = model.contents.bytes.find(model[id].statistics.hash);
    return found != model.contents.bytes.end() && found->second.size == model[id].size ? &found->second
                                                                                       : nullptr;
}

CommandId lastWriterOf(const Model& model, VersionId id) {
    const Version& version = model[id];
    for (const PossibleWrite& write :
         writesUpTo(model, version.object, momentOf(version)) | std::views::reverse)
        if (overlap(model, write.object, version.object))
            return write.command;
    return {};
}

bool mayBeFromSkip(const Model& model, VersionId id, CommandId writer) {
    const Version& version = model[id];
    const CallId origin =
        writer ? model[writer].call : model[placementOf(model, version.object).root].createdBy;
    if (!skipsBetween(model, origin, model[version.command].call))
        return false;
    const VersionId written = writer ? outputOf(model, writer, version.object) : VersionId();
    return !written || model[written].statistics.hash != version.statistics.hash;
}

bool hasInitialData(const Model& model, ObjectId object) {
    return (model[placementOf(model, object).root].flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) != 0;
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
    for (const twin::StructValues& values : facts->structs)
        if (values.kernel == kernel.name && values.parameter == index &&
            std::ranges::count(values.runs, 0, &twin::ValueRun::count) > 0)
            return ValueType(); // No array of structs has that layout, so it shows as bytes.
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
    return interpretationOf(model, model[version].object, momentOf(model[version]));
}

Interpretation interpretationOf(const Model& model, ObjectId object, Moment moment) {
    const std::uint64_t bytes = regionOf(model, object).bytes();
    if (const ImageDetails& image = imageOf(model, object); image.pixelBytes != 0) {
        Interpretation pixels{{api::storedTypeOf(image.channelType, image.pixelBytes)}};
        for (const std::uint64_t extent : image.extent | std::views::reverse)
            if (extent > 1 || !pixels.shape.empty())
                pixels.shape.push_back(extent);
        if (const std::uint64_t parts = image.pixelBytes / pixels.type.bytes();
            parts > 1 || pixels.shape.empty())
            pixels.shape.push_back(parts);
        if (data::productOf(pixels.shape) * pixels.type.bytes() == bytes)
            return pixels;
    }

    // The nearest launch gives the type. A later one of two dimensions may give the shape. Memory that is
    // only used through other objects takes its type from those.
    const auto isLaunched = [&](VersionId id) { return model[id].argument >= 0; };
    std::span<const VersionId> history = historyOf(model, object);
    if (std::ranges::none_of(history, isLaunched))
        history = versionsUpTo(model, object, {});
    const std::size_t own =
        std::max<std::size_t>(firstAfter(model, history, moment) - history.begin(), 1) - 1;
    constexpr int mostLaunches = 8;
    std::optional<ValueType> type;
    for (std::size_t step = 0, tried = 0; step < 2 * history.size() && tried < mostLaunches; ++step) {
        const std::size_t index = step % 2 == 0 ? own - step / 2 : own + step / 2 + 1;
        if (index >= history.size() || !isLaunched(history[index]) ||
            !overlap(model, model[history[index]].object, object))
            continue;
        ++tried;
        const Version& use = model[history[index]];
        if (!type)
            type = parameterTypeOf(model, model[model[use.command].launch].kernelObject, use.argument);
        if (type && bytes % type->bytes() != 0)
            type =
                ValueType{{type->isStruct() || bytes < bytesOf(type->element.scalar) ? data::Scalar::UChar
                                                                                     : type->element.scalar}};
        if (data::Shape grid = type ? shapeAt(model, use.command, bytes, *type) : data::Shape();
            !grid.empty())
            return {*type, std::move(grid)};
    }
    // A kernel that only reads it leaves a version at its first launch alone.
    for (const VersionId id :
         history | std::views::filter(isLaunched) | std::views::take(type ? mostLaunches : 0))
        if (model[id].isInput && model[id].object == object)
            if (data::Shape grid = shapeAt(model, model[id].command, bytes, *type); !grid.empty())
                return {*type, std::move(grid)};
    return {type.value_or(ValueType()), {bytes / type.value_or(ValueType()).bytes()}};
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
    if (numbers.finite > 0 && api::isFloating(*version.scalar))
        parts.push_back(
            fmt::format("min {:.6g}, max {:.6g}, mean {:.6g}", numbers.low, numbers.high, numbers.mean));
    else if (numbers.finite > 0)
        parts.push_back(fmt::format("min {:.0f}, max {:.0f}, mean {:.6g}",
                                    data::Number{numbers.low} + version.rests.low,
                                    data::Number{numbers.high} + version.rests.high, numbers.mean));
    for (const auto& [count, what] :
         {std::pair{numbers.nans, " NaN"}, {numbers.infinities, " Inf"}, {numbers.zeros, " zero"}})
        if (count > 0)
            parts.push_back(formatCount(count) + what);
    return joined(parts);
}

std::vector<NamedNumber> numbersOf(const Model& model, LaunchId launch) {
    std::vector<NamedNumber> numbers;
    const std::vector<KernelParameter> parameters = parametersOf(model, model[launch].kernelObject);
    const std::vector<Binding> bindings = bindingsOf(model, launch);
    for (std::size_t i = 0; i < std::min(bindings.size(), parameters.size()); ++i) {
        const bool isValue = bindings[i].setBy && parameters[i].kind() == KernelParameter::Kind::Value;
        const std::optional<ValueType> type =
            isValue ? parameterTypeOf(model, model[launch].kernelObject, i) : std::nullopt;
        if (!type)
            continue;
        const Arguments set(model, bindings[i].setBy);
        const std::string_view bytes = set.bytes(Meaning::ArgumentValue);
        if (bytes.size() != type->bytes())
            continue;
        if (!type->isStruct())
            addNumbers(numbers, parameters[i].name, type->element, bytes);
        constexpr std::uint64_t longestArray = 16;
        for (const data::StructType::Field& field : type->layout.fields)
            for (std::uint64_t n = 0; n < std::min(field.count, longestArray); ++n)
                addNumbers(numbers,
                           parameters[i].name + '.' + field.name +
                               (field.count > 1 ? fmt::format("[{}]", n) : ""),
                           field.type, bytes.substr(field.offset + n * field.type.bytes()));
    }
    return numbers;
}

} // namespace clscope::model
