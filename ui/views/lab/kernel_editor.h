#pragma once

#include "ui/views/lab/document.h"

#include <QWidget>

class QLineEdit;

namespace clscope::ui {

class Banner;
class CodeEditor;
class HeatMargin;

/// The experiment's code and build options, with a bar to find text.
class KernelEditor : public QWidget {
public:
    explicit KernelEditor(LabDocument& document);

    /// Marks the compiler's messages on their lines, and offers to define names that it missed.
    void showBuildLog(const std::string& log);
    /// Shows its heat beside the code, until that is edited.
    void showProfile(const std::optional<twin::Profile>& profile);
    void startFinding();
    /// The height at which all the code would show.
    int wantedHeight() const;

private:
    void showDocument();
    void find(bool forward, bool fromSelectionStart);

    LabDocument& m_document;
    CodeEditor* m_code;
    HeatMargin* m_heat;
    QLineEdit* m_options;
    QLineEdit* m_sought;
    Banner* m_offer;
    lab::Pairs m_missingDefines;
};

} // namespace clscope::ui
