#pragma once

#include "ui/state/workspace.h"

class QAction;
class QDockWidget;
class QMainWindow;
class QStackedWidget;

namespace clscope::ui {

class NotesPane;
class OutputPane;
class SourcePane;

/// The inspector, source, output and notes panes around a session's pages. Each opens when it first has
/// something to show, and steps aside on pages that have no use for it.
class Docks : public QObject {
public:
    Docks(Workspace& workspace, QMainWindow& window);

    QList<QAction*> toggles() const;
    void closeSource();
    void showOutput(const OpenSession* session, const QString& text, bool toStandardError);

    /// Where the panes are and how large, under a name in the settings.
    void save(const QString& name) const;
    void restore(const QString& name);

private:
    struct Pane {
        QDockWidget* dock = nullptr;
        QAction* toggle = nullptr;
    };

    Pane addPane(const QString& title, const QKeySequence& key, QWidget* contents, QWidget* heading);
    void open(const Pane& pane);
    void followSession();
    OutputPane& outputOf(const OpenSession& session);
    void apply();

    Workspace& m_workspace;
    QMainWindow& m_window;
    SourcePane* m_sourcePane;
    QStackedWidget* m_outputs; ///< An empty pane, then one for each session that printed.
    std::map<const OpenSession*, OutputPane*> m_outputOf;
    NotesPane* m_notesPane;
    const OpenSession* m_followed = nullptr; ///< Only to compare, since it may have been closed.
    Pane m_inspector;
    Pane m_source;
    Pane m_output;
    Pane m_notes;
    /// With the bookmarks, in the runs that are shown. One more opens their pane.
    std::size_t m_noteCount = 0;
    bool m_inspectorDismissed = false; ///< The user closed it, so a selection does not open it.
};

} // namespace clscope::ui
