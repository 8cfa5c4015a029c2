#pragma once

#include "ui/state/workspace.h"
#include "ui/widgets/row_model.h"

#include <QTableView>
#include <map>

namespace clscope::ui {

class CellDelegate;

/// A table of any number of rows, with links, sorting and copying. Its scroll bar spans all the rows, while
/// the view underneath sees the RowModel's window.
class RowTable : public QTableView {
    Q_OBJECT
public:
    RowTable(Workspace& workspace, std::vector<TableColumn> columns, RowModel::CellOf cellOf,
             QWidget* parent = nullptr);

    /// Rows that the owner has sorted as query() says. If the table was scrolled to the end of a live
    /// session, it stays there.
    void setRows(query::Rows rows);
    /// The indices below `count`, which the table sorts itself.
    void setSmallRows(std::size_t count);
    const query::Rows& rows() const { return m_model->rows(); }
    /// The workspace's filter and range, in the order that the user chose here.
    query::Query query() const;
    void sortBy(int column, Qt::SortOrder order);

    /// Highlights the row with this index, without chosen(). When that is a change, scrolls to it.
    void mark(std::optional<std::uint32_t> index);
    template <typename Tag>
    void mark(model::Id<Tag> id) {
        mark(id ? std::optional(id.index()) : std::nullopt);
    }
    std::optional<std::uint32_t> marked() const { return m_marked; }
    void scrollToRow(std::size_t row); ///< Puts it at the top.
    std::size_t topRow() const;
    void setEmptyText(const QString& text);
    /// The selected rows under their titles, separated by tabs.
    QString selectionAsText() const;

    // Qt's search as you type is turned off, because it would format every row.
    void keyboardSearch(const QString&) override {}

signals:
    void chosen(std::uint32_t index);
    void orderChanged();

protected:
    void currentChanged(const QModelIndex& current, const QModelIndex& previous) override;
    void updateGeometries() override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void scrolledTo(std::size_t row);
    void sortRequested(int column, Qt::SortOrder order);
    void widen(int column, int width);
    void lendRoom(int column, int wantedWidth);
    void fitStretchingColumn();
    void showMark();
    void revealMark();
    void choose(std::size_t row);
    void openSource();
    std::size_t pageRows() const;

    Workspace& m_workspace;
    RowModel* m_model;
    CellDelegate* m_delegate;
    QScrollBar* m_scrollBar;
    std::optional<std::uint32_t> m_marked;
    std::optional<std::size_t> m_smallCount;
    QString m_emptyText;
    std::map<int, int> m_lent; ///< By column, the width that it has from the stretching one.
    int m_widthOfLast = 0;     ///< What the last column needs; it also gets what is left over.
    int m_sortColumn = 0;
    bool m_descending = false;
    bool m_leftAtEnd = true; ///< The user has not scrolled away from the last row.
    bool m_listedLive = false;
    bool m_adjusting = false; ///< The table is moving things itself, so signals are not the user's doing.
};

} // namespace clscope::ui
