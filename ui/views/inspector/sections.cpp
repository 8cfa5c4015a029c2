#include "core/api/build_log.h"
#include "core/model/details.h"
#include "core/model/program_files.h"
#include "core/model/sites.h"
#include "core/twin/source_files.h"
#include "ui/source/source_files.h"
#include "ui/state/text.h"
#include "ui/views/inspector/pages.h"
#include "ui/widgets/links.h"
#include "ui/widgets/rich_text.h"

namespace clscope::ui {
using namespace model;

namespace {

/// "move.cl:12", or "line 12" for a line of the program's source that came from no known file.
QString linkToLine(const Model& model, ObjectId program, int inProgram) {
    twin::Line line{.inProgram = static_cast<std::uint32_t>(inProgram)};
    placeInFile(line, filesOf(model, program));
    return html::anchor(
        linkToProgram(program, inProgram),
        line.file.empty() ? QString("line %1").arg(inProgram)
                          : html::text(placeOf({.file = line.file, .line = static_cast<int>(line.number)})));
}

} // namespace

QString titled(const QString& heading, const QString& html) {
    return html.isEmpty() ? html : html::heading(heading) + html;
}

QString stackOf(const Model& model, CallId id) {
    if (!model[id].stack)
        return html::paragraph(
            html::span("muted", "None was taken. Trace with stacks for all calls to get one."));
    const Stack& stack = model[model[id].stack];
    QString frames;
    for (int index = 0; const Frame& frame : stack.frames) {
        const QString function = html::text(functionOf(frame));
        const QString place = html::text(placeOf(frame));
        // The frames of a binding are only there to show the way that the call took.
        const bool isForeign = frame.file.empty() || (isPlumbing(frame) && index != stack.site);
        frames += html::paragraph(
            isForeign ? html::span("muted", function.isEmpty() ? place : function + " · " + place)
                      : (index == stack.site ? "<b>" + function + "</b>" : function) + " · " +
                            html::anchor(linkToFrame(model[id].stack, index), place));
        ++index;
    }
    return frames;
}

QString excerptOf(const PageContext& context, CallId id) {
    constexpr int around = 1;
    constexpr int longestLine = 200;
    const Frame* site = siteOf(context.model, id);
    if (!site)
        return {};
    const FrameSource source = sourceOf(context.model, *site, context.sourceFolders);
    QString warning = source.warning.isEmpty()
                          ? QString()
                          : html::paragraph(html::span("warning", html::text(source.warning)));
    QStringList lines = source.text.split('\n');
    // Without a text, the site's link leads to the source pane, which gives the reason.
    if (source.text.isEmpty() || site->line < 1 || site->line > lines.size())
        return warning;
    const int first = std::max(1, site->line - around);
    lines = lines.mid(first - 1, site->line + around - first + 1);

    qsizetype indent = longestLine;
    for (QString& line : lines) {
        line = line.left(longestLine).replace('\t', "    ").remove('\r');
        if (!line.trimmed().isEmpty())
            indent = std::min(indent, line.indexOf(line.trimmed()));
    }
    QString rows;
    for (int number = first; const QString& line : lines) {
        rows += QString("<tr><td class='code muted%1' width='1' style='white-space: nowrap'>%2</td><td "
                        "class='code%1'>%3</td></tr>")
                    .arg(number == site->line ? " here" : "", QString::number(number),
                         line.mid(indent).toHtmlEscaped() +
                             "&nbsp;"); // After an empty cell, Qt drops the next margin.
        ++number;
    }
    return warning + "<table width='100%' cellspacing='0' style='margin-top: 4px'>" + rows + "</table>";
}

QString findingsOf(const PageContext& context,
                   const std::function<bool(const findings::Finding&)>& concerns) {
    QString rows;
    for (const findings::Finding& finding : context.findings | std::views::filter(std::cref(concerns)))
        rows += "<tr><td class='label'>" + html::icon(finding.severity) + "</td><td>" +
                html::text(finding.message) + ' ' +
                html::anchor(linkTo(FindingId::of(finding)), html::text(nameOf(finding.rule))) + "</td></tr>";
    return rows.isEmpty() ? rows : titled("Findings", html::table(rows));
}

QString buildsOf(const Model& model, ObjectId program) {
    constexpr std::size_t mostBuilds = 5;
    constexpr std::size_t mostMessages = 30;
    const ProgramDetails& details = programOf(model, program);
    QString text;
    for (const Build& build : details.builds | std::views::reverse | std::views::take(mostBuilds)) {
        text += html::paragraph(
            html::call(model, build.call) +
            (build.failed ? html::span("error", " failed") : html::span("muted", " succeeded")) +
            html::span("muted", html::text(build.options.empty() ? "" : " with " + build.options)));
        const std::vector<api::Diagnostic> messages = api::parseBuildLog(build.log);
        for (const api::Diagnostic& message : messages | std::views::take(mostMessages)) {
            const bool located = details.source && message.line > 0 && message.inProgramSource();
            const QString line = located ? linkToLine(model, program, message.line) + ": " : "";
            text += html::paragraph(html::icon(static_cast<findings::Severity>(message.severity)) + ' ' +
                                    line + html::text(message.message));
        }
    }
    if (details.source || !details.builds.empty())
        text += html::paragraph(html::anchor(linkToProgram(program), details.source
                                                                         ? "Show the source and the build log"
                                                                         : "Show the build log"));
    return titled("Program", text);
}

} // namespace clscope::ui
