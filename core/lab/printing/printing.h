#pragma once

#include "core/lab/tuning/sweep_result.h"

/// Results in words, the same in the terminal and in the Lab view, and as JSON.
namespace clscope::lab {

/// With the source's own name in place of the one that the driver made up.
std::string describeBuildLog(const std::string& log, const std::string& source);
std::string describeOutcome(const StepResult& step); ///< "launch add: median 12.0 µs, ..."
std::string describeCheck(const Check& check);
std::string describeStep(const StepResult& step); ///< Whole lines, as are the next two.
std::string describeOutputs(const Experiment& experiment, const RunResult& result,
                            const std::vector<Remark>& closing);
std::string describeSweep(const Experiment& experiment, const SweepResult& sweep);
std::string describeVariant(const Variant& variant);
/// "40 of 1,200 variants in 12.0 s: 2 wrong, 5 skipped"
std::string describeProgress(const SweepResult& sweep);
/// "2.40× as fast as the baseline (TS=8)"; empty without a baseline. A difference within the noise is no
/// gain.
std::string describeGain(const Baseline& baseline, const Measurement& time);
/// What keeps the fastest variant from being known as the fastest, as clauses.
std::vector<std::string> describeRivals(const SweepResult& sweep);
/// The time of the step that a sweep would time, if the run got that far and passed.
std::optional<Measurement> timedStepOf(const Experiment& experiment, const RunResult& result);

std::string toJson(const Experiment& experiment, const RunResult& result,
                   const std::optional<SweepResult>& sweep, const std::vector<Remark>& closing);

} // namespace clscope::lab
