#include "core/model/loader.h"
#include "tests/support/project.h"
#include "tests/window/desktop.h"
#include "ui/state/page.h"
#include "ui/state/sessions.h"

#include "core/session/attachments.h"
#include <QInputDialog>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QRadioButton>
#include <QTreeWidget>
#include <Qsci/qsciscintilla.h>

using namespace clscope;
using namespace clscope::test;
using session::Part;

/// Notes, bookmarks, and what the Save dialog puts in a file.
class SharingTest : public QObject {
    Q_OBJECT

    static void write(Desktop& app, const QKeySequence& keys, const QString& text) {
        app.inNextDialog([text](QDialog& dialog) {
            static_cast<QInputDialog&>(dialog).setTextValue(text);
            dialog.accept();
        });
        app.press(keys);
    }

    /// Ticks it, and waits until the dialog shows that it holds `text`.
    static void tick(Desktop& app, QDialog& dialog, Part part, const QString& text) {
        auto& parts = app.find<QListWidget>("Parts", &dialog);
        parts.setCurrentRow(static_cast<int>(part));
        parts.currentItem()->setCheckState(Qt::Checked);
        QTRY_VERIFY(app.find<QPlainTextEdit>("What the part holds", &dialog).toPlainText().contains(text));
    }

    static void chooseExtent(QDialog& dialog, const QString& words) {
        for (QRadioButton* choice : dialog.findChildren<QRadioButton*>())
            if (choice->text().remove('&').contains(words))
                choice->click();
    }

    static void clickNote(Desktop& app, int row) {
        auto& list = app.find<QTreeWidget>("Notes and bookmarks");
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {},
                          list.visualItemRect(list.topLevelItem(row)).center());
        app.settle();
    }

private slots:
    void aColleagueSeesTheNotesAndTheSource() {
        const Project project("handed-on", "1");
        const QString copy = scratchPath("handed-on.clscope");
        model::TimeRange range;
        {
            Desktop app(project.session({"--check-kernels"}));
            app.clickLink("out-of-bounds");
            write(app, {"Ctrl+M"}, "<b>Only</b> with 64 items");
            VERIFY_CONTAINS(app.window.windowTitle(), "unsaved");
            app.workspace.navigation().setRange(range = {1000, app.workspace.model().end / 2});
            write(app, {"Ctrl+Shift+B"}, "first half");
            app.answerNextDialog("Cancel");
            QVERIFY(!app.window.close());
            app.saveInNextDialog(copy,
                                 [&](QDialog& dialog) { tick(app, dialog, Part::Source, "// LAUNCH"); });
            app.press({"Ctrl+S"});
            QVERIFY(app.window.close());
        }
        project.remove();
        Desktop app(copy);
        VERIFY_CONTAINS(app.visibleText(), "carries 1 note, 1 bookmark and");
        QCOMPARE(app.find<QTreeWidget>("Notes and bookmarks").topLevelItem(0)->text(0),
                 "<b>Only</b> with 64 items");
        clickNote(app, 0);
        QCOMPARE(app.workspace.navigation().page(), ui::Page::Findings);
        VERIFY_CONTAINS(app.visibleText(), "// LAUNCH");
        clickNote(app, 1);
        QCOMPARE(app.workspace.navigation().range(), range);
        app.click("Remove");
        QVERIFY(app.workspace.session().attachments().bookmarks.empty());

        const int line = lineOf("tests/programs/joins_files.c", "// LAUNCH");
        app.clickLink(QString("main.c:%1").arg(line));
        VERIFY_CONTAINS(app.find<QsciScintilla>("Source").text(line - 1), "// LAUNCH");
        VERIFY_CONTAINS(app.visibleText(), "the lines that the session carries");
    }

    void outputAndSourceGoInOnlyWhenChosen() {
        Desktop app;
        app.trace("sh -c 'echo secret; exec $0' " + mistakeProgram("event_leak_in_loop"));
        app.waitForEndOfTrace();
        const QString bare = scratchPath("bare.clscope"), full = scratchPath("full.clscope");
        app.saveInNextDialog(bare);
        app.press({"Ctrl+S"});
        const model::Attachments none = model::load(bare.toStdString()).attachments;
        QVERIFY(none.output.pieces.empty() && none.source.empty());

        app.saveInNextDialog(full, [&](QDialog& dialog) { tick(app, dialog, Part::Output, "secret"); });
        app.press({"Ctrl+S"});
        const QString again = scratchPath("again.clscope");
        app.saveInNextDialog(again);
        app.press({"Ctrl+S"});
        app.window.openFile(again);
        app.settle();
        app.press({"Ctrl+J"});
        VERIFY_CONTAINS(app.find<QPlainTextEdit>("Output").toPlainText(), "secret");
    }

    void aTrimmedCopyIsSmallerAndLeavesTheSessionAlone() {
        const QString whole = record({mistakeProgram("program_rebuilt_in_loop")}).session;
        const QString part = scratchPath("part.clscope");
        Desktop app(whole);
        const model::Model& model = app.workspace.model();
        app.workspace.navigation().setRange({model[model::CallId(model.calls.size() / 2)].start, model.end});
        app.saveInNextDialog(part, [](QDialog& dialog) { chooseExtent(dialog, "time range"); });
        app.press({"Ctrl+S"});
        QVERIFY(model::load(part.toStdString()).callCount < model.callCount);
        VERIFY_CONTAINS(app.visibleText(), "of the run's");

        app.saveInNextDialog(whole, [](QDialog& dialog) { chooseExtent(dialog, "time range"); });
        app.press({"Ctrl+S"});
        VERIFY_CONTAINS(app.visibleText(), "a trimmed copy would replace");
        QCOMPARE(model::load(whole.toStdString()).callCount, model.callCount);
    }
};

CLSCOPE_WINDOW_TEST(SharingTest)
#include "sharing_test.moc"
