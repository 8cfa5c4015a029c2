#pragma once

#include "ui/views/debugger/debug_control.h"

#include <QTimer>
#include <QWidget>

#include <optional>
#include <string>

class QToolButton;

namespace clscope::ui {

class Caption;
class ValueEditor;
class Workspace;

/// The source at the present step. An edit is replayed as soon as the typing rests.
class CodePane : public QWidget {
    Q_OBJECT

public:
    CodePane(DebugControl& control, Workspace& workspace);

    /// Shows the line of a record, which may be a caller's.
    void showLineOf(std::size_t record);
    /// The line that the text cursor is on.
    debug::SourceLine chosenLine() const;
    void runToChosenLine(debug::Direction direction);
    bool hasPendingEdit() const { return m_rest.isActive(); }

signals:
    void everyItemRequested();
    void edited();

private:
    void showScene();
    void showValues(int current);
    void makeMenu();
    void applyEdit();
    void writeToFile();
    void runProgram();
    const debug::Document* document() const;

    DebugControl& m_control;
    Workspace& m_workspace;
    std::optional<std::string> m_file;            ///< The document's name.
    std::string m_text;                           ///< What the values belong to.
    bool m_isTyped = false;                       ///< The editor has text that no replay has run.
    std::map<std::string, std::string> m_written; ///< What has been written back, by path.
    std::map<std::string, QString> m_edits; ///< What was last typed over each recorded text, in any session.
    ValueEditor* m_editor;
    Caption* m_title;
    QToolButton* m_revert;
    QToolButton* m_restore;
    QToolButton* m_save;
    QToolButton* m_run;
    QToolButton* m_open;
    model::CommandId m_launch;
    QTimer m_rest;
};

} // namespace clscope::ui
