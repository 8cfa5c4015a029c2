#include "core/model/launch_numbers.h"

#include "core/base/error.h"
#include "core/base/words.h"

#include <fmt/core.h>

namespace clscope::model {

std::vector<CommandId> launchesNamed(const Model& model, std::string_view kernel) {
    std::vector<bool> named(model.kernels.size());
    for (const KernelId id : model.kernels.ids())
        named[id.index()] = model[id].name == kernel;
    std::vector<CommandId> launches;
    for (const CommandId id : model.commands.ids())
        if (const LaunchId launch = model[id].launch;
            launch && model[launch].kernel && named[model[launch].kernel.index()])
            launches.push_back(id);
    return launches;
}

std::uint64_t launchNumberOf(const Model& model, CommandId launch) {
    if (!model[launch].launch || !model[model[launch].launch].kernel)
        return 0;
    const std::vector<CommandId> launches =
        launchesNamed(model, model[model[model[launch].launch].kernel].name);
    return std::ranges::upper_bound(launches, launch) - launches.begin();
}

CommandId launchNamed(const Model& model, std::string_view text) {
    const std::string_view kernel = text.substr(0, text.find(':'));
    const std::optional<std::uint64_t> number =
        kernel == text ? 1 : parseCount(text.substr(kernel.size() + 1));
    if (number.value_or(0) == 0)
        throw Error(fmt::format("a launch is named KERNEL or KERNEL:NTH, counting from 1, not '{}'", text));
    const std::vector<CommandId> launches = launchesNamed(model, kernel);
    if (*number > launches.size())
        throw Error(fmt::format("the session has {} of a kernel '{}'",
                                launches.empty() ? "no launch" : "only " + counted(launches.size(), "launch"),
                                kernel));
    return launches[*number - 1];
}

} // namespace clscope::model
