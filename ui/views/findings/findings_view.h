#pragma once

#include "ui/state/view.h"

class QListWidget;

namespace clscope::ui {

class Caption;
class RichText;
class PageTabs;

/// The mistakes that the rules found, in all the runs that are shown, the most severe first. A second tab has
/// the failed calls.
class FindingsView : public View {
public:
    explicit FindingsView(Workspace& workspace, QWidget* parent = nullptr);

private:
    struct Row {
        QPointer<OpenSession> run;
        findings::Finding finding;
    };

    void refresh(Changes changes) override;
    void layOut();
    void list();
    void choose();
    void markSelection();
    void copy() const;

    std::vector<Row> m_shown;
    PageTabs* m_tabs;
    QWidget* m_strip = nullptr;
    Caption* m_count;
    Caption* m_empty;
    QListWidget* m_list;
    RichText* m_gaps;
    QWidget* m_checkKernels = nullptr;
    QWidget* m_findLine = nullptr;
};

} // namespace clscope::ui
