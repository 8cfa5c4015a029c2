#pragma once

#include "core/session/options.h"

#include <QStringList>

#include <optional>

namespace clscope::ui {

enum class Page : std::uint8_t;

/// What a program is run for.
enum class RunMode : std::uint8_t { Plain, Checked, Profiled, WithData, CheckedWithData };

bool wasRunIn(RunMode mode, const session::Options& options);
/// Turns that mode on, and the others off.
void setRunMode(session::Options& options, RunMode mode);
/// "Plain", "Checked + Data", "Launch blur:3". Runs with equal titles can show the same things.
QString titleOfRun(const session::Options& options);
/// Where that run is saved beside another: "run-checked.clscope" beside "run.clscope".
QString siblingOf(const QString& path, const session::Options& run);
/// The files that are there with such names.
QStringList siblingsOf(const QString& path);
/// The run that a page would rather show. None for a page that any run suits.
std::optional<RunMode> modeFor(Page page);

} // namespace clscope::ui
