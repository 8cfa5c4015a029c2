#include "ui/views/lab/outcomes.h"

#include "core/lab/examples.h"
#include "core/lab/printing/printing.h"
#include "core/query/roofline.h"
#include "ui/state/text.h"
#include "ui/widgets/panes.h"

namespace clscope::ui {
namespace {

using Mood = RunOutcome::Mood;

/// "1.20 ms · 28.1 GFLOP/s"
QString speedOf(const lab::Measurement& time) {
    QStringList parts{qt(formatDuration(time.median()))};
    if (!time.repeated)
        parts[0] += " (with checks)";
    else if (time.flops > 0)
        parts << QString::number(time.gigaflopsPerSecond(), 'f', 1) + " GFLOP/s";
    else if (time.bytes > 0)
        parts << QString::number(time.gigabytesPerSecond(), 'f', 1) + " GB/s";
    if (time.onHostClock)
        parts << "host clock";
    return parts.join(" · ");
}

/// For a run that ends before the last step, or is of one step among several.
RunOutcome outcomeOfStep(const lab::Experiment& experiment, const lab::StepResult& step) {
    const bool listed = step.index < experiment.steps.size();
    const QString place =
        listed ? QString("Step %1 of %2: ").arg(step.index + 1).arg(experiment.steps.size()) : "";
    RunOutcome outcome{Mood::Neutral, listed ? place + qt(step.title) : asSentence(step.title)};
    if (listed)
        outcome.details << qt(experiment.steps[step.index].note);
    if (!step.findings.empty())
        outcome.details << qt(step.findings[0].message);
    else
        outcome.details << (step.time ? speedOf(*step.time) : asSentence(step.outcome));
    return outcome;
}

} // namespace

const lab::StepResult* slowestProfiledStep(const lab::RunResult& result) {
    const lab::StepResult* slowest = nullptr;
    for (const lab::StepResult& step : result.steps)
        if (step.profile && (!slowest || step.plainTime() > slowest->plainTime()))
            slowest = &step;
    return slowest;
}

RunOutcome outcomeOfOpening(const lab::Experiment& experiment, const lab::SweepResult& saved) {
    if (saved.fastest()) {
        const RunOutcome outcome = outcomeOfSweep(experiment, saved);
        return {Mood::Neutral, "Saved results: " + outcome.headline, outcome.details};
    }
    if (lab::isLesson(experiment))
        return {Mood::Neutral,
                "Press “Run next” to begin the lesson",
                {qt(experiment.description), "Each step says here what it did. Watch the buffers below."}};
    return {Mood::Neutral,
            "Not run yet",
            {qt(experiment.description), "Run (Ctrl+Enter) shows the time and the output here."}};
}

RunOutcome outcomeOfRun(const lab::Experiment& experiment, const lab::RunResult& result) {
    if (result.failure == "stopped")
        return {Mood::Neutral, "Stopped"};
    const auto wrong = std::ranges::find(result.checks, false,
                                         [](const lab::Check& check) { return check.agreement.equal; });
    if (wrong != result.checks.end())
        return {Mood::Failed, qt(wrong->buffer + " is not as expected"), {asSentence(wrong->agreement.text)}};
    if (!result.passed())
        return {Mood::Failed,
                result.steps.empty() ? "It did not run" : "It failed",
                {asSentence(result.failure)}};
    if (result.steps.size() != experiment.steps.size() ||
        result.steps.back().index >= experiment.steps.size())
        return outcomeOfStep(experiment, result.steps.back());

    const std::optional<lab::Measurement> time = lab::timedStepOf(experiment, result);
    const data::Notes doubts = result.doubts();
    RunOutcome outcome{doubts.empty() ? Mood::Passed : Mood::Neutral, time ? speedOf(*time) : "It ran"};
    if (const lab::StepResult* step = slowestProfiledStep(result)) {
        const std::optional<query::Bound> bound = query::boundOf(*step->profile, step->plainTime());
        outcome.details << qt((result.steps.size() > 1 ? step->title + ": " : "") +
                              (bound ? bound->message() + ' ' : "") + query::describeWork(*step->profile));
    }
    if (time && std::ranges::count(experiment.steps, lab::Action::Launch, &lab::Step::action) > 1)
        outcome.headline += experiment.sweep.step > 0 ? QString(" for step %1").arg(experiment.sweep.step)
                                                      : " for the last launch";
    for (const std::string& doubt : doubts)
        outcome.details << qt("Unchecked: " + doubt + '.');
    if (result.checks.size() == 1)
        outcome.details << qt(lab::describeCheck(result.checks[0]));
    else if (!result.checks.empty())
        outcome.details << QString("All %1 checked buffers are as expected").arg(result.checks.size());
    if (time && time->repeated)
        outcome.details << qt(lab::describeGain(experiment.baseline, *time));
    for (const std::string& note : result.notes)
        outcome.details << asSentence(note);
    return outcome;
}

RunOutcome outcomeOfSweep(const lab::Experiment& experiment, const lab::SweepResult& sweep) {
    using State = lab::SweepResult::State;
    const lab::Variant* fastest = sweep.fastest();
    RunOutcome outcome{Mood::Neutral, sweep.state == State::Running ? "Tuning…" : "No variant has passed"};
    QString progress = qt(lab::describeProgress(sweep));
    if (const auto failed =
            std::ranges::count(sweep.variants, lab::KernelChecks::Failed, &lab::Variant::kernelChecks))
        progress += qt(" (" + counted(failed, "fast one") + " in the kernel checks)");
    if (fastest) {
        outcome.headline =
            speedOf(*fastest->time) + " with " +
            qt(fastest->settings.label().empty() ? fastest->device : fastest->settings.label());
        outcome.details << asSentence(lab::describeGain(sweep.baseline(experiment), *fastest->time));
    }
    if (sweep.state == State::Running) {
        outcome.mood = Mood::Working;
        const std::size_t planned = experiment.sweep.maxVariants > 0
                                        ? std::min<std::size_t>(sweep.total, experiment.sweep.maxVariants)
                                        : sweep.total;
        outcome.progress =
            std::max(static_cast<double>(sweep.variants.size()) / static_cast<double>(planned),
                     experiment.sweep.budget > 0 ? sweep.seconds / experiment.sweep.budget : 0);
    } else if (sweep.state == State::Stopped) {
        progress += ". Tune goes on from here.";
    } else if (!sweep.failure().empty()) {
        outcome.mood = Mood::Failed;
    } else if (sweep.doubts().empty()) {
        outcome.mood = Mood::Passed;
    }
    outcome.details << progress;
    if (sweep.state == State::Running)
        return outcome;
    for (const std::string& doubt : sweep.doubts())
        outcome.details << qt("Unchecked: " + doubt + '.');
    for (const std::string& clause : lab::describeRivals(sweep))
        outcome.details << asSentence(clause);
    return outcome;
}

} // namespace clscope::ui
