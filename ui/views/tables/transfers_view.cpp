#include "ui/views/tables/transfers_view.h"

#include "core/api/names.h"
#include "core/query/matcher.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/tables/command_table.h"
#include "ui/views/tables/listing_pane.h"
#include "ui/widgets/wording.h"

#include <QPushButton>

namespace clscope::ui {
using namespace model;

namespace {

enum class TransferColumn : std::uint8_t { Kind, Count, Bytes, Total, Bandwidth, Median, Max };

Cell transferKindCell(const TransferStatistics& transfers, Nanoseconds total, TransferColumn column) {
    const QColor color = theme::colorOf(transfers.kind);
    switch (column) {
    case TransferColumn::Kind:
        return {.text = qt(api::kindName(transfers.kind)), .icon = theme::swatch(color)};
    case TransferColumn::Count: return cells::count(transfers.times.count);
    case TransferColumn::Bytes: return cells::bytes(transfers.bytes);
    case TransferColumn::Total: return cells::totalDeviceTime(transfers.times, total, color);
    case TransferColumn::Bandwidth: return cells::bandwidth(transfers.bytesPerSecond);
    case TransferColumn::Median: return cells::deviceTime(transfers.times, transfers.times.median);
    case TransferColumn::Max: return cells::deviceTime(transfers.times, transfers.times.max);
    }
    return {};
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
                               return transferKindCell(m_kinds[index], m_total,
                                                       static_cast<TransferColumn>(column));
                           });
    m_table->setAccessibleName("Kinds of transfer");
    m_table->sortBy(static_cast<int>(TransferColumn::Total), Qt::DescendingOrder);
    connect(m_table, &RowTable::chosen, this, [this](std::uint32_t index) {
        m_kind = m_kinds[index].kind;
        listTransfersOfKind(BackgroundTask::Pace::Now);
    });
    auto* showAll = new QPushButton("Show all kinds");
    connect(showAll, &QPushButton::clicked, this, [this] {
        m_kind.reset();
        listTransfersOfKind(BackgroundTask::Pace::Now);
    });
    m_showAll = showAll;
    m_transfers = new ListingPane(workspace, "transfer", {}, makeTransferTable(workspace), {showAll});
    stack(*this, m_table, 180, m_transfers);
}

void TransfersView::refresh(Changes changes) {
    if (changes & Change::Selected)
        m_transfers->markSelectedCommand();
    if (!(changes & rowChanges))
        return;
    m_task.start(
        [range = navigation().range(), filter = navigation().filter()](const Model& model,
                                                                       const std::stop_token&) {
            return transferStatistics(model, range, query::Matcher(model, filter));
        },
        [this, changes](std::vector<TransferStatistics> kinds) {
            m_kinds = std::move(kinds);
            m_total = 0;
            for (const TransferStatistics& kind : m_kinds)
                m_total += kind.times.total;
            m_table->setEmptyText(
                emptyTextFor(workspace(), "The program has enqueued no read, write, copy, fill or map."));
            m_table->setSmallRows(m_kinds.size());
            listTransfersOfKind(paceFor(changes));
        },
        paceFor(changes));
}

void TransfersView::listTransfersOfKind(BackgroundTask::Pace pace) {
    const auto row =
        std::ranges::find_if(m_kinds, [this](const TransferStatistics& t) { return t.kind == m_kind; });
    m_table->mark(static_cast<std::uint32_t>(row - m_kinds.begin()));
    m_showAll->setVisible(m_kind.has_value());
    m_transfers->list(
        [kind = m_kind](const Model& model, const query::Query& query, const std::stop_token& stop) {
            return query::listTransfers(model, query, kind, stop);
        },
        pace, m_kind ? " of kind " + qt(api::kindName(*m_kind)) : QString());
}

} // namespace clscope::ui
