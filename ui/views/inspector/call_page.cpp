#include "core/api/names.h"
#include "core/model/accesses.h"
#include "core/model/describe.h"
#include "core/model/launch_numbers.h"
#include "core/model/statistics.h"
#include "core/model/versions.h"
#include "core/query/listing.h"
#include "core/query/tracing_cost.h"
#include "ui/state/page.h"
#include "ui/state/text.h"
#include "ui/views/inspector/pages.h"
#include "ui/widgets/links.h"
#include "ui/widgets/rich_text.h"
#include "ui/widgets/wording.h"

namespace clscope::ui {
using namespace model;

namespace {

/// The value, with the name of each of its objects made a link.
QString linkedValue(const Model& model, const ArgumentText& argument) {
    constexpr qsizetype longest = 600;
    const QString whole = qt(argument.value);
    const QString value = whole.size() > longest ? whole.left(longest) + "…" : whole;
    QString linked;
    qsizetype done = 0;
    for (const ObjectId object : argument.objects) {
        const QString name = qt(nameOf(model, object));
        const qsizetype at = object ? value.indexOf(name, done) : -1;
        if (at < 0)
            continue;
        linked += html::text(value.mid(done, at - done)) + html::object(model, object);
        done = at + name.size();
    }
    return linked + html::text(value.mid(done));
}

QString argumentTable(const Model& model, const std::vector<ArgumentText>& arguments) {
    QString rows;
    for (const ArgumentText& argument : arguments)
        rows += html::paragraph(html::span("muted", html::text(argument.name)) + "&nbsp;&nbsp; " +
                                linkedValue(model, argument));
    return rows;
}

QString ranFor(const Command& command) {
    if (command.estimated())
        return "≈ " + qt(formatDuration(command.duration.ns())) + html::span("muted", " (estimate)");
    return command.measured() ? qt(formatDuration(command.duration.ns()))
                              : html::span("muted", whyUntimed(command));
}

QString commandSection(const Model& model, CommandId id) {
    const Command& command = model[id];
    QString rows;
    if (const std::uint64_t number = launchNumberOf(model, id);
        command.launch && model[command.launch].kernel)
        rows += html::row(
            "Kernel",
            html::anchor(linkTo(model[command.launch].kernel), html::text(nameOf(model, id))) +
                html::text(number == 0 ? ", in a skipped part" : ", launch " + formatCount(number)));
    if (command.accepted && command.status != 0)
        rows += html::row("Ended with", html::span("error", html::text(api::errorName(command.status))));
    rows += html::row("Device time",
                      ranFor(command) +
                          (isInstrumented(model, id) ? html::span("muted", " (instrumented)") : ""));
    if (command.measured())
        rows += html::row("Started", formatMoment(command.start)) +
                html::row("In the queue", qt(formatDuration(command.sinceQueued.ns())));
    if (const std::uint64_t bytes = transferBytes(model, id))
        rows += html::row("Size", qt(formatBytes(bytes)));
    if (const double bandwidth = query::bandwidthOf(model, id); bandwidth > 0)
        rows += html::row("Bandwidth", qt(formatBandwidth(bandwidth)));
    QString section = titled("On the device", html::table(rows));
    if (command.kind == api::CommandKind::CommandBuffer)
        section +=
            titled("Its commands", html::table(recordedCommandRows(model, model[command.call].subject)));
    if (!command.launch && !accessesOf(model, id).empty())
        section += html::paragraph(html::anchor(linkTo(Page::Data), "Show its data"));
    if (command.launch)
        section += titled("Kernel arguments", argumentTable(model, describeBindings(model, command.launch)));
    return section;
}

QString outcomeOf(const Model& model, CallId id) {
    const Call& call = model[id];
    const QString took =
        qt(formatDuration(model.endOf(id) - call.start)) +
        (query::instrumentingOptions(model.recording).empty() ? "" : html::span("muted", " (instrumented)"));
    if (!call.returned)
        return "<b>" + html::span("warning", model.ending ? "Never returned" : "Has not returned") +
               "</b> in " + took;
    if (call.failed())
        return "<b>" + html::span("error", html::text(api::errorName(call.status))) + "</b> after " + took;
    return html::span("good", call.role() == api::Role::Callback ? "Returned" : "Succeeded") + " in " + took;
}

QString linksOfLaunch(const Model& model, CallId call) {
    const CommandId command = call ? model.commandOf(call) : CommandId();
    return command && model[command].launch ? html::paragraph(launchLinks(model, command)) : QString();
}

QString siteSection(const PageContext& context, CallId id) {
    return html::paragraph(html::site(context.model, id)) + excerptOf(context, id);
}

} // namespace

InspectorPage callPage(const PageContext& context, CallId id) {
    const Model& model = context.model;
    const Call& call = model[id];
    const CommandId command = model.commandOf(id);
    const bool creates =
        call.role() == api::Role::Create && call.subject && model[call.subject].createdBy == id;
    const auto concerns = [id](const findings::Finding& finding) {
        return finding.call == id || std::ranges::count(finding.related, id, &findings::Related::call) > 0;
    };
    return {.head = html::paragraph(html::span("title", html::text(call.signature().name))) +
                    html::paragraph(outcomeOf(model, id)) +
                    html::paragraph(html::span("muted", "At " + formatMoment(call.start) + " on " +
                                                            html::text(nameOf(model, call.thread)))) +
                    linksOfLaunch(model, id),
            .body =
                findingsOf(context, concerns) + titled("Called from", siteSection(context, id)) +
                titled("Created", creates ? html::paragraph(html::object(model, call.subject)) : QString()) +
                (command ? commandSection(model, command) : QString()) +
                (call.role() == api::Role::Build ? buildsOf(model, call.subject) : QString()) +
                titled("Arguments", argumentTable(model, describeArguments(model, id))) +
                titled("Stack", stackOf(model, id))};
}

InspectorPage findingPage(const PageContext& context, const findings::Finding& finding) {
    const Model& model = context.model;
    const std::string times = finding.count > 1 ? " · " + counted(finding.count, "time") : "";
    InspectorPage page;
    page.head =
        html::paragraph(
            html::icon(finding.severity) + ' ' + html::span("title", html::text(nameOf(finding.rule))) +
            html::span("muted", html::text(" " + std::string(nameOf(finding.severity)) + times))) +
        html::paragraph(html::text(finding.message));
    if (!historyOf(model, finding.object).empty())
        page.head += html::paragraph(html::anchor(linkTo(Page::Data), "<b>Show the data</b>"));
    if (const QString link = linkToDebugger(model, finding); !link.isEmpty())
        page.head += html::paragraph(html::anchor(link, "<b>Debug this work-item</b>"));
    page.body = titled("What to do", html::paragraph(html::text(finding.advice)));
    if (!finding.detail.empty())
        page.body += "<p class='code'>" + escaped(finding.detail) + "</p>";
    const auto place = [&](CallId call) {
        return html::paragraph(html::call(model, call)) + siteSection(context, call);
    };
    const auto inKernel = [&](const findings::KernelSite& site) {
        const QString link = linkTo(model, site),
                      name = html::text(site.place().substr(site.place().rfind('/') + 1));
        return html::paragraph(link.isEmpty() ? name : html::anchor(link, name)) + "<p class='code'>" +
               html::text(qt(site.line.text).trimmed().left(400).toStdString()) + "</p>";
    };
    if (const auto& site = finding.kernelSite)
        page.body += titled(!site->hasWorkItem() ? "In the source"
                                                 : QString("In work-item (%1, %2, %3)")
                                                       .arg(site->workItem[0])
                                                       .arg(site->workItem[1])
                                                       .arg(site->workItem[2]),
                            inKernel(*site));
    for (const findings::Related& related : finding.related)
        page.body += related.kernelSite ? titled(qt(related.role), inKernel(*related.kernelSite)) : QString();
    if (finding.call)
        page.body += titled("Where", place(finding.call) + linksOfLaunch(model, finding.call));
    for (const findings::Related& related : finding.related)
        page.body +=
            related.call && !related.kernelSite ? titled(qt(related.role), place(related.call)) : QString();
    page.body += titled("Object", html::paragraph(html::object(model, finding.object))) +
                 buildsOf(model, finding.object);
    if (finding.call)
        page.body += titled("Stack", stackOf(model, finding.call));
    return page;
}

InspectorPage kernelPage(const PageContext& context, KernelId id) {
    const Model& model = context.model;
    const Kernel& kernel = model[id];
    QString parameters;
    for (int index = 0; const KernelParameter& parameter : kernel.parameters)
        parameters += html::row(QString::number(index++), html::span("muted", html::text(parameter.type)) +
                                                              ' ' + html::text(parameter.name));

    ObjectId object;
    CommandId slowest;
    for (const CommandId launch : model.commands.ids()) {
        const Command& command = model[launch];
        const KernelId launched = command.launch ? model[command.launch].kernel : KernelId();
        if (!launched || model[launched].name != kernel.name)
            continue;
        object = model[command.launch].kernelObject;
        if (!slowest || (command.measured() && command.duration.ns() > model[slowest].duration.ns()))
            slowest = launch;
    }
    InspectorPage page{.head = html::paragraph(html::span("title", html::swatch(api::ObjectKind::Kernel) +
                                                                       html::text(kernel.name)))};
    if (slowest)
        page.body = titled(
            model[slowest].measured() ? "Slowest launch" : "First launch",
            html::paragraph(html::call(model, model[slowest].call) + ", " + ranFor(model[slowest])) +
                siteSection(context, model[slowest].call) + html::paragraph(launchLinks(model, slowest)));
    page.body +=
        titled("Parameters", parameters.isEmpty() ? parameters : html::table(parameters)) +
        titled("Details", html::table(factsOf(kernel) + html::row("Object", html::object(model, object)))) +
        buildsOf(model, object ? model[object].parent : object);
    return page;
}

} // namespace clscope::ui
