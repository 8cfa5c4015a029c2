#pragma once

#include "core/query/commands.h"
#include "core/report/table.h"
#include "ui/state/background_task.h"
#include "ui/state/view.h"

namespace clscope::ui {

class ListingPane;
class RowTable;

/// Reads, writes, copies, fills and maps: totals by buffer and line or by kind, and each one with its
/// bandwidth.
class TransfersView : public View {
public:
    explicit TransfersView(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh(Changes changes) override;
    void forget() override;
    RowTable* makeGroupTable();
    void listChosen(BackgroundTask::Pace pace);

    std::vector<model::TransferStatistics> m_kinds;
    report::Table m_figures; ///< A row for each of the kinds.
    std::vector<query::TransferGroup> m_groups;
    Nanoseconds m_total = 0;
    std::optional<api::CommandKind> m_kind;
    model::CommandId m_group; ///< The first transfer of the chosen one.
    RowTable* m_groupTable;
    RowTable* m_table;
    QWidget* m_showAll;
    ListingPane* m_transfers;
    BackgroundTask m_task;
};

} // namespace clscope::ui
