#pragma once

#include "ui/state/background_task.h"
#include "ui/state/view.h"
#include "ui/views/calls/cost_tree.h"

class QComboBox;
class QStackedWidget;
class QTabBar;

namespace clscope::ui {

class Caption;
class FlameGraph;

/// What each of the program's functions costs: as a flame graph, from the top down and from the bottom up.
class CallersView : public View {
public:
    explicit CallersView(Workspace& workspace, QWidget* parent = nullptr);

private:
    struct Trees {
        SharedCallTree topDown;
        SharedCallTree bottomUp;
        bool estimated = false;
    };

    void refresh(Changes changes) override;
    void forget() override;
    void present();
    QString whyEmpty(const query::CostInfo& cost) const;
    void showSource(const query::CallNode& node);
    void showMenu(const query::CallNode& node, QPoint position);

    Trees m_trees;
    bool m_costChosen = false; ///< By the user.
    QTabBar* m_tabs;
    QComboBox* m_cost;
    Caption* m_hint;
    QStackedWidget* m_pages;
    FlameGraph* m_flames;
    CostTree* m_topDown;
    CostTree* m_bottomUp;
    Caption* m_empty;
    BackgroundTask m_task;
};

} // namespace clscope::ui
