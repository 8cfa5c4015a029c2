#pragma once

#include "ui/state/view.h"

class QTreeWidget;

namespace clscope::ui {

/// The notes and bookmarks of the runs that are shown. Each leads to its place.
class NotesPane : public View {
public:
    explicit NotesPane(Workspace& workspace);

    QWidget* makeHeading(); ///< Its buttons, for the title bar of its dock.
    QSize sizeHint() const override { return {600, 110}; }

private:
    struct Entry {
        QPointer<OpenSession> run;
        bool isBookmark = false;
        std::size_t index = 0;
    };

    void refresh(Changes changes) override;
    std::optional<Entry> currentEntry() const;
    void goToCurrent();
    void editCurrent();
    void removeCurrent();

    QTreeWidget* m_list;
    QWidget* m_advice;
    QAction* m_edit;
    QAction* m_remove;
    std::vector<Entry> m_entries; ///< One for each row.
};

} // namespace clscope::ui
