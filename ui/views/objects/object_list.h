#pragma once

#include "ui/state/view.h"

class QComboBox;

namespace clscope::ui {

class ListingPane;

/// Every object, with its state, its reference count and where it was made.
class ObjectList : public View {
public:
    explicit ObjectList(Workspace& workspace, QWidget* parent = nullptr);

    /// The moment that the plots mark.
    void setMoment(Nanoseconds time);
    /// Narrows the list to what was alive then.
    void showOnlyAliveThen();

private:
    void refresh(Changes changes) override;
    void restyle() override;

    QComboBox* m_kind;
    QComboBox* m_state;
    ListingPane* m_objects;
    Nanoseconds m_moment = 0;
};

} // namespace clscope::ui
