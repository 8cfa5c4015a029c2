#include "ui/window/session_tabs.h"

#include "core/model/describe.h"
#include "ui/state/page.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/wording.h"
#include "ui/window/pages.h"

#include <QContextMenuEvent>
#include <QMenu>
#include <QPainter>
#include <QScopedValueRollback>
#include <QToolButton>

namespace clscope::ui {

namespace {

constexpr int tabTextLeft = 32;
constexpr int tabTextRight = 32;

/// The run time of a finished run, by which the user tells the runs of one program apart.
QString lengthOfRun(const OpenSession& session) {
    const bool known = session.isLoaded() && !session.isLive() && session.kind() != SessionKind::Lab;
    return known ? qt(formatDuration(session.model().end)) : QString();
}

QIcon iconOfSession(const OpenSession& session) {
    if (session.kind() == SessionKind::Lab)
        return icon("lab", theme::muted());
    return session.isLive() ? icon("trace", theme::colorOf(findings::Severity::Error))
                            : icon("timeline", theme::muted());
}

QString tooltipOfSession(const OpenSession& session) {
    if (session.kind() == SessionKind::Lab)
        return "What the lab's worker did";
    if (!session.isLoaded())
        return "Will be read again when you choose it";
    return plainTooltip(shellWords(commandLineOf(session.model().recording)) + '\n' +
                        qt("The program " + describeEnding(session.model()) + '.'));
}

} // namespace

SessionTabs::SessionTabs(Workspace& workspace, QWidget* parent) : QTabBar(parent), m_workspace(workspace) {
    setAccessibleName("Sessions");
    setExpanding(false);
    setDrawBase(false);
    setFocusPolicy(Qt::NoFocus);
    connect(this, &QTabBar::currentChanged, this, [this](int index) {
        if (const RunGroup* group = m_refreshing ? nullptr : groupAt(index)) {
            const std::optional<RunMode> mode = modeFor(m_workspace.navigation().page());
            OpenSession* best = mode ? group->runFor(*mode) : nullptr;
            m_workspace.sessions().show(best                     ? *best
                                        : group->trail.place.run ? *group->trail.place.run
                                                                 : *sessionAt(index));
        }
    });
    // On a page that shows no session, a click on a tab would seem to do nothing.
    connect(this, &QTabBar::tabBarClicked, this, [this](int index) {
        const OpenSession* session = sessionAt(index);
        if (session && !infoOf(m_workspace.navigation().page()).needsSession)
            m_workspace.navigation().showPage(session->kind() == SessionKind::Lab ? Page::Lab
                                                                                  : Page::Summary);
    });
    connect(&workspace.sessions(), &Sessions::listChanged, this, &SessionTabs::refresh);
    connect(&workspace.sessions(), &Sessions::liveEnded, this, &SessionTabs::refresh);
    connect(&workspace.sessions(), &Sessions::openingEnded, this, &SessionTabs::refresh);
    connect(&workspace, &Workspace::changed, this, [this](Changes changes) {
        if (changes & Change::Session)
            refresh();
    });
    refresh();
}

const RunGroup* SessionTabs::groupAt(int index) const {
    const std::list<RunGroup>& groups = m_workspace.sessions().groups();
    return index >= 0 && index < std::ssize(groups) ? &*std::next(groups.begin(), index) : nullptr;
}

OpenSession* SessionTabs::sessionAt(int index) const {
    return groupAt(index) ? groupAt(index)->runs.front() : nullptr;
}

void SessionTabs::addSessionTab() {
    auto* close = new QToolButton;
    close->setIcon(icon("close"));
    close->setIconSize({12, 12});
    close->setFixedSize(18, 18);
    close->setAutoRaise(true);
    close->setAccessibleName("Close this session");
    const int index = addTab({});
    setTabButton(index, RightSide, close);
    connect(close, &QToolButton::clicked, this,
            [this, index] { emit closeChosen(std::vector(groupAt(index)->runs)); });
}

void SessionTabs::refresh() {
    const QScopedValueRollback refreshing(m_refreshing, true);
    const std::list<RunGroup>& all = m_workspace.sessions().groups();
    while (count() > std::ssize(all))
        removeTab(count() - 1);
    while (count() < std::ssize(all))
        addSessionTab();
    for (int index = 0; index < count(); ++index) {
        // This lays the tabs out anew, which would scroll them from under the pointer.
        if (tabText(index) != sessionAt(index)->title() ||
            tabRect(index).width() != tabSizeHint(index).width())
            setTabText(index, sessionAt(index)->title());
        setTabToolTip(index, tooltipOfSession(*sessionAt(index)));
        if (groupAt(index)->has(&m_workspace.session()))
            setCurrentIndex(index);
    }
    setVisible(m_workspace.sessions().all().size() > 1);
    update();
}

void SessionTabs::showNeighbour(int step) {
    if (count() > 1)
        setCurrentIndex((currentIndex() + step + count()) % count());
}

QSize SessionTabs::tabSizeHint(int index) const {
    constexpr int widestText = 260;
    const OpenSession* session = sessionAt(index);
    const QString text = session ? session->title() + "  " + lengthOfRun(*session) : QString();
    return {std::min(fontMetrics().horizontalAdvance(text) + 2, widestText) + tabTextLeft + tabTextRight,
            fontMetrics().height() + 14};
}

void SessionTabs::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(0, height() - 1, width(), 1, theme::line());
    for (int index = 0; index < count() && sessionAt(index); ++index) {
        const OpenSession& session = *sessionAt(index);
        const QRect area = tabRect(index);
        if (index == currentIndex()) {
            painter.fillRect(area, palette().base());
            painter.fillRect(area.left(), area.bottom() - 1, area.width(), 2, theme::accent());
        }
        painter.fillRect(area.right(), area.top() + 6, 1, area.height() - 12, theme::line());
        const OpenSession* live = groupAt(index)->liveRun();
        iconOfSession(live ? *live : session)
            .paint(&painter, area.left() + 10, area.center().y() - 7, 16, 16);
        const QRect text = area.adjusted(tabTextLeft, 0, -tabTextRight, 0);
        const QString length = lengthOfRun(session);
        painter.setPen(theme::muted());
        painter.drawText(text, Qt::AlignVCenter | Qt::AlignRight, length);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(
            text, Qt::AlignVCenter,
            fontMetrics().elidedText(session.title(), Qt::ElideMiddle,
                                     text.width() - fontMetrics().horizontalAdvance(length + ' ')));
    }
}

void SessionTabs::mouseReleaseEvent(QMouseEvent* event) {
    if (const RunGroup* group = groupAt(tabAt(event->pos())); group && event->button() == Qt::MiddleButton)
        emit closeChosen(std::vector(group->runs));
    else
        QTabBar::mouseReleaseEvent(event);
}

void SessionTabs::contextMenuEvent(QContextMenuEvent* event) {
    OpenSession* session = sessionAt(tabAt(event->pos()));
    if (!session)
        return;
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    connect(&m_workspace.sessions(), &Sessions::listChanged, menu, &QMenu::close);
    const std::vector<OpenSession*> runs = m_workspace.sessions().groupOf(session).runs;
    if (!m_workspace.runs().has(session))
        menu->addAction("Compare with this", this, [this, session] { emit baselineChosen(session); });
    menu->addAction("Close", this, [this, runs] { emit closeChosen(runs); });
    menu->addAction("Close the others", this, [this, runs] {
        std::vector<OpenSession*> others = m_workspace.sessions().all();
        std::erase_if(others, [&](const OpenSession* run) { return std::ranges::count(runs, run) > 0; });
        emit closeChosen(others);
    });
    menu->popup(event->globalPos());
}

} // namespace clscope::ui
