#include "ui/views/calls/transfers_view.h"

#include "core/api/names.h"
#include "core/model/describe.h"
#include "core/query/matcher.h"
#include "core/report/session_tables.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/tables/command_table.h"
#include "ui/tables/listing_pane.h"
#include "ui/widgets/wording.h"

#include <QPushButton>
#include <QTabWidget>

namespace clscope::ui {
using namespace model;

namespace {

enum class TransferColumn : std::uint8_t { Kind, Count, Bytes, Total, Bandwidth, Median, Max };

Cell transferKindCell(api::CommandKind kind, const report::Table::Row& figures, TransferColumn column) {
    Cell cell = cells::of(figures[static_cast<std::size_t>(column)], theme::colorOf(kind));
    if (column == TransferColumn::Kind)
        cell.icon = theme::swatch(theme::colorOf(kind));
    return cell;
}

enum class GroupColumn : std::uint8_t { Kind, Object, Site, Count, Bytes, Total, Bandwidth };

Cell transferGroupCell(const Model& model, const query::TransferGroup& group, Nanoseconds total,
                       GroupColumn column) {
    const CallId call = model[group.first].call;
    switch (column) {
    case GroupColumn::Kind:
        return {.text = qt(api::kindName(group.kind)), .icon = theme::swatch(theme::colorOf(group.kind))};
    case GroupColumn::Object: break;
    case GroupColumn::Site: return cells::site(model, call);
    case GroupColumn::Count: return cells::count(group.times.count);
    case GroupColumn::Bytes: return cells::bytes(group.bytes);
    case GroupColumn::Total: return cells::totalDeviceTime(group.times, total, theme::colorOf(group.kind));
    case GroupColumn::Bandwidth: return cells::bandwidth(group.bytesPerSecond);
    }
    Cell cell = cells::object(model, model[call].subject);
    if (group.objects > 1)
        cell.text += qt(" and " + formatCount(group.objects - 1) + " like it");
    return cell;
}

} // namespace

TransfersView::TransfersView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_task(workspace) {
    using enum TableColumn::Kind;
    m_table = new RowTable(workspace,
                           {{"Kind", 10, Text, query::SortKey::Name, true},
                            {"Count", 11, Number},
                            {"Bytes", 11, Number},
                            {"Device time", 18, Number},
                            {"Bandwidth", 13, Number},
                            {"Median", 10, Number},
                            {"Max", 10, Number}},
                           [this](std::uint32_t index, int column) {
                               return transferKindCell(m_kinds[index].kind, m_figures.rows[index],
                                                       static_cast<TransferColumn>(column));
                           });
    m_table->setAccessibleName("Kinds of transfer");
    m_table->sortBy(static_cast<int>(TransferColumn::Total), Qt::DescendingOrder);
    connect(m_table, &RowTable::chosen, this, [this](std::uint32_t index) {
        m_kind = m_kinds[index].kind;
        m_group = {};
        listChosen(BackgroundTask::Pace::Now);
    });
    auto* showAll = new QPushButton("Show all");
    connect(showAll, &QPushButton::clicked, this, [this] {
        forget();
        listChosen(BackgroundTask::Pace::Now);
    });
    m_showAll = showAll;
    m_transfers = new ListingPane(workspace, "transfer", {}, makeTransferTable(workspace), {showAll});
    auto* totals = new QTabWidget;
    totals->setDocumentMode(true);
    totals->addTab(m_groupTable = makeGroupTable(), "By buffer and line");
    totals->addTab(m_table, "By kind");
    totals->setFocusProxy(m_groupTable);
    stack(*this, totals, 250, m_transfers);
}

RowTable* TransfersView::makeGroupTable() {
    using enum TableColumn::Kind;
    auto* table = new RowTable(workspace(),
                               {{"Kind", 8, Text},
                                {"Object", 24, Text, query::SortKey::Name, true},
                                {"Site", 15, Text},
                                {"Count", 8, Number},
                                {"Bytes", 9, Number},
                                {"Device time", 14, Number},
                                {"Bandwidth", 11, Number}},
                               [this](std::uint32_t index, int column) {
                                   return transferGroupCell(model(), m_groups[index], m_total,
                                                            static_cast<GroupColumn>(column));
                               });
    table->setAccessibleName("Transfers by buffer and line");
    table->sortBy(static_cast<int>(GroupColumn::Total), Qt::DescendingOrder);
    connect(table, &RowTable::chosen, this, [this](std::uint32_t index) {
        m_kind.reset();
        m_group = m_groups[index].first;
        listChosen(BackgroundTask::Pace::Now);
    });
    return table;
}

void TransfersView::forget() {
    m_kind.reset();
    m_group = {};
}

void TransfersView::refresh(Changes changes) {
    if (changes & Change::Selected)
        m_transfers->markSelectedCommand();
    if (!(changes & rowChanges))
        return;
    m_task.start(
        [range = navigation().range(), filter = navigation().filter()](const Model& model,
                                                                       const std::stop_token&) {
            return std::pair(transferStatistics(model, range, query::Matcher(model, filter)),
                             query::transferGroups(model, range, filter));
        },
        [this, changes](auto found) {
            std::tie(m_kinds, m_groups) = std::move(found);
            m_figures = report::transferTable(m_kinds);
            m_total = 0;
            for (const TransferStatistics& kind : m_kinds)
                m_total += kind.times.total;
            for (RowTable* table : {m_table, m_groupTable})
                table->setEmptyText(
                    emptyTextFor(workspace(), "The program has enqueued no read, write, copy, fill or map."));
            m_table->setSmallRows(m_kinds.size());
            m_groupTable->setSmallRows(m_groups.size());
            listChosen(paceFor(changes));
        },
        paceFor(changes));
}

void TransfersView::listChosen(BackgroundTask::Pace pace) {
    const auto row =
        std::ranges::find_if(m_kinds, [this](const TransferStatistics& t) { return t.kind == m_kind; });
    m_table->mark(static_cast<std::uint32_t>(row - m_kinds.begin()));
    const auto group = std::ranges::find(m_groups, m_group, &query::TransferGroup::first);
    if (group == m_groups.end())
        m_group = {};
    m_groupTable->mark(static_cast<std::uint32_t>(group - m_groups.begin()));
    m_showAll->setVisible(m_kind || m_group);
    m_transfers->list(
        [kind = m_kind, member = m_group](const Model& model, const query::Query& query,
                                          const std::stop_token& stop) {
            const auto isOfKind = [&](CommandId id) { return !kind || model[id].kind == kind; };
            return query::listTransfers(model, query, member ? query::inGroupOf(model, member) : isOfKind,
                                        stop);
        },
        pace,
        m_kind    ? " of kind " + qt(api::kindName(*m_kind))
        : m_group ? " by " + qt(query::describeCall(model(), model()[m_group].call))
                  : QString());
}

} // namespace clscope::ui
