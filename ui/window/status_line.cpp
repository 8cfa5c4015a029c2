#include "ui/window/status_line.h"

#include "core/model/describe.h"
#include "core/query/tracing_cost.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"

#include <QFileInfo>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

namespace clscope::ui {

StatusLine::StatusLine(Workspace& workspace, QWidget* parent)
    : QStatusBar(parent), m_workspace(workspace), m_light(new QLabel),
      m_session(new Caption({}, Caption::Style::Muted)), m_activity(new Caption),
      m_progress(new QProgressBar), m_cancelButton(new QPushButton("Cancel")) {
    setSizeGripEnabled(false);
    setContentsMargins(8, 0, 6, 0);
    setFixedHeight(fontMetrics().height() + 12);
    m_session->setAccessibleName("Status");
    m_session->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    m_light->setPixmap(
        icon("trace", theme::colorOf(findings::Severity::Error)).pixmap(QSize(14, 14), devicePixelRatio()));
    m_progress->setTextVisible(false);
    m_progress->setFixedSize(160, 10);
    m_cancelButton->setFixedHeight(fontMetrics().height() + 6);
    addWidget(m_light);
    addWidget(m_session, 1);
    addPermanentWidget(m_activity);
    addPermanentWidget(m_progress);
    addPermanentWidget(m_cancelButton);

    connect(m_cancelButton, &QPushButton::clicked, this, [this] { std::exchange(m_cancel, [] {})(); });
    connect(&workspace, &Workspace::changed, this, &StatusLine::showSession);
    connect(&workspace.sessions(), &Sessions::opening, this, [this](const QString& file, double share) {
        showProgress("Opening " + QFileInfo(file).fileName(), share,
                     [this] { m_workspace.sessions().cancelOpening(); });
    });
    connect(&workspace.sessions(), &Sessions::openingEnded, this, &StatusLine::hideProgress);
    hideProgress();
    showSession();
}

void StatusLine::showSession() {
    const model::Model& model = m_workspace.model();
    const bool live = m_workspace.session().isLive();
    QStringList parts;
    if (m_workspace.session().kind() != SessionKind::None)
        parts << (m_workspace.session().kind() == SessionKind::Lab ? "Lab session"
                  : live ? (model.isSkipping() ? "Paused; the program goes on" : "Recording")
                         : qt("The program " + describeEnding(model)))
              << qt(counted(model.callCount, "call")) << qt(counted(model.commands.size(), "command"))
              << qt(formatDuration(model.end));
    if (const std::string options = query::instrumentingOptions(model.recording); !options.empty())
        parts << qt("times instrumented by " + options);
    m_session->setToolTip(qt(query::describeInstrumentedTimes(model.recording)));
    m_session->setText(parts.join("  ·  "));
    m_light->setVisible(live && !model.isSkipping());
}

void StatusLine::showProgress(const QString& activity, double share, std::function<void()> cancel) {
    m_activity->setText(activity);
    m_progress->setValue(static_cast<int>(share * m_progress->maximum()));
    m_cancel = std::move(cancel);
    m_progress->show();
    m_cancelButton->show();
}

void StatusLine::hideProgress() {
    m_activity->clear();
    m_progress->hide();
    m_cancelButton->hide();
}

void StatusLine::confirm(const QString& text) {
    constexpr int shownMilliseconds = 6000;
    m_activity->setText(text);
    QTimer::singleShot(shownMilliseconds, this, [this, text] {
        if (m_activity->text() == text)
            m_activity->clear();
    });
}

} // namespace clscope::ui
