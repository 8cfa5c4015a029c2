#include "ui/widgets/links.h"

#include "core/model/describe.h"
#include "core/model/details.h"

#include "core/model/kernel_lines.h"
#include "core/model/launch_numbers.h"
#include "core/model/object_names.h"

#include "core/model/kept_launches.h"
#include "ui/state/page.h"
#include "ui/state/run_group.h"
#include "ui/state/text.h"
#include "ui/widgets/rich_text.h"

#include "ui/widgets/notes.h"
#include <QApplication>
#include <QInputDialog>
#include <QMenu>
#include <QPointer>

namespace clscope::ui {
using namespace model;

namespace {

QString address(const char* kind, qint64 first, qint64 second = 0) {
    return QString("%1:%2/%3").arg(kind).arg(first).arg(second);
}

/// A link may outlive its session by an event or two, so an id is checked before it is used.
template <typename Row, typename Id>
bool exists(const Column<Row, Id>& column, std::size_t index) {
    return index < column.size();
}

void askForName(Workspace& workspace, ObjectId object) {
    constexpr int longestName = 60;
    const QPointer session(&workspace.session());
    const Model& model = session->model();
    const auto given = model.objectNames.find(object);
    QInputDialog dialog(QApplication::activeWindow());
    dialog.setWindowTitle("Rename");
    dialog.setLabelText(
        plainTooltip("A name for " + qt(nameOf(model, object)) + ".\nLeave it empty for the usual one."));
    dialog.setTextValue(given != model.objectNames.end() ? qt(given->second)
                                                         : qt(programsNameFor(model, object)));
    if (dialog.exec() == QDialog::Accepted && session)
        session->rename(object, dialog.textValue().simplified().left(longestName));
}

DebugRequest debugRequestFor(const Model& model, const findings::Finding& finding) {
    const CommandId launch = model.commandOf(finding.call);
    const findings::KernelSite& site = finding.kernelSite.value();
    DebugRequest request{
        .launch = nameOfLaunch(model, launch),
        .deeds = {{std::string(nameOf(finding.rule)), site.workItem, site.line, site.offset}}};
    for (const findings::Related& related : finding.related)
        if (const auto& other = related.kernelSite;
            other && other->workItem != site.workItem && request.deeds.size() < 2)
            request.deeds.push_back({"The other side", other->workItem, other->line, site.offset});
    return request;
}

void showFiltered(Workspace& workspace, Page page, const query::Filter& filter) {
    workspace.navigation().inOneStep([&] {
        workspace.navigation().setFilter(filter);
        workspace.navigation().showPage(page);
    });
}

struct LaunchLink {
    const char* title;
    const char* action;
    QString link;
    std::optional<Page> page;
};

std::vector<LaunchLink> linksOf(const Model& model, CommandId launch, std::optional<Page> shownOn) {
    const CallId call = model[launch].call;
    std::vector<LaunchLink> links{
        {"Host line", "Open the host line", linkToSite(model, call)},
        {"Kernel source", "Open the kernel's source", linkToKernelSource(model, launch)},
        {"Launches", "Show the kernel's launches", linkTo(Page::Kernels, call), Page::Kernels},
        {"Data", "Show the data", linkTo(Page::Data, call), Page::Data},
        {"Profile", "Show the profile", linkTo(Page::Profile, call), Page::Profile},
        {"Debug", "Debug this launch", linkToDebugger(launch), Page::Debugger},
        {"Open in lab", "Open in lab", linkToLab(launch), Page::Lab}};
    std::erase_if(links, [&](const LaunchLink& one) {
        return one.link.isEmpty() || (shownOn && one.page == shownOn) ||
               (shownOn == Page::Kernels && one.page == Page::Profile);
    });
    return links;
}

void addLink(QMenu& menu, Workspace& workspace, const QString& text, const QString& link) {
    if (!link.isEmpty())
        menu.addAction(QString(text).replace('&', "&&"), &workspace,
                       [&workspace, link] { follow(workspace, link); });
}

void openFrame(Workspace& workspace, const Model& model, const QString& link) {
    const std::size_t stack = link.section(':', 1).section('/', 0, 0).toUInt();
    const std::size_t frame = link.section('/', 1).toUInt();
    if (exists(model.stacks, stack) && frame < model[StackId(stack)].frames.size())
        emit workspace.sourceRequested(model[StackId(stack)].frames[frame]);
}

/// A host line is the same in every run, so it opens without leaving this one.
void followInRun(Workspace& workspace, OpenSession& run, const QString& link) {
    if (link.startsWith("frame:"))
        return openFrame(workspace, run.model(), link);
    workspace.navigation().inOneStep([&] {
        workspace.navigation().showRun(run);
        follow(workspace, link);
    });
}

} // namespace

QString linkTo(CallId call) {
    return call ? address("call", call.index()) : QString();
}

QString linkTo(ObjectId object) {
    return object ? address("object", object.index()) : QString();
}

QString linkTo(KernelId kernel) {
    return kernel ? address("kernel", kernel.index()) : QString();
}

QString linkTo(const FindingId& finding) {
    return address("finding", finding.call.index(), finding.object.index()) + '/' + qt(nameOf(finding.rule)) +
           '/' + QString::number(finding.inKernel);
}

QString linkTo(Page page) {
    return address("page", static_cast<int>(page));
}

QString linkToSearch(Page page, std::string_view word) {
    return address("search", static_cast<int>(page)) + '/' + qt(word);
}

QString linkToFrame(StackId stack, int frame) {
    return address("frame", stack.index(), frame);
}

QString linkToSite(const Model& model, CallId call) {
    if (!call || !model[call].stack)
        return {};
    const Stack& stack = model[model[call].stack];
    return stack.site < 0 || stack.frames[stack.site].file.empty()
               ? QString()
               : linkToFrame(model[call].stack, stack.site);
}

QString linkToProgram(ObjectId program, int line) {
    return address("program", program.index(), line);
}

QString linkTo(const Model& model, const findings::KernelSite& site) {
    const ObjectId program = site.program;
    if (site.line.inProgram != 0 && program && programOf(model, program).source)
        return linkToProgram(program, static_cast<int>(site.line.inProgram));
    return site.line.file.empty()
               ? QString()
               : address("file", site.line.number) + '/' + qt(site.line.file).toUtf8().toHex();
}

QString linkToKernelSource(const Model& model, CommandId launch) {
    const ObjectId kernel = model[model[launch].launch].kernelObject;
    const ObjectId program = kernel ? model[kernel].parent : kernel;
    return program && programOf(model, program).source ? linkToProgram(program, firstLineOf(model, kernel))
                                                       : linkTo(Page::Profile, model[launch].call);
}

QString linkTo(Page page, CallId call) {
    return address("on", call.index(), static_cast<int>(page));
}

QString linkInRun(const Workspace& workspace, const OpenSession& run, const QString& link) {
    const std::vector<OpenSession*>& runs = workspace.runs().runs;
    return link.isEmpty() || &run == &workspace.session()
               ? link
               : address("run", std::ranges::find(runs, &run) - runs.begin()) + '/' + link;
}

QString linkToUses(ObjectId object) {
    return address("uses", object.index());
}

QString linkToLab(CommandId launch, const QStringList& devices, bool expectsOtherRun) {
    return address("lab", launch.index(), expectsOtherRun) + '/' + devices.join('\n').toUtf8().toHex();
}

QString linkToDebugger(CommandId launch) {
    return address("debug", launch.index());
}

QString linkToDebugger(const Model& model, const findings::Finding& finding) {
    const CommandId command = finding.call ? model.commandOf(finding.call) : CommandId();
    return command && model[command].launch && finding.kernelSite ? "debug-" + linkTo(FindingId::of(finding))
                                                                  : QString();
}

QString linkToRenaming(ObjectId object) {
    return object ? address("rename", object.index()) : QString();
}

void follow(Workspace& workspace, const QString& link) {
    const Model& model = workspace.model();
    const QString kind = link.section(':', 0, 0);
    const QStringList parts = link.section(':', 1).split('/');
    const std::size_t first = parts.value(0).toUInt();
    const std::size_t second = parts.value(1).toUInt();
    if (const auto& runs = workspace.runs().runs; kind == "run" && first < runs.size())
        followInRun(workspace, *runs[first], parts.mid(2).join('/'));
    else if (kind == "page")
        workspace.navigation().showPage(static_cast<Page>(first));
    else if (kind == "call" && exists(model.calls, first))
        workspace.navigation().select(CallId(first));
    else if (kind == "object" && exists(model.objects, first))
        workspace.navigation().select(ObjectId(first));
    else if (kind == "uses" && exists(model.objects, first))
        showFiltered(workspace, Page::Calls, {.object = ObjectId(first)});
    else if (kind == "rename" && exists(model.objects, first))
        askForName(workspace, ObjectId(first));
    else if (kind == "search")
        showFiltered(workspace, static_cast<Page>(first),
                     {.text = parts.mid(2).join('/').trimmed().toStdString()});
    else if (kind == "program" && exists(model.objects, first))
        emit workspace.programRequested(ObjectId(first), static_cast<int>(second));
    else if (kind == "file")
        emit workspace.sourceRequested({.file = QByteArray::fromHex(parts.back().toUtf8()).toStdString(),
                                        .line = static_cast<int>(first)});
    else if (kind == "lab" && exists(model.commands, first))
        emit workspace.labRequested(
            CommandId(first),
            QString::fromUtf8(QByteArray::fromHex(parts.back().toUtf8())).split('\n', Qt::SkipEmptyParts),
            second != 0);
    else if (kind == "debug" && exists(model.commands, first))
        emit workspace.debugRequested({.launch = nameOfLaunch(model, CommandId(first))});
    else if (kind == "on" && exists(model.calls, first))
        workspace.navigation().inOneStep([&] {
            workspace.navigation().select(CallId(first));
            workspace.navigation().showPage(static_cast<Page>(second));
        });
    else if (kind == "frame")
        openFrame(workspace, model, link);
    else if (kind == "kernel" && exists(model.kernels, first))
        workspace.navigation().inOneStep([&] {
            workspace.navigation().select(KernelId(first));
            workspace.navigation().showPage(Page::Kernels);
        });
    else if (const FindingId id{findings::ruleNamed(parts.value(2).toStdString()).value_or(findings::Rule()),
                                CallId(first), ObjectId(second), parts.value(3).toULongLong()};
             kind == "finding" && workspace.session().finding(id))
        workspace.navigation().inOneStep([&] {
            workspace.navigation().select(id);
            workspace.navigation().showPage(Page::Findings);
            if (const auto& site = workspace.session().finding(id)->kernelSite)
                follow(workspace, linkTo(model, *site));
        });
    else if (const findings::Finding* finding = workspace.session().finding(id);
             finding && kind == "debug-finding")
        emit workspace.debugRequested(debugRequestFor(model, *finding));
}

bool isCaptured(const Model& model, CommandId launch) {
    return keptLaunchOf(model, launch).has_value();
}

QString launchLinks(const Model& model, CommandId launch, std::optional<Page> shownOn) {
    QStringList anchors;
    for (const LaunchLink& one : linksOf(model, launch, shownOn))
        anchors << html::anchor(one.link, QString(one.title).replace(' ', "&nbsp;"));
    return anchors.join(html::span("muted", "&nbsp;· "));
}

void addLaunchActions(QMenu& menu, Workspace& workspace, CommandId launch) {
    for (const LaunchLink& one : linksOf(workspace.model(), launch, workspace.navigation().page()))
        addLink(menu, workspace, one.action, one.link);
}

void addActionsFor(QMenu& menu, Workspace& workspace, const Selection& subject) {
    const Model& model = workspace.model();
    const auto add = [&](const QString& text, const QString& link) { addLink(menu, workspace, text, link); };
    const auto* finding = std::get_if<FindingId>(&subject);
    CallId call = finding ? finding->call : CallId();
    ObjectId object = finding ? finding->object : ObjectId();
    if (const auto* selected = std::get_if<CallId>(&subject)) {
        call = *selected;
        object = model[call].subject;
    } else if (const auto* chosen = std::get_if<ObjectId>(&subject)) {
        object = *chosen;
        call = model[object].createdBy;
    }
    if (!call)
        return;
    const CommandId command = model.commandOf(call);
    if (const findings::Finding* found = finding ? workspace.session().finding(*finding) : nullptr)
        add("Debug this work-item", linkToDebugger(model, *found));
    if (command && model[command].launch) {
        addLaunchActions(menu, workspace, command);
    } else {
        add("Open source", linkToSite(model, call));
        if (workspace.navigation().page() != Page::Data && object && api::isMemory(model[object].kind))
            add("Show the data", linkTo(Page::Data));
    }
    menu.addSeparator();
    if (workspace.navigation().page() != Page::Timeline)
        add("Show on the timeline", linkTo(Page::Timeline));
    if (object)
        add("Show every use of " + qt(nameOf(model, object)), linkToUses(object));
    if (object)
        add("Rename " + qt(nameOf(model, object)) + "…", linkToRenaming(object));
    menu.addAction("Add a note…", &workspace, [&workspace, subject] { askForNote(workspace, subject); });
}

} // namespace clscope::ui
