#pragma once

#include "ui/state/view.h"

namespace clscope::ui {

class ListingPane;

/// Every call, with its decoded arguments.
class CallsView : public View {
public:
    explicit CallsView(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh(Changes changes) override;

    ListingPane* m_calls;
};

} // namespace clscope::ui
