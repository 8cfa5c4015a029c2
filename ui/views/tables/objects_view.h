#pragma once

#include "ui/state/view.h"

class QComboBox;

namespace clscope::ui {

class ListingPane;

/// Every object, with its state, its reference count and where it was made.
class ObjectsView : public View {
public:
    explicit ObjectsView(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh(Changes changes) override;
    void restyle() override;

    QComboBox* m_kind;
    QComboBox* m_state;
    ListingPane* m_objects;
};

} // namespace clscope::ui
