#include "core/lab/tuning/trial.h"

#include "core/base/error.h"
#include "core/base/words.h"
#include "core/lab/work_size.h"
#include "core/lab/worker/failure.h"

#include <fmt/core.h>

namespace clscope::lab {
namespace {

constexpr double defaultTimeoutSeconds = 30;

/// Saves the build of a variant whose sizes no kernel could run with.
void checkSizesBeforeBuilding(const Experiment& experiment, const Program& program,
                              const DeviceLimits& device) {
    const Step& step = experiment.steps[sweptStepOf(experiment)];
    workSizeOf(step, scopeOf(experiment, step, program), experiment.options, {}, device);
}

/// NVIDIA refuses in the build what other drivers refuse at the launch.
bool needsTooMuchLocalMemory(const Program& program) {
    return !program.built && program.log.find("too much shared data") != std::string::npos;
}

void compareWithReference(const RunResult& run, const RunResult& reference, Variant& variant) {
    variant.verdict = run.hasTellingCheck() ? Verdict::AsExpected : Verdict::Unchecked;
    for (const BufferStatus& buffer : run.memory.buffers) {
        const BufferStatus* first = reference.memory.find(buffer.name);
        // A buffer whose size follows the swept values holds intermediate results.
        if (!buffer.output || buffer.expected || !buffer.contents || !first || !first->contents ||
            buffer.contents->values() != first->contents->values())
            continue;
        const data::Agreement agreement = buffer.agreementWith(first->contents);
        if (!agreement.equal) {
            variant.verdict = Verdict::Wrong;
            variant.failure =
                fmt::format("buffer '{}' differs from the first variant's: {}", buffer.name, agreement.text);
            return;
        }
        // Two variants that leave a buffer as it was agree on nothing.
        if (variant.verdict == Verdict::Unchecked && !buffer.asAtFirst)
            variant.verdict = Verdict::AsReference;
    }
}

void judgeRun(const RunResult& run, std::size_t timedStep, const RunResult* reference, Variant& variant) {
    const bool stepFailed = !run.steps.empty() && !run.steps.back().failure.empty();
    variant.failure = stepFailed ? run.steps.back().failure : run.failure;
    if (!stepFailed && run.steps.size() > timedStep)
        variant.time = run.steps[timedStep].time;
    if (needsTooMuchLocalMemory(run.program))
        variant.verdict = Verdict::Skipped;
    else if (!run.passed())
        variant.verdict = run.checks.empty() ? Verdict::Failed : Verdict::Wrong;
    else if (reference)
        compareWithReference(run, *reference, variant);
    else
        variant.verdict = run.hasTellingCheck() ? Verdict::AsExpected : Verdict::Reference;
}

void noteKernelChecks(const RunResult& run, Variant& variant) {
    variant.whyUnchecked = joined(run.uncheckedSteps(), "; ");
    variant.kernelChecks = variant.whyUnchecked.empty() ? KernelChecks::Passed : KernelChecks::CouldNotRun;
}

Trial tryOnce(Runner& runner, DeviceTurns& turns, const Experiment& experiment, const Settings& settings,
              const RunResult* reference) {
    Trial trial{{settings, settings.device}};
    DeviceTurns::Turn turn(turns);
    try {
        const Experiment variant = experimentFor(experiment, settings);
        turn.change(DeviceUse::Shared);
        const DeviceLimits device = runner.open(variant);
        trial.variant.device = device.id + ' ' + device.name;
        if (reference)
            checkSizesBeforeBuilding(variant, reference->program, device);

        // Where times depend on the host's processors, the compiler and the comparisons must wait too.
        const std::size_t step = sweptStepOf(variant);
        const bool hostMayWork = device.gpu && experiment.sweep.devices.empty() && reference &&
                                 !reference->steps[step].time->onHostClock;
        const auto use = [&](DeviceUse wanted) {
            turn.change(wanted == DeviceUse::None && !hostMayWork ? DeviceUse::Shared : wanted);
        };
        use(DeviceUse::None);
        trial.run = runner.run(variant, {.onlyRepeated = step,
                                         .save = !reference,
                                         .compared = true,
                                         .checksInsideKernels = !reference,
                                         .beforeDeviceUse = use});
        use(DeviceUse::None);
        judgeRun(trial.run, step, reference, trial.variant);
        if (!reference && trial.variant.isUsable())
            noteKernelChecks(trial.run, trial.variant);
    } catch (const Error& error) {
        trial.variant.failure = error.what();
        trial.variant.verdict = Verdict::Skipped;
    } catch (const Failure& failure) {
        trial.variant.failure = failure.what();
    }
    if (trial.variant.verdict == Verdict::Wrong || trial.variant.verdict == Verdict::Failed) {
        turn.change(DeviceUse::Shared);
        runner.discardBuffers(); // It may have written over its inputs.
    }
    return trial;
}

} // namespace

Experiment experimentFor(const Experiment& experiment, const Settings& settings) {
    Experiment variant = withSettings(experiment, settings);
    if (variant.measure.repeat == 0)
        variant.measure.repeat = defaultRepeats;
    if (variant.measure.timeout == 0)
        variant.measure.timeout = defaultTimeoutSeconds;
    return variant;
}

Trial tryVariant(Runner& runner, DeviceTurns& turns, const Experiment& experiment, const Settings& settings,
                 const RunResult* reference) {
    Trial trial = tryOnce(runner, turns, experiment, settings, reference);
    if (trial.run.workerKilled && !runner.stopped())
        return tryOnce(runner, turns, experiment, settings, reference);
    return trial;
}

data::Notes checkKernelsOf(Variant& variant, Runner& runner, const Experiment& experiment,
                           const RunResult& reference) {
    Experiment alone = withSettings(experiment, variant.settings);
    alone.measure.repeat = 0;
    RunResult run = runner.run(alone, {.save = false, .compared = true});
    if (run.workerKilled && !runner.stopped())
        run = runner.run(alone, {.save = false, .compared = true});
    if (runner.stopped())
        return {};

    Variant checked = variant;
    judgeRun(run, sweptStepOf(alone), &reference, checked);
    if (!checked.isUsable()) {
        variant.verdict = checked.verdict;
        variant.failure = checked.failure;
        variant.kernelChecks = KernelChecks::Failed;
        return {};
    }
    noteKernelChecks(run, variant);
    data::Notes warnings;
    for (const StepResult& step : run.steps)
        for (const Remark& remark : step.findings)
            if (remark.severity == findings::Severity::Warning)
                warnings.push_back(fmt::format("{} has a warning [{}]: {}", variant.asBaseline().label,
                                               nameOf(remark.rule), remark.message));
    return warnings;
}

} // namespace clscope::lab
