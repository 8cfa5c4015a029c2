#include "core/api/names.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/export/formats.h"
#include "core/export/html_charts.h"
#include "core/export/html_findings.h"
#include "core/model/describe.h"
#include "core/query/bottleneck.h"
#include "core/query/kernel_profiles.h"
#include "core/query/tracing_cost.h"
#include "core/report/profiles.h"
#include "core/report/session_tables.h"

#include <fmt/chrono.h>
#include <fmt/core.h>

namespace clscope::exports {
namespace {
using namespace model;

constexpr std::string_view pageHead = R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<style>
:root { color-scheme: light dark; --page: #fff; --card: #f4f6f8; --text: #1c2026; --dim: #5d6672;
  --line: #dfe3e8; --blue: #0072b2; --green: #009e73; --amber: #b87900; --red: #c8372d; --host: #8794a5 }
@media (prefers-color-scheme: dark) { :root { --page: #17191d; --card: #22252b; --text: #e4e7eb;
  --dim: #9aa3ae; --line: #343941; --blue: #56b4e9; --green: #2fc79b; --amber: #f0b030; --red: #ff7468 } }
body { font: 15px/1.5 system-ui, sans-serif; background: var(--page); color: var(--text);
  max-width: 1040px; margin: 2em auto; padding: 0 1em; overflow-wrap: anywhere }
h1 { font-size: 1.5em; margin: 0 } h2 { font-size: 1.15em; margin: 2em 0 .6em }
h3 { font-size: 1em; margin: 1.6em 0 .4em }
p { margin: .3em 0 } pre { overflow-x: auto } .dim, th { color: var(--dim) }
.cards { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 1.2em }
.cards div, .finding { background: var(--card); border-radius: 6px; padding: .6em 1em }
.cards div { flex: 1 1 140px; color: var(--dim) } .cards b { display: block; font-size: 1.4em; color: var(--text) }
.finding { border-left: 4px solid var(--tone); margin: .6em 0 } .finding b { color: var(--tone) }
.error { --tone: var(--red) } .warning { --tone: var(--amber) } .note { --tone: var(--blue) }
table { border-collapse: collapse; width: 100%; margin-bottom: 1em; font-variant-numeric: tabular-nums }
th, td { padding: .25em .6em; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap }
th { font-weight: 500 } th:first-child, td:first-child, .words { text-align: left; white-space: normal }
.cards small { display: block } .good { color: var(--green) } .bad { color: var(--red) }
.remark { --tone: var(--green); white-space: pre-wrap } .remark b { display: block }
.split { display: flex; gap: 1px; height: 26px; margin: .7em 0; border-radius: 4px; overflow: hidden }
.split div { min-width: 0; overflow: hidden; white-space: nowrap; text-align: center; line-height: 26px;
  font-size: 13px; color: #fff; background: #66717f }
.split .kernels { background: #0072b2 } .split .transfers { background: #00805d } .split .tracing { opacity: .5 }
.chart { width: 100% } text { fill: var(--dim); font-size: 12px }
.grid { stroke: var(--line) } .whisker { stroke: var(--text) } .failure { fill: var(--red) }
.host { fill: var(--host) } .device { fill: var(--blue) } .skip { fill: var(--dim); fill-opacity: .2 }
.requested { color: var(--blue) } .touched { color: var(--green) } .resident { color: #cc79a7 }
path.requested, path.touched, path.resident { stroke: currentColor; stroke-width: 1.5; fill: currentColor;
  fill-opacity: .18 } path.resident { fill: none }
</style>
)";

/// An export, with the totals that several sections and the window's Summary are made from.
struct HtmlPage : Export {
    explicit HtmlPage(const Export& job)
        : Export(job), overview(query::takeOverview(model, scope.range, scope.filter)) {}

    const query::Overview overview;
};

/// Nothing for a table without rows. A column with bars or box plots is followed by one for those.
std::string tableAsHtml(const report::Table& table) {
    if (table.rows.empty())
        return {};
    std::vector<std::string> lines(table.rows.size() + 1);
    for (std::size_t i = 0; i < table.columns.size(); ++i) {
        const report::Table::Column& column = table.columns[i];
        if (column.title.empty())
            continue;
        const char* style = i > 0 && column.kind == report::Table::Kind::Text ? " class=\"words\"" : "";
        const report::Table::Cell none, &first = i < table.rows[0].size() ? table.rows[0][i] : none;
        const bool isDrawn = first.share || first.spread;
        lines[0] += fmt::format("<th{}>{}</th>{}", style, escapeHtml(column.title),
                                first.spread ? "<th>spread, 0 to p99</th>"
                                : isDrawn    ? "<th></th>"
                                             : "");
        for (std::size_t line = 1; const report::Table::Row& row : table.rows) {
            const report::Table::Cell& cell = i < row.size() ? row[i] : none;
            lines[line] += fmt::format("<td{}>{}</td>", style, escapeHtml(cell.text));
            if (isDrawn)
                lines[line] += fmt::format("<td>{}</td>", cell.spread      ? spreadBar(*cell.spread)
                                                          : cell.share > 0 ? shareBar(*cell.share)
                                                                           : "");
            ++line;
        }
    }
    return "<table><tr>" + joined(lines, "</tr>\n<tr>") + "</tr>\n</table>\n";
}

std::string paragraph(std::string_view text) {
    return fmt::format("<p>{}</p>\n", escapeHtml(text));
}

/// Nothing if no table has rows.
std::string tableSection(std::string_view title, std::initializer_list<report::Table> tables) {
    std::string html;
    for (const report::Table& table : tables)
        html += tableAsHtml(table);
    return html.empty() ? html : fmt::format("<h2>{}</h2>\n{}", title, html);
}

std::string endingOf(const Model& model) {
    std::vector<std::string> details;
    if (std::tm date{}; model.recording.startedAt != 0 && gmtime_r(&model.recording.startedAt, &date))
        details.push_back(fmt::format("{:%Y-%m-%d %H:%M} UTC", date));
    if (model.processes.size() > 1)
        details.push_back(counted(model.processes.size(), "process"));
    if (const std::string options = query::instrumentingOptions(model.recording); !options.empty())
        details.push_back("times instrumented by " + options);
    return fmt::format("<p><b class=\"{}\">The program {}.</b> <span class=\"dim\">{}</span></p>\n",
                       model.ending && model.ending->exitCode == 0 ? "good" : "bad",
                       escapeHtml(describeEnding(model)), escapeHtml(joined(details, " · ")));
}

std::string figuresOf(const HtmlPage& job) {
    const Model& model = job.model;
    const auto card = [](std::string_view name, const std::string& value, const std::string& note) {
        return fmt::format("<div>{}<b>{}</b><small>{}</small></div>", name, value, note);
    };
    std::uint64_t launches = 0;
    for (const KernelStatistics& kernel : job.overview.kernels)
        launches += kernel.times.count;
    std::int64_t resident = 0;
    for (const ProcessId process : model.processes.ids())
        resident = std::max(resident, job.scope.peakOf(model[process].resident));
    const query::CallTotals& calls = job.overview.calls;
    return "<div class=\"cards\">" +
           card(query::instrumentingOptions(model.recording).empty() ? "Run time" : "Run time, instrumented",
                formatDuration(job.overview.span),
                job.overview.span < model.end ? "of " + formatDuration(model.end)
                                              : "on " + counted(model.threads.size(), "thread")) +
           card("OpenCL calls", formatCount(calls.count),
                calls.failed == 0 ? "none failed" : formatCount(calls.failed) + " failed") +
           card("Kernel launches", formatCount(launches),
                "of " + counted(job.overview.kernels.size(), "kernel")) +
           card("Peak memory requested", formatBytes(job.scope.peakOf(model.requestedBytes)),
                fmt::format("{} touched, {} resident", formatBytes(job.scope.peakOf(model.touchedBytes)),
                            formatBytes(resident))) +
           "</div>\n";
}

std::string headerSection(const HtmlPage& job) {
    const Model& model = job.model;
    std::string html = fmt::format("<title>{0} · clscope</title></head><body>\n<h1>{0}</h1>\n",
                                   escapeHtml(shellLine(model.recording.command)));
    if (!job.coverage.headline.empty())
        html += fmt::format("<p class=\"finding error\"><b>{}</b></p>\n", escapeHtml(job.coverage.headline));
    html += endingOf(model);
    if (!job.scope.isWhole())
        html +=
            fmt::format("<p class=\"finding note\">{} The charts over time and the table of objects are of "
                        "the whole run.</p>\n",
                        escapeHtml(job.scope.describe()));
    return html + figuresOf(job);
}

std::string findingsSection(const HtmlPage& job) {
    if (job.notesAndFindings)
        return *job.notesAndFindings;
    const HtmlRun run{job.model, job.model.attachments, job.findings};
    return notesAndFindingsAsHtml({&run, 1}, job.model.recording, job.coverage, job.scope.isWhole());
}

/// One bar of all the parts, then a row for each, and the lines behind the idle ones.
std::string timeAsHtml(const Model& model, const query::DeviceTime& time, std::string_view title) {
    constexpr double leastLabelled = 0.15;
    std::string bar;
    for (std::size_t index = 0; index < query::timeUseCount; ++index) {
        const auto use = static_cast<query::TimeUse>(index);
        if (time[use] <= 0)
            continue;
        const double share = static_cast<double>(time[use]) / static_cast<double>(time.total());
        const std::string label = escapeHtml(
            fmt::format("{} {}", titleOf(use, time.timed), query::formatShare(time[use], time.total())));
        bar += fmt::format(R"(<div class="{}" style="flex: {:.1f} 0 0" title="{}">{}</div>)", keyOf(use),
                           1000 * share, label, share >= leastLabelled ? label : "");
    }
    return "<div class=\"split\">" + bar + "</div>\n" + tableAsHtml(report::timeTable(model, time, title)) +
           tableAsHtml(report::idleTable(model, time));
}

std::string breakdownSection(const HtmlPage& job) {
    const query::Overview& overview = job.overview;
    std::string html;
    for (std::size_t device = 0; device < overview.devices.size(); ++device) {
        const query::DeviceTime& time = overview.devices[device];
        html +=
            fmt::format("<h2>Where the time went, on {}</h2>\n", escapeHtml(deviceNameOf(job.model, time))) +
            paragraph(describeBottleneck(job.model, overview, device));
        if (const query::Loop* loop = overview.loops.lead()) {
            html += timeAsHtml(job.model, meanIteration(overview, device), "One iteration, on average") +
                    (device == 0 ? iterationChart(*loop) : "") +
                    paragraph(describeUnevenness(job.model, *loop)) +
                    paragraph(describeStartUp(job.model, overview, device)) + "<h3>From start to end</h3>\n" +
                    paragraph(describeWholeTime(job.model, overview, device));
        }
        html += timeAsHtml(job.model, time, "Time");
    }
    if (overview.loops.lead())
        html += tableAsHtml(report::iterationKernelTable(overview));
    html += tableAsHtml(report::loopTable(job.model, overview.loops));
    return html;
}

std::string activitySection(const HtmlPage& job) {
    return "<h2>Activity</h2>\n<p class=\"dim\">The share of each moment that threads spent in OpenCL calls "
           "and "
           "queues spent on timed commands. Triangles mark failed calls.</p>\n" +
           activityChart(job.model);
}

std::string memorySection(const HtmlPage& job) {
    return fmt::format(R"(<h2>Memory</h2><p class="dim"><span class="requested">■</span> requested, peak {} )"
                       R"(&emsp;<span class="touched">■</span> touched, peak {} )"
                       R"(&emsp;<span class="resident">■</span> resident size of each process</p>{})",
                       formatBytes(job.model.requestedBytes.peak().value),
                       formatBytes(job.model.touchedBytes.peak().value), memoryChart(job.model));
}

std::string kernelSection(const HtmlPage& job) {
    return tableSection("Kernels", {report::kernelTable(job.model, job.overview.kernels)});
}

std::string profileSection(const HtmlPage& job) {
    std::string html;
    for (const query::KernelProfile& profile :
         query::kernelProfiles(job.profiled, job.scope.range, job.scope.matches())) {
        const twin::Profile& counts = profile.countsIn(job.profiled);
        html += fmt::format("<h2>Profile of {}, {}</h2>\n", escapeHtml(job.profiled[profile.kernel].name),
                            escapeHtml(describeSize(job.profiled, profile)));
        for (const std::string& text :
             report::profileSentences(counts, profile.time, describeTime(job.profiled, profile)))
            html += paragraph(text);
        html += tableAsHtml(report::lineTable(counts));
    }
    return html.empty() ? html : html + paragraph(query::countsAreOfSource);
}

std::string transferSection(const HtmlPage& job) {
    return tableSection("Transfers", {report::transferTable(transferStatistics(job.model, job.scope.range,
                                                                               job.scope.matches())),
                                      report::transferSiteTable(job.model, job.scope)});
}

std::string errorSection(const HtmlPage& job) {
    return tableSection("Errors", {report::errorTable(job.model, errorCounts(job.model, job.scope.range,
                                                                             job.scope.matches()))});
}

std::string objectSection(const HtmlPage& job) {
    return tableSection("Objects", {report::objectTable(job.model)});
}

std::string callSection(const HtmlPage& job) {
    return tableSection("Calls", {report::callTable(job.model, job.overview.calls)}) +
           fmt::format("<p class=\"dim\">{}</p>\n", escapeHtml(query::describeTracingCost(job.model)));
}

} // namespace

void writeHtml(Export& job, const Target& target) {
    constexpr std::array sections{headerSection, findingsSection, breakdownSection, activitySection,
                                  memorySection, kernelSection,   profileSection,   transferSection,
                                  errorSection,  objectSection,   callSection};
    job.expect(sections.size());
    const HtmlPage contents(job);
    std::string page(pageHead);
    for (const auto section : sections) {
        job.advance();
        page += section(contents);
    }
    writeFile(target.path, page + "</body></html>\n", target.allowed);
}

} // namespace clscope::exports
