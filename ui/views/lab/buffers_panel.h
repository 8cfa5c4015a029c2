#pragma once

#include "core/lab/results.h"
#include "ui/state/debug_request.h"
#include "ui/views/lab/document.h"
#include "ui/widgets/cells.h"

#include <QWidget>

class QToolButton;

namespace clscope::ui {

class ArrayViewer;
class Caption;
class LabTable;
class Workspace;

/// The buffers with their refcounts and states as they are now, and the contents of the selected one.
class BuffersPanel : public QWidget {
    Q_OBJECT
public:
    BuffersPanel(LabDocument& document, Workspace& workspace);

    /// For the strip above the panel.
    QList<QWidget*> controls() const;
    void showMemory(lab::MemoryStatus memory);
    const std::string& current() const { return m_current; }
    /// Null while there are none.
    data::SharedArray currentContents() const;
    void select(const std::string& name);
    /// Selects what a run is best judged by, unless the user has chosen a buffer.
    void selectOutput();

signals:
    void currentChanged();
    void editRequested();
    void actionRequested(clscope::lab::Action action);
    void provideRequested();
    void refillRequested();
    void saveRequested();
    void expectRequested();
    void explainRequested(const clscope::ui::DebugRequest::Value& value);

private:
    void makeMenu();
    void list();
    void showContents();
    Cell cellOf(std::uint32_t row, int column) const;
    void addBuffer();
    void addSubBuffer();
    void removeBuffer();

    LabDocument& m_document;
    lab::MemoryStatus m_memory;
    std::vector<std::string> m_names;
    std::string m_current;
    bool m_chosenByUser = false;
    LabTable* m_table;
    Caption* m_totals;
    ArrayViewer* m_viewer;
    QToolButton* m_expect;
    QToolButton* m_more;
};

} // namespace clscope::ui
