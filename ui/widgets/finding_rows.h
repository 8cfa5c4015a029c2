#pragma once

#include "ui/state/run_group.h"

#include <span>

namespace clscope::ui {

/// The findings of all the shown runs that pass the filter. A time range is of one run, so it hides the
/// others'.
std::vector<FindingInRun> passingFindings(const Workspace& workspace);

/// "1 error, 2 warnings", or "No findings".
QString tallyOf(std::span<const FindingInRun> findings);

/// A rich-text table, in which each leads to the Findings page and to its lines.
QString findingTable(const Workspace& workspace, std::span<const FindingInRun> findings, bool withAdvice);

/// A rich-text paragraph for each thing that the shown runs could not check.
QString gapParagraphs(const Workspace& workspace);

} // namespace clscope::ui
