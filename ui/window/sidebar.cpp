#include "ui/window/sidebar.h"

#include "ui/state/page.h"
#include "ui/state/run_group.h"
#include "ui/state/theme.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"
#include "ui/window/pages.h"

#include <QBoxLayout>
#include <QPainter>
#include <QToolButton>

namespace clscope::ui {
using findings::Severity;

namespace {

class PageButton : public QToolButton {
public:
    PageButton(Workspace& workspace, const PageInfo& info, QAction* action)
        : m_workspace(workspace), m_info(info) {
        setDefaultAction(action);
        setAccessibleName(info.title);
        setAttribute(Qt::WA_Hover);
        setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);
        if (info.page == Page::Findings)
            connect(&workspace, &Workspace::changed, this, [this] { update(); });
    }

    QSize sizeHint() const override {
        return {fontMetrics().horizontalAdvance("Findings 999") + 58, fontMetrics().height() + 14};
    }
    QSize minimumSizeHint() const override { return {sizeHint().width(), fontMetrics().height() + 2}; }

protected:
    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        const bool lit = isEnabled() && (underMouse() ||
                                         (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange)));
        if (isChecked() || lit)
            paintSheet(painter, rect(), isChecked() ? theme::selection() : theme::line(), {});
        ui::icon(m_info.name, isChecked() ? theme::accent() : theme::muted())
            .paint(&painter, 9, height() / 2 - 8, 16, 16, Qt::AlignCenter,
                   isEnabled() ? QIcon::Normal : QIcon::Disabled);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(rect().adjusted(34, 0, 0, 0), Qt::AlignVCenter, m_info.title);

        if (m_info.page != Page::Findings)
            return;
        if (const std::vector<FindingInRun> found = m_workspace.runs().findings(); !found.empty())
            paintBadge(painter, found.size(), theme::colorOf(found.front().finding->severity));
    }

private:
    void paintBadge(QPainter& painter, std::size_t count, const QColor& color) const {
        const QString text = count > 99 ? "99+" : QString::number(count);
        QFont small = font();
        small.setPointSizeF(small.pointSizeF() * 0.82);
        small.setWeight(QFont::DemiBold);
        const QFontMetrics metrics(small);
        const int tall = metrics.height() + 3;
        const int wide = std::max(tall, metrics.horizontalAdvance(text) + 9);
        const QRectF badge(width() - wide - 6, (height() - tall) / 2.0, wide, tall);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        painter.drawRoundedRect(badge, tall / 2.0, tall / 2.0);
        painter.setFont(small);
        painter.setPen(theme::textOn(color));
        painter.drawText(badge, Qt::AlignCenter, text);
    }

    Workspace& m_workspace;
    const PageInfo& m_info;
};

} // namespace

Sidebar::Sidebar(Workspace& workspace, const QList<QAction*>& pageActions, QWidget* parent)
    : QWidget(parent) {
    constexpr int groupGap = 12;
    setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(6, 6, 7, 6);
    layout->setSpacing(1);
    for (int index = 0; const PageInfo& info : allPages()) {
        QAction* action = pageActions[index++];
        if (info.page == Page::Summary || info.page == Page::Data || info.page == Page::Compare)
            layout->addSpacing(groupGap);
        if (info.isInSidebar())
            layout->addWidget(new PageButton(workspace, info, action));
    }
    layout->addStretch();
}

} // namespace clscope::ui
