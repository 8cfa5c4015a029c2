#pragma once

#include "ui/widgets/row_model.h"

#include <QStyledItemDelegate>

class QTableView;

namespace clscope::ui {

/// Draws a RowModel's cells, each worked out once, and knows where their links are.
class CellDelegate : public QStyledItemDelegate {
    Q_OBJECT
public:
    CellDelegate(QTableView& view, const RowModel& rows);

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override;
    bool helpEvent(QHelpEvent* event, QAbstractItemView* view, const QStyleOptionViewItem& option,
                   const QModelIndex& index) override;

    /// The link whose text is at a point of the viewport, if any.
    QString linkAt(QPoint point) const;
    /// Underlines the link at that point.
    void hover(QPoint point);

signals:
    /// A number that is cut short reads as another number. This is emitted while painting.
    void numberNeedsRoom(int column, int width) const;
    void textIsCut(int column, int wantedWidth) const; ///< Likewise.

private:
    QTableView& m_view;
    const RowModel& m_rows;
    QPersistentModelIndex m_hovered;
};

} // namespace clscope::ui
