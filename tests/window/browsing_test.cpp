#include "core/base/files.h"
#include "tests/window/desktop.h"
#include "ui/charts/histogram.h"
#include "ui/source/code_editor.h"
#include "ui/state/page.h"
#include "ui/state/theme.h"
#include "ui/window/pages.h"

#include <QClipboard>
#include <QComboBox>
#include <QDialog>
#include <QDockWidget>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QScrollBar>
#include <QTextBrowser>

using namespace clscope;
using namespace clscope::test;
using ui::Page;

/// Finding one's way through a recorded session.
class BrowsingTest : public QObject {
    Q_OBJECT

    QString m_heat;
    QString m_faulty;

    static int heatLine(const QString& marker) { return lineOf("tests/programs/heat.c", marker); }

    static int shownLine(Desktop& app) {
        int line = 0;
        int column = 0;
        app.find<QsciScintilla>("Source").getCursorPosition(&line, &column);
        return line + 1;
    }

    static void filterBy(Desktop& app, const QString& words) {
        app.press({"Ctrl+F"});
        app.type("Filter", words);
        QTRY_COMPARE(app.workspace.navigation().filter().text, words.toStdString());
        app.settle();
    }

private slots:
    void initTestCase() {
        m_heat = record({programPath("heat")}).session;
        m_faulty = record({programPath("two_queues"), "2", "faulty"}).session;
    }

    void aLeakLeadsToItsLineAndItsObjectAndBack() {
        Desktop app(m_heat);
        VERIFY_CONTAINS(app.visibleText(), "exited with status 0");
        app.clickLink("leak");
        QCOMPARE(app.workspace.navigation().page(), Page::Findings);
        VERIFY_CONTAINS(app.find<QListWidget>("Findings").selectedItems().at(0)->text(), "12 buffers");
        VERIFY_CONTAINS(app.visibleText(), "cl_mem sums = make_grid");

        const int caller = heatLine("cl_mem sums = make_grid");
        app.clickLink(QString("heat.c:%1").arg(caller));
        QCOMPARE(shownLine(app), caller);

        app.clickLink("buffer 3");
        VERIFY_CONTAINS(app.visibleText(), "The program holds 1 reference");
        app.clickLink("Show them all in Calls");
        QCOMPARE(app.rowCount("Calls"), 4);
        QCOMPARE(app.cell("Calls", 3, "Call"), "clEnqueueReadBuffer");

        app.press({"Alt+Left"});
        QCOMPARE(app.workspace.navigation().page(), Page::Findings);
        QVERIFY(app.workspace.navigation().filter().empty());
        app.click("Back");
        app.click("Back");
        QCOMPARE(app.workspace.navigation().page(), Page::Summary);
        QVERIFY(!app.workspace.navigation().canGoBack());
        for (int step = 0; step < 3; ++step)
            QTest::mouseClick(app.window.centralWidget(), Qt::ForwardButton);
        app.settle();
        QCOMPARE(app.rowCount("Calls"), 4);
        app.click("Object");
        QCOMPARE(app.rowCount("Calls"), app.workspace.model().calls.size());
    }

    void theInspectorSaysWhoReleasedAnObject() {
        Desktop app(record({programPath("heat"), "--resize"}, {"--sanitize"}).session);
        app.clickLink("use-after-release");
        app.clickLink("buffer 1");
        VERIFY_CONTAINS(app.visibleText(), QString("It was released by clReleaseMemObject at heat.c:%1")
                                               .arg(heatLine("clReleaseMemObject(grids[0])")));

        auto& plot = app.find<ui::Chart>("Reference count");
        const ui::Interval life = plot.xRange();
        QTest::mouseClick(&plot.canvas(), Qt::LeftButton, {}, plot.positionOf((life.from + life.to) / 2));
        app.settle();
        VERIFY_CONTAINS(app.visibleText(), "Valid at");
    }

    void aLingeringObjectNamesWhatKeepsIt() {
        Desktop app(m_heat);
        app.click("Objects");
        QTest::keyClicks(&app.find<QComboBox>("State"), "L");
        app.settle();
        QCOMPARE(app.rowCount("Objects"), 1);
        app.clickCell("Objects", 0, "Object");
        VERIFY_CONTAINS(app.visibleText(), "Lingering at the end");
        VERIFY_CONTAINS(app.visibleText(), "buffer 3 (sums, 4 MiB) and 11 more");
    }

    void oneFilterDrivesEveryTable() {
        Desktop app(m_heat);
        filterBy(app, "COLUMN_sums -SetKernelArg");
        app.press({"Ctrl+4"});
        QCOMPARE(app.rowCount("Calls"), 14); // Its creation, 12 launches and its release.
        app.press({"Ctrl+7"});
        QCOMPARE(app.rowCount("Kernels"), 1);
        app.press({"Ctrl+5"});
        QCOMPARE(app.cell("Objects", 0, "Object"), "kernel 2 (column_sums)");
        app.press({"Ctrl+8"});
        QCOMPARE(app.rowCount("Transfers"), 0);

        filterBy(app, "buffer 4");
        QCOMPARE(app.rowCount("Transfers"), 1);
        QCOMPARE(app.cell("Transfers", 0, "Size"), "4 MiB");
        VERIFY_CONTAINS(app.cell("Transfers", 0, "Bandwidth"), "B/s");
        filterBy(app, QString("heat.c:%1").arg(heatLine("clEnqueueReadBuffer")));
        QCOMPARE(app.rowCount("Transfers"), 12);

        const model::Model& model = app.workspace.model();
        const Nanoseconds read = model[model[model::CommandId(app.table("Transfers").rows()[2])].call].start;
        app.press({"Ctrl+Shift+F"});
        app.workspace.navigation().setRange({read + 1, read + 2});
        app.press({"Ctrl+4"});
        QCOMPARE(app.rowCount("Calls"), 1); // It began before the range, and was still in progress.
        app.click("Time range");
        QCOMPARE(app.rowCount("Calls"), model.calls.size());
    }

    void callsSortCopyAndLink() {
        Desktop app(m_heat);
        const model::Model& model = app.workspace.model();
        app.click("Calls");
        app.clickHeader("Calls", "Duration");
        const query::Rows& rows = app.table("Calls").rows();
        for (std::size_t row = 1; row < rows.size(); ++row)
            QVERIFY(model[model::CallId(rows[row - 1])].duration.ns() >=
                    model[model::CallId(rows[row])].duration.ns());

        app.clickHeader("Calls", "Call");
        app.clickCell("Calls", 0, "Time");
        app.press({"Shift+Down"});
        app.press(QKeySequence::Copy);
        const QStringList lines = QApplication::clipboard()->text().split('\n', Qt::SkipEmptyParts);
        QCOMPARE(lines.size(), 3);
        QCOMPARE(lines[1].section('\t', 1, 1), "clBuildProgram");

        app.clickCell("Calls", 1, "Object");
        QCOMPARE(model[app.workspace.navigation().selectedObject()].kind, api::ObjectKind::Buffer);
        app.clickCell("Calls", 0, "Site");
        QCOMPARE(shownLine(app), heatLine("clBuildProgram"));
    }

    void theHistogramPicksLaunches() {
        Desktop app(m_heat);
        app.click("Kernels");
        app.clickHeader("Kernels", "Launches");
        QCOMPARE(app.cell("Kernels", 0, "Launches"), "120");
        app.clickCell("Kernels", 0, "Kernel");
        QCOMPARE(app.rowCount("Launches"), 120);

        auto& histogram = app.find<ui::Histogram>("Device times");
        const ui::Curve bins = histogram.curves().at(0);
        const qsizetype tallest = std::ranges::max_element(bins.y) - bins.y.begin();
        QTest::mouseClick(&histogram.canvas(), Qt::LeftButton, {},
                          histogram.positionOf((bins.x[tallest] + bins.x[tallest + 1]) / 2));
        app.settle();
        QCOMPARE(app.rowCount("Launches"), bins.y[tallest]);
        QCOMPARE(app.rowCount("Kernels"), 2);
        app.click("Calls");
        QCOMPARE(app.rowCount("Calls"), bins.y[tallest]);
    }

    void failuresAreGroupedAndMarked() {
        Desktop app(m_faulty);
        app.click("Findings");
        app.clickTab("Failed calls");
        QCOMPARE(app.rowCount("Errors"), 1);
        const QString code = app.cell("Errors", 0, "Error");
        app.clickCell("Errors", 0, "Count");
        QCOMPARE(app.cell("Calls", 0, "Result"), code);
        QCOMPARE(app.workspace.navigation().selectedCall(), app.workspace.model().failedCalls.at(0));
        app.click("Calls");
        QCOMPARE(app.cell("Calls", app.table("Calls").currentIndex().row(), "Result"), code);
        QTest::keyClick(&app.find("Failed only"), Qt::Key_Space);
        app.settle();
        QCOMPARE(app.rowCount("Calls"), 1);
    }

    void aBuildLogIsTiedToItsLines() {
        Desktop app(record({mistakeProgram("build_error_undeclared_name")}).session);
        app.clickLink("build-failure");
        app.clickLink("line 3");
        QCOMPARE(shownLine(app), 3);
        VERIFY_CONTAINS(app.find<QsciScintilla>("Source").annotation(2), "undeclared identifier 'result'");
        VERIFY_CONTAINS(app.find<QPlainTextEdit>("Build log").toPlainText(), "error");
    }

    void aSourceFromAnotherMachineIsLocatedOnce() {
        const QString root = scratchPath("checkout");
        QVERIFY(QDir().mkpath(root + "/src") && QDir().mkpath(root + "/lib"));
        writeFile(root.toStdString() + "/src/main.c", "one\ntwo\n");
        writeFile(root.toStdString() + "/lib/grid.c", "three\n");
        Desktop app(m_heat);
        emit app.workspace.sourceRequested({.file = "/elsewhere/project/src/main.c", .line = 2});
        VERIFY_CONTAINS(app.visibleText(), "is not on this machine");
        app.pickInNextDialog(root + "/src/main.c");
        app.click("Locate…");
        QCOMPARE(shownLine(app), 2);
        emit app.workspace.sourceRequested({.file = "/elsewhere/project/lib/grid.c", .line = 1});
        QCOMPARE(app.find<QsciScintilla>("Source").text(), "three\n");
    }

    void aDamagedFileGivesABannerAndLosesNothing() {
        Desktop app;
        const QString cut = scratchPath("<b>cut.clscope");
        const std::string whole = readFile(m_heat.toStdString(), 1 << 30);
        writeFile(cut.toStdString(), whole.substr(0, whole.size() - 20));
        app.drop(cut);
        VERIFY_CONTAINS(app.visibleText(), "only its good part is shown");
        QVERIFY(app.workspace.model().callCount > 0);

        app.drop(sourcePath("CMakeLists.txt"));
        VERIFY_CONTAINS(app.visibleText(), "not a clscope session");
        QCOMPARE(app.workspace.session().file(), cut);
    }

    void theMenuExports() {
        Desktop app(m_heat);
        const QString report = scratchPath("report.html");
        app.pickInNextDialog(report);
        app.chooseInMenu({"File", "Export", "HTML"});
        VERIFY_CONTAINS(readFile(report.toStdString(), 1 << 30), "column_sums");

        app.click("Kernels");
        const QString picture = scratchPath("times.png");
        app.pickInNextDialog(picture);
        app.chooseInMenu({"File", "Export", "Device times"});
        QVERIFY(QImage(picture).width() > 300);
    }

    void theLayoutAndTheThemeOutlastTheWindow() {
        {
            Desktop app(m_heat);
            app.click("Calls");
            app.clickCell("Calls", 5, "Time");
            auto* inspector = app.window.findChild<QDockWidget*>("Inspector");
            app.window.addDockWidget(Qt::LeftDockWidgetArea, inspector);
            app.chooseInMenu({"View", "Theme", "Dark"});
            QVERIFY(app.window.close());
        }
        ui::theme::apply(ui::theme::Scheme::Light);
        Desktop app(m_heat, true);
        QVERIFY(ui::theme::isDark());
        auto* inspector = app.window.findChild<QDockWidget*>("Inspector");
        QCOMPARE(app.window.dockWidgetArea(inspector), Qt::LeftDockWidgetArea);
        app.chooseInMenu({"View", "Layout", "Reset"});
        QCOMPARE(app.window.dockWidgetArea(inspector), Qt::RightDockWidgetArea);
    }

    void everyPageFitsASmallScreen() {
        Desktop app(m_faulty);
        app.click("Calls");
        app.clickCell("Calls", 5, "Site");
        for (const ui::PageInfo& info : ui::allPages()) {
            app.chooseInMenu({"Go", (info.isInSidebar() ? "" : "    ") + QString(info.title)});
            QCOMPARE(app.workspace.navigation().page(), info.page);
            const QSize least = app.window.minimumSizeHint();
            QVERIFY2(least.width() <= 1366 && least.height() <= 700, info.title);
        }
    }

    void everyPageHasAKeyAndHelpListsThemAll() {
        Desktop app(m_faulty);
        QString sheet;
        app.inNextDialog([&](QDialog& dialog) {
            sheet = dialog.findChild<QLabel*>()->text();
            dialog.reject();
        });
        app.press({"F1"});
        for (const ui::PageInfo& info : ui::allPages()) {
            if (*info.shortcut == 0)
                continue;
            app.press({info.shortcut});
            QCOMPARE(app.workspace.navigation().page(), info.page);
            VERIFY_CONTAINS(sheet, info.shortcut);
        }
        VERIFY_CONTAINS(sheet, "Ctrl+N"); // One of the lab's.

        app.press({"Ctrl+L"});
        auto* editor = app.window.centralWidget()->findChild<QsciScintilla*>();
        editor->setFocus();
        app.answerNextDialog("Cancel");
        app.press({"Ctrl+T"});
        QVERIFY(!app.awaitsDialog());

        app.chooseInMenu({"Help", "Manual"});
        VERIFY_CONTAINS(app.visibleText(), "Rebuild");
    }

    void aNumberIsNeverCutShort() {
        ui::Workspace workspace;
        const QString number = "123,456,789,012,345,678";
        ui::RowTable table(workspace, {{"N", 3, ui::TableColumn::Kind::Number}, {"Text"}},
                           [&](std::uint32_t, int) { return ui::Cell{number}; });
        table.show();
        table.setSmallRows(1);
        QTRY_VERIFY(table.columnWidth(0) > table.fontMetrics().horizontalAdvance(number));
    }

    void aLongNumberTakesItsRoomFromTheColumnThatStretches() {
        ui::Workspace workspace;
        const QString number = "123,456,789,012,345,678";
        ui::RowTable table(workspace,
                           {{.title = "Name", .stretches = true}, {"N", 3, ui::TableColumn::Kind::Number}},
                           [&](std::uint32_t, int) { return ui::Cell{number}; });
        table.resize(600, 200);
        table.show();
        table.setSmallRows(1);
        QTRY_VERIFY(table.columnWidth(1) > table.fontMetrics().horizontalAdvance(number));
        QCOMPARE(table.columnWidth(0) + table.columnWidth(1), table.viewport()->width());
    }

    void aHundredMillionRowsScroll() {
        constexpr std::uint32_t count = 100'000'000;
        ui::Workspace workspace;
        ui::RowTable table(workspace, {{"Row"}},
                           [](std::uint32_t index, int) { return ui::Cell{QString::number(index)}; });
        table.show();
        table.setRows({0, count});
        const auto topText = [&] { return table.indexAt({5, 5}).data().toUInt(); };
        QTest::keyClick(&table, Qt::Key_End);
        QCOMPARE(table.currentIndex().data().toUInt(), count - 1);

        QScrollBar& bar = *table.verticalScrollBar()->findChild<QScrollBar*>();
        bar.setValue(count / 2);
        QCOMPARE(topText(), count / 2);
        // Page after page, across the edge of the window of rows.
        table.mark(count / 2);
        std::uint32_t last = count / 2;
        const std::uint32_t page = bar.pageStep();
        while (last < count / 2 + ui::RowModel::windowRows) {
            QTest::keyClick(&table, Qt::Key_PageDown);
            const std::uint32_t now = table.currentIndex().data().toUInt();
            QVERIFY(now > last && now <= last + page + 1);
            last = now;
        }
        QVERIFY(topText() <= last && last < topText() + page + 1);
    }

    void focusingATableChoosesNothing() {
        Desktop app(m_faulty);
        app.click("Findings");
        app.clickTab("Failed calls");
        ui::RowTable& errors = app.table("Errors");
        QFocusEvent focus(QEvent::FocusIn, Qt::TabFocusReason);
        QApplication::sendEvent(&errors, &focus);
        QVERIFY(!app.workspace.navigation().selectedCall());
        QTest::keyClick(&errors, Qt::Key_Down);
        QCOMPARE(app.workspace.navigation().selectedCall(), app.workspace.model().failedCalls.at(0));
    }

    void failedCallsHaveATabOnlyIfThereAreAny() {
        Desktop app(record({programPath("two_queues"), "2", "clean"}).session);
        app.press({"Ctrl+9"});
        QCOMPARE(app.workspace.navigation().page(), Page::Findings);
        QVERIFY(!app.shows("Tabs") && !app.shows("Errors"));
        app.drop(m_faulty);
        app.click("Findings");
        app.clickTab("Failed calls (1)");
        VERIFY_CONTAINS(app.visibleText(), "1 call failed");
    }

    void everyReleasedViewOpensItsContent() {
        for (const auto& [name, content] :
             QList<std::pair<QString, QString>>{{"errors", "Errors"},
                                                {"transfers", "Transfers"},
                                                {"callers", "Flame graph"},
                                                {"memory", "By line"},
                                                {"objects", "Objects"},
                                                {"kernels", "Launches"},
                                                {"profile", "Kernel source"},
                                                {"devices", "Save these devices…"}}) {
            const auto pages = ui::allPages();
            const auto info = std::ranges::find_if(
                pages, [&name = name](const ui::PageInfo& one) { return name == one.name; });
            QVERIFY2(info != pages.end(), qPrintable(name));
            Desktop app;
            app.window.openFile(m_faulty, info->page);
            app.settle();
            QVERIFY2(app.shows(content), qPrintable(name));
        }
        QCOMPARE(std::ranges::count_if(ui::allPages(), &ui::PageInfo::isInSidebar), 11);
    }

    void theCommandLineDrawsAViewOrSaysWhyNot() {
        const QString gui = clscopePath() + "-gui";
        const QString picture = scratchPath("window.png");
        QCOMPARE(run({gui, m_heat, "--view", "kernels", "--screenshot", picture}).status, 0);
        QCOMPARE(QImage(picture).size(), QSize(1366, 768));
        const QString latin =
            R"(name=$(printf '%s/caf\351.clscope' "$3"); cp "$1" "$name" && "$0" "$name" --screenshot "$2"; s=$?; rm "$name"; exit $s)";
        QCOMPARE(run({"sh", "-c", latin, gui, m_heat, picture, QFileInfo(picture).path()}).status, 0);
        for (const auto& [arguments, cause] : QList<std::pair<QStringList, QString>>{
                 {{gui, "--view", "nope"}, "no view 'nope'"},
                 {{gui, "missing.clscope"}, "missing.clscope"},
                 {{gui, sourcePath("CMakeLists.txt"), "--screenshot", picture}, "not a clscope session"}}) {
            const Finished finished = run(arguments);
            QCOMPARE(finished.status, 2);
            VERIFY_CONTAINS(finished.err, cause);
            QCOMPARE(finished.err.count('\n'), 1);
        }
    }
};

CLSCOPE_WINDOW_TEST(BrowsingTest)
#include "browsing_test.moc"
