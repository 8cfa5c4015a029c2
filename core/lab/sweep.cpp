#include "core/lab/sweep.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/lab/experiment/build_options.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope::lab {
namespace {

constexpr std::size_t maxVariants = 10'000;
constexpr std::uint64_t defaultRepeats = 10;
constexpr double defaultTimeoutSeconds = 30;

struct Setting {
    std::string label;
    std::string options;
    std::string local;
    std::string device;
};

std::size_t sweptStepOf(const Experiment& experiment) {
    const std::vector<Step>& steps = experiment.steps;
    const auto lastLaunch = std::ranges::find(steps.rbegin(), steps.rend(), Action::Launch, &Step::action);
    const std::size_t number = experiment.sweep.step > 0 ? experiment.sweep.step : steps.rend() - lastLaunch;
    if (number == 0 || number > steps.size() || steps[number - 1].action != Action::Launch)
        throw Error(experiment.sweep.step > 0 ? fmt::format("the sweep's step {} is not a launch", number)
                                              : "a sweep needs a launch");
    return number - 1;
}

std::vector<Setting> settingsOf(const Experiment& experiment, const Step& step) {
    std::vector<Setting> settings{{"", experiment.options, step.local, experiment.device}};
    const auto vary = [&](const std::vector<std::string>& values, const auto& apply) {
        if (settings.size() * values.size() > maxVariants)
            throw Error(
                fmt::format("the sweep has more than the limit of {}", counted(maxVariants, "variant")));
        for (const Setting& setting : values.empty() ? std::vector<Setting>() : std::exchange(settings, {}))
            for (const std::string& value : values)
                apply(settings.emplace_back(setting), value);
    };
    vary(experiment.sweep.devices,
         [](Setting& setting, const std::string& device) { setting.device = device; });
    for (const auto& [name, values] : experiment.sweep.defines)
        vary(split(values), [&name](Setting& setting, const std::string& value) {
            setting.options = withDefine(setting.options, name, value);
            setting.label += fmt::format(" {}={}", name, value);
        });
    vary(experiment.sweep.local, [](Setting& setting, const std::string& local) {
        setting.local = local;
        setting.label += " local=" + local;
    });
    return settings;
}

Experiment withSetting(Experiment experiment, std::size_t step, const Setting& setting) {
    experiment.options = setting.options;
    experiment.device = setting.device;
    experiment.steps[step].local = setting.local;
    Measure& measure = experiment.measure;
    measure.repeat = measure.repeat > 0 ? measure.repeat : defaultRepeats;
    measure.timeout = measure.timeout > 0 ? measure.timeout : defaultTimeoutSeconds;
    return experiment;
}

std::string differenceFrom(const MemoryStatus& reference, const MemoryStatus& memory) {
    for (const BufferStatus& buffer : memory.buffers) {
        const BufferStatus* first = reference.find(buffer.name);
        if (!buffer.output || !buffer.contents || !first || !first->contents)
            continue;
        if (const data::Agreement agreement = compare(buffer.contents, first->contents, buffer.tolerance);
            !agreement.equal)
            return fmt::format("buffer '{}' differs from the first variant's: {}", buffer.name,
                               agreement.text);
    }
    return {};
}

} // namespace

std::string SweepResult::failure() const {
    if (variants.size() < total)
        return "stopped";
    const auto failed = std::ranges::count_if(
        variants, [](const Variant& variant) { return !variant.skipped && !variant.failure.empty(); });
    return failed == 0 ? "" : fmt::format("{} of the sweep's {} failed", failed, counted(total, "variant"));
}

const Variant* SweepResult::fastest() const {
    const Variant* best = nullptr;
    for (const Variant& variant : variants)
        if (variant.time && variant.failure.empty() &&
            (!best || variant.time->median() < best->time->median()))
            best = &variant;
    return best;
}

Experiment firstVariantOf(const Experiment& experiment) {
    if (experiment.sweep.empty())
        return experiment;
    const std::size_t step = sweptStepOf(experiment);
    return withSetting(experiment, step, settingsOf(experiment, experiment.steps[step]).front());
}

SweepResult runSweep(Runner& runner, const Experiment& experiment,
                     const std::function<void(const SweepResult&)>& progress) {
    const std::size_t step = sweptStepOf(experiment);
    const std::vector<Setting> settings = settingsOf(experiment, experiment.steps[step]);

    SweepResult result{settings.size()};
    std::optional<MemoryStatus> reference;
    for (const Setting& setting : settings) {
        progress(result);
        Variant variant{std::string(trimmed(setting.label)), setting.device};
        try {
            runner.discardBuffers();
            const RunResult run = runner.run(withSetting(experiment, step, setting),
                                             {.onlyRepeated = step, .save = !reference});
            variant.device = run.deviceId + ' ' + run.deviceName;
            const bool stepFailed = !run.steps.empty() && !run.steps.back().failure.empty();
            variant.failure = stepFailed ? run.steps.back().failure : run.failure;
            if (!stepFailed && run.steps.size() > step)
                variant.time = run.steps[step].time;
            variant.reference = run.passed() && !reference;
            if (variant.reference)
                reference = run.memory;
            else if (run.passed())
                variant.failure = differenceFrom(*reference, run.memory);
        } catch (const Error& error) {
            variant.failure = error.what();
            variant.skipped = true;
        }
        if (runner.stopped())
            return result;
        result.variants.push_back(std::move(variant));
    }
    // When every variant is refused, the mistake is in the experiment rather than in a variant.
    if (std::ranges::all_of(result.variants, &Variant::skipped))
        throw Error(result.variants[0].failure);
    progress(result);
    return result;
}

} // namespace clscope::lab
