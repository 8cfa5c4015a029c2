#pragma once

#include "ui/views/debugger/debug_pane.h"

class QTableView;

namespace clscope::ui {

class Caption;

/// The rounds of the loop that the work-item is in, with what each one read and set.
class RoundsPane : public DebugPane {
public:
    explicit RoundsPane(DebugControl& control);

protected:
    void showScene() override;
    int widthOf(int column) const;

private:
    class Model;

    Model* m_model;
    Caption* m_title;
    QTableView* m_table;
};

} // namespace clscope::ui
