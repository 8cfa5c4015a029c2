#include "core/lab/printing/printing.h"

#include "core/api/build_log.h"
#include "core/base/words.h"
#include "core/query/roofline.h"
#include "core/report/profiles.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>

namespace clscope::lab {
namespace {

std::string describeRemarks(const std::vector<Remark>& remarks) {
    std::string text;
    for (const Remark& remark : remarks)
        text += fmt::format("  {} [{}]: {}\n    {}\n", nameOf(remark.severity), nameOf(remark.rule),
                            remark.message, remark.advice);
    return text;
}

std::string describeDoubts(const data::Notes& doubts) {
    std::string text;
    for (const std::string& doubt : doubts)
        text += fmt::format("unchecked: {}\n", doubt);
    return text;
}

/// All of a short array, or the two ends of a long one.
std::string previewOf(const data::Array& array) {
    constexpr std::size_t atEachEnd = 8;
    std::vector<std::string> values;
    for (std::size_t index = 0; index < array.values(); ++index) {
        if (index == atEachEnd && array.values() > 4 * atEachEnd) {
            values.emplace_back("...");
            index = array.values() - atEachEnd / 2;
        }
        values.push_back(data::formatNumber(array.type.scalar, array[index]));
    }
    return joined(values);
}

} // namespace

std::string describeBuildLog(const std::string& log, const std::string& source) {
    std::string text = log;
    for (const api::Diagnostic& diagnostic : api::parseBuildLog(log)) {
        // A name of digits alone, as Intel gives, would also match line numbers.
        if (source.empty() || !diagnostic.inProgramSource() || diagnostic.file.size() < 4 ||
            diagnostic.file == source)
            continue;
        for (std::size_t at = text.find(diagnostic.file); at != std::string::npos;
             at = text.find(diagnostic.file, at + source.size()))
            text.replace(at, diagnostic.file.size(), source);
    }
    return text;
}

std::string describeOutcome(const StepResult& step) {
    const bool explained = !step.findings.empty() && step.findings[0].message == step.failure;
    const std::string outcome = !step.failure.empty()   ? "failed" + (explained ? "" : ": " + step.failure)
                                : step.time             ? step.time->describe()
                                : !step.outcome.empty() ? step.outcome
                                                        : "refused, as the step expects";
    return step.title + ": " + outcome;
}

std::string describeStep(const StepResult& step) {
    const char* lineBreak = step.printed.empty() || step.printed.ends_with('\n') ? "" : "\n";
    std::string text = lineBreak + describeOutcome(step) + '\n';
    if (step.profile)
        text += report::profileText(*step.profile, step.plainTime(), std::string(query::countsAreOfSource));
    return text + describeRemarks(step.findings);
}

std::string describeCheck(const Check& check) {
    return fmt::format("{} is {}as expected: {}", check.buffer, check.agreement.equal ? "" : "NOT ",
                       check.agreement.text);
}

std::string describeOutputs(const Experiment& experiment, const RunResult& result,
                            const std::vector<Remark>& closing) {
    std::string text;
    for (const BufferStatus& buffer : result.memory.buffers)
        if (buffer.output && buffer.contents)
            text += fmt::format("{} = {}: {}\n  {}\n", buffer.name, buffer.contents->describe(),
                                previewOf(*buffer.contents),
                                describeSummary(data::summarize({buffer.contents}), buffer.type.scalar));
    for (const Check& check : result.checks)
        text += describeCheck(check) + '\n';
    if (const std::optional<Measurement> time = timedStepOf(experiment, result);
        time && time->repeated && experiment.baseline.time > 0)
        text += describeGain(experiment.baseline, *time) + '\n';
    if (result.passed() && !result.steps.empty())
        text += describeDoubts(result.doubts());
    for (const std::string& file : result.saved)
        text += fmt::format("saved {}\n", file);
    return text + (closing.empty() ? "" : "at the end:\n" + describeRemarks(closing));
}

std::string describeVariant(const Variant& variant) {
    std::string outcome = (variant.verdict == Verdict::Skipped ? "skipped: " : "failed: ") + variant.failure;
    if (variant.isUsable())
        outcome = variant.time->describe() +
                  (variant.verdict == Verdict::Unchecked ? "; its output is unchecked" : "");
    const std::string label = variant.settings.label();
    return fmt::format("{}{}{}: {}", label, label.empty() || variant.device.empty() ? "" : " on ",
                       variant.device, outcome);
}

std::string describeProgress(const SweepResult& sweep) {
    std::vector<std::string> counts;
    for (const Verdict verdict : {Verdict::Wrong, Verdict::Failed, Verdict::Unchecked, Verdict::Skipped})
        if (const std::size_t count = std::ranges::count(sweep.variants, verdict, &Variant::verdict))
            counts.push_back(fmt::format("{} {}", formatCount(count), nameOf(verdict)));
    return fmt::format("{} of {}{}{}{}", formatCount(sweep.variants.size()), counted(sweep.total, "variant"),
                       sweep.resumed > 0 ? "" : " in " + formatDuration(std::llround(sweep.seconds * 1e9)),
                       counts.empty() ? "" : ": ", joined(counts));
}

std::string describeGain(const Baseline& baseline, const Measurement& time) {
    if (baseline.time <= 0 || time.median() <= 0)
        return {};
    if (time.median() == baseline.time)
        return "that is the baseline";
    const std::string subject = "the baseline" + (baseline.label.empty() ? "" : " (" + baseline.label + ')');
    if (time.isWithinNoiseOf(baseline.time, baseline.spread))
        return fmt::format("these times do not tell it from {}, at {}", subject,
                           formatDuration(baseline.time));
    return fmt::format("{:.2f}× as fast as {}",
                       static_cast<double>(baseline.time) / static_cast<double>(time.median()), subject);
}

std::vector<std::string> describeRivals(const SweepResult& sweep) {
    constexpr std::size_t mostNamed = 3;
    std::vector<std::string> clauses, names;
    const std::vector<const Variant*> ties = sweep.ties();
    for (const Variant* tie : ties | std::views::take(mostNamed))
        names.push_back(tie->asBaseline().label);
    if (!ties.empty())
        clauses.push_back(
            fmt::format("these times do not tell it from {}{}; more repeats may", joined(names, " or "),
                        ties.size() > mostNamed ? fmt::format(" or {} more", ties.size() - mostNamed) : ""));
    const Variant* fastest = sweep.fastest();
    if (std::ranges::any_of(sweep.variants, [&](const Variant& other) {
            return other.isUsable() && other.time->onHostClock != fastest->time->onHostClock;
        }))
        clauses.emplace_back("some variants were timed on the host's clock, which adds the cost of a launch");
    return clauses;
}

std::optional<Measurement> timedStepOf(const Experiment& experiment, const RunResult& result) {
    std::optional<Measurement> time;
    for (const StepResult& step : result.steps)
        if (step.time && result.passed() &&
            (experiment.sweep.step == 0 || experiment.sweep.step == step.index + 1))
            time = step.time;
    return time;
}

std::string describeSweep(const Experiment& experiment, const SweepResult& sweep) {
    std::string text = "tried " + describeProgress(sweep) + '\n';
    for (const Variant& variant : sweep.variants)
        if (variant.kernelChecks == KernelChecks::Failed)
            text += fmt::format("passed over: {} took {}, but failed under the kernel checks: {}\n",
                                variant.asBaseline().label, formatDuration(variant.time->median()),
                                variant.failure);
    const Variant* fastest = sweep.fastest();
    if (!fastest)
        return text;
    text += fmt::format("fastest: {}\n", describeVariant(*fastest));
    for (const std::string& clause : describeRivals(sweep))
        text += clause + '\n';
    if (const std::string gain = describeGain(sweep.baseline(experiment), *fastest->time); !gain.empty())
        text += gain + '\n';
    return text + describeDoubts(sweep.doubts());
}

} // namespace clscope::lab
