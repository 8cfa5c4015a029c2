#include "ui/widgets/finding_rows.h"

#include "core/findings/narrowing.h"
#include "core/model/sites.h"
#include "ui/state/text.h"
#include "ui/state/workspace.h"
#include "ui/widgets/links.h"
#include "ui/widgets/rich_text.h"

namespace clscope::ui {

std::vector<FindingInRun> passingFindings(const Workspace& workspace) {
    const Navigation& navigation = workspace.navigation();
    std::vector<FindingInRun> all = workspace.runs().findings();
    if (navigation.filter().empty() && navigation.range() == model::TimeRange())
        return all;
    std::map<const OpenSession*, query::Matcher> matchers;
    std::erase_if(all, [&](const FindingInRun& one) {
        if (one.run != &workspace.session() &&
            (navigation.range() != model::TimeRange() || navigation.filter().object))
            return true;
        const model::Model& model = one.run->model();
        return !passes(*one.finding, model, navigation.range(),
                       matchers.try_emplace(one.run, model, navigation.filter()).first->second);
    });
    return all;
}

QString tallyOf(std::span<const FindingInRun> findings) {
    using enum findings::Severity;
    QStringList parts;
    for (const auto severity : {Error, Warning, Note})
        if (const auto count = std::ranges::count(
                findings, severity, [](const FindingInRun& one) { return one.finding->severity; }))
            parts << qt(counted(count, nameOf(severity)));
    return parts.isEmpty() ? "No findings" : parts.join(", ");
}

QString findingTable(const Workspace& workspace, std::span<const FindingInRun> findings, bool withAdvice) {
    QString rows;
    for (const auto& [run, finding] : findings) {
        const QString link = linkInRun(workspace, *run, linkTo(FindingId::of(*finding)));
        QStringList places;
        if (finding->kernelSite)
            places << html::anchor(link, html::text(qt(finding->kernelSite->place()).section('/', -1)));
        if (const model::Frame* site = finding->call ? siteOf(run->model(), finding->call) : nullptr)
            places << html::anchor(linkInRun(workspace, *run, linkToSite(run->model(), finding->call)),
                                   html::text(model::placeOf(*site)));
        rows += "<tr><td class='label'>" + html::icon(finding->severity) +
                "</td><td class='label' valign='top'>" +
                html::anchor(link, "<b>" + html::text(nameOf(finding->rule)) + "</b>") + "</td><td>" +
                html::text(finding->message) + " &nbsp;" + places.join(html::span("muted", " · ")) +
                (withAdvice ? "<br>" + html::span("muted", html::text(finding->advice)) : "") + "</td></tr>";
    }
    return html::table(rows);
}

QString gapParagraphs(const Workspace& workspace) {
    const OpenSession& judged = workspace.runs().judgedRun(workspace.session());
    QString gaps;
    for (const findings::Gap& gap : judged.coverage().gaps)
        gaps += html::paragraph(
            html::span("warning", "<b>Not checked:</b> ") + html::text(gap.message) +
            (gap.call ? " &nbsp;" +
                            html::anchor(linkInRun(workspace, judged, linkToSite(judged.model(), gap.call)),
                                         html::text(describeSite(judged.model(), gap.call)))
                      : ""));
    return gaps;
}

} // namespace clscope::ui
