#pragma once

#include "ui/widgets/row_table.h"

namespace clscope::ui {

/// A table of the lab's own rows, which stay when the window turns to another session.
class LabTable : public RowTable {
public:
    LabTable(Workspace& workspace, std::vector<TableColumn> columns, RowModel::CellOf cellOf);

    void showRows(std::size_t count, std::optional<std::uint32_t> selected);
    /// Makes it as high as its rows, up to that many.
    void fitRows(std::size_t most);

private:
    std::size_t m_count = 0;
    std::optional<std::uint32_t> m_selected;
};

} // namespace clscope::ui
