#pragma once

#include "ui/trace/trace_request.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QLineEdit;
class QPlainTextEdit;
class QSpinBox;
class QToolButton;

namespace clscope::ui {

/// How to trace: three plain choices, and every other option of `clscope record` folded away below them.
class TraceOptions : public QWidget {
    Q_OBJECT
public:
    explicit TraceOptions(QWidget* parent = nullptr);

    /// Unfolds the other options if the request uses any.
    void fill(const TraceRequest& request);
    /// It has no command and no folder.
    TraceRequest request() const;

signals:
    void changed();
    void folded();

private:
    using TextField = std::pair<std::string_view, QLineEdit*>; ///< With its option's flag.
    using SecondsField = std::pair<double session::Options::*, QSpinBox*>;

    std::array<TextField, 3> textFields() const;
    std::array<SecondsField, 3> secondsFields() const;
    QWidget* arrangeOthers();
    void enableDependents();
    QLayout* arrangeDevice();
    /// Adds it to the choices if it is not among them.
    void chooseDevice(const QString& choice);

    QCheckBox* m_profile;
    QCheckBox* m_mistakes;
    QCheckBox* m_data;
    QComboBox* m_device;
    QToolButton* m_more;

    QPlainTextEdit* m_environment;
    QComboBox* m_depth;
    QComboBox* m_stacks;
    QComboBox* m_timing;
    QLineEdit* m_capture;
    QLineEdit* m_budget;
    QLineEdit* m_maxSize;
    QSpinBox* m_startAfter;
    QSpinBox* m_duration;
    QSpinBox* m_timeout;
    std::pair<std::string, std::string> m_replacement; ///< An edit from the debugger, which has no field.
};

} // namespace clscope::ui
