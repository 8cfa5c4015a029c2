#pragma once

#include "core/lab/results.h"
#include "ui/views/lab/document.h"

#include <QWidget>

class QLabel;
class QTreeWidget;

namespace clscope::ui {

/// The buffers with their refcounts and states as they are now, and the buttons that act on the selected one.
class BufferList : public QWidget {
    Q_OBJECT
public:
    explicit BufferList(LabDocument& document);

    void showMemory(lab::MemoryStatus memory);
    const lab::MemoryStatus& memory() const { return m_memory; }
    const std::string& current() const { return m_current; }
    void select(const std::string& name);
    /// Selects what a run is best judged by, unless the user has chosen a buffer.
    void selectOutput();

signals:
    void shownChanged(); ///< Another buffer is selected, or the selected one may have changed.
    void currentChanged();
    void editRequested();
    void actionRequested(clscope::lab::Action action);
    void provideRequested();
    void refillRequested();
    void saveRequested();

private:
    QLayout* makeButtons();
    void list();
    void addRow(const std::string& name, const lab::BufferSpec* spec);
    void addBuffer();
    void addSubBuffer();
    void removeBuffer();

    LabDocument& m_document;
    lab::MemoryStatus m_memory;
    std::string m_current;
    bool m_chosenByUser = false;
    QTreeWidget* m_table;
    QLabel* m_totals;
};

} // namespace clscope::ui
