#include "ui/widgets/cell_delegate.h"

#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QTableView>
#include <QToolTip>

namespace clscope::ui {

namespace {

constexpr int cellPadding = 6;
constexpr int cellIconSize = 16;

QRect textArea(const QRect& area, const Cell& cell) {
    return area.adjusted(cellPadding + (cell.icon.isNull() ? 0 : cellIconSize + 3), 0,
                         -cellPadding - (cell.mark.isNull() ? 0 : cellIconSize), 0);
}

} // namespace

CellDelegate::CellDelegate(QTableView& view, const RowModel& rows)
    : QStyledItemDelegate(&view), m_view(view), m_rows(rows) {}

void CellDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                         const QModelIndex& index) const {
    const Cell cell = m_rows.cell(index);
    const QRect area = option.rect;
    painter->save();
    // A selected row is only tinted, since a solid highlight would hide the colours of its text.
    if (option.state & QStyle::State_Selected)
        painter->fillRect(area, theme::selection());
    if (cell.bar > 0) {
        QRectF bar = area.adjusted(2, 4, -2, -4);
        bar.setLeft(bar.right() - std::max(2.0, bar.width() * std::min(cell.bar, 1.0)));
        QColor color = cell.barColor;
        color.setAlphaF(0.35F);
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(Qt::NoPen);
        painter->setBrush(color);
        painter->drawRoundedRect(bar, 2, 2);
    }
    const int iconTop = area.center().y() - cellIconSize / 2 + 1;
    cell.icon.paint(painter, area.left() + cellPadding, iconTop, cellIconSize, cellIconSize);
    cell.mark.paint(painter, area.right() - cellPadding - cellIconSize, iconTop, cellIconSize, cellIconSize);

    QFont font = option.font;
    font.setUnderline(index == m_hovered);
    painter->setFont(font);
    painter->setPen(index == m_hovered     ? theme::accent()
                    : cell.color.isValid() ? cell.color
                                           : option.palette.color(QPalette::Text));
    const QRect text = textArea(area, cell);
    constexpr int mostThatFits = 400;
    const TableColumn& column = m_rows.columns()[index.column()];
    const int lack = column.stretches ? 0
                                      : option.fontMetrics.horizontalAdvance(cell.text.left(mostThatFits)) +
                                            1 - text.width();
    if (lack > 0 && column.kind == TableColumn::Kind::Number)
        emit numberNeedsRoom(index.column(), area.width() + lack);
    else if (lack > 0)
        emit textIsCut(index.column(), area.width() + lack);
    painter->drawText(text, index.data(Qt::TextAlignmentRole).value<Qt::Alignment>() | Qt::TextSingleLine,
                      option.fontMetrics.elidedText(cell.text.left(mostThatFits), cell.elide, text.width()));
    painter->restore();
}

bool CellDelegate::helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                             const QModelIndex& index) {
    const Cell cell = m_rows.cell(index);
    const bool fits = option.fontMetrics.horizontalAdvance(cell.text) <= textArea(option.rect, cell).width();
    QToolTip::showText(event->globalPos(),
                       plainTooltip(cell.tooltip.isEmpty() && !fits ? cell.text : cell.tooltip),
                       view->viewport(), option.rect);
    return true;
}

QString CellDelegate::linkAt(QPoint point) const {
    const QModelIndex index = m_view.indexAt(point);
    const Cell cell = m_rows.cell(index);
    QRect text = textArea(m_view.visualRect(index), cell);
    text.setWidth(std::min(text.width(), m_view.fontMetrics().horizontalAdvance(cell.text)));
    return text.contains(point) ? cell.link : QString();
}

void CellDelegate::hover(QPoint point) {
    const QModelIndex index = linkAt(point).isEmpty() ? QModelIndex() : m_view.indexAt(point);
    if (m_hovered == index)
        return;
    m_view.update(std::exchange(m_hovered, index));
    m_view.update(index);
    m_view.viewport()->setCursor(index.isValid() ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

} // namespace clscope::ui
