#pragma once

#include "core/session/options.h"

#include <QString>

#include <optional>

namespace clscope::ui {

enum class Page : std::uint8_t;

/// What a program is run for.
enum class RunMode : std::uint8_t { Plain, Checked, Profiled, WithData };

bool wasRunIn(RunMode mode, const session::Options& options);
/// Turns that mode on, and the others off.
void setRunMode(session::Options& options, RunMode mode);
/// "Plain", "Checked + Data", "Launch blur:3". Runs with equal titles can show the same things.
QString titleOfRun(const session::Options& options);
/// The run that a page would rather show. None for a page that any run suits.
std::optional<RunMode> modeFor(Page page);

} // namespace clscope::ui
