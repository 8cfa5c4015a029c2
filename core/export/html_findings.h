#pragma once

#include "core/findings/finding.h"

#include <span>

namespace clscope::exports {

/// What one run of a program adds to an HTML report.
struct HtmlRun {
    const model::Model& model;
    const model::Attachments& attachments;
    std::vector<findings::Finding> findings;
    std::string title; ///< Tells it from the other runs, if there are any.
};

/// The sections Notes and Findings. `judged` and `coverage` are of the run that was checked most thoroughly.
std::string notesAndFindingsAsHtml(std::span<const HtmlRun> runs, const session::Recording& judged,
                                   const findings::Coverage& coverage, bool isWhole = true);

} // namespace clscope::exports
