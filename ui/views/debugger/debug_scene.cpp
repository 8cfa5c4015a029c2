#include "ui/views/debugger/debug_scene.h"

#include "core/base/words.h"
#include "core/debug/explanation.h"
#include "core/debug/faults.h"
#include "core/debug/printing/printing.h"
#include "core/model/held_bytes.h"
#include "core/model/launch_numbers.h"
#include "core/model/memory_names.h"
#include "ui/state/text.h"
#include "ui/widgets/links.h"
#include "ui/widgets/rich_text.h"

#include <algorithm>
#include <ranges>

namespace clscope::ui {
namespace {

using debug::Writer;

QString boldValue(const debug::Value& value) {
    return "<b>" + html::text(cutAfter(value.name + " = " + value.text, 160)) + "</b>";
}

QString itemLinks(const debug::Grid& grid, const std::vector<debug::Triple>& items, std::uint64_t count,
                  std::optional<std::uint64_t> step = {}) {
    constexpr std::size_t mostLinks = 8;
    QStringList links;
    for (const debug::Triple& item : items | std::views::take(mostLinks))
        links << html::anchor(linkToItem(item, step), html::text(grid.nameOf(item)));
    return links.join(", ") + (count > static_cast<std::uint64_t>(links.size()) ? " and others" : "");
}

QString remarkOn(debug::Replay& replay, debug::Verdict verdict) {
    const bool isRecorded = replay.kind() == debug::Replay::Kind::AsRecorded;
    QString remark =
        html::span(verdict == debug::Verdict::Differs                                             ? "warning"
                   : verdict == debug::Verdict::Identical && isRecorded && replay.doubt().empty() ? "good"
                                                                                                  : "muted",
                   html::text(replay.describe(verdict)));
    for (const debug::EndlessLoop& loop : replay.endlessLoops())
        remark += "<br>" +
                  html::span("error", html::text("The loop at " + debug::placeOf(loop.line) +
                                                 " had not ended after " + counted(loop.rounds, "round") +
                                                 " in " + counted(loop.count, "work-item") + ": ")) +
                  itemLinks(replay.launch().grid, loop.items, loop.count, UINT32_MAX);
    return remark;
}

QString differenceLine(const char* title, const debug::Difference& difference, const debug::Triple& item,
                       const QString& otherRun) {
    return QString("%1 is at %2: %3, and %4 %5.")
        .arg(title,
             html::anchor(linkToItem(item, difference.step), html::text(debug::placeOf(difference.line))),
             boldValue(difference.value), html::text(otherRun),
             difference.value.name == difference.other.name
                 ? "it is <b>" + html::text(difference.other.text) + "</b>"
                 : boldValue(difference.other));
}

} // namespace

QString linkToItem(const debug::Triple& item, std::optional<std::uint64_t> step) {
    return QString("item:%1/%2/%3").arg(item[0]).arg(item[1]).arg(item[2]) +
           (step ? '/' + QString::number(*step) : QString());
}

std::shared_ptr<debug::Replay> Travel::replay() const {
    if (!m_scene.launch)
        throw Error("choose a launch first");
    return m_debugger.replayOf(m_scene.launch->command);
}

void Travel::enter(model::CommandId launch) {
    const std::shared_ptr<debug::Replay> entered = m_debugger.replayOf(launch);
    if (m_scene.launch && m_scene.launch->command != launch) {
        m_scene.deeds.clear();
        m_scene.rival.reset();
    }
    m_scene.launch = entered->sharedLaunch();
    m_scene.isEdited = entered->kind() == debug::Replay::Kind::Edited;
    m_scene.source = entered->sharedSource();
    m_scene.recordedSource = m_debugger.variantOf(launch, debug::Replay::Kind::AsRecorded)->sharedSource();
    m_scene.device = entered->device().name;
    m_scene.otherDevices = m_debugger.devices();
    std::erase_if(m_scene.otherDevices,
                  [&](const devices::Device& device) { return device.id == entered->device().id; });
    m_scene.needsTracing.reset();
}

void Travel::goTo(const debug::Position& position, std::optional<debug::Use> focus) {
    if (position.trace != m_scene.position.trace)
        m_scene.remark = remarkOn(*replay(), position.trace->verdict());
    m_scene.position = position;
    m_scene.focus = focus;
}

void Travel::goTo(model::CommandId launch, const debug::Triple& item, std::uint64_t step) {
    enter(launch);
    goTo(positionAt(*replay(), item, step));
}

void Travel::open(const DebugRequest& request) {
    m_scene = {.model = m_debugger.subject().model, .isOfExperiment = request.experiment != nullptr};
    const model::Model& model = *m_scene.model;
    if (!request.value)
        return openLaunch(request);
    const DebugRequest::Value& value = *request.value;
    debug::Cell cell{memoryNamed(model, value.kind, value.object),
                     {value.offset, value.bytes},
                     {value.transfer, value.isAfter}};
    if (!request.launch.empty())
        cell.moment.command = launchNamed(model, request.launch);
    else if (!value.transfer)
        cell.moment = lastMeasuredMoment(model, cell.object)
                          .value_or(model::Moment{model::CommandId(model.commands.size() - 1), true});
    if (!cell.moment.command || cell.bytes.end() > regionOf(model, cell.object).bytes())
        throw Error("this run has no such value");
    const Writer writer = writerOf(m_debugger, cell);
    goToWriter(valueOf(m_debugger.subject(), cell), writer);
    // Why a launch left a value alone is the next question.
    if (!m_scene.position.trace && writer.kind != Writer::Kind::Unknown && !m_scene.isOfExperiment &&
        !request.launch.empty() && value.isAfter)
        m_scene.headline += ' ' + html::text("Launch " + request.launch + " left it as it was: ") +
                            html::anchor(linkToDebugger(cell.moment.command), "debug that launch") + '.';
}

void Travel::openLaunch(const DebugRequest& request) try {
    enter(launchNamed(*m_scene.model, request.launch));
    m_scene.deeds = request.deeds;
    m_scene.rival = request.rival;
    if (!request.deeds.empty())
        return goToDeed(0);
    goTo(positionAt(*replay(), m_scene.launch->grid.offset, 0));
    if (const std::vector<debug::EndlessLoop> loops = replay()->endlessLoops(); !loops.empty())
        goTo(positionAt(*replay(), loops.front().items.front(), UINT32_MAX));
    if (request.rival)
        compareWithRival({});
} catch (const debug::InputsNotKept&) {
    m_scene.headline =
        html::text("The debugger runs a launch again, and this session does not hold the inputs of " +
                   request.launch + '.');
    m_scene.needsTracing = request;
}

void Travel::goToDeed(std::size_t index) {
    const std::shared_ptr<debug::Replay> run = replay();
    QStringList lines;
    for (std::size_t each = 0; each < m_scene.deeds.size(); ++each) {
        const DebugRequest::Deed& deed = m_scene.deeds[each];
        const debug::Spot spot = spotOfFault(*run, deed.item, deed.line, deed.offset);
        if (each == index)
            goTo(spot.position,
                 spot.record
                     ? std::optional(debug::Use{*spot.record, spot.position.trace->reachOf(*spot.record)})
                     : std::nullopt);
        const QString place = html::text("work-item " + m_scene.launch->grid.nameOf(deed.item) + " at " +
                                         debug::placeOf(spot.position.line()));
        lines << html::text(deed.role) + ": " +
                     (each == index ? place : html::anchor("deed:" + QString::number(each), place)) +
                     (spot.record ? ", where <b>" +
                                        html::text(cutAfter(
                                            debug::describeRecord(*spot.position.trace, *spot.record), 120)) +
                                        "</b>."
                                  : QString("."));
    }
    m_scene.headline = lines.join("<br>");
}

void Travel::goToWriter(const debug::Value& value, Writer writer) {
    constexpr int mostCopies = 100;
    const model::Model& model = *m_scene.model;
    const auto callText = [&](const Writer& by) {
        return html::anchor(m_scene.isOfExperiment ? QString() : linkToSite(model, by.call),
                            html::text(describeWriter(model, by)));
    };
    QString text = boldValue(value);
    for (int copies = 0; writer.kind == Writer::Kind::Copy && writer.source && copies < mostCopies;
         ++copies) {
        if (copies < 2)
            text += (copies == 0 ? " was copied by " : ", which was copied by ") + callText(writer) +
                    " from " + html::text(valueOf(m_debugger.subject(), *writer.source).name);
        else if (copies == 2)
            text += ", which after more copies is a value";
        writer = writerOf(m_debugger, debug::Cell(*writer.source));
        text += writer.kind == Writer::Kind::Copy ? "" : ", which";
    }
    switch (writer.kind) {
    case Writer::Kind::WorkItem:
        enter(writer.launch);
        goTo({writer.trace, (*writer.trace)[writer.store.record].step}, writer.store);
        m_scene.remark = remarkOn(*replay(), writer.verdict);
        text += " was written by " + html::text(describeWriter(model, writer)) + '.';
        if (m_scene.unchanged = unchangedCellOf(model, *m_scene.launch, writer);
            m_scene.unchanged && !m_scene.isEdited)
            text += " It had that value before: " + html::anchor("change:", "go to its last change") + '.';
        break;
    case Writer::Kind::Host:
    case Writer::Kind::Copy: text += " came from the host, by " + callText(writer) + '.'; break;
    case Writer::Kind::Source: text += " is a constant of the kernel's source."; break;
    case Writer::Kind::Nothing: text += " was written by nothing."; break;
    case Writer::Kind::Unknown: text += " has no known writer."; break;
    }
    text += ' ' + html::text(writer.note);
    if (!writer.others.empty())
        text += " See " + itemLinks(m_scene.launch->grid, writer.others, writer.otherCount) + '.';
    m_scene.headline = text;
    if (writer.kind == Writer::Kind::Unknown && writer.source)
        m_scene.needsTracing = {
            .launch = nameOfLaunch(model, writer.launch),
            .value = DebugRequest::Value{model[writer.source->object].kind,
                                         std::to_string(model[writer.source->object].number),
                                         writer.source->bytes.offset, writer.source->bytes.count}};
}

void Travel::goToLastChange() {
    const debug::Cell cell = lastChangeOf(*m_scene.model, m_scene.unchanged.value());
    goToWriter(valueOf(m_debugger.subject(), cell), writerOf(m_debugger, cell));
}

void Travel::follow(const debug::Use& use) {
    const debug::SharedTrace trace = m_scene.position.trace;
    if (isLoad(*trace, use.record))
        return goToWriter(loadedValueOf(*trace, use),
                          writerOf(m_debugger, m_scene.launch->command, *trace, use));
    const debug::Value value = valueOf(*trace, use.record, use.part);
    if (const std::optional<std::size_t> argument = argumentOf(*trace, use.record)) {
        const model::Model& model = *m_scene.model;
        const model::CallId setBy = m_scene.launch->arguments.at(*argument).setBy;
        goToWriter(value, {.kind = Writer::Kind::Host, .call = setBy});
        // By default, setting a plain value is recorded without its line.
        if (const QString site = html::site(model, model[m_scene.launch->command].call);
            !m_scene.isOfExperiment && !model[setBy].stack && !site.isEmpty())
            m_scene.headline += "It was set for the launch at " + site + '.';
        return;
    }

    const debug::Record& wanted = (*trace)[use.record];
    const debug::Position position = trace->has(wanted.step)
                                         ? debug::Position{trace, wanted.step}
                                         : positionAt(*replay(), trace->item(), wanted.step);
    std::optional<debug::Use> focus;
    for (std::size_t record = position.record(); record < position.trace->endOf(position.step); ++record)
        if ((*position.trace)[record].point == wanted.point)
            focus = {record, use.part};
    goTo(position, focus);
    m_scene.headline =
        boldValue(value) + " comes from " + html::text(debug::placeOf(trace->lineOf(use.record))) + '.';
}

void Travel::compareWith(debug::Replay& other, const QString& otherRun, std::optional<debug::Triple> item) {
    const std::shared_ptr<debug::Replay> own = replay();
    const debug::Differences found = differencesOf(*own, other, item);
    if (!found.item || !found.first) {
        m_scene.headline =
            html::text(qt(textOf(m_scene.launch->grid, found, otherRun.toStdString())).simplified());
        return;
    }
    const bool isOne = found.firstLarge && found.firstLarge->step == found.first->step;
    m_scene.headline =
        html::text((found.output.empty() ? "" : "The first element that differs is " + found.output + ". ") +
                   "In work-item " + m_scene.launch->grid.nameOf(*found.item) + ", ") +
        differenceLine("the first difference", *found.first, *found.item, otherRun);
    if (!isOne)
        m_scene.headline +=
            "<br>" + (found.firstLarge ? differenceLine("The first beyond 1e-5 of its value",
                                                        *found.firstLarge, *found.item, otherRun)
                                       : qt("None is beyond 1e-5 of its value in " +
                                            std::string(found.isCut ? "its first " : "its ") +
                                            counted(found.comparedSteps, "step") + '.'));
    goTo(positionAt(*own, *found.item, found.first->step));
}

void Travel::compareWithRival(std::optional<debug::Triple> item) {
    const DebugRequest::Rival rival = m_scene.rival.value();
    const auto device = std::ranges::find(m_scene.otherDevices, rival.device, &devices::Device::name);
    const bool isMissing = device == m_scene.otherDevices.end() && rival.device != m_scene.device;
    compareWith(*m_debugger.variantOf(m_scene.launch->command, debug::Replay::Kind::Edited,
                                      device == m_scene.otherDevices.end() ? "" : device->id,
                                      debug::KernelSource{rival.source}),
                "with the kernel of " + qt(rival.title), item);
    if (isMissing)
        m_scene.headline += ' ' + html::text("This machine has no " + rival.device + ", so both ran on " +
                                             m_scene.device + '.');
}

void Travel::edit(const std::optional<debug::KernelSource>& source) {
    const model::CommandId launch = m_scene.launch->command;
    const debug::Position before = m_scene.position;
    const std::shared_ptr<debug::Replay> edited = m_debugger.variantOf(
        launch, source ? debug::Replay::Kind::Edited : debug::Replay::Kind::AsRecorded, {}, source);
    const debug::Position after = sameLineIn(*edited, before);
    m_debugger.setEdit(launch, source ? edited : nullptr);
    enter(launch);
    goTo(after);
    m_scene.headline.clear();
}

} // namespace clscope::ui
