#include "ui/views/compare/compare_view.h"

#include "ui/state/page.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/views/compare/comparison_pane.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/links.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/rich_text.h"

#include <QAbstractItemView>
#include <QBoxLayout>
#include <QComboBox>
#include <QFileDialog>
#include <QProgressBar>
#include <QPushButton>
#include <QStackedWidget>

namespace clscope::ui {
using compare::Profile;

namespace {

/// A session's own findings may not be in yet, and their absence would read as "fixed".
Profile profileWithFindings(const model::Model& model, const std::stop_token&) {
    return compare::profileOf(model, findings::analyze(model));
}

/// `open` is the side that `model` is. `goodRun` names the other side, unless this one is the good one.
QString verdictOn(const model::Model& model, const compare::DataComparison& data, std::size_t open,
                  const QString& goodRun) {
    if (!data.difference)
        return html::span(data.agrees() ? "good" : "warning", html::text(data.describe()));
    const model::CommandId launch = data.difference->commands[open];
    QStringList devices{qt(data.difference->devices[0]), qt(data.difference->devices[1])};
    if (devices[0] == devices[1])
        devices.clear();
    QString links = model[launch].launch ? launchLinks(model, launch, Page::Lab)
                                         : html::anchor(linkTo(Page::Data, model[launch].call), "Data");
    if (isCaptured(model, launch))
        links =
            html::anchor("explain:", "Explain this value") + " &nbsp;·&nbsp; " + links + " &nbsp;·&nbsp; " +
            html::anchor(linkToLab(launch, devices, !goodRun.isEmpty()),
                         devices.isEmpty() ? "Open in lab" : "Open in lab on both devices") +
            html::span("muted",
                       html::text(", expecting the output of " + (goodRun.isEmpty() ? "this run" : goodRun)));
    return html::icon(findings::Severity::Warning) + ' ' + html::text(data.describe()) + "<br>" + links;
}

} // namespace

CompareView::CompareView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_reading(workspace), m_profiling(workspace), m_comparingData(workspace),
      m_baselines(new QComboBox), m_sessions(new QComboBox),
      m_baselineSide(new Caption({}, Caption::Style::Muted)),
      m_sessionSide(new Caption({}, Caption::Style::Muted)), m_advice(new Caption({}, Caption::Style::Muted)),
      m_again(new QPushButton(icon("again"), "Run again and compare")), m_progress(new QProgressBar),
      m_dataVerdict(new RichText(workspace, RichText::Height::Fits)), m_pane(new ComparisonPane(workspace)),
      m_pages(new QStackedWidget) {
    m_advice->setWordWrap(true);
    m_advice->setAlignment(Qt::AlignCenter);
    auto* empty = new QWidget;
    auto* column = new QVBoxLayout(empty);
    column->setSpacing(14);
    column->addStretch();
    column->addWidget(m_advice);
    column->addWidget(m_again, 0, Qt::AlignCenter);
    column->addStretch();
    connect(m_again, &QPushButton::clicked, &workspace, &Workspace::repeatRequested);
    m_pages->addWidget(empty);
    m_pages->addWidget(m_pane);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(makeControls());
    m_dataVerdict->setAccessibleName("First difference");
    connect(m_dataVerdict, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) {
        if (link.scheme() == "explain")
            explainDifference();
    });
    auto* verdictRow = new QHBoxLayout;
    verdictRow->setContentsMargins(12, 0, 12, 0);
    verdictRow->addWidget(m_dataVerdict);
    layout->addLayout(verdictRow);
    layout->addWidget(m_pages, 1);
    connect(&m_progressPoll, &QTimer::timeout, this, [this] {
        m_progress->setValue(qRound(100 * *m_progressShare));
        if (!m_reading.isActive()) // It failed, and the task has said why.
            endReading();
    });
    connect(&workspace.sessions(), &Sessions::listChanged, this, &CompareView::listSessions);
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
    QPushButton* choose = button("Baseline from a file…", "Compare with a saved session, without opening it",
                                 [this] { chooseBaseline(); });
    m_baselines->setAccessibleName("Baseline");
    m_baselines->setPlaceholderText("Choose a baseline");
    m_sessions->setAccessibleName("Compared session");
    connect(m_baselines, &QComboBox::activated, this, [this] {
        if (OpenSession* chosen = workspace().sessions().find(m_baselines->currentData().toString()))
            compareWith(*chosen);
    });
    connect(m_sessions, &QComboBox::activated, this, [this] {
        if (OpenSession* chosen = workspace().sessions().find(m_sessions->currentData().toString()))
            workspace().sessions().show(*chosen);
    });
    auto* sides = new QWidget;
    auto* row = new QHBoxLayout(sides);
    row->setContentsMargins({});
    for (const auto& [side, box] : {std::pair(m_baselineSide, m_baselines), {m_sessionSide, m_sessions}}) {
        box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        box->setMinimumContentsLength(18);
        row->addWidget(side);
        row->addWidget(box);
        row->addSpacing(8);
    }
    row->addWidget(m_swap);
    row->addStretch();
    return titleStrip(sides, {m_progress, m_cancel, choose});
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
    readFile(file, nullptr);
}

void CompareView::compareWith(OpenSession& baseline) {
    m_chosen = true;
    m_chosenSession = &baseline;
    m_swapped = false;
    settleBaseline();
}

/// A session is not compared with itself, so while the chosen one is shown, its previous run stands in.
void CompareView::settleBaseline() {
    const bool choiceHolds = m_chosen && m_chosenSession != &session();
    OpenSession* wanted = choiceHolds ? m_chosenSession.data() : workspace().sessions().previous(session());
    if (wanted && wanted != m_baselineSession) {
        readSession(*wanted);
    } else if (!wanted && !choiceHolds) {
        m_profilingBaseline.reset();
        m_baseline.reset();
        m_baselineSession.clear();
    }
    showState();
}

void CompareView::readSession(OpenSession& baseline) {
    m_baseline.reset();
    m_profilingBaseline.reset();
    endReading();
    if (!baseline.isLoaded())
        return readFile(baseline.file(), &baseline);
    m_baselineSession = &baseline;
    m_baselineName = baseline.title();
    m_profilingBaseline = std::make_unique<BackgroundTask>(baseline);
    m_profilingBaseline->start(profileWithFindings, [this](Profile profile) {
        m_baseline = std::move(profile);
        showState();
    });
    // What it had recorded so far is not the whole run.
    connect(&baseline, &OpenSession::liveEnded, m_profilingBaseline.get(), [this, &baseline] {
        QTimer::singleShot(0, this, [this, ended = QPointer(&baseline)] {
            if (ended && ended == m_baselineSession)
                readSession(*ended);
        });
    });
}

/// `session` is the unloaded session whose file this is, if any.
void CompareView::readFile(const QString& file, OpenSession* session) {
    m_readingFile = file;
    m_progressShare = std::make_shared<std::atomic<double>>(0);
    m_progress->setValue(0);
    m_progressPoll.start(50);
    m_reading.start(
        [file, share = m_progressShare](const model::Model&, const std::stop_token& stop) {
            return compare::loadProfile(file.toStdString(), [&](double done) {
                *share = done;
                return !stop.stop_requested();
            });
        },
        [this, file, source = QPointer(session)](std::optional<Profile> profile) {
            m_profilingBaseline.reset();
            m_baseline = std::move(profile);
            m_baselineName = source ? source->title() : QFileInfo(file).fileName();
            m_baselineSession = source;
            if (!source) {
                m_chosen = true;
                m_chosenSession.clear();
            }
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

const compare::Comparison* CompareView::comparison() const {
    return m_baseline && m_open ? &m_pane->comparison() : nullptr;
}

void CompareView::forget() {
    m_open.reset();
    // Showing another session cancels every task, though this one does not depend on it.
    if (!m_readingFile.isEmpty() && !workspace().sessions().find(m_readingFile))
        QTimer::singleShot(0, this, [this, file = m_readingFile] { compareWith(file); });
    showState();
}

void CompareView::refresh(Changes changes) {
    if (!(changes & Change::Growth) || session().kind() == SessionKind::None)
        return;
    if (changes & Change::Session)
        settleBaseline();
    m_profiling.start(
        profileWithFindings,
        [this](Profile profile) {
            m_open = std::move(profile);
            showState();
        },
        paceFor(changes));
    showState();
}

void CompareView::listSessions() {
    if (m_baselines->view()->isVisible() || m_sessions->view()->isVisible())
        // A list that the user has open must not change under the pointer.
        return;
    const auto noted = [](const QString& title, const std::optional<Profile>& profile) {
        return profile && profile->truncated ? title + " (cut short)" : title;
    };
    m_baselines->clear();
    m_sessions->clear();
    for (const OpenSession* open : workspace().sessions().all()) {
        if (open == &session()) {
            m_sessions->addItem(open->isLive() ? open->title() + " (so far)" : noted(open->title(), m_open),
                                open->file());
            continue;
        }
        m_sessions->addItem(open->title(), open->file());
        m_baselines->addItem(open == m_baselineSession ? noted(open->title(), m_baseline) : open->title(),
                             open->file());
    }
    int baseline = m_baselineSession ? m_baselines->findData(m_baselineSession->file()) : -1;
    if (baseline < 0 && m_baseline) {
        baseline = m_baselines->count();
        m_baselines->addItem(noted(m_baselineName, m_baseline));
    }
    m_baselines->setCurrentIndex(baseline);
    m_baselines->setEnabled(m_baselines->count() > 0);
    m_sessions->setCurrentIndex(m_sessions->findData(session().file()));
}

void CompareView::showState() {
    const bool reading = !m_readingFile.isEmpty();
    const bool complete = m_baseline && m_open;
    m_progress->setVisible(reading);
    m_cancel->setVisible(reading);
    m_swap->setEnabled(complete);
    m_baselineSide->setText(m_swapped ? "After" : "Before");
    m_sessionSide->setText(m_swapped ? "Before" : "After");
    listSessions();
    m_pages->setCurrentIndex(complete ? 1 : 0);
    m_again->setVisible(!reading && !m_baseline && !m_baselineSession &&
                        session().kind() != SessionKind::Lab && session().kind() != SessionKind::None);
    m_advice->setText(reading ? "Reading " + QFileInfo(m_readingFile).fileName() + "…"
                      : !m_baseline && !m_baselineSession
                          ? "Edit your program and run it again to see what changed: times, calls, "
                            "memory and findings.\nOr take the baseline from a saved session."
                      : session().kind() == SessionKind::None
                          ? "Trace a program or open a session to compare it with the baseline."
                          : "Comparing…");
    if (complete)
        m_pane->setComparison(m_swapped ? compare::compare(*m_open, *m_baseline)
                                        : compare::compare(*m_baseline, *m_open),
                              !m_swapped);
    compareData();
}

void CompareView::explainDifference() {
    const OtherRun& run = workspace().otherRun;
    if (const auto* other =
            m_difference && run.data ? run.data->find(m_difference->kernel, m_difference->launch) : nullptr)
        emit workspace().debugRequested(
            {.launch = other -> kernel + ':' + std::to_string(other->number),
             .rival = DebugRequest::Rival{run.title.toStdString(), other->device, *other->source}});
}

void CompareView::compareData() {
    const bool possible = m_baseline && m_open && m_baseline->data && m_open->data && !session().isLive();
    m_dataVerdict->setVisible(possible);
    workspace().otherRun = {m_baselineName, possible ? m_baseline->data : nullptr};
    if (!possible) {
        m_comparingData.cancel();
        m_comparedData = {};
        return;
    }
    const std::size_t open = m_swapped ? 0 : 1;
    std::array traces{m_baseline->data, m_baseline->data};
    traces[open] = m_open->data;
    if (std::exchange(m_comparedData, traces) == traces)
        return;
    m_dataVerdict->setContent(html::span("muted", "Comparing the data…"));
    m_comparingData.start(
        [traces](const model::Model&, const std::stop_token& stop) {
            return compare::compareData(*traces[0], *traces[1], {}, stop);
        },
        [this, open](const compare::DataComparison& data) {
            // A run that succeeds where the other fails is the good one, and otherwise the one that is
            // before.
            const bool isOpenGood = (m_open->exitStatus == 0) != (m_baseline->exitStatus == 0)
                                        ? m_open->exitStatus == 0
                                        : open == 0;
            m_difference = data.difference;
            m_dataVerdict->setContent(
                verdictOn(model(), data, open, isOpenGood ? QString() : m_baselineName));
        });
}

} // namespace clscope::ui
