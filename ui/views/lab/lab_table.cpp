#include "ui/views/lab/lab_table.h"

#include "ui/state/workspace.h"

#include <QHeaderView>

namespace clscope::ui {

LabTable::LabTable(Workspace& workspace, std::vector<TableColumn> columns, RowModel::CellOf cellOf)
    : RowTable(workspace, std::move(columns), std::move(cellOf)) {
    connect(this, &RowTable::chosen, this, [this](std::uint32_t index) { m_selected = index; });
    connect(&workspace, &Workspace::sessionLeaving, this, [this] { showRows(m_count, m_selected); });
}

void LabTable::showRows(std::size_t count, std::optional<std::uint32_t> selected) {
    m_count = count;
    m_selected = selected;
    setSmallRows(count);
    mark(selected);
    viewport()->update();
}

void LabTable::fitRows(std::size_t most) {
    const int header = horizontalHeader()->isHidden() ? 0 : horizontalHeader()->sizeHint().height();
    setFixedHeight(header +
                   static_cast<int>(std::min(m_count, most)) * verticalHeader()->defaultSectionSize());
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
}

} // namespace clscope::ui
