#include "ui/tables/command_table.h"

#include "core/model/accesses.h"
#include "core/model/describe.h"
#include "ui/charts/marks.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

namespace clscope::ui {
using namespace model;

namespace {

struct CommandColumn {
    TableColumn column;
    Cell (*cellOf)(const Model&, CommandId);
};

Cell commandNameCell(const Model& model, CommandId id) {
    const Command& command = model[id];
    Cell cell = command.status != 0
                    ? cells::error(command.status)
                    : Cell{.icon = theme::swatch(command.launch ? colorOfKernel(model[command.launch].kernel)
                                                                : theme::colorOf(command.kind))};
    cell.tooltip = cell.text;
    cell.text = qt(nameOf(model, id));
    return cell;
}

Cell workItemsCell(const Model& model, CommandId id) {
    return model[id].launch ? cells::count(model[model[id].launch].workItems) : Cell();
}

Cell groupCell(const Model& model, CommandId id) {
    const std::uint64_t items = model[id].launch ? model[model[id].launch].groupItems : 0;
    return items > 0 ? cells::count(items) : cells::muted("auto");
}

/// The columns that every command has, with `own` put after the device time.
RowTable* makeCommandTable(Workspace& workspace, const TableColumn& name, std::vector<CommandColumn> own) {
    using enum TableColumn::Kind;
    std::vector<CommandColumn> described{
        {{"Enqueued", 11, Number, query::SortKey::Time},
         [](const Model& m, CommandId id) { return cells::moment(m[m[id].call].start); }},
        {name, commandNameCell},
        {{"Device time", 13, Number, query::SortKey::Duration},
         [](const Model& m, CommandId id) { return cells::deviceTime(m[id], m[id].duration.ns()); }},
        {{"Site", 18, Text, query::SortKey::Site},
         [](const Model& m, CommandId id) { return cells::site(m, m[id].call); }},
        {{"Waited", 9, Number, query::SortKey::Waited},
         [](const Model& m, CommandId id) {
             return m[id].measured() ? cells::duration(m[id].sinceQueued.ns()) : Cell();
         }},
        {{"Queue", 11, Text, query::SortKey::Lane},
         [](const Model& m, CommandId id) { return cells::object(m, m[id].queue); }}};
    described.insert(described.begin() + 3, own.begin(), own.end());

    std::vector<TableColumn> columns;
    std::ranges::transform(described, std::back_inserter(columns), &CommandColumn::column);
    auto* table = new RowTable(workspace, columns, [&workspace, described](std::uint32_t index, int column) {
        return described[column].cellOf(workspace.model(), CommandId(index));
    });
    QObject::connect(table, &RowTable::chosen, table, [&workspace](std::uint32_t index) {
        workspace.navigation().select(workspace.model()[CommandId(index)].call);
    });
    return table;
}

} // namespace

RowTable* makeLaunchTable(Workspace& workspace) {
    using enum TableColumn::Kind;
    RowTable* table = makeCommandTable(workspace, {"Kernel", 14, Text, query::SortKey::Subject, true},
                                       {{{"Work-items", 12, Number, query::SortKey::Size}, workItemsCell},
                                        {{"Group", 7, Number, std::nullopt}, groupCell}});
    table->setAccessibleName("Launches");
    return table;
}

RowTable* makeTransferTable(Workspace& workspace) {
    using enum TableColumn::Kind;
    RowTable* table = makeCommandTable(
        workspace, {"Transfer", 10, Text, query::SortKey::Name},
        {{{"Size", 9, Number, query::SortKey::Size},
          [](const Model& m, CommandId id) { return cells::bytes(transferBytes(m, id)); }},
         {{"Bandwidth", 12, Number, query::SortKey::Bandwidth},
          [](const Model& m, CommandId id) { return cells::bandwidth(query::bandwidthOf(m, id)); }},
         {{"Object", 19, Text, query::SortKey::Subject, true},
          [](const Model& m, CommandId id) { return cells::object(m, m[m[id].call].subject); }}});
    table->setAccessibleName("Transfers");
    return table;
}

} // namespace clscope::ui
