#include "ui/views/findings/failures_view.h"

#include "core/api/names.h"
#include "core/query/matcher.h"
#include "ui/state/text.h"
#include "ui/tables/call_table.h"
#include "ui/tables/listing_pane.h"
#include "ui/widgets/wording.h"

namespace clscope::ui {
using namespace model;

namespace {

enum class ErrorColumn : std::uint8_t { Name, Code, Function, Count, First };

Cell errorGroupCell(const Model& model, const ErrorCount& group, ErrorColumn column) {
    switch (column) {
    case ErrorColumn::Name: return cells::error(group.code);
    case ErrorColumn::Code:
        return {.text = QString::number(group.code).replace('-', "−"), .value = group.code};
    case ErrorColumn::Function: return {.text = qt(api::signature(group.function).name)};
    case ErrorColumn::Count: return cells::count(group.count);
    case ErrorColumn::First: return cells::site(model, group.first);
    }
    return {};
}

} // namespace

FailuresView::FailuresView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_calls(new ListingPane(workspace, "call", {}, makeCallTable(workspace))),
      m_task(workspace) {
    using enum TableColumn::Kind;
    m_table =
        new RowTable(workspace,
                     {{"Error", 36, Text},
                      {"Code", 7, Number},
                      {"Call", 28, Text},
                      {"Count", 10, Number},
                      {"First at", 14, Text}},
                     [this](std::uint32_t index, int column) {
                         return errorGroupCell(model(), m_groups[index], static_cast<ErrorColumn>(column));
                     });
    m_table->setAccessibleName("Errors");
    m_table->sortBy(static_cast<int>(ErrorColumn::Count), Qt::DescendingOrder);
    connect(m_table, &RowTable::chosen, this, [this, &workspace](std::uint32_t index) {
        m_chosen = m_groups[index];
        listCallsOfGroup(BackgroundTask::Pace::Now);
        workspace.navigation().select(m_chosen->first);
    });
    stack(*this, m_table, 220, m_calls);
}

void FailuresView::refresh(Changes changes) {
    if (changes & Change::Selected)
        m_calls->markSelectedCall();
    if (!(changes & rowChanges))
        return;
    m_task.start(
        [range = navigation().range(), filter = navigation().filter()](const Model& model,
                                                                       const std::stop_token&) {
            return errorCounts(model, range, query::Matcher(model, filter));
        },
        [this, changes](std::vector<ErrorCount> groups) {
            m_groups = std::move(groups);
            m_table->setEmptyText(emptyTextFor(workspace(), "No call or command has failed."));
            m_table->setSmallRows(m_groups.size());
            listCallsOfGroup(paceFor(changes));
        },
        paceFor(changes));
}

void FailuresView::listCallsOfGroup(BackgroundTask::Pace pace) {
    const auto row = std::ranges::find_if(m_groups, [this](const ErrorCount& group) {
        return m_chosen && group.code == m_chosen->code && group.function == m_chosen->function;
    });
    if (row == m_groups.end())
        m_chosen.reset();
    m_table->mark(static_cast<std::uint32_t>(row - m_groups.begin()));
    m_calls->list(
        [group = m_chosen](const Model& model, const query::Query& query, const std::stop_token&) {
            return query::listFailures(model, query, group);
        },
        pace, m_chosen ? " failed with " + qt(api::errorName(m_chosen->code)) : " failed");
}

} // namespace clscope::ui
