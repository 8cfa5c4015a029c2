#pragma once

#include "core/lab/results.h"
#include "ui/views/lab/document.h"
#include "ui/widgets/cells.h"

#include <QWidget>

class QToolButton;

namespace clscope::ui {

class LabTable;
class StepForm;
class Workspace;

/// The pipeline: its steps with their last results, and the form of the selected one.
class StepsPanel : public QWidget {
public:
    StepsPanel(LabDocument& document, Workspace& workspace);

    /// For the strip above the panel.
    QList<QWidget*> controls() const;
    StepForm& form() const { return *m_form; }
    void showResult(const lab::StepResult& result);
    void clearResults();
    /// Marks the step that runs next; zero is the start of a run, and has no mark.
    void setNext(std::size_t index);
    void select(int row);

private:
    void list();
    void showRows();
    Cell cellOf(std::uint32_t row, int column) const;
    void add(lab::Action action);
    void remove();
    void shift(int by);

    LabDocument& m_document;
    LabTable* m_list;
    StepForm* m_form;
    QToolButton* m_more;
    std::map<std::size_t, lab::StepResult> m_results;
    int m_current = -1;
    std::size_t m_next = 0;
};

} // namespace clscope::ui
