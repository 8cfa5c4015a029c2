#pragma once

#include "ui/state/run_mode.h"
#include "ui/state/view.h"

class QPushButton;

namespace clscope::ui {

class Caption;

/// Runs the program again in a mode. It is disabled while the program runs.
QPushButton* runAgainButton(Workspace& workspace, RunMode mode);
/// Whether there is a program to run, and none of its runs was in that mode.
bool lacksRun(const Workspace& workspace, RunMode mode);

/// Says what a page lacks, beside the one button that gets it. The button is there while no run has the mode.
class RunAgainPanel : public View {
public:
    enum class Shape : std::uint8_t {
        Page, ///< Stands in the middle, in place of the content.
        Strip ///< Lies along the content, and has no height unless the run is lacking.
    };

    RunAgainPanel(Workspace& workspace, RunMode mode, const QString& explanation, Shape shape = Shape::Page);
    void setExplanation(const QString& text);

private:
    void refresh(Changes changes) override;

    RunMode m_mode;
    Caption* m_explanation;
    QPushButton* m_button;
    QWidget* m_lacking; ///< What is there only while the run is lacking.
};

} // namespace clscope::ui
