#pragma once

#include "core/compare/comparison.h"
#include "core/compare/data_trace.h"
#include "ui/state/background_task.h"
#include "ui/state/view.h"

class QComboBox;
class QProgressBar;
class QPushButton;
class QStackedWidget;

namespace clscope::ui {

class Caption;
class ComparisonPane;
class RichText;

/// The session that is shown against a baseline. That is the previous run until the user chooses one, which
/// then stays, so that each run after an edit is compared with it.
class CompareView : public View {
    Q_OBJECT
public:
    explicit CompareView(Workspace& workspace, QWidget* parent = nullptr);

    /// Reads the baseline from a session file, in the background.
    void compareWith(const QString& file);
    void compareWith(OpenSession& baseline);
    /// Null until there are two sides.
    const compare::Comparison* comparison() const;

protected:
    void refresh(Changes changes) override;
    void forget() override;

private:
    QWidget* makeControls();
    void chooseBaseline();
    void settleBaseline();
    void readSession(OpenSession& baseline);
    void readFile(const QString& file, OpenSession* session);
    void endReading();
    void listSessions();
    void showState();
    void compareData();
    void explainDifference();

    std::optional<compare::Profile> m_baseline;
    QString m_baselineName;
    QPointer<OpenSession> m_baselineSession; ///< Null when the baseline is a file, or has been closed.
    QPointer<OpenSession> m_chosenSession;
    bool m_chosen = false; ///< The user picked the baseline.
    std::optional<compare::Profile> m_open;
    bool m_swapped = false;

    QString m_readingFile;
    QTimer m_progressPoll;
    std::shared_ptr<std::atomic<double>> m_progressShare;
    BackgroundTask m_reading;
    std::unique_ptr<BackgroundTask> m_profilingBaseline;
    BackgroundTask m_profiling;
    BackgroundTask m_comparingData;
    std::array<std::shared_ptr<const compare::DataTrace>, 2> m_comparedData;
    std::optional<compare::FirstDifference> m_difference;

    QComboBox* m_baselines;
    QComboBox* m_sessions;
    Caption* m_baselineSide;
    Caption* m_sessionSide;
    Caption* m_advice;
    QPushButton* m_again;
    QProgressBar* m_progress;
    QPushButton* m_cancel = nullptr;

    QPushButton* m_swap = nullptr;
    RichText* m_dataVerdict;
    ComparisonPane* m_pane;
    QStackedWidget* m_pages;
};

} // namespace clscope::ui
