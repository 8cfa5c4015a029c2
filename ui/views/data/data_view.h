#pragma once

#include "ui/state/background_task.h"
#include "ui/state/view.h"
#include "ui/views/data/scene.h"

class QComboBox;
class QPushButton;
class QSplitter;
class QStackedWidget;
class QTabBar;
class QToolButton;

namespace clscope::ui {

class Caption;
class HistoryPane;
class RichText;
class RowTable;
class RunAgainPanel;
class Stepper;

/// What a command was given and what it left, with the history of the chosen buffer or argument.
class DataView : public View {
public:
    explicit DataView(Workspace& workspace, QWidget* parent = nullptr);

protected:
    void refresh(Changes changes) override;
    void forget() override;

private:
    QWidget* makeStrip();
    QWidget* makeArguments();
    QWidget* makeViewer();
    QWidget* makeHistory();

    void compose(BackgroundTask::Pace pace = BackgroundTask::Pace::Now);
    void showScene(DataScene scene);
    void showArguments();
    void goTo(model::CommandId command, std::optional<bool> before = {});
    /// Both count from 1.
    void goToLaunch(double number);
    void goToVersion(double number);
    void save();
    void explain(ChosenBytes bytes);
    void readOtherRun();

    DataWish m_wish;
    DataScene m_scene;
    bool m_prefersBefore = false; ///< The user chose that tab, so it holds for other launches too.
    bool m_steering = false;      ///< The selection is changing because of this page.
    BackgroundTask m_composing;
    std::unique_ptr<BackgroundTask> m_readingOtherRun;

    QStackedWidget* m_pages;
    RunAgainPanel* m_advice;
    QComboBox* m_kernel;
    Stepper* m_launch;
    Caption* m_transfer;
    std::array<QToolButton*, 2> m_neighbours{};
    RichText* m_story;
    RichText* m_links;
    QPushButton* m_save;
    RowTable* m_arguments = nullptr;
    QTabBar* m_moment;
    Caption* m_memoryName;
    ArrayViewer* m_viewer;
    HistoryPane* m_history;
    QSplitter* m_stacked;
    int m_historyHeight = 0; ///< As the user has set it.
};

} // namespace clscope::ui
