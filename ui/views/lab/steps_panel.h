#pragma once

#include "core/lab/results.h"
#include "ui/views/lab/document.h"

#include <QWidget>

class QTreeWidget;

namespace clscope::ui {

class StepForm;

/// The pipeline: its steps with their last results, and the form of the selected one.
class StepsPanel : public QWidget {
public:
    explicit StepsPanel(LabDocument& document);

    StepForm& form() const { return *m_form; }
    void showResult(const lab::StepResult& result);
    void clearResults();
    /// Marks and selects the step that Step runs next; zero is the start of a run, and has no mark.
    void setNext(std::size_t index);

private:
    void list();
    void retitle();
    void add(lab::Action action);
    void remove();
    void shift(int by);
    int currentRow() const;

    LabDocument& m_document;
    QTreeWidget* m_list;
    StepForm* m_form;
    std::size_t m_next = 0;
};

} // namespace clscope::ui
