#pragma once

#include "ui/state/workspace.h"

#include <QWidget>

class QComboBox;
class QPlainTextEdit;
class QToolButton;

namespace clscope::ui {

class Banner;
class Caption;
class CodeEditor;

/// The file of a stack frame, or a program's source with its build log.
class SourcePane : public QWidget {
public:
    explicit SourcePane(Workspace& workspace, QWidget* parent = nullptr);

    /// What is shown and its buttons, for the title bar of the pane's dock, which must take ownership.
    QWidget* makeHeading();
    void showFrame(const model::Frame& frame);
    /// With a line of 0, at the compiler's first message.
    void showProgram(model::ObjectId program, int line);

    QSize sizeHint() const override { return {600, 230}; }

private:
    void explain(const QString& title, const QString& reason);

    void locate();
    /// One of the program's files, or with null its whole source. `line` is a line of that source, or 0.
    void showPart(const twin::SourceFile* file, int line);
    void markLine(int line);

    Workspace& m_workspace;
    model::Frame m_frame;
    model::ObjectId m_program;
    QString m_place; ///< The path and the line, as editors take them.
    Caption* m_title;
    QComboBox* m_parts;
    QToolButton* m_locate;
    QToolButton* m_copyPlace;
    Caption* m_reason;
    Banner* m_warning;
    CodeEditor* m_code;
    QPlainTextEdit* m_log;
};

} // namespace clscope::ui
