#pragma once

#include "core/query/listing.h"
#include "ui/widgets/cells.h"

#include <QAbstractTableModel>

namespace clscope::ui {

struct TableColumn {
    enum class Kind : std::uint8_t { Text, Number };

    QString title;
    int characters = 10; ///< Its width at first.
    Kind kind = Kind::Text;
    std::optional<query::SortKey> key = query::SortKey::Time; ///< None for a column that can't be sorted by.
    bool stretches = false;
};

/// A window onto a list of rows. Qt's views keep state for every row they are told of, and hang at 100
/// million, so they are told of a few.
class RowModel : public QAbstractTableModel {
public:
    using CellOf = std::function<Cell(std::uint32_t index, int column)>;
    static constexpr std::size_t windowRows = 50'000;

    RowModel(std::vector<TableColumn> columns, CellOf cellOf, QObject* parent);

    int rowCount(const QModelIndex& parent = {}) const override { return parent.isValid() ? 0 : m_shown; }
    int columnCount(const QModelIndex& parent = {}) const override {
        return parent.isValid() ? 0 : static_cast<int>(m_columns.size());
    }
    QVariant data(const QModelIndex& index, int role) const override;
    QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

    const std::vector<TableColumn>& columns() const { return m_columns; }
    const query::Rows& rows() const { return m_rows; }
    std::size_t firstRow() const { return m_first; }
    std::uint32_t indexAt(int row) const { return m_rows[m_first + row]; }
    Cell cell(const QModelIndex& index) const;

    void setRows(query::Rows rows);
    /// Centres the window on a row, if that is near its edge or outside it. True if it moved.
    bool reach(std::size_t row);
    /// The rows below `count`, in the order of their cells in a column.
    query::Rows sortedByCells(std::size_t count, int column, bool descending) const;

private:
    void announceContents();

    std::vector<TableColumn> m_columns;
    CellOf m_cellOf;
    query::Rows m_rows;
    std::size_t m_first = 0;
    int m_shown = 0;
};

} // namespace clscope::ui
