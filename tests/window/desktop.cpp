#include "tests/window/desktop.h"

#include "ui/widgets/flat_style.h"
#include "ui/widgets/rich_text.h"

#include <QAbstractButton>
#include <QAbstractItemModelTester>
#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QMenuBar>
#include <QMimeData>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSettings>
#include <QTabBar>
#include <QTextBlock>
#include <QTextBrowser>

namespace clscope::test {

namespace {

constexpr int patienceMilliseconds = 120'000;

bool prepareApplication(bool keepSettings) {
    QApplication::setOrganizationName("clscope");
    QApplication::setStyle(new ui::FlatStyle);
    if (!keepSettings)
        QSettings().clear();
    return !keepSettings;
}

bool isNamed(const QWidget& widget, const QString& name) {
    const auto* button = qobject_cast<const QAbstractButton*>(&widget);
    return widget.isVisible() &&
           (widget.accessibleName() == name || (button && button->text().remove('&') == name));
}

int columnTitled(const ui::RowTable& table, const QString& title) {
    for (int column = 0; column < table.model()->columnCount(); ++column)
        if (table.model()->headerData(column, Qt::Horizontal) == title)
            return column;
    qFatal("no column %s", qPrintable(title));
}

} // namespace

QString mistakeProgram(const QString& name) {
    QString program = scratchPath(name);
    const Finished compiler =
        run({"cc", "-g", sourcePath("tests/programs/mistakes/" + name + ".c"), "-o", program, "-lOpenCL"});
    if (compiler.status != 0)
        qFatal("%s", qPrintable(compiler.err));
    return program;
}

Desktop::Desktop(const QString& session, bool keepSettings)
    : settingsCleared(prepareApplication(keepSettings)) {
    QObject::connect(&m_dialogWatch, &QTimer::timeout, [this] {
        auto* dialog = qobject_cast<QDialog*>(QApplication::activeModalWidget());
        // A progress dialog closes by itself. The answer is queued, since it may open the next dialog.
        if (dialog && !dialog->inherits("QProgressDialog") && !m_answers.isEmpty() &&
            !dialog->property("answered").toBool()) {
            dialog->setProperty("answered", true);
            QTimer::singleShot(0, dialog, [dialog, act = m_answers.takeFirst()] { act(*dialog); });
        }
    });
    m_dialogWatch.start(10);
    // Every table is checked against Qt's rules for models from the moment its page is first shown.
    QObject::connect(&workspace.navigation(), &ui::Navigation::pageChanged, &window, [this] {
        for (auto* view : window.findChildren<ui::RowTable*>())
            if (!view->findChild<QAbstractItemModelTester*>())
                new QAbstractItemModelTester(view->model(), view);
    });
    window.show();
    if (!session.isEmpty())
        window.openFile(session);
    settle();
}

QWidget& Desktop::findWidget(const QMetaObject& type, const QString& name, QWidget* within) const {
    for (QWidget* widget : within->findChildren<QWidget*>())
        if (type.cast(widget) && isNamed(*widget, name))
            return *widget;
    qFatal("no %s named %s is visible", type.className(), qPrintable(name));
}

bool Desktop::shows(const QString& name) const {
    return std::ranges::any_of(window.findChildren<QWidget*>(),
                               [&](const QWidget* widget) { return isNamed(*widget, name); });
}

QString Desktop::visibleText() const {
    QStringList parts;
    for (const QWidget* widget : window.findChildren<QWidget*>()) {
        if (const auto* label = qobject_cast<const QLabel*>(widget); label && label->isVisible())
            parts << label->text();
        if (const auto* browser = qobject_cast<const QTextBrowser*>(widget); browser && browser->isVisible())
            parts << browser->toPlainText().remove(ui::RichText::joiner);
    }
    return parts.join('\n');
}

void Desktop::settle() {
    QCoreApplication::processEvents();
    if (workspace.navigation().page() == ui::Page::Debugger)
        QVERIFY(QTest::qWaitFor([this] { return !window.isBusy(); }, patienceMilliseconds));
    else if (!workspace.session().isLive())
        QVERIFY(QTest::qWaitFor([this] { return !workspace.isBusy(); }, patienceMilliseconds));
    QCoreApplication::processEvents();
}

void Desktop::waitForEndOfTrace() {
    QVERIFY(QTest::qWaitFor([this] { return !workspace.session().isLive(); }, patienceMilliseconds));
    settle();
}

void Desktop::click(const QString& name, QWidget* within) {
    QTest::mouseClick(&find<QAbstractButton>(name, within), Qt::LeftButton);
    if (!within)
        settle();
}

void Desktop::clickTab(const QString& title) {
    auto& tabs = find<QTabBar>("Tabs");
    for (int index = 0; index < tabs.count(); ++index)
        if (tabs.isTabVisible(index) && tabs.tabText(index).startsWith(title)) {
            QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(index).center());
            return settle();
        }
    QFAIL(qPrintable("no tab " + title));
}

void Desktop::clickLink(const QString& text) {
    const QRegularExpression words(QRegularExpression::escape(text)
                                       .replace("\\ ", "[ \\x{a0}]")
                                       .replace(':', QString(':') + ui::RichText::joiner + '?'),
                                   QRegularExpression::CaseInsensitiveOption);
    for (auto* browser : window.findChildren<QTextBrowser*>()) {
        QTextCursor found = browser->document()->find(words);
        while (!found.isNull() && !found.charFormat().isAnchor())
            found = browser->document()->find(words, found);
        if (found.isNull() || !browser->isVisible())
            continue;
        found.setPosition(found.selectionStart() + 1);
        browser->setTextCursor(found);
        browser->ensureCursorVisible();
        QTest::mouseClick(browser->viewport(), Qt::LeftButton, {}, browser->cursorRect().center());
        return settle();
    }
    QFAIL(qPrintable("no link " + text + " in:\n" + visibleText()));
}

void Desktop::clickCell(const QString& name, int row, const QString& column) {
    constexpr int intoText = 30;
    ui::RowTable& view = table(name);
    const QModelIndex index = view.model()->index(row, columnTitled(view, column));
    view.scrollTo(index);
    const QRect area = view.visualRect(index);
    QTest::mouseClick(view.viewport(), Qt::LeftButton, {}, {area.left() + intoText, area.center().y()});
    settle();
}

void Desktop::clickHeader(const QString& name, const QString& column) {
    QHeaderView* header = table(name).horizontalHeader();
    QTest::mouseClick(header->viewport(), Qt::LeftButton, {},
                      {header->sectionViewportPosition(columnTitled(table(name), column)) + 20, 8});
    settle();
}

QString Desktop::cell(const QString& name, int row, const QString& column) {
    return table(name).model()->index(row, columnTitled(table(name), column)).data().toString();
}

void Desktop::press(const QKeySequence& keys) {
    window.activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window));
    QTest::keySequence(window.focusWidget() ? window.focusWidget() : &window, keys);
    settle();
}

void Desktop::type(const QString& field, const QString& text, QWidget* within) {
    QWidget& widget = find(field, within);
    QTest::keySequence(&widget, QKeySequence::SelectAll);
    QTest::keyClick(&widget, Qt::Key_Delete);
    QTest::keyClicks(&widget, text);
}

void Desktop::chooseInMenu(const QStringList& path) {
    QWidget* menu = window.menuBar();
    for (const QString& step : path) {
        const QList<QAction*> actions = menu->actions();
        const auto action = std::ranges::find_if(
            actions, [&](const QAction* a) { return a->text().remove('&').startsWith(step); });
        QVERIFY2(action != actions.end() && (*action)->isEnabled(), qPrintable(step));
        QMenu* next = QMenu::menuInAction(*action);
        const auto* bar = qobject_cast<QMenuBar*>(menu);
        QTest::mouseClick(
            menu, Qt::LeftButton, {},
            (bar ? bar->actionGeometry(*action) : static_cast<QMenu*>(menu)->actionGeometry(*action))
                .center());
        QVERIFY(QTest::qWaitFor([next] { return !next || next->isVisible(); }));
        menu = next;
    }
    settle();
}

void Desktop::drop(const QString& file) {
    QMimeData data;
    data.setUrls({QUrl::fromLocalFile(file)});
    QDragEnterEvent enter(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QVERIFY(enter.isAccepted());
    QDropEvent dropped(window.rect().center(), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &dropped);
    settle();
}

void Desktop::trace(const QString& commandLine) {
    inNextDialog([this, commandLine](QDialog& dialog) {
        type("Program", commandLine, &dialog);

        QTest::keyClick(&dialog, Qt::Key_Return);
    });
    press({"Ctrl+T"});
}

void Desktop::inNextDialog(std::function<void(QDialog&)> act) {
    m_answers << std::move(act);
}

void Desktop::answerNextDialog(const QString& button) {
    inNextDialog([this, button](QDialog& dialog) { click(button, &dialog); });
}

void Desktop::saveInNextDialog(const QString& file, const std::function<void(QDialog&)>& choose) {
    inNextDialog([=, this](QDialog& dialog) {
        find<QLineEdit>("File", &dialog).setText(file);
        if (choose)
            choose(dialog);
        QPushButton* save = dialog.findChild<QDialogButtonBox*>()->button(QDialogButtonBox::Save);
        QTRY_VERIFY(save->isEnabled());
        QTest::mouseClick(save, Qt::LeftButton);
    });
}

void Desktop::pickInNextDialog(const QString& file) {
    inNextDialog([file](QDialog& dialog) {
        auto* name = dialog.findChild<QLineEdit*>("fileNameEdit");
        name->setText(file);
        QTest::keyClick(name, Qt::Key_Return);
    });
}

} // namespace clscope::test
