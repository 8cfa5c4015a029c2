#include "core/export/html_findings.h"

#include "core/export/html_charts.h"
#include "core/findings/coverage.h"
#include "core/model/sites.h"
#include "core/report/attachments.h"

#include <fmt/core.h>

#include <map>

namespace clscope::exports {
namespace {

std::string remarksOf(const HtmlRun& run) {
    std::string html;
    const auto add = [&html](const std::string& heading, const std::string& text) {
        html += fmt::format("<p class=\"finding remark\"><b>{}</b>{}</p>\n", escapeHtml(heading),
                            escapeHtml(text));
    };
    for (const model::UserNote& note : run.attachments.notes)
        add("On " + report::describeTopic(run.model, note.topic), note.text);
    for (const model::Bookmark& bookmark : run.attachments.bookmarks)
        add("Bookmark: " + bookmark.name, report::describeBookmark(run.model, bookmark));
    return html;
}

std::string kernelLine(const std::string& role, const findings::KernelSite& site) {
    return fmt::format("<p>{}</p><pre>{}</pre>", escapeHtml(role + site.place()), escapeHtml(site.line.text));
}

std::string findingAsHtml(const HtmlRun& run, const findings::Finding& finding) {
    const auto place = [&](std::string_view role, model::CallId call) {
        if (!call)
            return std::string();
        const std::string site = describeSite(run.model, call);
        return fmt::format("<p class=\"dim\">{}{}{}</p>", escapeHtml(role), run.model[call].signature().name,
                           site.empty() ? "" : " at " + escapeHtml(site));
    };
    std::string html =
        fmt::format(R"(<div class="finding {0}"><p><b>{0}: {1}</b>{2}{3}</p><p>{4}</p>{5})",
                    nameOf(finding.severity), nameOf(finding.rule),
                    finding.count > 1 && !finding.tellsCount ? " × " + formatCount(finding.count) : "",
                    run.title.empty() ? "" : " <span class=\"dim\">· " + escapeHtml(run.title) + "</span>",
                    escapeHtml(finding.message), place("", finding.call));
    if (finding.kernelSite)
        html += kernelLine("", *finding.kernelSite);
    for (const findings::Related& related : finding.related)
        html += related.kernelSite ? kernelLine(related.role + ": ", *related.kernelSite)
                                   : place(related.role + ": ", related.call);
    if (!finding.detail.empty())
        html += fmt::format("<pre>{}</pre>", escapeHtml(finding.detail));
    return html + fmt::format("<p>{}</p></div>\n", escapeHtml(finding.advice));
}

} // namespace

std::string notesAndFindingsAsHtml(std::span<const HtmlRun> runs, const session::Recording& judged,
                                   const findings::Coverage& coverage, bool isWhole) {
    std::string remarks;
    std::map<findings::Severity, std::string, std::greater<>> bySeverity;
    for (const HtmlRun& run : runs) {
        remarks += remarksOf(run);
        for (const findings::Finding& finding : run.findings)
            bySeverity[finding.severity] += findingAsHtml(run, finding);
    }
    std::string html = (remarks.empty() ? "" : "<h2>Notes</h2>\n" + remarks) + "<h2>Findings</h2>\n";
    for (const auto& [severity, found] : bySeverity)
        html += found;
    if (bySeverity.empty())
        html += fmt::format("<p>{}</p>\n",
                            escapeHtml(isWhole ? describeNoFindings(coverage) : "No findings in this part."));
    for (const findings::Gap& gap : coverage.gaps)
        html +=
            fmt::format("<p class=\"finding warning\"><b>Not checked:</b> {}</p>\n", escapeHtml(gap.message));
    const bool isScopeSaid = bySeverity.empty() && isWhole;
    return html + fmt::format("<p class=\"dim\">{} {}</p>\n",
                              escapeHtml(describeShare(judged, coverage.share)),
                              isScopeSaid ? "" : escapeHtml(coverage.scope));
}

} // namespace clscope::exports
