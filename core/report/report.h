#pragma once

#include "core/report/digest.h"

#include <span>

/// A session and its findings, for a terminal or a script. Text ends with a newline.
namespace clscope::report {

using Findings = std::span<const findings::Finding>;

/// What `clscope report` prints.
std::string asText(const model::Model& model, const Digest& digest, const query::Scope& scope);
/// What `clscope report --json` prints.
std::string asJson(const model::Model& model, const Digest& digest, const query::Scope& scope);
/// What `clscope record` prints when the program has ended: a few lines, and the worst findings.
std::string closingSummary(const model::Model& model, const findings::Analysis& analysis);

/// Each finding as a compiler would put it, "FILE:LINE: warning: MESSAGE [RULE]", with its details below.
/// Probes share one line.
std::string findingsAsText(const model::Model& model, Findings findings);
/// A line for each gap; nothing when there are none.
std::string gapsAsText(const findings::Coverage& coverage);
/// Coverage::headline, set apart from what follows; nothing when it is empty.
std::string headlineAsText(const std::string& headline);
/// "1 error, 2 warnings and 1 note", or "no findings".
std::string countFindings(Findings findings);

} // namespace clscope::report
