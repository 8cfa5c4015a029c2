#pragma once

#include "core/lab/sweep.h"

/// Results in words, the same in the terminal and in the Lab view, and as JSON.
namespace clscope::lab {

/// With the source's own name in place of the one that the driver made up.
std::string describeBuildLog(const std::string& log, const std::string& source);
std::string describeOutcome(const StepResult& step); ///< "launch add: 12.0 µs, one cold launch"
std::string describeCheck(const Check& check);
std::string describeStep(const StepResult& step); ///< Whole lines, as are the next two.
std::string describeOutputs(const RunResult& result, const std::vector<Remark>& closing);
std::string describeSweep(const SweepResult& sweep);
std::string describeVariant(const Variant& variant);
/// "min 0, max 1023, mean 511.5", and how many are not finite.
std::string describeSummary(const data::Summary& summary, data::Scalar scalar);

std::string toJson(const RunResult& result, const std::optional<SweepResult>& sweep,
                   const std::vector<Remark>& closing);

} // namespace clscope::lab
