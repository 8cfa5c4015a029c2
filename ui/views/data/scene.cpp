#include "ui/views/data/scene.h"

#include "core/api/opencl.h"
#include "core/base/error.h"
#include "core/base/words.h"
#include "core/compare/data_trace.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/held_bytes.h"
#include "core/model/kept_launches.h"
#include "core/model/launch_numbers.h"
#include "core/model/program_facts.h"
#include "ui/state/run_mode.h"
#include "ui/state/text.h"
#include "ui/widgets/rich_text.h"

#include <set>

namespace clscope::ui {
using namespace model;

namespace {

CommandId commandFor(const Model& model, const DataWish& wish) {
    if (wish.command && (!model[wish.command].skipped || launchNumberOf(model, wish.command) != 0) &&
        !query::dataOf(model, wish.command).empty())
        return wish.command;
    if (const std::span<const VersionId> history = historyOf(model, wish.object); !history.empty()) {
        const auto later = std::ranges::upper_bound(
            history, wish.time, {}, [&](VersionId id) { return model[model[model[id].command].call].start; });
        return model[later == history.begin() ? *later : *std::prev(later)].command;
    }
    // A wrong result is seen at the end.
    for (std::size_t index = model.contents.versions.size(); index-- > 0;)
        if (const CommandId command = model[VersionId(index)].command; model[command].launch)
            return command;
    return model.contents.versions.empty() ? CommandId() : model[VersionId(0)].command;
}

template <typename Test>
std::optional<std::size_t> rowWhere(const std::vector<query::Datum>& data, Test test) {
    const auto found = std::ranges::find_if(data, test);
    return found == data.end() ? std::nullopt : std::optional<std::size_t>(found - data.begin());
}

std::optional<std::size_t> memoryRow(const Model& model, const std::vector<query::Datum>& data,
                                     const DataWish& wish) {
    using query::Datum;
    for (const auto row :
         {rowWhere(data,
                   [&](const Datum& one) {
                       return one.object && one.object == wish.object && one.name == wish.memory;
                   }),
          rowWhere(data, [&](const Datum& one) { return one.object && one.object == wish.object; }),
          rowWhere(data, [&](const Datum& one) { return one.object && one.name == wish.memory; }),
          rowWhere(data, [&](const Datum& one) { return one.isChanged(model); }),
          rowWhere(data, [](const Datum& one) { return one.before != one.after; }),
          rowWhere(data, [](const Datum& one) { return bool(one.object); })})
        if (row)
            return row;
    return std::nullopt;
}

/// Looks at a few launches, spread over the run.
std::vector<bool> changingNumbers(const Model& model, const DataScene& scene) {
    std::set<std::pair<std::string, data::Number>> seen;
    for (std::size_t i = 0; i < scene.launches.size(); i += scene.launches.size() / 64 + 1)
        for (const NamedNumber& number : numbersOf(model, model[scene.launches[i]].launch))
            if (number.value == number.value)
                seen.emplace(number.name, number.value);
    std::vector<bool> changing;
    changing.reserve(scene.data.size());
    for (const query::Datum& datum : scene.data)
        changing.push_back(datum.number && std::ranges::any_of(seen, [&](const auto& other) {
                               return other.first == datum.name && other.second != datum.number->value;
                           }));
    return changing;
}

QString channelOrderOf(const ImageDetails& image) {
    switch (image.channelOrder) {
    case CL_BGRA:
    case CL_sBGRA: return "BGRA";
    case CL_ARGB: return "ARGB";
    case CL_ABGR: return "ABGR";
    default: return {};
    }
}

QString structsIn(const Model& model, CommandId command, const query::Datum& datum) {
    if (!datum.object)
        return {};
    const Interpretation shown = interpretationOf(model, datum.object, {command, true});
    return shown.type.isStruct() ? qt(formatCount(data::productOf(shown.shape)) + " × " + shown.type.name())
                                 : QString();
}

ViewedArray viewOf(const Model& model, CommandId command, const query::Datum& datum,
                   const Interpretation& shown, const DataWish& wish) {
    const bool before = wish.before;
    ViewedArray viewed{.name = qt(datum.name), .channelOrder = channelOrderOf(imageOf(model, datum.object))};
    const auto read = [&](bool isAfter, QString& whyNot) -> data::SharedArray {
        try {
            return std::make_shared<data::Array>(
                shown.arrayOf(heldBytesAt(model, datum.object, {command, isAfter}).bytes));
        } catch (const Error& error) {
            whyNot = qt(error.what()) + '.';
            whyNot[0] = whyNot[0].toUpper();
        }
        return nullptr;
    };
    viewed.layout = shown.type.layout;
    viewed.array = read(!before, viewed.whyEmpty);
    if (!before && datum.before != datum.after) {
        ViewedArray::Reference& earlier = viewed.references.emplace_back(ViewedArray::Reference{"before"});
        earlier.array = read(false, earlier.whyMissing);
    }
    if (const auto* other =
            wish.other.data && model[command].launch
                ? wish.other.data->find(nameOf(model, command), launchNumberOf(model, command))
                : nullptr) {
        ViewedArray::Reference& reference =
            viewed.references.emplace_back(ViewedArray::Reference{wish.other.title});
        std::optional<std::string> bytes = wish.other.data->bytesOf(*other, datum.name, !before);
        if (bytes && bytes->size() == regionOf(model, datum.object).bytes())
            reference.array = std::make_shared<data::Array>(shown.arrayOf(std::move(*bytes)));
        reference.whyMissing =
            bytes ? "The two have different sizes." : "The other run did not keep these bytes.";
    }
    return viewed;
}

CommandId launchBeside(const Model& model, CommandId command, int direction) {
    for (std::size_t index = command.index() + direction; index < model.commands.size(); index += direction)
        if (const CommandId other(index);
            model[other].launch && !model[other].skipped && !query::dataOf(model, other).empty())
            return other;
    return {};
}

QString storyOf(const Model& model, const DataScene& scene) {
    const Command& command = model[scene.command];
    const twin::Facts* facts =
        command.launch ? recordedFactsOf(model, model[command.launch].kernelObject) : nullptr;
    const twin::KernelFacts* kernel = facts ? facts->kernel(nameOf(model, scene.command)) : nullptr;
    std::vector<std::string> read, changed, unchanged;
    for (const query::Datum& datum : command.launch ? scene.data : std::vector<query::Datum>()) {
        if (!datum.object)
            continue;
        const twin::ParameterFacts* use = nullptr;
        if (kernel)
            if (const auto found =
                    std::ranges::find(kernel->parameters, datum.name, &twin::ParameterFacts::name);
                found != kernel->parameters.end())
                use = &*found;
        const std::vector<KernelParameter>& declared =
            kernelOf(model, model[command.launch].kernelObject).parameters;
        const auto parameter = std::ranges::find(declared, datum.name, &KernelParameter::name);
        if ((!use || use->mayRead) && (parameter == declared.end() || !parameter->isWriteOnly()))
            read.push_back(datum.name);
        if (datum.isChanged(model))
            changed.push_back(datum.name);
        else if (use && use->mayWrite)
            unchanged.push_back(datum.name);
    }
    QStringList parts{html::site(model, command.call)};
    for (const auto& [title, names] :
         {std::pair("reads ", &read), {"changed ", &changed}, {"left unchanged ", &unchanged}})
        if (!names->empty())
            parts << html::span("muted", title) + html::text(joined(*names));
    parts.removeAll(QString());
    return parts.join(html::span("muted", " &nbsp;·&nbsp; "));
}

} // namespace

DataScene composeScene(const Model& model, const DataWish& wish, const std::stop_token& stop) {
    DataScene scene{commandFor(model, wish)};
    if (!scene.command ||
        (!wasRunIn(RunMode::WithData, model.recording) && !keptLaunchOf(model, scene.command)))
        return {};
    std::set<std::string> kernels;
    for (const LaunchId id : model.launches.ids())
        if (model[id].kernel)
            kernels.insert(model[model[id].kernel].name);
    scene.kernels.assign(kernels.begin(), kernels.end());
    if (model[scene.command].launch) {
        scene.launches = launchesNamed(model, nameOf(model, scene.command));
        scene.launchCount = launchCountOf(model, nameOf(model, scene.command));
        const std::vector<std::uint64_t> numbers = launchNumbers(model);
        for (const CommandId launch : scene.launches)
            scene.launchNumbers.push_back(numbers[launch.index()]);
    }
    scene.data = query::dataOf(model, scene.command);
    scene.neighbours = {launchBeside(model, scene.command, -1), launchBeside(model, scene.command, 1)};
    scene.story = storyOf(model, scene);
    scene.changing = changingNumbers(model, scene);
    for (const query::Datum& datum : scene.data)
        scene.structs.push_back(structsIn(model, scene.command, datum));
    scene.memory = memoryRow(model, scene.data, wish);
    scene.number =
        rowWhere(scene.data, [&](const query::Datum& one) { return one.number && one.name == wish.number; });
    if (scene.memory) {
        const query::Datum& memory = scene.data[*scene.memory];
        const Interpretation shown = interpretationOf(model, memory.object, {scene.command, true});
        scene.type = shown.type;
        scene.versions = query::changesOf(model, memory.object);
        scene.version = query::changesUpTo(model, scene.versions, {scene.command, !wish.before});
        scene.viewed = viewOf(model, scene.command, memory, shown, wish);
    }
    if (scene.number) {
        scene.trend = query::trendOf(model, scene.launches, wish.number, stop);
        for (double& position : scene.trend.positions)
            position = static_cast<double>(scene.launchNumbers[static_cast<std::size_t>(position) - 1]);
    } else if (scene.memory) {
        scene.trend = query::trendOf(model, scene.versions);
    }
    return scene;
}

} // namespace clscope::ui
