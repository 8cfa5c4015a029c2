#pragma once

#include "ui/state/background_task.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/row_table.h"

namespace clscope::ui {

/// A large table under a line that counts its rows. The rows are listed in the background, and anew when the
/// user sorts them.
class ListingPane : public QWidget {
public:
    /// Runs on a worker thread.
    using List = std::function<query::Rows(const model::Model&, const query::Query&, const std::stop_token&)>;

    /// `noun` is what a row is, in the singular; `whenNone` is shown when there are none at all. Without
    /// that text the pane hides then, and leaves the explaining to the table above it.
    ListingPane(Workspace& workspace, std::string noun, QString whenNone, RowTable* table,
                std::initializer_list<QWidget*> controls = {});

    RowTable& table() const { return *m_table; }
    /// `narrowing` follows the count: " of scale".
    void list(List list, BackgroundTask::Pace pace, const QString& narrowing = {});
    /// Highlights the selected call's row. Following a link to an object leaves it, as the place to return
    /// to.
    void markSelectedCall();
    void markSelectedCommand();

private:
    void run(BackgroundTask::Pace pace);

    Workspace& m_workspace;
    std::string m_noun;
    QString m_whenNone;
    QString m_narrowing;
    RowTable* m_table;
    Caption* m_count;
    List m_list;
    BackgroundTask m_task;
};

/// The changes after which a table has other rows.
inline constexpr Changes rowChanges = Change::Growth | Change::Range | Change::Filtered;

/// Fills `view` with `top` above `bottom`, and a handle between them.
void stack(QWidget& view, QWidget* top, int topHeight, QWidget* bottom);

} // namespace clscope::ui
