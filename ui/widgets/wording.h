#pragma once

#include "ui/state/workspace.h"

/// Phrases that several views use.
namespace clscope::ui {

/// "1.234567 s": moments need more digits than durations.
QString formatMoment(Nanoseconds time);
/// Why a command has no device time.
QString whyUntimed(const model::Command& command);

/// `whenNone`, or advice when the filter or the time range may be why there is nothing.
QString emptyTextFor(const Workspace& workspace, const QString& whenNone);

/// The words as a shell would take them, quoted where they need it.
QString shellWords(const QStringList& words);
QStringList commandLineOf(const session::Recording& recording);
/// The command with its program's folder left out.
QString shortCommandOf(const session::Recording& recording);

inline constexpr std::string_view whyEstimated =
    "An estimate from commands like it. Timing every command would have slowed the program.";

} // namespace clscope::ui
