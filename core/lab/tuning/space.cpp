#include "core/lab/tuning/space.h"

#include "core/base/words.h"
#include "core/lab/errors.h"
#include "core/lab/experiment/build_options.h"
#include "core/lab/experiment/file.h"
#include "core/lab/source.h"
#include "core/lab/work_size.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace clscope::lab {
namespace {

using AxisKind = VariantSpace::Axis::Kind;

constexpr std::size_t maxAxisValues = 10'000;
constexpr std::uint64_t maxCombinations = 10'000'000;

/// Has the swept names too, with the first of their values.
Scope sweepScopeOf(const Experiment& experiment, const Program& program) {
    Scope scope = scopeOf(experiment, experiment.steps[sweptStepOf(experiment)], program);
    for (const auto& [name, values] : experiment.sweep.defines)
        scope.define(name, values.substr(0, values.find(',')));
    return scope;
}

std::vector<std::string> withoutRepeats(const std::vector<std::string>& values) {
    if (values.size() > maxAxisValues)
        throw Error(fmt::format("it has more than the limit of {}", counted(maxAxisValues, "value")));
    std::vector<std::string> distinct;
    for (const std::string& value : values)
        if (std::ranges::count(distinct, value) == 0)
            distinct.push_back(value);
    return distinct;
}

std::string withoutSpaces(std::string text) {
    std::erase(text, ' ');
    return text;
}

} // namespace

std::string Settings::label() const {
    std::vector<std::string> parts;
    for (const auto& [name, value] : defines)
        parts.push_back(fmt::format("{}={}", name, value));
    if (!local.empty())
        parts.push_back("local=" + local);
    return joined(parts, " ");
}

std::size_t sweptStepOf(const Experiment& experiment) {
    const std::vector<Step>& steps = experiment.steps;
    const auto lastLaunch = std::ranges::find(steps.rbegin(), steps.rend(), Action::Launch, &Step::action);
    const std::size_t number = experiment.sweep.step > 0 ? experiment.sweep.step : steps.rend() - lastLaunch;
    if (number == 0 || number > steps.size() || steps[number - 1].action != Action::Launch)
        throw Error(experiment.sweep.step > 0 ? fmt::format("the sweep's step {} is not a launch", number)
                                              : "a sweep needs a launch");
    return number - 1;
}

Experiment withSettings(Experiment experiment, const Settings& settings) {
    for (const auto& [name, value] : settings.defines)
        experiment.options = withDefine(experiment.options, name, value);
    if (!settings.local.empty())
        experiment.steps[sweptStepOf(experiment)].local = settings.local;
    if (!settings.device.empty())
        experiment.device = settings.device;
    return experiment;
}

Settings ownSettingsOf(const Experiment& experiment) {
    const Step& step = experiment.steps[sweptStepOf(experiment)];
    Settings own{definesOf(experiment.options), step.local, experiment.device};
    if (std::ranges::count(experiment.sweep.local, withoutSpaces(step.local), withoutSpaces) > 0)
        return own;
    const auto same = std::ranges::find_if(experiment.sweep.local, [&](const std::string& local) {
        try {
            const Scope scope = scopeOf(experiment, step, {});
            return sizesOf(local, scope, 1) == sizesOf(step.local, scope, 1);
        } catch (const Error&) {
            return false; // It names a value that only the sweep gives.
        }
    });
    own.local = same == experiment.sweep.local.end() ? own.local : *same;
    return own;
}

std::vector<std::string> sweptValuesOf(const std::string& name, const std::string& values) {
    if (!isIdentifier(name))
        throw Error(excerpt(name) + " is not the name of a -D option, like TILE");
    const std::vector<std::string> list = split(values);
    if (list.empty() || std::ranges::count(list, "") > 0)
        throw Error(fmt::format("{} needs values with a comma between each two, like 8, 16, 32", name));
    for (const std::string& value : list)
        if (value.find_first_of(" \t;=") != std::string::npos && !value.starts_with('"'))
            throw Error(
                fmt::format("{} is not one value of {}; put a comma between each two", excerpt(value), name));
    return concerning(name, [&] { return withoutRepeats(list); });
}

bool usesDefine(const Experiment& experiment, const std::string& name) {
    Experiment uses{.code = codeWithIncludes(experiment),
                    .buffers = experiment.buffers,
                    .steps = experiment.steps,
                    .sweep = {.local = experiment.sweep.local}};
    for (const auto& [defined, value] : definesOf(experiment.options))
        uses.options += value + ' ';
    std::string text = formatExperiment(uses);
    std::ranges::replace_if(
        text, [](unsigned char letter) { return !std::isalnum(letter) && letter != '_'; }, ' ');
    return text.find(' ' + name + ' ') != std::string::npos;
}

void checkSweepExpression(const Experiment& experiment, const std::string& expression,
                          const Program& program) {
    sweepScopeOf(experiment, program).namesBehind(expression);
}

void checkSweptLocalSize(const Experiment& experiment, const std::string& local, const Program& program) {
    if (lowercase(local) == "auto")
        return;
    const Scope scope = sweepScopeOf(experiment, program);
    const std::vector<std::string> sizes = splitExpressions(local);
    for (const std::string& size : sizes)
        if (scope.namesBehind(size).empty())
            scope.countOf(size, 1);
    const std::size_t dimensions = splitExpressions(experiment.steps[sweptStepOf(experiment)].global).size();
    if (sizes.size() != dimensions)
        throw Error(fmt::format("{} has {}, and the global size has {}", excerpt(local),
                                counted(sizes.size(), "dimension"), dimensions));
}

VariantSpace::VariantSpace(const Experiment& experiment, const Program& program) {
    const Sweep& sweep = experiment.sweep;
    if (!sweep.devices.empty())
        m_axes.push_back({AxisKind::Device, "device", withoutRepeats(sweep.devices)});
    for (const auto& [name, values] : sweep.defines) {
        if (std::ranges::count(sweep.defines, name, &Pairs::value_type::first) > 1)
            throw Error(fmt::format("the sweep names {} twice", excerpt(name)));
        m_axes.push_back(
            {AxisKind::Define, name, concerning("the sweep", [&] { return sweptValuesOf(name, values); })});
    }
    if (!sweep.local.empty())
        m_axes.push_back({AxisKind::Local, "local", withoutRepeats(sweep.local)});
    if (m_axes.empty())
        throw Error("the sweep has nothing to vary");
    enumerate(experiment, program);
    if (size() == 0)
        throw Error("no combination of the sweep's values meets its constraints");
}

/// Tests each constraint as soon as the last axis that it depends on has a value, which passes over whole
/// ranges of combinations.
void VariantSpace::enumerate(const Experiment& experiment, const Program& program) {
    Scope scope = sweepScopeOf(experiment, program);
    std::vector<std::vector<std::string>> constraintsAt(m_axes.size());
    for (const std::string& constraint : experiment.sweep.constraints) {
        const std::set<std::string> names = concerning("the sweep's constraint " + excerpt(constraint),
                                                       [&] { return scope.namesBehind(constraint); });
        std::size_t last = m_axes.size() - 1;
        while (last > 0 && !(m_axes[last].kind == AxisKind::Define && names.contains(m_axes[last].name)))
            --last;
        constraintsAt[last].push_back(constraint);
    }
    const auto holds = [&](const std::string& constraint) { return std::abs(scope.valueOf(constraint)) > 0; };

    std::vector<std::uint16_t> choices{0};
    for (std::uint64_t tried = 0; !choices.empty(); ++tried) {
        if (size() > maxVariants || tried > maxCombinations)
            throw Error(fmt::format("the sweep has more than the limit of {}",
                                    tried > maxCombinations ? counted(maxCombinations, "combination")
                                                            : counted(maxVariants, "variant")));
        const std::size_t depth = choices.size() - 1;
        if (m_axes[depth].kind == AxisKind::Define)
            scope.define(m_axes[depth].name, m_axes[depth].values[choices.back()]);
        if (std::ranges::all_of(constraintsAt[depth], holds)) {
            if (choices.size() < m_axes.size()) {
                choices.push_back(0);
                continue;
            }
            m_choices.insert(m_choices.end(), choices.begin(), choices.end());
        }
        while (!choices.empty() && ++choices.back() == m_axes[choices.size() - 1].values.size())
            choices.pop_back();
    }
}

std::span<const std::uint16_t> VariantSpace::choicesOf(std::size_t variant) const {
    return std::span(m_choices).subspan(variant * m_axes.size(), m_axes.size());
}

Settings VariantSpace::operator[](std::size_t variant) const {
    Settings settings;
    for (std::size_t index = 0; const Axis& axis : m_axes) {
        const std::string& value = axis.values[choicesOf(variant)[index++]];
        if (axis.kind == AxisKind::Define)
            settings.defines.emplace_back(axis.name, value);
        else if (axis.kind == AxisKind::Local)
            settings.local = value;
        else
            settings.device = value;
    }
    return settings;
}

std::optional<std::size_t> VariantSpace::find(const Settings& settings) const {
    std::vector<std::uint16_t> choices;
    for (const Axis& axis : m_axes) {
        const std::string* value = axis.kind == AxisKind::Local ? &settings.local : &settings.device;
        if (axis.kind == AxisKind::Define)
            value = valueOf(settings.defines, axis.name);
        const auto found =
            value ? std::ranges::find(axis.values, withoutSpaces(*value), withoutSpaces) : axis.values.end();
        if (found == axis.values.end())
            return std::nullopt;
        choices.push_back(found - axis.values.begin());
    }
    std::size_t low = 0;
    for (std::size_t high = size(); low < high;) {
        const std::size_t middle = (low + high) / 2;
        if (std::ranges::lexicographical_compare(choicesOf(middle), choices))
            low = middle + 1;
        else
            high = middle;
    }
    return low < size() && std::ranges::equal(choicesOf(low), choices) ? std::optional(low) : std::nullopt;
}

} // namespace clscope::lab
