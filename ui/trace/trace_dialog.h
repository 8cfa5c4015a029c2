#pragma once

#include "ui/trace/trace_request.h"

#include <QDialog>

class QCheckBox;
class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;
class QSpinBox;

namespace clscope::ui {

/// Asks what to trace. It closes only on a request that can be started.
class TraceDialog : public QDialog {
    Q_OBJECT
public:
    explicit TraceDialog(const TraceRequest& request, QWidget* parent = nullptr);

    TraceRequest request() const;
    void accept() override;

private:
    void arrange();
    void fill(const TraceRequest& request);
    void showCommandLine();

    QStringList m_filled; ///< The command that was last filled in.
    QComboBox* m_program;
    QLineEdit* m_arguments;
    QLineEdit* m_folder;
    QPlainTextEdit* m_environment;
    QCheckBox* m_sanitize;
    QCheckBox* m_checkKernels;
    QCheckBox* m_profileKernels;
    QComboBox* m_stacks;
    QComboBox* m_timing;
    QSpinBox* m_timeout;
    QLineEdit* m_capture;
    QLabel* m_commandLine;
    QLabel* m_problem;
};

} // namespace clscope::ui
