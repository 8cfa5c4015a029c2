#include "core/debug/kept_launch.h"

#include "core/api/meanings.h"
#include "core/base/words.h"
#include "core/lab/errors.h"
#include "core/model/accesses.h"
#include "core/model/arguments.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/kept_launches.h"
#include "core/model/launch_numbers.h"
#include "core/model/program_facts.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace clscope::debug {
namespace {

using api::Meaning;
using api::ObjectKind;
using lab::protocol::Argument;

Grid gridOf(const model::Model& model, model::CommandId launch) {
    const model::Arguments call(model, launch);
    const api::Grid given = api::launchOf(call);
    Grid grid{.dimensions = std::clamp<std::size_t>(given.global.size(), 1, 3)};
    const auto fill = [](Triple& sizes, api::Sizes from) {
        std::copy_n(from.begin(), std::min(from.size(), sizes.size()), sizes.begin());
    };
    fill(grid.global, given.global);
    fill(grid.offset, given.offset);
    if (!given.local.empty())
        fill(grid.local.emplace(Triple{1, 1, 1}), given.local);
    constexpr std::uint64_t mostItems = 0xfffffffe;
    if (std::ranges::any_of(grid.global, [](std::uint64_t size) { return size == 0 || size > mostItems; }) ||
        grid.global[0] * grid.global[1] > mostItems || grid.items() > mostItems ||
        (grid.local && std::ranges::count(*grid.local, 0) > 0))
        throw Error("the debugger takes launches of 1 to 4,294,967,294 work-items");
    return grid;
}

lab::protocol::Create creationOf(const model::Model& model, const lab::MemoryBlock& block) {
    lab::protocol::Create creation{.bytes = block.before.size()};
    if (!block.object || model[block.object].kind != ObjectKind::Image)
        return creation;
    const model::ImageDetails& image = imageOf(model, block.object);
    creation.flags = model[block.object].flags & api::kernelAccessFlags;
    creation.extent.assign(image.extent.begin(), image.extent.end());
    creation.imageType = image.type;
    creation.channelOrder = image.channelOrder;
    creation.channelType = image.channelType;
    return creation;
}

KeptLaunch::Argument argumentOf(const model::Model& model, const model::KernelParameter& parameter,
                                const model::Binding& binding,
                                const std::vector<KeptLaunch::Memory>& memories) {
    if (!binding.setBy)
        throw Error("it was never set");
    KeptLaunch::Argument argument{.name = parameter.name, .setBy = binding.setBy, .object = binding.object};
    const model::Arguments set(model, binding.setBy);
    if (binding.object && model[binding.object].kind == ObjectKind::Sampler) {
        argument.value = {.kind = Argument::Kind::Sampler,
                          .sampler = lab::samplerSettingsOf(model, binding.object)};
    } else if (binding.object) {
        const model::Object& object = model[binding.object];
        const model::Placement placement = placementOf(model, binding.object);
        const auto memory = std::ranges::find_if(memories, [&](const KeptLaunch::Memory& each) {
            return each.root == placement.root && placement.offset - each.offset < each.before.size();
        });
        if (memory == memories.end())
            throw Error(fmt::format("the debugger can't replay {}", nameOf(model, binding.object)));
        const std::uint64_t inside =
            object.kind == ObjectKind::Svm ? set.number(Meaning::ArgumentValue) - object.address : 0;
        argument.value.kind = Argument::Kind::Memory;
        argument.memory = memory - memories.begin();
        argument.offset = placement.offset - memory->offset + inside;
        argument.bytes = object.kind == ObjectKind::Image ? memory->before.size() : object.size - inside;
    } else if (parameter.takesMemory()) {
        argument.value.kind = Argument::Kind::Memory;
    } else if (set.isNull(Meaning::ArgumentValue)) {
        argument.bytes = set.number(Meaning::ArgumentSize);
        argument.value = {.kind = Argument::Kind::Local, .localBytes = argument.bytes};
    } else if (set.bytes(Meaning::ArgumentValue).size() == set.number(Meaning::ArgumentSize)) {
        argument.value = {.kind = Argument::Kind::Bytes,
                          .bytes = std::string(set.bytes(Meaning::ArgumentValue))};
    } else {
        throw Error("the session does not hold all of its bytes");
    }
    return argument;
}

/// A pointer may lead anywhere into SVM, but the replay's sub-buffers must be aligned.
void startAtFirstPointer(KeptLaunch& launch, std::size_t index) {
    KeptLaunch::Memory& memory = launch.memories[index];
    std::uint64_t start = memory.before.size();
    for (const KeptLaunch::Argument& argument : launch.arguments)
        start = argument.memory == index ? std::min(start, argument.offset) : start;
    if (start == 0 || start == memory.before.size())
        return;
    for (KeptLaunch::Argument& argument : launch.arguments)
        argument.offset -= argument.memory == index ? start : 0;
    memory.offset += start;
    memory.before.erase(0, start);
    memory.after.erase(0, start);
    memory.creation.bytes = memory.before.size();
    memory.shown.shape = {memory.before.size() / memory.shown.type.bytes()};
}

} // namespace

bool Grid::has(const Triple& item) const {
    return item[0] - offset[0] < global[0] && item[1] - offset[1] < global[1] &&
           item[2] - offset[2] < global[2];
}

Triple Grid::itemAt(std::uint64_t number) const {
    return {offset[0] + number % global[0], offset[1] + number / global[0] % global[1],
            offset[2] + number / global[0] / global[1]};
}

std::uint64_t Grid::numberOf(const Triple& item) const {
    return ((item[2] - offset[2]) * global[1] + item[1] - offset[1]) * global[0] + item[0] - offset[0];
}

std::string Grid::nameOf(const Triple& item) const {
    return dimensions == 1 ? std::to_string(item[0])
                           : fmt::format("({})", fmt::join(item.begin(), item.begin() + dimensions, ", "));
}

Triple Grid::itemNamed(std::string_view text) const {
    text = trimmed(text);
    const std::vector<std::string> ids =
        split(text.starts_with('(') && text.ends_with(')') ? text.substr(1, text.size() - 2) : text);
    if (ids.empty() || ids.size() > 3 ||
        !std::ranges::all_of(ids, [](const auto& id) { return parseCount(id).has_value(); }))
        throw Error(excerpt(text) + " is no work-item; write its global id as X, X,Y or X,Y,Z");
    Triple item = offset;
    std::ranges::transform(ids, item.begin(),
                           [](const std::string& id) { return parseCount(id).value_or(0); });
    if (!has(item))
        throw Error(fmt::format("the launch has no work-item {}; its work-items are {} to {}",
                                joined(ids, ","), nameOf(offset), nameOf(itemAt(items() - 1))));
    return item;
}

data::Shape Grid::shape() const {
    return {global.rend() - static_cast<std::ptrdiff_t>(dimensions), global.rend()};
}

KeptLaunch::KeptLaunch(const model::Model& model, model::CommandId launch)
    : command(launch), kernel(nameOf(model, launch)), number(launchNumberOf(model, launch)) {
    const model::Command& made = model[launch];
    if (made.recorded)
        throw Error("the debugger can't replay a launch in a command buffer");
    if (!made.accepted && model[made.call].returned && !made.skipped)
        throw Error(fmt::format("launch {} of '{}' was refused, so it never ran", number, kernel));
    const std::optional<model::CapturedLaunch> kept = keptLaunchOf(model, launch);
    if (!kept || !kept->refusal.empty())
        throw InputsNotKept(fmt::format("the session does not hold the inputs of launch {0} of '{1}'{2}; "
                                        "record with --contents{3}, or with "
                                        "--capture-launch {1}:{0}",
                                        number, kernel, kept ? " (" + kept->refusal + ")" : "",
                                        model.recording.contents ? " and a larger --contents-budget" : ""));

    const model::Launch& described = model[made.launch];
    units = sourcesOf(model, described.kernelObject);
    for (twin::Source& unit : units)
        unit.headers = kept->includes;
    if (units.empty())
        throw Error(fmt::format(
            "the program of '{}' came from a binary or IL, and the session has no source for it", kernel));
    device = deviceOf(model, queueOf(model, made.queue).device).text(CL_DEVICE_NAME);
    grid = gridOf(model, launch);
    duration = made.hasTimes() ? made.duration.ns() : 0;
    hasOutput = kept->complete;
    hasEnded = hasOutput || (made.finished && made.status == 0);
    hasRace = std::ranges::any_of(model.kernelFaults, [&](const model::KernelFault& fault) {
        return fault.kind == twin::FaultKind::Race &&
               model[model[fault.command].launch].kernel == described.kernel;
    });

    for (lab::MemoryBlock& block : lab::memoryBlocksOf(model, *kept)) {
        const lab::protocol::Create creation = creationOf(model, block);
        const model::ObjectId object = block.object ? block.object : block.root;
        memories.push_back({std::move(block), creation, interpretationOf(model, object, {launch, true})});
    }
    const model::Kernel declared{.parameters = parametersOf(model, described.kernelObject)};
    for (const model::Binding& binding : bindingsOf(model, made.launch)) {
        const std::size_t index = arguments.size();
        arguments.push_back(lab::concerning(argumentName(declared, index), [&] {
            return argumentOf(model,
                              index < declared.parameters.size() ? declared.parameters[index]
                                                                 : model::KernelParameter(),
                              binding, memories);
        }));
    }
    for (std::size_t index = 0; index < memories.size(); ++index)
        if (model[memories[index].root].kind == ObjectKind::Svm)
            startAtFirstPointer(*this, index);
    for (const model::MemoryAccess& access : accessesOf(model, launch))
        if (const auto memory = arguments.at(access.kernelArgument).memory;
            memory && api::writes(access.access))
            memories[*memory].mayChange = true;
}

} // namespace clscope::debug
