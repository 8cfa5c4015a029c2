#include "core/model/object_names.h"

#include "core/api/names.h"
#include "core/model/sites.h"

namespace clscope::model {

std::string_view variableOf(const Stack& stack) {
    // A line that calls a library assigns the library's result, which need not be an object made on the way.
    if (stack.own < 0 || !std::all_of(stack.frames.begin(), stack.frames.begin() + stack.own, isPlumbing))
        return {};
    for (const Frame& frame : stack.frames | std::views::drop(stack.own))
        if (frame.variable != Frame::returned)
            return frame.variable;
    return {};
}

std::string_view programsNameFor(const Model& model, ObjectId id) {
    const Object& object = model[id];
    if (!api::isMemory(object.kind) || object.origin != Origin::Created)
        return {};
    const StackId stack = model[object.createdBy].stack;
    if (const std::string_view variable = stack ? model[stack].variable : std::string_view();
        !variable.empty() && variable != api::kindName(object.kind))
        return variable;
    const LaunchId launch =
        id.index() < model.firstLaunches.size() ? model.firstLaunches[id.index()] : LaunchId();
    if (!launch)
        return {};
    const std::vector<KernelParameter>& parameters = model[model[launch].kernel].parameters;
    for (std::size_t index = 0; index < std::min<std::size_t>(parameters.size(), model[launch].bindingCount);
         ++index)
        if (model.bindings[model[launch].firstBinding + index].object == id)
            return parameters[index].name;
    return {};
}

void noteFirstLaunches(Model& model, LaunchId launch) {
    for (std::uint32_t index = 0; index < model[launch].bindingCount; ++index) {
        const ObjectId object = model.bindings[model[launch].firstBinding + index].object;
        if (!object)
            continue;
        while (model.firstLaunches.size() <= object.index())
            model.firstLaunches.append({});
        model.firstLaunches[object.index()] = std::min(model.firstLaunches[object.index()], launch);
    }
}

} // namespace clscope::model
