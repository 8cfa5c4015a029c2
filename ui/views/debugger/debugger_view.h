#pragma once

#include "ui/state/view.h"
#include "ui/views/debugger/debug_control.h"

#include <QTimer>

class QPushButton;
class QStackedWidget;

namespace clscope::ui {

class Caption;
class CodePane;
class RichText;
class StepBar;

/// Steps through one work-item of a launch, of the session that is shown or of an experiment.
class DebuggerView : public View {
public:
    explicit DebuggerView(Workspace& workspace, QWidget* parent = nullptr);
    ~DebuggerView() override;

    void open(const DebugRequest& request);
    const DebugScene& scene() const { return m_control.scene(); }
    bool isBusy() const;

protected:
    void refresh(Changes changes) override;
    void dropSubjectIfLeft();

private:
    QWidget* makeHeadline();
    QWidget* makePanes();
    void openSelectedLaunch();
    void followLink(const QString& link);
    void showScene();
    void showHeadline();

    DebugControl m_control;
    QPointer<OpenSession> m_run; ///< Whose launches it has, unless they are an experiment's.
    bool m_hasSubject = false;
    std::shared_ptr<const lab::Experiment> m_experiment;
    std::size_t m_knownCommands = 0; ///< Of the session, when the debugger was given it.
    QString m_failure;
    std::function<void()> m_showValues;
    QTimer m_longWait;

    QWidget* m_page;
    StepBar* m_bar;
    RichText* m_headline;
    QPushButton* m_stop;
    QPushButton* m_traceAgain;
    RichText* m_links;
    QStackedWidget* m_contents;
    Caption* m_advice;
    CodePane* m_code;
};

} // namespace clscope::ui
