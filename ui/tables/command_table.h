#pragma once

#include "ui/widgets/row_table.h"

/// Tables whose rows are commands. Choosing one selects its call.
namespace clscope::ui {

RowTable* makeLaunchTable(Workspace& workspace);
RowTable* makeTransferTable(Workspace& workspace);

} // namespace clscope::ui
