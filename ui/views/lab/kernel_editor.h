#pragma once

#include "ui/views/lab/document.h"

#include <QWidget>

class QLineEdit;

namespace clscope::ui {

class CodeEditor;

/// The experiment's code and build options, with a bar to find text.
class KernelEditor : public QWidget {
public:
    explicit KernelEditor(LabDocument& document);

    /// Marks the compiler's messages on their lines.
    void showBuildLog(const std::string& log);
    void startFinding();

private:
    void showDocument();
    void find(bool forward, bool fromSelectionStart);

    LabDocument& m_document;
    CodeEditor* m_code;
    QLineEdit* m_options;
    QLineEdit* m_sought;
};

} // namespace clscope::ui
