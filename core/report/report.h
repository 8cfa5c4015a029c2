#pragma once

#include "core/findings/finding.h"

#include <span>

/// A session and its findings, for a terminal or a script. Text ends with a newline.
namespace clscope::report {

using Findings = std::span<const findings::Finding>;

/// What `clscope report` prints.
std::string asText(const model::Model& model, Findings findings);
/// What `clscope report --json` prints.
std::string asJson(const model::Model& model, Findings findings);
/// What `clscope record` prints when the program has ended: a few lines, and the worst findings.
std::string closingSummary(const model::Model& model, Findings findings);

/// Each finding as a compiler would put it, "FILE:LINE: warning: MESSAGE [RULE]", with its details below.
std::string findingsAsText(const model::Model& model, Findings findings);
/// The "findings" array of asJson().
std::string findingsAsJson(const model::Model& model, Findings findings);
/// "1 error, 2 warnings and 1 note", or "no findings".
std::string countFindings(Findings findings);

/// The text with control characters replaced, so that a name in a session can't steer a terminal.
std::string printable(std::string text);

} // namespace clscope::report
