#include "ui/views/compare/compare_view.h"

#include "ui/state/text.h"
#include "ui/views/compare/comparison_pane.h"
#include "ui/widgets/panels.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QProgressBar>
#include <QPushButton>
#include <QStackedWidget>

namespace clscope::ui {
using exports::Profile;

CompareView::CompareView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_reading(workspace), m_profiling(workspace), m_sides(new Caption),
      m_advice(new Caption({}, Caption::Style::Muted)), m_progress(new QProgressBar),
      m_pane(new ComparisonPane(workspace)), m_pages(new QStackedWidget) {
    m_advice->setWordWrap(true);
    m_advice->setAlignment(Qt::AlignCenter);
    m_pages->addWidget(m_advice);
    m_pages->addWidget(m_pane);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(makeControls());
    layout->addWidget(m_pages, 1);
    connect(&m_progressPoll, &QTimer::timeout, this, [this] {
        m_progress->setValue(qRound(100 * *m_progressShare));
        if (!m_reading.isActive()) // It failed, and the task has said why.
            endReading();
    });
    showState();
}

QWidget* CompareView::makeControls() {
    const auto button = [this](const QString& text, const QString& tooltip, auto action) {
        auto* made = new QPushButton(text);
        made->setObjectName(text);
        made->setToolTip(tooltip);
        connect(made, &QPushButton::clicked, this, action);
        return made;
    };
    m_progress->setMaximumWidth(160);
    m_cancel = button("Cancel", "Stop reading the baseline", [this] { endReading(); });
    m_swap = button("Swap", "Exchange before and after", [this] {
        m_swapped = !m_swapped;
        showState();
    });
    m_keep = button("Keep as baseline", "Compare the next trace or session with this one", [this] {
        m_baseline = m_open;
        m_baselineName =
            session().kind() == SessionKind::File ? QFileInfo(session().file()).fileName() : "the kept run";
        m_swapped = false;
        showState();
    });
    QPushButton* choose =
        button("Choose baseline…", "Compare the open session with a saved one", [this] { chooseBaseline(); });
    return titleStrip(m_sides, {m_progress, m_cancel, m_swap, m_keep, choose});
}

void CompareView::chooseBaseline() {
    const QString folder =
        session().kind() == SessionKind::File ? QFileInfo(session().file()).path() : QString();
    const QString file = QFileDialog::getOpenFileName(this, "Choose the baseline", folder,
                                                      "clscope sessions (*.clscope);;All files (*)");
    if (!file.isEmpty())
        compareWith(file);
}

void CompareView::compareWith(const QString& file) {
    m_readingFile = file;
    m_progressShare = std::make_shared<std::atomic<double>>(0);
    m_progress->setValue(0);
    m_progressPoll.start(50);
    m_reading.start(
        [file, share = m_progressShare](const model::Model&, const std::stop_token& stop) {
            return exports::loadProfile(file.toStdString(), [&](double done) {
                *share = done;
                return !stop.stop_requested();
            });
        },
        [this, file](std::optional<Profile> profile) {
            m_baseline = std::move(profile);
            m_baselineName = QFileInfo(file).fileName();
            m_swapped = false;
            endReading();
        });
    showState();
}

void CompareView::endReading() {
    m_reading.cancel();
    m_progressPoll.stop();
    m_readingFile.clear();
    showState();
}

const exports::Comparison* CompareView::comparison() const {
    return m_baseline && m_open ? &m_pane->comparison() : nullptr;
}

void CompareView::forget() {
    m_open.reset();
    // Replacing the session cancels every task, though this one does not depend on it.
    if (!m_readingFile.isEmpty())
        QTimer::singleShot(0, this, [this, file = m_readingFile] { compareWith(file); });
    showState();
}

void CompareView::refresh(Changes changes) {
    if (!(changes & Change::Growth) || session().kind() == SessionKind::None)
        return;
    // The workspace's findings may not be in yet, and their absence would read as "fixed".
    m_profiling.start(
        [](const model::Model& model, const std::stop_token&) {
            return exports::profileOf(model, findings::analyze(model));
        },
        [this](Profile profile) {
            m_open = std::move(profile);
            showState();
        },
        paceFor(changes));
    showState();
}

void CompareView::showState() {
    const bool reading = !m_readingFile.isEmpty();
    const bool complete = m_baseline && m_open;
    m_progress->setVisible(reading);
    m_cancel->setVisible(reading);
    m_swap->setEnabled(complete);
    m_keep->setEnabled(m_open && !session().isLive());
    m_pages->setCurrentWidget(complete ? static_cast<QWidget*>(m_pane) : m_advice);
    m_advice->setText(
        reading ? "Reading " + QFileInfo(m_readingFile).fileName() + "…"
        : !m_baseline
            ? "Choose a saved session as the baseline to see what changed since: kernel times, calls, "
              "memory and findings.\nOr keep this session as the baseline, edit your program and run it "
              "again."
        : session().kind() == SessionKind::None
            ? "Trace a program or open a session to compare it with the baseline."
            : "Comparing…");
    if (!complete)
        return m_sides->setText(m_baseline ? "Baseline: " + m_baselineName : QString());

    const auto side = [](const QString& name, const Profile& profile) {
        return profile.truncated ? name + " (cut short)" : name;
    };
    const QString baseline = side(m_baselineName, *m_baseline);
    const QString open = side(session().isLive()                      ? "this run, so far"
                              : session().kind() == SessionKind::File ? QFileInfo(session().file()).fileName()
                                                                      : "this run",
                              *m_open);
    m_sides->setText(
        QString("Before: %1     After: %2").arg(m_swapped ? open : baseline, m_swapped ? baseline : open));
    m_pane->setComparison(m_swapped ? exports::compare(*m_open, *m_baseline)
                                    : exports::compare(*m_baseline, *m_open),
                          !m_swapped);
}

} // namespace clscope::ui
