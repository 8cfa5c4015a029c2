#pragma once

#include "core/export/comparison.h"
#include "ui/state/background_task.h"
#include "ui/state/view.h"

class QProgressBar;
class QPushButton;
class QStackedWidget;

namespace clscope::ui {

class Caption;
class ComparisonPane;

/// The open session against a baseline. The baseline stays when another session is opened or traced, so each
/// run after an edit is compared with it.
class CompareView : public View {
    Q_OBJECT
public:
    explicit CompareView(Workspace& workspace, QWidget* parent = nullptr);

    /// Reads the baseline from a session file, in the background.
    void compareWith(const QString& file);
    /// Null until there are two sides.
    const exports::Comparison* comparison() const;

protected:
    void refresh(Changes changes) override;
    void forget() override;

private:
    QWidget* makeControls();
    void chooseBaseline();
    void endReading();
    void showState();

    std::optional<exports::Profile> m_baseline;
    QString m_baselineName;
    std::optional<exports::Profile> m_open;
    bool m_swapped = false;

    QString m_readingFile;
    QTimer m_progressPoll;
    std::shared_ptr<std::atomic<double>> m_progressShare;
    BackgroundTask m_reading;
    BackgroundTask m_profiling;

    Caption* m_sides;
    Caption* m_advice;
    QProgressBar* m_progress;
    QPushButton* m_cancel = nullptr;
    QPushButton* m_keep = nullptr;
    QPushButton* m_swap = nullptr;
    ComparisonPane* m_pane;
    QStackedWidget* m_pages;
};

} // namespace clscope::ui
