#include "ui/views/summary/bar_list.h"

#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/links.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace clscope::ui {

BarList::BarList(Workspace& workspace, QWidget* parent) : QWidget(parent), m_workspace(workspace) {
    setAttribute(Qt::WA_Hover);
}

void BarList::setItems(std::vector<Item> items, const QString& whenNone) {
    m_items = std::move(items);
    m_whenNone = whenNone;
    setFixedHeight(areaOf(std::max<std::size_t>(m_items.size(), 1)).top());
    update();
}

QRect BarList::areaOf(std::size_t item) const {
    const int rowHeight = fontMetrics().height() + 9;
    return {0, static_cast<int>(item) * rowHeight, width(), rowHeight};
}

const BarList::Item* BarList::itemAt(QPoint point) const {
    const std::size_t item = point.y() / areaOf(0).height();
    return rect().contains(point) && item < m_items.size() ? &m_items[item] : nullptr;
}

bool BarList::event(QEvent* event) {
    if (event->type() == QEvent::HoverMove) {
        const Item* item = itemAt(static_cast<QHoverEvent*>(event)->position().toPoint());
        setCursor(item && !item->value.link.isEmpty() ? Qt::PointingHandCursor : Qt::ArrowCursor);
    } else if (event->type() == QEvent::MouseButtonRelease) {
        if (const Item* item = itemAt(static_cast<QMouseEvent*>(event)->pos()))
            follow(m_workspace, QString(item->value.link));
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const Item* item = itemAt(help->pos());
        QToolTip::showText(help->globalPos(), item ? plainTooltip(item->value.tooltip) : QString(), this);
        return true;
    }
    return QWidget::event(event);
}

void BarList::paintEvent(QPaintEvent*) {
    constexpr int gap = 12;
    constexpr int barHeight = 8;
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme::muted());
    if (m_items.empty())
        painter.drawText(rect(), Qt::AlignVCenter, m_whenNone);

    int nameWidth = fontMetrics().horizontalAdvance("Host waiting");
    int valueWidth = fontMetrics().horizontalAdvance("000 ms");
    for (const Item& item : m_items) {
        nameWidth = std::max(nameWidth, fontMetrics().horizontalAdvance(item.name));
        valueWidth = std::max(valueWidth, fontMetrics().horizontalAdvance(item.value.text));
    }
    nameWidth = std::min(nameWidth + 1, (width() - valueWidth) * 2 / 3);
    for (std::size_t row = 0; const auto& [name, value] : m_items) {
        const QRect area = areaOf(row++);
        painter.setPen(palette().color(QPalette::Text));
        painter.drawText(area, Qt::AlignVCenter | Qt::TextSingleLine,
                         fontMetrics().elidedText(name, Qt::ElideRight, nameWidth));
        painter.setPen(value.color.isValid() ? value.color : palette().color(QPalette::Text));
        painter.drawText(area, Qt::AlignVCenter | Qt::AlignRight, value.text);

        QRectF bar(nameWidth + gap, area.center().y() + 1 - barHeight / 2.0,
                   width() - nameWidth - valueWidth - 2 * gap, barHeight);
        painter.setPen(Qt::NoPen);
        painter.setBrush(theme::tint(theme::muted(), 0.13));
        painter.drawRoundedRect(bar, 3, 3);
        if (value.bar > 0) {
            bar.setWidth(std::max(2.0, bar.width() * std::min(value.bar, 1.0)));
            painter.setBrush(value.barColor);
            painter.drawRoundedRect(bar, 3, 3);
        }
    }
}

} // namespace clscope::ui
