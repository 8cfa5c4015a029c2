#include "ui/widgets/row_model.h"

#include <numeric>

namespace clscope::ui {

namespace {
QVariant alignmentOf(const TableColumn& column) {
    return QVariant::fromValue(Qt::AlignVCenter |
                               (column.kind == TableColumn::Kind::Number ? Qt::AlignRight : Qt::AlignLeft));
}
} // namespace

RowModel::RowModel(std::vector<TableColumn> columns, CellOf cellOf, QObject* parent)
    : QAbstractTableModel(parent), m_columns(std::move(columns)), m_cellOf(std::move(cellOf)) {}

Cell RowModel::cell(const QModelIndex& index) const {
    return index.isValid() && m_first + index.row() < m_rows.size()
               ? m_cellOf(indexAt(index.row()), index.column())
               : Cell();
}

QVariant RowModel::data(const QModelIndex& index, int role) const {
    if (index.isValid() && role == Qt::TextAlignmentRole)
        return alignmentOf(m_columns[index.column()]);
    return index.isValid() && role == Qt::DisplayRole ? cell(index).text : QVariant();
}

QVariant RowModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || section < 0 || section >= columnCount())
        return {};
    if (role == Qt::TextAlignmentRole)
        return alignmentOf(m_columns[section]);
    return role == Qt::DisplayRole ? m_columns[section].title : QVariant();
}

/// Rows are added and removed, since a reset would lose the scroll position whenever a live session grows.
void RowModel::setRows(query::Rows rows) {
    const int shown = static_cast<int>(std::min(rows.size(), windowRows));
    // What the old rows stood for may be gone, and Qt's listeners read rows while they are removed.
    m_rows = {};
    if (shown < m_shown) {
        beginRemoveRows({}, shown, m_shown - 1);
        m_shown = shown;
        endRemoveRows();
    }
    m_rows = std::move(rows);
    m_first = std::min(m_first, m_rows.size() - shown);
    if (shown > m_shown) {
        beginInsertRows({}, m_shown, shown - 1);
        m_shown = shown;
        endInsertRows();
    }
    announceContents();
}

bool RowModel::reach(std::size_t row) {
    constexpr std::size_t margin = 1000;
    const std::size_t first = std::min(row - std::min(row, windowRows / 2), m_rows.size() - m_shown);
    if (first == m_first || (row >= m_first + margin && row + margin < m_first + m_shown))
        return false;
    m_first = first;
    announceContents();
    return true;
}

void RowModel::announceContents() {
    if (m_shown > 0)
        emit dataChanged(index(0, 0), index(m_shown - 1, columnCount() - 1));
}

query::Rows RowModel::sortedByCells(std::size_t count, int column, bool descending) const {
    std::vector<std::pair<double, QString>> keys;
    for (std::uint32_t index = 0; index < count; ++index) {
        const Cell cell = m_cellOf(index, column);
        keys.emplace_back(cell.value.value_or(0), cell.text.toLower());
    }
    std::vector<std::uint32_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, [&](std::uint32_t a, std::uint32_t b) {
        return descending ? keys[b] < keys[a] : keys[a] < keys[b];
    });
    return {std::move(order), false};
}

} // namespace clscope::ui
