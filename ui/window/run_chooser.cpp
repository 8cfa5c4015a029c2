#include "ui/window/run_chooser.h"

#include "ui/state/page.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"

#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace clscope::ui {

RunChooser::RunChooser(Workspace& workspace) : m_workspace(workspace) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(8, 1, 8, 2);
    row->setSpacing(2);
    row->addWidget(new Caption("This page shows the run: ", Caption::Style::Muted));
    connect(&workspace.sessions(), &Sessions::listChanged, this, &RunChooser::refresh);
    connect(&workspace, &Workspace::changed, this, &RunChooser::refresh);
    connect(&workspace.navigation(), &Navigation::pageChanged, this, &RunChooser::refresh);
    refresh();
}

void RunChooser::refresh() {
    const std::vector<OpenSession*>& runs = m_workspace.runs().runs;
    while (m_buttons.size() < runs.size()) {
        QToolButton* button = flatButton({}, {}, [this, index = m_buttons.size()] { choose(index); });
        button->setCheckable(true);
        layout()->addWidget(m_buttons.emplace_back(button));
    }
    for (std::size_t index = 0; QToolButton * button : m_buttons) {
        const OpenSession* run = index < runs.size() ? runs[index++] : nullptr;
        button->setVisible(run != nullptr);
        if (!run)
            continue;
        const session::Recording& recording = run->model().recording;
        const QString title = recording.command.empty() ? "Starting…" : titleOfRun(recording);
        button->setText(QString(title).replace('&', "&&"));
        button->setAccessibleName(title + " run");
        button->setToolTip(plainTooltip(run->title() + qt(", " + formatDuration(run->model().end))));
        button->setChecked(run == &m_workspace.session());
    }
    const Page page = m_workspace.navigation().page();
    setVisible(runs.size() > 1 && (modeFor(page) || page == Page::Failures));
}

void RunChooser::choose(std::size_t index) {
    RunGroup& group = m_workspace.runs();
    if (const std::optional<RunMode> mode = modeFor(m_workspace.navigation().page()))
        group.chosen[*mode] = group.runs[index];
    m_workspace.navigation().showRun(*group.runs[index]);
    refresh();
}

void RunChooser::paintEvent(QPaintEvent* /*event*/) {
    QPainter(this).fillRect(0, height() - 1, width(), 1, theme::line());
}

} // namespace clscope::ui
