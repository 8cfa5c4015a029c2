#pragma once

#include "ui/widgets/row_table.h"

namespace clscope::ui {

/// A table whose rows are calls, and which selects the one that is chosen.
RowTable* makeCallTable(Workspace& workspace);

} // namespace clscope::ui
