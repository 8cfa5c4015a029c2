#include "core/lab/printing.h"

#include "core/api/build_log.h"
#include "core/base/words.h"

#include <fmt/core.h>

namespace clscope::lab {
namespace {

std::string describeRemarks(const std::vector<Remark>& remarks) {
    std::string text;
    for (const Remark& remark : remarks)
        text += fmt::format("  {} [{}]: {}\n    {}\n", remark.severity, remark.rule, remark.message,
                            remark.advice);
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
        values.push_back(formatNumber(array.type.scalar, array[index]));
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
    return lineBreak + describeOutcome(step) + '\n' + describeRemarks(step.findings);
}

std::string describeCheck(const Check& check) {
    return fmt::format("{} is {}as expected: {}", check.buffer, check.agreement.equal ? "" : "NOT ",
                       check.agreement.text);
}

std::string describeSummary(const data::Summary& summary, data::Scalar scalar) {
    // A long that passed through a double is shown as that double.
    const data::Scalar shown = bytesOf(scalar) == 8 ? data::Scalar::Double : scalar;
    std::vector<std::string> parts;
    if (!summary.extremes.empty())
        parts.push_back(fmt::format("min {}, max {}, mean {:.7g}", formatNumber(shown, summary.extremes.low),
                                    formatNumber(shown, summary.extremes.high), summary.mean));
    if (summary.nans > 0)
        parts.push_back(formatCount(summary.nans) + " NaN");
    if (summary.infinities > 0)
        parts.push_back(formatCount(summary.infinities) + " Inf");
    return joined(parts);
}

std::string describeOutputs(const RunResult& result, const std::vector<Remark>& closing) {
    std::string text;
    for (const BufferStatus& buffer : result.memory.buffers)
        if (buffer.output && buffer.contents)
            text += fmt::format("{} = {}: {}\n  {}\n", buffer.name, buffer.contents->describe(),
                                previewOf(*buffer.contents),
                                describeSummary(data::summarize({buffer.contents}), buffer.type.scalar));
    for (const Check& check : result.checks)
        text += describeCheck(check) + '\n';
    for (const std::string& file : result.saved)
        text += fmt::format("saved {}\n", file);
    return text + (closing.empty() ? "" : "at the end:\n" + describeRemarks(closing));
}

std::string describeVariant(const Variant& variant) {
    const std::string outcome = variant.failure.empty() && variant.time
                                    ? variant.time->describe()
                                    : (variant.skipped ? "skipped: " : "failed: ") + variant.failure;
    return fmt::format("{}{}{}: {}", variant.label,
                       variant.label.empty() || variant.device.empty() ? "" : " on ", variant.device,
                       outcome);
}

std::string describeSweep(const SweepResult& sweep) {
    return sweep.fastest() ? fmt::format("fastest: {}\n", describeVariant(*sweep.fastest())) : "";
}

} // namespace clscope::lab
