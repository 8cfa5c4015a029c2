#pragma once

#include "tests/support/run.h"
#include "tests/support/test.h"
#include "ui/widgets/row_table.h"
#include "ui/window/main_window.h"

#include <QApplication>
#include <QDialog>
#include <QTimer>

namespace clscope::test {

/// Compiles tests/programs/mistakes/NAME.c, and gives the program's path.
QString mistakeProgram(const QString& name);

/// The whole window, and the things that a user does with it.
class Desktop {
public:
    /// With fresh settings, unless `keepSettings`.
    explicit Desktop(const QString& session = {}, bool keepSettings = false);

    /// The visible widget of that accessible name, or the button of that text. A test ends if there is none.
    template <typename Widget = QWidget>
    Widget& find(const QString& name, QWidget* within = nullptr) {
        return static_cast<Widget&>(findWidget(Widget::staticMetaObject, name, within ? within : &window));
    }
    ui::RowTable& table(const QString& name) { return find<ui::RowTable>(name); }
    bool shows(const QString& name) const;
    /// All the text of the visible labels and rich-text panes.
    QString visibleText() const;

    void settle();
    void waitForEndOfTrace();
    void click(const QString& name, QWidget* within = nullptr);
    /// One of the tabs of the page, by the beginning of its title.
    void clickTab(const QString& title);
    void clickLink(const QString& text);
    void clickCell(const QString& table, int row, const QString& column);
    void clickHeader(const QString& table, const QString& column);
    void press(const QKeySequence& keys);
    void type(const QString& field, const QString& text, QWidget* within = nullptr);
    void chooseInMenu(const QStringList& path);
    void drop(const QString& file);
    /// Fills in the trace dialog and confirms it.
    void trace(const QString& commandLine);

    /// What to do in the next dialog that opens, after those already expected.
    void inNextDialog(std::function<void(QDialog&)> act);
    void answerNextDialog(const QString& button);
    void pickInNextDialog(const QString& file);
    /// In the Save dialog, after `choose` has had its turn.
    void saveInNextDialog(const QString& file, const std::function<void(QDialog&)>& choose = {});
    bool awaitsDialog() const { return !m_answers.isEmpty(); }

    QString cell(const QString& table, int row, const QString& column);
    std::size_t rowCount(const QString& name) { return table(name).rows().size(); }

    const bool settingsCleared;
    ui::Workspace workspace;
    ui::MainWindow window{workspace};

private:
    QWidget& findWidget(const QMetaObject& type, const QString& name, QWidget* within) const;

    QList<std::function<void(QDialog&)>> m_answers;
    QTimer m_dialogWatch;
};

} // namespace clscope::test
