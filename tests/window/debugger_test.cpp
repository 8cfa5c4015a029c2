// From a wrong value or a finding to its line, and from there to a fix, without leaving the window.
#include "tests/debug/asking.h"
#include "tests/window/desktop.h"
#include "ui/arrays/array_viewer.h"
#include "ui/views/debugger/value_editor.h"

#include <QComboBox>
#include <QLineEdit>
#include <QSlider>
#include <QTableView>
#include <QTreeWidget>
#include <Qsci/qsciscintilla.h>

using namespace clscope;
using namespace clscope::test;

namespace {

/// A window, with the moves that are particular to the debugger.
struct Debugging : Desktop {
    using Desktop::Desktop;

    void enter(const QString& field, const QString& text) {
        type(field, text);
        QTest::keyClick(&find(field), Qt::Key_Return);
        settle();
    }

    /// Walks back on the Data page to the last launch of that kernel, and chooses an argument.
    void showData(const QString& kernel, int argument) {
        press({"Ctrl+D"});
        for (int launches = 0; launches < 20 && find<QComboBox>("Kernel").currentText() != kernel; ++launches)
            click("The launch before");
        clickCell("Arguments", argument, "Argument");
    }

    ui::ArrayViewer& viewer() {
        for (QWidget* widget : window.findChildren<QWidget*>())
            if (auto* found = dynamic_cast<ui::ArrayViewer*>(widget); found && found->isVisible())
                return *found;
        qFatal("no array is shown");
    }

    void explain(const QString& element) {
        QTRY_VERIFY(viewer().isReady());
        enter("Go to", element);
        click("Explain this value");
    }

    void debug(const QString& launch, const QString& item) {
        press({"Ctrl+B"});
        enter("Launch", launch);
        enter("Work-item", item);
    }

    QTreeWidgetItem* row(const QString& tree, const QString& start) {
        return find<QTreeWidget>(tree).findItems(start, Qt::MatchStartsWith | Qt::MatchRecursive).value(0);
    }

    void follow(const QString& origin) {
        const QTreeWidgetItem* item = row("Origins", origin);
        QVERIFY2(item, qPrintable(origin));
        QTest::mouseClick(item->treeWidget()->viewport(), Qt::LeftButton, {},
                          item->treeWidget()->visualItemRect(item).center());
        settle();
    }

    QString variable(const QString& name) {
        const QTreeWidgetItem* item = row("Variables", name);
        return item ? item->text(1) : "none";
    }

    QsciScintilla& editor() { return find<QsciScintilla>("Kernel source"); }
    QString frame() { return find<QComboBox>("Call stack").currentText(); }

    void edit(const QString& old, const QString& fresh) {
        QVERIFY(editor().findFirst(old, false, true, false, true));
        editor().replace(fresh);
        settle();
    }

    void runWithEdit() {
        inNextDialog([](QDialog& dialog) { dialog.accept(); });
        click("Run the program with it");
        QTRY_VERIFY(!awaitsDialog());
        waitForEndOfTrace();
    }
};

QString frameAt(const QString& function, const QString& marker) {
    return QString("%1, pipeline.cl:%2").arg(function).arg(kernelLine(marker));
}

/// A folder with a copy of the kernels, in which `old` is replaced.
QString kernelsWith(const QString& name, const QString& old = {}, const QString& fresh = {}) {
    for (const QString file : {"/pipeline.cl", "/pipeline.clh"}) {
        QString text = asText(readFile(sourcePath("tests/debug" + file).toStdString(), 1 << 20));
        scratchFile(name + file, (old.isEmpty() ? text : text.replace(old, fresh)).toStdString());
    }
    return scratchPath(name);
}

} // namespace

class DebuggerTest : public QObject {
    Q_OBJECT

private slots:
    void eachClickLeadsToTheNextWriter() {
        Debugging app(pipelineSession());
        app.showData("mirror", 1);
        VERIFY_CONTAINS(app.visibleText(), "changed out");
        app.explain("5");
        QCOMPARE(app.workspace.navigation().page(), ui::Page::Debugger);
        VERIFY_CONTAINS(app.visibleText(), "mirrored[5] = 3366 was written by work-item 5");
        VERIFY_CONTAINS(app.visibleText(), "The replay is identical");
        QCOMPARE(app.frame(), frameAt("mirror", "mirrors"));

        app.follow("tile[58] = 3366");
        QCOMPARE(app.frame(), frameAt("mirror", "fills the tile"));
        QCOMPARE(app.variable("l"), "58");
        app.follow("in[58]");
        VERIFY_CONTAINS(app.visibleText(), "was copied by clEnqueueCopyBuffer");
        QCOMPARE(app.frame(), frameAt("squares", "stores a square"));
        app.follow("in[58]");
        VERIFY_CONTAINS(app.visibleText(), "came from the host, by clEnqueueWriteBuffer at pipeline.cpp");

        app.press({"Ctrl+["});
        QCOMPARE(app.frame(), frameAt("mirror", "fills the tile"));
        app.click("Local memory");
        QTRY_VERIFY(app.visibleText().contains("tile"));
    }

    void keysStepBothWaysAndToANeighbour() {
        Debugging app(pipelineSession());
        app.debug("move:2", "8");
        app.editor().setFocus();
        app.editor().setCursorPosition(kernelLine("calls push") - 1, 0);
        app.press({"F9"});
        QCOMPARE(app.variable("steps"), "[17, 18, 19]");
        QCOMPARE(app.variable("mine"), "in + 17");
        app.press({"F11"});
        app.press({"F10"});
        QCOMPARE(app.frame(), frameAt("push", "pushes"));
        app.press({"F8"});
        QCOMPARE(app.frame(), frameAt("push", "pushes"));
        QCOMPARE(app.variable("by"), "21");
        app.press({"Ctrl+Shift+F11"});
        QCOMPARE(app.frame(), frameAt("move", "calls push"));
        app.press({"F10"});
        QCOMPARE(app.frame(), frameAt("move", "stores a body"));
        app.editor().setCursorPosition(kernelLine("fills the array") - 1, 0);
        app.press({"Ctrl+F9"});
        QCOMPARE(app.variable("k"), "2");

        app.enter("Work-item", "32");
        VERIFY_CONTAINS(app.visibleText(), "0 to 31");
    }

    void theSliderCoversALongLifeAndRoundsMakeATable() {
        Debugging app(pipelineSession());
        app.debug("long_sum:1", "1");
        app.find<QSlider>("Step").setValue(3 * 900'000 + 4);
        app.settle();
        QCOMPARE(app.variable("k"), "900000");

        app.debug("collatz:1", "5");
        app.find<QSlider>("Step").setValue(3);
        app.click("Loop");
        const QAbstractItemModel& rounds = *app.find<QTableView>("Rounds").model();
        QStringList values;
        for (int round = 0; round < rounds.rowCount(); ++round)
            values << rounds.index(round, 0).data().toString();
        QCOMPARE(values.join(' '), "3 10 5 16 8 4 2 1");
    }

    void aConditionListsWorkItemsAndLeadsToTheMoment() {
        Debugging app(pipelineSession());
        app.debug("collatz:1", "0");
        app.editor().setCursorPosition(kernelLine("a round") - 1, 0);
        app.click("All work-items");
        app.find<QComboBox>("Question").setCurrentText("Ever true");
        app.enter("Expression", "n == 52 && get_global_id(0) < 10");
        VERIFY_CONTAINS(app.visibleText(), "in 2 of 128 work-items");
        QTRY_VERIFY(app.viewer().isReady());
        app.enter("Go to", "8");
        app.click("Go to this work-item");
        app.click("Values");
        QCOMPARE(app.variable("rounds"), "8");
    }

    void anArgumentLeadsToTheHostsLine() {
        const char* source = "kernel void k(global int* a, global int* b, int n) { a[0] = b[n - 1]; }";
        Debugging app(record({programPath("given_source"), "plain", source}, {"--contents"}).session);
        app.debug("k:1", "0");
        app.press({"F10"});
        QVERIFY(app.row("Origins", "b["));
        app.row("Origins", "b[")->setExpanded(true);
        app.follow("index n");
        VERIFY_CONTAINS(app.visibleText(), "by clSetKernelArg. It was set for the launch at client.h:");
        QVERIFY(app.row("Origins", "b[")->isExpanded());
    }

    void aRaceShowsBothSides() {
        const char* source = "kernel void k(global int* a, global int* b, int n) {\n"
                             "  int i = get_global_id(0);\n"
                             "  b[i] = i + 1;\n"
                             "  a[i] = i == 9 ? b[40] : 0;\n}";
        Debugging app(
            record({programPath("given_source"), "plain", source}, {"--check-kernels", "--contents"})
                .session);
        app.clickLink("data-race");
        app.clickLink("Debug this work-item");
        VERIFY_CONTAINS(app.visibleText(), "work-item 9 at line 4");
        VERIFY_CONTAINS(app.visibleText(), "work-item 40 at line 3");
        VERIFY_CONTAINS(app.visibleText(), "may differ");
        const bool isAtReader = app.variable("i") == "9";
        app.clickLink(isAtReader ? "work-item 40" : "work-item 9");
        QCOMPARE(app.variable("i"), isAtReader ? "40" : "9");
    }

    void oneClickTracesAgainForTheInputs() {
        Debugging app;
        app.trace(pipelineCommand().join(' '));
        app.waitForEndOfTrace();
        app.press({"Ctrl+B"});
        app.enter("Launch", "move:2");
        app.click("Run again to get them");
        app.waitForEndOfTrace();
        QCOMPARE(app.workspace.navigation().page(), ui::Page::Debugger);
        QCOMPARE(app.find<QLineEdit>("Launch").text(), "move:2");
        VERIFY_CONTAINS(app.visibleText(), "The replay is identical");
    }

    void anEditChangesTheValuesTheFileAndTheProgram() {
        const QString folder = kernelsWith("edited");
        Debugging app(record(pipelineCommand(folder), {"--contents"}).session);
        app.showData("mirror", 1);
        app.explain("5");
        app.edit("63 - l", "63 - nobody");
        VERIFY_CONTAINS(app.visibleText(), "undeclared identifier 'nobody'");
        const auto& beside = static_cast<ui::ValueEditor&>(app.editor()).values();
        QVERIFY(beside.size() == 1 && beside.begin()->second.isFault);
        VERIFY_CONTAINS(app.editor().text(beside.begin()->first - 1), "63 - nobody");
        VERIFY_CONTAINS(app.visibleText(), "This is from before the edit");
        app.edit("63 - nobody", "l");
        VERIFY_CONTAINS(app.visibleText(), "This is the edited kernel");
        VERIFY_CONTAINS(app.visibleText(), "It differs from the recorded output");
        app.click("Values");
        QVERIFY(app.row("Origins", "out[5] = 27"));

        app.runWithEdit();
        app.showData("mirror", 1);
        app.explain("5");
        VERIFY_CONTAINS(app.visibleText(), "mirrored[5] = 27 was written");
    }

    void anEditIsWrittenToItsFile() {
        const QString folder = kernelsWith("written");
        Debugging app(record(pipelineCommand(folder), {"--contents"}).session);
        app.debug("mirror:1", "5");
        app.edit("63 - l", "l");
        app.click("Write to file");
        QCOMPARE(run(pipelineCommand(folder)).out, "27\n");

        scratchFile("written/pipeline.cl", "// Changed elsewhere.");
        app.edit("tile[l];", "tile[0];");
        app.click("Write to file");
        QCOMPARE(readFile((folder + "/pipeline.cl").toStdString(), 100), "// Changed elsewhere.");
        VERIFY_CONTAINS(app.visibleText(), "has changed");
    }

    void anEditOutlivesAVisitToAnotherSession() {
        Debugging app(pipelineSession());
        app.debug("mirror:1", "5");
        app.edit("63 - l", "62 - l");
        app.drop(record(pipelineCommand(), {"--capture-launch", "mirror"}).session);
        app.debug("mirror:1", "5");
        QVERIFY(!app.editor().text().contains("62 - l"));
        app.click("Restore my edit");
        QVERIFY(app.editor().text().contains("62 - l"));
        VERIFY_CONTAINS(app.visibleText(), "This is the edited kernel");
    }

    void compareLeadsToTheFirstStatementThatDiffers() {
        Debugging app(pipelineSession());
        app.drop(record(pipelineCommand(kernelsWith("bad", "3 * n + 1", "n + 1")), {"--contents"}).session);
        app.press({"Ctrl+K"});
        QTRY_VERIFY(app.visibleText().contains("Its inputs were equal"));
        app.clickLink("Explain this value");
        VERIFY_CONTAINS(app.visibleText(), "n = 4, and with the kernel of");
        QCOMPARE(app.frame(), frameAt("collatz", "a round"));

        app.press({"Ctrl+K"});
        QTRY_VERIFY(app.visibleText().contains("Its inputs were equal"));
        app.clickLink("Open in lab");
        QTRY_VERIFY_WITH_TIMEOUT(!app.window.isBusy(), 60'000);
        app.click("Run");
        QTRY_VERIFY_WITH_TIMEOUT(app.visibleText().contains("out is not as expected"), 60'000);
    }

    void anExperimentIsExplainedFromTheLab() {
        Debugging app(experimentWith("lab", "kernel void k(global int* in, global int* out) {\n"
                                            "  out[63 - get_global_id(0)] = 2 * in[get_global_id(0)];\n}"));
        app.click("Run");
        QTRY_VERIFY_WITH_TIMEOUT(app.shows("Explain this value"), 60'000);
        app.explain("3");
        VERIFY_CONTAINS(app.visibleText(), "out[3] = 120 was written by work-item 60");
    }

    void aProgramFromACacheHasItsNamesAndRunsWithAnEdit() {
        const QString script = scratchFile("cached.py", R"(import numpy as np, pyopencl as cl
context = cl.create_some_context(False)
queue = cl.CommandQueue(context)
both = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=np.arange(8, dtype="i4")) for _ in "ab"]
source = "kernel void k(global int* in, global int* out, int by) { out[get_global_id(0)] = by * in[3]; }"
cl.Program(context, source).build(cache_dir=__file__ + ".cache").k(queue, (8,), None, *both, np.int32(7))
queue.finish()
)");
        const auto recorded = [&] {
            return record({"/usr/bin/python3", script}, {"--contents", "--keep-caches"},
                          {"XDG_CACHE_HOME=" + scratchPath("cache")})
                .session;
        };
        recorded();
        Debugging app(recorded());
        app.press({"Ctrl+D"});
        QCOMPARE(app.cell("Arguments", 2, "Argument"), "by");
        VERIFY_CONTAINS(app.visibleText(), "changed out");
        app.explain("2");
        QVERIFY(app.row("Origins", "out[2] = 21"));

        app.edit("in[3]", "in[4]");
        app.runWithEdit();
        app.press({"Ctrl+D"});
        app.explain("2");
        QVERIFY(app.row("Origins", "out[2] = 28"));
    }

    void structsAreFilteredSortedAndPlotted() {
        Debugging app(pipelineSession());
        app.showData("move", 0);
        QTRY_VERIFY(app.viewer().isReady());
        app.enter("Filter", "position.x > 100 && hits[1] == 2");
        QTRY_VERIFY(app.visibleText().contains("8 of 32 elements"));
        app.viewer().findChild<QComboBox*>("viewerMode")->setCurrentText("Scatter plot");
        QTRY_VERIFY(app.shows("Scatter plot"));
        app.enter("Filter", "mass > 1");
        QTRY_VERIFY(app.visibleText().contains("position.y"));
    }
};

CLSCOPE_WINDOW_TEST(DebuggerTest)
#include "debugger_test.moc"
