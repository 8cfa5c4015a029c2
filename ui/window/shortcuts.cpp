#include "ui/window/shortcuts.h"

#include <QAction>
#include <QMenu>
#include <QMenuBar>

#include <array>

namespace clscope::ui {

namespace {

using KeyList = QList<std::pair<QString, QString>>;

KeyList keysOfActions(const QList<QAction*>& actions) {
    KeyList keys;
    for (const QAction* action : actions)
        if (!action->shortcut().isEmpty() && !action->text().isEmpty())
            keys.emplaceBack(action->shortcut().toString(QKeySequence::NativeText),
                             action->text().remove('&').remove("…").trimmed());
    return keys;
}

QString keyRows(const QString& heading, const KeyList& keys) {
    QString rows = "<tr><td colspan='2' style='padding-top: 10px'><b>" + heading + "</b></td></tr>";
    for (const auto& [key, meaning] : keys)
        rows += "<tr><td style='white-space: nowrap; padding-right: 12px'>" + key.toHtmlEscaped() +
                "</td><td style='white-space: nowrap'>" + meaning.toHtmlEscaped() + "</td></tr>";
    return rows;
}

} // namespace

QString shortcutSheet(const QMenuBar& menus, const QWidget& lab, const QWidget& debugger) {
    std::array<QString, 4> columns;
    for (const QAction* menu : menus.actions()) {
        const QString name = menu->text().remove('&');
        columns[name == "Go" ? 1 : 0] += keyRows(name, keysOfActions(QMenu::menuInAction(menu)->actions()));
    }
    columns[1] += keyRows("Tables", {{"Enter", "Open the row's source"},
                                     {"Ctrl+C", "Copy the selected rows"},
                                     {"Home, End", "The first or last row"}});
    columns[2] = keyRows("Timeline", {{"W, S", "Zoom in, zoom out"},
                                      {"A, D", "Pan"},
                                      {"F", "Fit the range or the session"},
                                      {"Z", "Zoom to the selection"},
                                      {"Left, Right", "Select along the row"},
                                      {"N, Shift+N", "The next or previous problem"},
                                      {"L", "Follow a live session"},
                                      {"Esc", "Clear the range, then the selection"}}) +
                 keyRows("Flame graph", {{"Esc", "Zoom out"}}) +
                 keyRows("Lab", keysOfActions(lab.findChildren<QAction*>()));
    columns[3] = keyRows("Debugger", keysOfActions(debugger.findChildren<QAction*>()));
    QString sheet;
    for (const QString& column : columns)
        sheet +=
            "<td valign='top' style='padding-right: 24px'><table cellspacing='2'>" + column + "</table></td>";
    return "<table><tr>" + sheet + "</tr></table>";
}

} // namespace clscope::ui
