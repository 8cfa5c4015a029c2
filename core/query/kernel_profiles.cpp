#include "core/query/kernel_profiles.h"

#include "core/api/meanings.h"
#include "core/base/quantile.h"
#include "core/model/arguments.h"
#include "core/model/details.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace clscope::query {
namespace {

using model::CommandId;
using model::Model;

struct AlikeLaunches {
    KernelProfile profile;
    std::vector<std::size_t> counted;
    std::vector<Nanoseconds> times;
};

auto likenessOf(const Model& model, CommandId id) {
    const model::Launch& launch = model[model[id].launch];
    return std::tuple(model[launch.kernelObject].parent, launch.kernel, launch.workItems, launch.groupItems,
                      queueOf(model, model[id].queue).device);
}

Nanoseconds ownTimeOf(const Model& model, CommandId id) {
    return model[id].measured() && !model.checkedLaunches.contains(id) ? model[id].duration.ns() : 0;
}

void conclude(const Model& model, AlikeLaunches& alike) {
    KernelProfile& profile = alike.profile;
    const auto operationsOf = [&model](std::size_t index) { return model.countedLaunches[index].operations; };
    std::ranges::stable_sort(alike.counted, {}, operationsOf);
    const std::uint64_t most = operationsOf(alike.counted.back());
    profile.isSteady = most - operationsOf(alike.counted.front()) <= most / 50;
    // Of unlike ones, the median by work: a kernel that mostly returns at once takes its time in the others.
    std::vector<std::uint64_t> sums;
    sums.reserve(alike.counted.size());
    for (const std::size_t index : alike.counted)
        sums.push_back((sums.empty() ? 0 : sums.back()) + operationsOf(index));
    const auto middle = std::ranges::find_if(sums, [&](std::uint64_t sum) { return sum >= sums.back() / 2; });
    profile.counted = alike.counted[profile.isSteady ? 0 : middle - sums.begin()];
    profile.timedLaunches = alike.times.size();
    profile.time = profile.isSteady ? quantileOf(alike.times, 0.5)
                                    : ownTimeOf(model, model.countedLaunches[profile.counted].command);
}

} // namespace

std::vector<KernelProfile> kernelProfiles(const Model& model, model::TimeRange range,
                                          const model::CommandFilter& keep) {
    if (model.countedLaunches.empty())
        return {};
    std::map<decltype(likenessOf(model, {})), AlikeLaunches> groups;
    for (std::size_t i = 0; i < model.countedLaunches.size(); ++i)
        groups[likenessOf(model, model.countedLaunches[i].command)].counted.push_back(i);
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        const auto group =
            command.launch && command.accepted ? groups.find(likenessOf(model, id)) : groups.end();
        if (group == groups.end() || !range.contains(model[command.call].start) || (keep && !keep(id)))
            continue;
        KernelProfile& profile = group->second.profile;
        if (profile.launches++ == 0) {
            profile.first = id;
            profile.kernel = model[command.launch].kernel;
        }
        if (const Nanoseconds time = ownTimeOf(model, id)) {
            group->second.times.push_back(time);
            profile.totalTime += time;
        }
    }
    std::vector<KernelProfile> profiles;
    for (auto& [likeness, alike] : groups) {
        conclude(model, alike);
        if (alike.profile.launches > 0)
            profiles.push_back(alike.profile);
    }
    std::ranges::stable_sort(profiles, std::greater(), [&model](const KernelProfile& profile) {
        return std::pair(profile.totalTime, profile.launches * profile.countsIn(model).operations);
    });
    return profiles;
}

std::string describeSize(const Model& model, const KernelProfile& profile) {
    const model::Arguments arguments(model, model[model.countedLaunches[profile.counted].command].call);
    const api::Grid grid = api::launchOf(arguments);
    return fmt::format("{}{}{}", fmt::join(grid.global, "×"), grid.local.empty() ? "" : " in groups of ",
                       fmt::join(grid.local, "×"));
}

std::string describeTime(const Model& model, const KernelProfile& profile) {
    if (profile.time == 0)
        return model.checkedLaunches.contains(profile.first)
                   ? "It has no time of its own, because it ran under --check-kernels."
                   : "It has no device time to set that against.";
    if (!profile.isSteady)
        return fmt::format("Its work changes from launch to launch, and this one took {}.",
                           formatDuration(profile.time));
    return profile.timedLaunches == 1
               ? fmt::format("It took {}.", formatDuration(profile.time))
               : fmt::format("It took {}, the median of {}.", formatDuration(profile.time),
                             counted(profile.timedLaunches, "launch"));
}

} // namespace clscope::query
