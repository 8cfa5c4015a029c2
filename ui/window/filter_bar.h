#pragma once

#include "ui/state/workspace.h"

#include <QTimer>
#include <QWidget>

class QCheckBox;
class QLineEdit;

namespace clscope::ui {

/// The filter's words, and a chip for each other thing that narrows the views. A click on a chip removes it.
class FilterBar : public QWidget {
public:
    explicit FilterBar(Workspace& workspace, QWidget* parent = nullptr);

    void focusWords();
    void clearAll();

private:
    void addChip(const QString& name, const std::function<QString()>& label,
                 const std::function<void()>& remove);
    void edit(const std::function<void(query::Filter&)>& change);

    Workspace& m_workspace;
    QLineEdit* m_words;
    QCheckBox* m_failedOnly;
    QTimer m_typing;
};

} // namespace clscope::ui
