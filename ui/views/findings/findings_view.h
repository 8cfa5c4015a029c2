#pragma once

#include "ui/state/background_task.h"
#include "ui/state/view.h"

class QListWidget;

namespace clscope::ui {

class Caption;

/// The mistakes that the rules found, the most severe first.
class FindingsView : public View {
public:
    explicit FindingsView(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh(Changes changes) override;
    void forget() override;
    void list(std::vector<findings::Finding> shown);
    void markSelection();
    void copy() const;

    std::vector<findings::Finding> m_shown;
    Caption* m_count;
    Caption* m_empty;
    QListWidget* m_list;
    BackgroundTask m_task;
};

} // namespace clscope::ui
