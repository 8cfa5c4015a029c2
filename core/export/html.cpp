#include "core/api/names.h"
#include "core/base/files.h"
#include "core/base/words.h"
#include "core/export/formats.h"
#include "core/export/html_charts.h"
#include "core/model/describe.h"
#include "core/model/sites.h"
#include "core/query/bottleneck.h"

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
p { margin: .3em 0 } pre { overflow-x: auto } .dim, th { color: var(--dim) }
.cards { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 1.2em }
.cards div, .finding { background: var(--card); border-radius: 6px; padding: .6em 1em }
.cards div { flex: 1 1 140px; color: var(--dim) } .cards b { display: block; font-size: 1.4em; color: var(--text) }
.finding { border-left: 4px solid var(--tone); margin: .6em 0 } .finding b { color: var(--tone) }
.error { --tone: var(--red) } .warning { --tone: var(--amber) } .note { --tone: var(--blue) }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums }
th, td { padding: .25em .6em; border-bottom: 1px solid var(--line); text-align: right; white-space: nowrap }
th { font-weight: 500 } th:first-child, td:first-child { text-align: left; white-space: normal }
.chart { width: 100% } text { fill: var(--dim); font-size: 12px }
.grid { stroke: var(--line) } .whisker { stroke: var(--text) } .failure { fill: var(--red) }
.host { fill: var(--host) } .device { fill: var(--blue) } .skip { fill: var(--dim); fill-opacity: .2 }
.requested { color: var(--blue) } .touched { color: var(--green) } .resident { color: #cc79a7 }
path.requested, path.touched, path.resident { stroke: currentColor; stroke-width: 1.5; fill: currentColor;
  fill-opacity: .18 } path.resident { fill: none }
</style>
)";

/// Markup, as opposed to text: the only way to put a tag in a cell.
struct Markup {
    std::string html;
};

class HtmlTable {
public:
    struct Entry {
        Entry(std::string_view text) : html(escapeHtml(text)) {}
        Entry(const std::string& text) : html(escapeHtml(text)) {}
        Entry(const char* text) : html(escapeHtml(text)) {}
        Entry(Markup markup) : html(std::move(markup.html)) {}
        std::string html;
    };

    HtmlTable(std::string_view title, std::initializer_list<Entry> headings)
        : m_head(fmt::format("<h2>{}</h2>\n<table>{}", title, row("th", headings))) {}

    void add(std::initializer_list<Entry> entries) { m_rows += row("td", entries); }
    /// Nothing for a table without rows.
    std::string html() const { return m_rows.empty() ? "" : m_head + m_rows + "</table>\n"; }

private:
    static std::string row(std::string_view tag, std::initializer_list<Entry> entries) {
        std::string html = "<tr>";
        for (const Entry& entry : entries)
            html += fmt::format("<{0}>{1}</{0}>", tag, entry.html);
        return html + "</tr>\n";
    }

    std::string m_head;
    std::string m_rows;
};

Markup shareOf(Nanoseconds part, Nanoseconds whole) {
    return {part > 0 && whole > 0 ? shareBar(static_cast<double>(part) / static_cast<double>(whole)) : ""};
}

std::string deviceTime(Nanoseconds time, bool known, bool estimated = false) {
    return !known ? "not available" : formatDuration(time) + (estimated ? " (estimate)" : "");
}

std::string headerSection(const Export& job) {
    const Model& model = job.model;
    std::string html = fmt::format("<title>{0} · clscope</title></head><body>\n<h1>{0}</h1>\n"
                                   "<p class=\"dim\">The program {1}. {2}</p>\n",
                                   escapeHtml(shellLine(model.recording.command)),
                                   escapeHtml(describeEnding(model)), escapeHtml(describeTracingCost(model)));
    if (!job.scope.isWhole())
        html += fmt::format("<p class=\"finding note\">{} The totals here, the charts and the table of "
                            "objects are of the whole run.</p>\n",
                            escapeHtml(job.scope.describe()));
    for (const findings::Gap& gap : job.coverage.gaps)
        html +=
            fmt::format("<p class=\"finding warning\"><b>Not checked:</b> {}</p>\n", escapeHtml(gap.message));
    const auto card = [](std::string_view name, const std::string& value) {
        return fmt::format("<div><b>{}</b>{}</div>", value, name);
    };
    return html + "<div class=\"cards\">" + card("wall time", formatDuration(model.end)) +
           card("calls", formatCount(model.callCount)) +
           card("commands", formatCount(model.commands.size())) +
           card("peak requested", formatBytes(model.requestedBytes.peak().value)) +
           card("findings", formatCount(job.findings.size())) + "</div>\n";
}

std::string kernelLine(const std::string& role, const findings::KernelSite& site) {
    return fmt::format("<p>{}</p><pre>{}</pre>", escapeHtml(role + site.place()), escapeHtml(site.line.text));
}

std::string findingsSection(const Export& job) {
    std::string html = "<h2>Findings</h2>\n";
    const auto place = [&](std::string_view role, CallId call) {
        if (!call)
            return std::string();
        const std::string site = describeSite(job.model, call);
        return fmt::format("<p class=\"dim\">{}{}{}</p>", escapeHtml(role), job.model[call].signature().name,
                           site.empty() ? "" : " at " + escapeHtml(site));
    };
    for (const findings::Finding& finding : job.findings) {
        html += fmt::format(R"(<div class="finding {0}"><p><b>{0}: {1}</b>{2}</p><p>{3}</p>{4})",
                            nameOf(finding.severity), nameOf(finding.rule),
                            finding.count > 1 ? " × " + formatCount(finding.count) : "",
                            escapeHtml(finding.message), place("", finding.call));
        if (finding.kernelSite)
            html += kernelLine("", *finding.kernelSite);
        for (const findings::Related& related : finding.related)
            html += related.kernelSite ? kernelLine(related.role + ": ", *related.kernelSite)
                                       : place(related.role + ": ", related.call);
        if (!finding.detail.empty())
            html += fmt::format("<pre>{}</pre>", escapeHtml(finding.detail));
        html += fmt::format("<p>{}</p></div>\n", escapeHtml(finding.advice));
    }
    return job.findings.empty()
               ? html + "<p>No mistake was found. " + escapeHtml(job.coverage.scope) + "</p>\n"
               : html;
}

std::string breakdownSection(const Export& job) {
    const query::Overview overview = query::takeOverview(job.model, job.scope.range, job.scope.filter);
    std::string html;
    for (const query::DeviceTime& time : overview.devices) {
        HtmlTable table("Where the time went", {deviceNameOf(job.model, time), "Time", "Share"});
        for (std::size_t use = 0; use < query::timeUseCount; ++use)
            if (time.parts[use] > 0)
                table.add({titleOf(static_cast<query::TimeUse>(use), time.timed),
                           formatDuration(time.parts[use]), shareOf(time.parts[use], overview.span)});
        html += table.html() +
                fmt::format("<p>{}</p>\n", escapeHtml(describeBottleneck(job.model, overview, time)));
    }
    return html;
}

std::string activitySection(const Export& job) {
    return "<h2>Activity</h2>\n<p class=\"dim\">The share of each moment that threads spent in OpenCL calls "
           "and "
           "queues spent on timed commands. Triangles mark failed calls.</p>\n" +
           activityChart(job.model);
}

std::string memorySection(const Export& job) {
    return fmt::format(R"(<h2>Memory</h2><p class="dim"><span class="requested">■</span> requested, peak {} )"
                       R"(&emsp;<span class="touched">■</span> touched, peak {} )"
                       R"(&emsp;<span class="resident">■</span> resident size of each process</p>{})",
                       formatBytes(job.model.requestedBytes.peak().value),
                       formatBytes(job.model.touchedBytes.peak().value), memoryChart(job.model));
}

std::string kernelSection(const Export& job) {
    HtmlTable table("Kernels", {"Kernel", "Launches", "Total", "", "Median", "p99", "Spread, 0 to p99"});
    const std::vector<KernelStatistics> kernels =
        kernelStatistics(job.model, job.scope.range, job.scope.matches());
    for (const auto& [name, kernel, times] : kernels) {
        const bool known = times.measured > 0;
        table.add({name, formatCount(times.count), deviceTime(times.total, known, times.estimated),
                   shareOf(times.total, kernels.front().times.total), deviceTime(times.median, known),
                   deviceTime(times.p99, known), Markup{spreadBar(times)}});
    }
    return table.html();
}

std::string transferSection(const Export& job) {
    HtmlTable table("Transfers", {"Kind", "Count", "Bytes", "Total", "Bandwidth"});
    for (const auto& [kind, bytes, rate, times] :
         transferStatistics(job.model, job.scope.range, job.scope.matches()))
        table.add({api::kindName(kind), formatCount(times.count), formatBytes(bytes),
                   deviceTime(times.total, times.measured > 0, times.estimated),
                   rate > 0 ? formatBandwidth(rate) : "not available"});
    return table.html();
}

std::string errorSection(const Export& job) {
    HtmlTable table("Errors", {"Code", "Call", "Count", "First at"});
    for (const ErrorCount& error : errorCounts(job.model, job.scope.range, job.scope.matches()))
        table.add({api::errorName(error.code), api::signature(error.function).name, formatCount(error.count),
                   describeSite(job.model, error.first)});
    return table.html();
}

std::string objectSection(const Export& job) {
    HtmlTable table("Objects", {"Kind", "Created", "Most alive at once", "Alive at the end"});
    for (std::size_t kind = 0; kind < api::objectKindCount; ++kind)
        if (const KindTotals& totals = job.model.kinds[kind]; totals.created > 0)
            table.add({api::kindName(static_cast<api::ObjectKind>(kind)), formatCount(totals.created),
                       formatCount(totals.alive.peak().value), formatCount(totals.alive.current())});
    return table.html();
}

std::string callSection(const Export& job) {
    const query::CallTotals calls = query::takeOverview(job.model, job.scope.range, job.scope.filter).calls;
    std::multimap<Nanoseconds, std::size_t, std::greater<>> byTime;
    for (std::size_t function = 0; function < api::functionCount; ++function)
        if (calls.countByFunction[function] > 0)
            byTime.emplace(calls.timeByFunction[function], function);
    HtmlTable table("Calls", {"Function", "Calls", "Host time", ""});
    for (const auto& [time, function] : byTime)
        table.add({api::signatures[function].name, formatCount(calls.countByFunction[function]),
                   formatDuration(time), shareOf(time, byTime.begin()->first)});
    return table.html();
}

} // namespace

void writeHtml(Export& job, const std::filesystem::path& path) {
    constexpr std::array sections{headerSection, findingsSection, breakdownSection, activitySection,
                                  memorySection, kernelSection,   transferSection,  errorSection,
                                  objectSection, callSection};
    job.expect(sections.size());
    std::string page(pageHead);
    for (const auto section : sections) {
        job.advance();
        page += section(job);
    }
    writeFile(path, page + "</body></html>\n");
}

} // namespace clscope::exports
