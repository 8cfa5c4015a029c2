#pragma once

#include "ui/views/debugger/debug_control.h"

#include <QWidget>

#include <functional>

class QAction;
class QLineEdit;
class QSlider;
class QToolBar;
class QToolButton;

namespace clscope::ui {

class Caption;

/// Chooses the launch, the work-item and the step.
class StepBar : public QWidget {
    Q_OBJECT

public:
    /// The keys work wherever the focus is in `page`.
    StepBar(DebugControl& control, QWidget& page);

    void offerKernels(const QStringList& names);

signals:
    void launchTyped(const QString& launch);
    void runRequested(clscope::debug::Direction direction);

private:
    QAction* addAction(const QString& text, const QString& picture, const QKeySequence& key,
                       const std::function<void()>& act);
    void addSteps();
    void addNeighbours();
    void listRuns();
    void showScene();

    DebugControl& m_control;
    QWidget& m_page;
    QList<QAction*> m_actions;
    QAction* m_back = nullptr;
    QToolBar* m_bar;
    QLineEdit* m_launch;
    QLineEdit* m_item;
    QSlider* m_slider;
    Caption* m_step;
    QToolButton* m_runs;
};

} // namespace clscope::ui
