#include "ui/views/timeline/wording.h"

#include "core/api/names.h"
#include "core/api/opencl.h"
#include "core/model/accesses.h"
#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/lifetimes.h"
#include "core/model/sites.h"
#include "core/query/listing.h"
#include "ui/charts/fact_sheet.h"
#include "ui/charts/marks.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/wording.h"

namespace clscope::ui::timeline {
using namespace model;

namespace {

RowName nameOfQueue(const Model& model, RowKey key) {
    const ObjectId queue(key.subject);
    if (key.lane > 0)
        return {};
    const std::string device = deviceOf(model, queueOf(model, queue).device).text(CL_DEVICE_NAME);
    return {qt(nameOf(model, queue)), model.estimatedCommands > 0 ? "pale: estimated" : qt(device)};
}

/// Why a queue has no timed command.
QString whyQueueIsEmpty(const Model& model) {
    constexpr std::size_t glance = 64;
    if (model.recording.deviceTiming == session::DeviceTiming::Off)
        return "Device timing was off.";
    for (const CommandId id : model.commands.ids() | std::views::take(glance))
        if (model[id].timing == Timing::NotAvailable)
            return "Device times are not available from this driver.";
    return "No command has run to its end on this queue.";
}

void addFacts(const Model&, std::monostate, FactSheet&) {}

void addFacts(const Model& model, CallId id, FactSheet& sheet) {
    const Call& call = model[id];
    if (const int error = errorOf(model, id))
        sheet.addWarning(api::errorName(error));
    sheet.add(call.returned ? "Took" : "Not returned after", formatDuration(model.endOf(id) - call.start));
    sheet.add("Began at", formatMoment(call.start).toStdString());
    sheet.add("Arguments", summarizeArguments(model, id));
    sheet.add("Site", describeSite(model, id));
}

void addFacts(const Model& model, CommandId id, FactSheet& sheet) {
    const Command& command = model[id];
    if (command.status != 0)
        sheet.addWarning(api::errorName(command.status));
    if (command.measured()) {
        sheet.add("Queued for", formatDuration(command.submitted() - command.queued()));
        sheet.add("Submitted for", formatDuration(command.sinceSubmitted.ns()));
    }
    sheet.add("Ran for", (command.estimated() ? "≈ " : "") + formatDuration(command.duration.ns()));
    if (command.launch) {
        const Launch& launch = model[command.launch];
        sheet.add("Work-items",
                  formatCount(launch.workItems) +
                      (launch.groupItems ? " in groups of " + formatCount(launch.groupItems) : ""));
    } else if (const std::uint64_t bytes = transferBytes(model, id)) {
        const double rate = query::bandwidthOf(model, id);
        sheet.add("Size", formatBytes(bytes) + (rate > 0 ? " at " + formatBandwidth(rate) : ""));
    }
    sheet.add("Enqueued at", describeSite(model, command.call));
    if (command.estimated())
        sheet.addFootnote(whyEstimated);
}

void addFacts(const Model& model, ObjectId id, FactSheet& sheet) {
    const Object& object = model[id];
    const TimeRange life = spanOf(model, id);
    const Nanoseconds released = std::min(releasedAt(model, id), life.to);
    sheet.add("State", object.state() == State::Held ? "held, " + counted(object.references, "reference")
                                                     : std::string(nameOf(object.state())));
    sheet.add("Held for", formatDuration(released - life.from));
    if (object.releasedBy && life.to > model.endOf(object.releasedBy))
        sheet.add("Lingered for", formatDuration(life.to - released));
    sheet.add("Created at", describeSite(model, object.createdBy));
    if (object.releasedBy)
        sheet.add("Released at", describeSite(model, object.releasedBy));
}

FactSheet sheetOf(const Model& model, const Item& item) {
    FactSheet sheet(titleOf(model, item).toStdString());
    std::visit([&](auto id) { addFacts(model, id, sheet); }, item);
    return sheet;
}

} // namespace

RowName nameOf(const Model& model, const Row& row) {
    const RowKey key = row.key;
    const auto peakOf = [&] {
        return static_cast<std::uint64_t>(seriesOf(model, key).front()->peak().value);
    };
    switch (key.kind) {
    case RowKind::Process: {
        const Process& process = model[ProcessId(key.subject)];
        const QString command = qt(process.command).simplified();
        const qsizetype folder = command.section(' ', 0, 0).lastIndexOf('/') + 1;
        return {command.mid(folder, 120), QString("process %1").arg(process.systemId)};
    }
    case RowKind::Thread: return {key.lane == 0 ? qt(nameOf(model, ThreadId(key.subject))) : ""};
    case RowKind::Iterations: return {iterationLanes.at(key.lane).title};
    case RowKind::Functions: return {{}, key.lane == 0 ? "functions" : ""};
    case RowKind::MoreThreads:
        return {*row.open ? "fewer threads" : qt(counted(row.hiddenThreads, "more thread"))};
    case RowKind::Queue: return nameOfQueue(model, key);
    case RowKind::MemoryHeading: return {"Memory"};
    case RowKind::Requested: return {"requested, touched", qt("peak " + formatBytes(peakOf()))};
    case RowKind::Resident:
        return {model.processes.size() == 1
                    ? "resident"
                    : QString("resident, %1").arg(model[ProcessId(key.subject)].systemId),
                qt("peak " + formatBytes(peakOf()))};
    case RowKind::ObjectsHeading: return {"Objects", "how many are alive, and each one's lifetime"};
    case RowKind::Alive: return {qt(api::kindName(key.objectKind())), qt("peak " + formatCount(peakOf()))};
    case RowKind::Lifetimes: return {};
    case RowKind::MoreLifetimes: break;
    }
    const std::size_t hidden = model[key.objectKind()].lanes.size() - RowLayout::lifetimeLanesAtFirst;
    return {*row.open ? "fewer lanes" : qt(counted(hidden, "more lane"))};
}

QString remarkOn(const Model& model, const Row& row) {
    if (row.key.kind == RowKind::Queue && !laneOf(model, row.key))
        return whyQueueIsEmpty(model);
    if (row.key.kind == RowKind::MoreLifetimes &&
        std::cmp_greater(model[row.key.objectKind()].alive.peak().value, KindTotals::maxLanes))
        return QString("Only %1 lifetimes at a time are drawn. The count above and the Objects view have "
                       "them all.")
            .arg(KindTotals::maxLanes);
    return {};
}

QColor trackColor(RowKey key, std::size_t track) {
    return key.kind == RowKind::Alive      ? theme::colorOf(key.objectKind())
           : key.kind == RowKind::Resident ? colorOf(Measure::Resident)
                                           : colorOf(track == 0 ? Measure::Requested : Measure::Touched);
}

QString titleOf(const Model& model, const Item& item) {
    if (const auto* call = std::get_if<CallId>(&item))
        return qt(model[*call].signature().name);
    if (const auto* command = std::get_if<CommandId>(&item))
        return qt(nameOf(model, *command));
    const auto* object = std::get_if<ObjectId>(&item);
    return object ? qt(nameOf(model, *object)) : QString();
}

QString countOf(const Box& run) {
    constexpr std::array nouns{"", "call", "command", "lifetime"};
    return qt(counted(run.count, nouns.at(run.item.index())));
}

QString tooltipOf(const Model& model, const Item& item) {
    return sheetOf(model, item).html();
}

QString tooltipOf(const Model& model, const Box& run, const Item& nearest) {
    FactSheet sheet = sheetOf(model, nearest);
    sheet.addFootnote("The nearest of " + countOf(run).toStdString() + " in " +
                      formatDuration(run.span.to - run.span.from) + ". Double-click to zoom in.");
    return sheet.html();
}

QString tooltipOf(const Model& model, const ReferenceTick& tick) {
    FactSheet sheet = sheetOf(model, tick.call);
    if (tick.count > 1)
        sheet.addFootnote("The first of " + formatCount(tick.count) + " retains and releases here.");
    return sheet.html();
}

QString tooltipOf(const Workspace& workspace, const FindingMark& mark) {
    const findings::Finding& finding = workspace.session().findings()[mark.finding];
    FactSheet sheet(std::string(nameOf(finding.severity)) + ": " + std::string(nameOf(finding.rule)));
    sheet.add("What", finding.message);
    sheet.add("Site", describeSite(workspace.model(), finding.call));
    if (mark.count > 1)
        sheet.addFootnote("And " + counted(mark.count - 1, "more finding") + " here.");
    return sheet.html();
}

QString tooltipOfTrack(const Model& model, RowKey key, Nanoseconds time) {
    FactSheet sheet("At " + formatMoment(time).toStdString());
    const std::vector<const Series*> series = seriesOf(model, key);
    if (key.kind == RowKind::Alive)
        sheet.add("Alive", counted(series[0]->at(time), api::kindName(key.objectKind())));
    else
        sheet.add(key.kind == RowKind::Resident ? "Resident" : "Requested", formatBytes(series[0]->at(time)));
    if (series.size() > 1)
        sheet.add("Touched", formatBytes(series[1]->at(time)));
    return sheet.html();
}

} // namespace clscope::ui::timeline
