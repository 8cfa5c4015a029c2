#include "core/model/launch_numbers.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/model/describe.h"

#include <fmt/core.h>

namespace clscope::model {
namespace {

using LaunchCounts = std::map<std::string, std::uint64_t, std::less<>>;

/// Calls `visit` with each numbered launch among the first `commands`, and gives the counts by then.
template <typename Visit>
LaunchCounts countLaunches(const Model& model, std::size_t commands, Visit visit) {
    LaunchCounts counts;
    std::vector<std::uint64_t*> countOfKernel;
    for (const KernelId id : model.kernels.ids())
        countOfKernel.push_back(&counts[model[id].name]);
    auto skip = model.skips.begin();
    for (std::size_t row = 0;; ++row) {
        for (; skip != model.skips.end() && skip->commandsBefore <= row; ++skip)
            for (const auto& [kernel, times] : skip->launches.value_or(LaunchCounts()))
                counts[kernel] += times;
        if (row >= commands)
            return counts;
        const CommandId id(row);
        const LaunchId launch = model[id].launch;
        if (!launch || !model[launch].kernel)
            continue;
        if (!model[id].skipped)
            visit(id, ++*countOfKernel[model[launch].kernel.index()]);
        else if (const auto captured =
                     std::ranges::find(model.capturedLaunches, id, &CapturedLaunch::command);
                 captured != model.capturedLaunches.end())
            visit(id, captured->number);
    }
}

/// By number.
std::vector<std::pair<std::uint64_t, CommandId>> numberedLaunchesOf(const Model& model,
                                                                    std::string_view kernel) {
    std::vector<bool> named(model.kernels.size());
    for (const KernelId id : model.kernels.ids())
        named[id.index()] = model[id].name == kernel;
    std::vector<std::pair<std::uint64_t, CommandId>> launches;
    countLaunches(model, model.commands.size(), [&](CommandId id, std::uint64_t number) {
        if (named[model[model[id].launch].kernel.index()])
            launches.emplace_back(number, id);
    });
    return launches;
}

} // namespace

std::vector<CommandId> launchesNamed(const Model& model, std::string_view kernel) {
    std::vector<CommandId> launches;
    for (const auto& [number, launch] : numberedLaunchesOf(model, kernel))
        launches.push_back(launch);
    return launches;
}

std::vector<std::uint64_t> launchNumbers(const Model& model) {
    std::vector<std::uint64_t> numbers(model.commands.size());
    countLaunches(model, numbers.size(),
                  [&](CommandId id, std::uint64_t number) { numbers[id.index()] = number; });
    return numbers;
}

std::uint64_t launchNumberOf(const Model& model, CommandId launch) {
    std::uint64_t found = 0;
    countLaunches(model, launch.index() + 1, [&](CommandId id, std::uint64_t number) {
        if (id == launch)
            found = number;
    });
    return found;
}

std::uint64_t launchCountOf(const Model& model, std::string_view kernel) {
    return countLaunches(model, model.commands.size(), [](CommandId, std::uint64_t) {})[std::string(kernel)];
}

bool numbersAreOfWholeRun(const Model& model, CommandId launch) {
    return std::ranges::none_of(model.skips, [launch](const Skip& skip) {
        return skip.commandsBefore <= launch.index() && !skip.launches && skip.calls > 0;
    });
}

CommandId launchNamed(const Model& model, std::string_view text) {
    const std::string_view kernel = text.substr(0, text.find(':'));
    const std::uint64_t number = kernel == text ? 1 : parseCount(text.substr(kernel.size() + 1)).value_or(0);
    if (number == 0)
        throw Error(fmt::format("a launch is named KERNEL or KERNEL:NTH, counting from 1, not '{}'", text));
    const auto launches = numberedLaunchesOf(model, kernel);
    const auto next = std::ranges::lower_bound(launches, std::pair(number, CommandId(0)));
    if (next != launches.end() && (next->first == number || kernel == text))
        return next->second;
    if (const std::uint64_t count = launchCountOf(model, kernel); number > count)
        throw Error(fmt::format("the session has {} of a kernel '{}'",
                                count == 0 ? "no launch" : "only " + counted(count, "launch"), kernel));
    throw Error(
        fmt::format("launch {} of '{}' was in a part of the run that was skipped; {}", number, kernel,
                    launches.empty() ? "so were all its others"
                    : next == launches.end()
                        ? fmt::format("the last that was kept is {}:{}", kernel, launches.back().first)
                        : fmt::format("the next that was kept is {}:{}", kernel, next->first)));
}

std::string nameOfLaunch(const Model& model, CommandId launch) {
    return nameOf(model, launch) + ':' + std::to_string(launchNumberOf(model, launch));
}

} // namespace clscope::model
