#pragma once

#include "core/query/loops.h"

/// Inline SVG for the HTML report. A chart's size does not depend on the session's. Colours are classes of
/// the report's style sheet.
namespace clscope::exports {

std::string escapeHtml(std::string_view text);

/// How busy each thread and queue was over the session, with failed calls marked.
std::string activityChart(const model::Model& model);
/// Requested, touched and resident bytes over the session.
std::string memoryChart(const model::Model& model);
/// How long each iteration of a loop took.
std::string iterationChart(const query::Loop& loop);
/// A bar for a table's cell.
std::string shareBar(double share);
/// Minimum, quartiles, median and 99th percentile for a table's cell, from zero to the 99th percentile.
std::string spreadBar(const model::DeviceTimes& times);

} // namespace clscope::exports
