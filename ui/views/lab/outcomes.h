#pragma once

#include "core/lab/tuning/sweep_result.h"
#include "ui/views/lab/outcome_strip.h"

/// Runs and sweeps in a headline and a few lines.
namespace clscope::ui {

/// Null if no step has a profile.
const lab::StepResult* slowestProfiledStep(const lab::RunResult& result);

RunOutcome outcomeOfOpening(const lab::Experiment& experiment, const lab::SweepResult& saved);
RunOutcome outcomeOfRun(const lab::Experiment& experiment, const lab::RunResult& result);
RunOutcome outcomeOfSweep(const lab::Experiment& experiment, const lab::SweepResult& sweep);

} // namespace clscope::ui
