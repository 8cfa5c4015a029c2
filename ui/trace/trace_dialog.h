#pragma once

#include "ui/trace/trace_request.h"

#include <QDialog>

class QComboBox;
class QLabel;
class QLineEdit;

namespace clscope::ui {

class TraceOptions;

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
    TraceOptions* m_options;
    QLabel* m_commandLine;
    QLabel* m_problem;
};

} // namespace clscope::ui
