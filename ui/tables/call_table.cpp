#include "ui/tables/call_table.h"

#include "core/model/describe.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

namespace clscope::ui {
using namespace model;

namespace {

enum class CallColumn : std::uint8_t { Time, Name, Duration, Object, Site, Arguments, Result, Thread };

int statusWithCommand(const Model& model, CallId id) {
    const CommandId command = model[id].role() == api::Role::Enqueue ? model.commandOf(id) : CommandId();
    return command ? model[command].status : model[id].status;
}

Cell callNameCell(const Workspace& workspace, CallId id) {
    const Model& model = workspace.model();
    const Call& call = model[id];
    const int status = statusWithCommand(model, id);
    Cell cell = status != 0 ? cells::error(status) : Cell{.icon = theme::swatch(theme::colorOf(call.role()))};
    cell.tooltip = cell.text;
    cell.text = QString(2 * call.depth, ' ') + qt(call.signature().name);
    const auto finding = std::ranges::find(workspace.session().findings(), id, &findings::Finding::call);
    if (finding != workspace.session().findings().end()) {
        cell.mark = status == 0 ? theme::iconOf(finding->severity) : QIcon();
        cell.tooltip = qt(finding->message);
    }
    return cell;
}

Cell callDurationCell(const Model& model, CallId id) {
    Cell cell = cells::duration(model.endOf(id) - model[id].start);
    if (!model[id].returned) {
        cell.text.prepend("> ");
        cell.color = theme::colorOf(findings::Severity::Warning);
        cell.tooltip = "It has not returned.";
    }
    return cell;
}

Cell callResultCell(const Model& model, CallId id) {
    if (const int status = statusWithCommand(model, id))
        return cells::error(status);
    if (!model[id].returned)
        return {.text = "has not returned", .color = theme::colorOf(findings::Severity::Warning)};
    return cells::muted(model[id].role() == api::Role::Callback ? "" : "CL_SUCCESS");
}

Cell callCell(const Workspace& workspace, CallId id, CallColumn column) {
    const Model& model = workspace.model();
    switch (column) {
    case CallColumn::Time: return cells::moment(model[id].start);
    case CallColumn::Name: return callNameCell(workspace, id);
    case CallColumn::Duration: return callDurationCell(model, id);
    case CallColumn::Object: return cells::object(model, model[id].subject);
    case CallColumn::Site: return cells::site(model, id);
    case CallColumn::Arguments: return {.text = qt(summarizeArguments(model, id))};
    case CallColumn::Result: return callResultCell(model, id);
    case CallColumn::Thread: return cells::muted(qt(nameOf(model, model[id].thread)));
    }
    return {};
}

} // namespace

RowTable* makeCallTable(Workspace& workspace) {
    using enum TableColumn::Kind;
    auto* table = new RowTable(workspace,
                               {{"Time", 11, Number, query::SortKey::Time},
                                {"Call", 29, Text, query::SortKey::Name},
                                {"Duration", 9, Number, query::SortKey::Duration},
                                {"Object", 21, Text, query::SortKey::Subject},
                                {"Site", 16, Text, query::SortKey::Site},
                                {"Arguments", 20, Text, std::nullopt, true},
                                {"Result", 22, Text, query::SortKey::Status},
                                {"Thread", 9, Text, query::SortKey::Lane}},
                               [&workspace](std::uint32_t index, int column) {
                                   return callCell(workspace, CallId(index), static_cast<CallColumn>(column));
                               });
    table->setAccessibleName("Calls");
    QObject::connect(table, &RowTable::chosen, table,
                     [&workspace](std::uint32_t index) { workspace.navigation().select(CallId(index)); });
    return table;
}

} // namespace clscope::ui
