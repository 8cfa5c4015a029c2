#include "core/compare/kernel_builds.h"

#include "core/api/opencl.h"
#include "core/base/words.h"
#include "core/findings/wording.h"
#include "core/model/details.h"
#include "core/model/program_facts.h"

#include <fmt/core.h>

namespace clscope::compare {
namespace {

std::vector<std::string_view> linesOf(std::string_view text) {
    std::vector<std::string_view> lines;
    for (const auto line : std::views::split(text, '\n'))
        lines.emplace_back(line.begin(), line.end());
    return lines;
}

/// The first lines of the part between the start and the end that the two texts share.
void addChangedLines(std::string_view name, std::string_view before, std::string_view after,
                     std::vector<std::string>& lines) {
    constexpr std::ptrdiff_t mostLines = 3;
    constexpr std::size_t longest = 120;
    const std::vector<std::string_view> old = linesOf(before), now = linesOf(after);
    const auto [oldStart, nowStart] = std::ranges::mismatch(old, now);
    const auto [oldEnd, nowEnd] = std::mismatch(old.rbegin(), std::reverse_iterator(oldStart), now.rbegin(),
                                                std::reverse_iterator(nowStart));
    lines.push_back(fmt::format("{} differs from line {} on:", name, oldStart - old.begin() + 1));
    for (const auto& [sign, start, end] :
         {std::tuple('-', oldStart, oldEnd.base()), {'+', nowStart, nowEnd.base()}}) {
        for (const std::string_view line : std::span(start, std::min(end - start, mostLines)))
            lines.push_back(fmt::format("{} {}", sign, cutAfter(trimmed(line), longest)));
        if (end - start > mostLines)
            lines.push_back(fmt::format("{} ...", sign));
    }
}

/// The texts that only `one` has.
std::vector<std::string_view> onlyIn(const KernelBuild& one, const KernelBuild& other) {
    std::set<std::string_view> texts;
    for (const auto& source : one.sources)
        texts.insert(*source);
    for (const auto& source : other.sources)
        texts.erase(*source);
    return {texts.begin(), texts.end()};
}

std::string quotedOptions(const std::set<std::string>& options) {
    std::vector<std::string> texts;
    texts.reserve(options.size());
    for (const std::string& text : options)
        texts.push_back(text.empty() ? "none" : "'" + text + "'");
    return findings::listed(texts);
}

} // namespace

std::map<std::string, KernelBuild> kernelBuildsOf(const model::Model& model) {
    std::map<std::string, KernelBuild> builds;
    std::map<const std::string*, std::shared_ptr<const std::string>> copies{{nullptr, nullptr}};
    std::set<std::tuple<model::KernelId, model::ObjectId, model::ObjectId>> seen;
    for (const model::CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        const model::ObjectId kernel =
            command.launch && command.accepted ? model[command.launch].kernelObject : model::ObjectId();
        if (!kernel ||
            !seen.emplace(model[command.launch].kernel, model[kernel].parent, command.queue).second)
            continue;
        KernelBuild& build = builds[model[model[command.launch].kernel].name];
        const std::string* source = programOf(model, model[kernel].parent).source;
        // PyOpenCL ends a source with a random name, to get past the driver's cache.
        if (!copies.contains(source))
            copies[source] = std::make_shared<const std::string>(
                *source, 0, source->rfind("\n\n__constant int pyopencl_defeat_cache_"));
        build.sources.insert(copies[source]);
        if (const model::Build* made = buildOf(model, kernel))
            build.options.emplace(trimmed(made->options));
        build.devices.insert(deviceOf(model, queueOf(model, command.queue).device).text(CL_DEVICE_NAME));
        if (const twin::Facts* facts = recordedFactsOf(model, kernel))
            for (const twin::Header& header : facts->includes)
                build.includes.try_emplace(header.name, header.text);
    }
    return builds;
}

std::string BuildChange::summary() const {
    std::vector<std::string> parts;
    for (const auto& [differs, name] : {std::pair(sourceDiffers.value_or(false), "source"),
                                        {optionsDiffer, "options"},
                                        {deviceDiffers, "device"}})
        if (differs)
            parts.emplace_back(name);
    return findings::listed(parts);
}

BuildChange compareBuilds(const KernelBuild& before, const KernelBuild& after) {
    BuildChange change{.optionsDiffer = before.options != after.options,
                       .deviceDiffers = before.devices != after.devices};
    if (!before.sources.contains(nullptr) && !after.sources.contains(nullptr)) {
        const std::vector<std::string_view> old = onlyIn(before, after), now = onlyIn(after, before);
        if (!old.empty() && !now.empty())
            addChangedLines("The program's source", old.front(), now.front(), change.lines);
        else if (!old.empty() || !now.empty())
            change.lines.push_back(fmt::format("It is in {} before, and in {} after.",
                                               counted(before.sources.size(), "source"),
                                               formatCount(after.sources.size())));
        for (const auto& [name, text] : before.includes)
            if (const auto other = after.includes.find(name);
                other != after.includes.end() && other->second != text)
                addChangedLines("The included file " + name, text, other->second, change.lines);
        change.sourceDiffers = !change.lines.empty();
    }
    if (change.optionsDiffer)
        change.lines.push_back(fmt::format("The build options were {}, and are {}.",
                                           quotedOptions(before.options), quotedOptions(after.options)));
    if (change.deviceDiffers)
        change.lines.push_back(fmt::format("It ran on {}, and then on {}.",
                                           joined({before.devices.begin(), before.devices.end()}),
                                           joined({after.devices.begin(), after.devices.end()})));
    return change;
}

} // namespace clscope::compare
