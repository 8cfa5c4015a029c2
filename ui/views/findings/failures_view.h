#pragma once

#include "ui/state/background_task.h"
#include "ui/state/view.h"

namespace clscope::ui {

class ListingPane;
class RowTable;

/// Failures by code and function, and the calls of the chosen group.
class FailuresView : public View {
public:
    explicit FailuresView(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh(Changes changes) override;
    void forget() override { m_chosen.reset(); }
    void listCallsOfGroup(BackgroundTask::Pace pace);

    std::vector<model::ErrorCount> m_groups;
    std::optional<model::ErrorCount> m_chosen;
    RowTable* m_table;
    ListingPane* m_calls;
    BackgroundTask m_task;
};

} // namespace clscope::ui
