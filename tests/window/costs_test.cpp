#include "tests/support/run.h"
#include "tests/support/test.h"
#include "tests/window/desktop.h"
#include "ui/charts/chart.h"
#include "ui/state/page.h"
#include "ui/views/calls/flame_graph.h"
#include "ui/views/summary/bar_list.h"

#include <QComboBox>
#include <QInputDialog>
#include <QJsonDocument>
#include <QLabel>
#include <QTabBar>
#include <QTextBrowser>

using namespace clscope;
using namespace clscope::test;
using ui::Page;

/// Finding out why a program is slow, and who is responsible.
class CostsTest : public QObject {
    Q_OBJECT

    QString m_phases;

    static void chooseTab(Desktop& app, int index) {
        auto& tabs = app.find<QTabBar>("Presentation");
        QTest::mouseClick(&tabs, Qt::LeftButton, {}, tabs.tabRect(index).center());
    }

private slots:
    void initTestCase() { m_phases = record({programPath("phases")}).session; }

    void theSummaryNamesTheBottleneckAndFollowsTheFilter() {
        Desktop app(m_phases);
        VERIFY_CONTAINS(app.find<QTextBrowser>("Bottleneck").toPlainText(), "goes to host code");
        QCOMPARE(app.find<QLabel>("Kernel launches").text(), "9");

        app.workspace.navigation().setFilter({.text = "solve"});
        app.settle();
        QCOMPARE(app.find<QLabel>("Kernel launches").text(), "5");
        QCOMPARE(std::ranges::count(static_cast<ui::BarList&>(app.find("Where the time went")).items(),
                                    "Filtered out", &ui::BarList::Item::name),
                 1);
        VERIFY_CONTAINS(app.visibleText(), "None passes the filter");
        app.clickLink("WriteBuffer");
        VERIFY_CONTAINS(app.visibleText(), "clEnqueueWriteBuffer(queue, grid");
    }

    void theSummaryLeadsWithTheLoopAndAClickGoesToAnIteration() {
        Desktop app(record({programPath("long_loops"), "uneven-steps", "300", "200"}).session);
        VERIFY_CONTAINS(app.find<QTextBrowser>("Bottleneck").toPlainText(),
                        "2 launches each; the device is busy");
        VERIFY_CONTAINS(app.find<QTextBrowser>("Start-up").toPlainText(), "Start-up takes");
        const auto& plot = app.find<ui::Chart>("Iterations");
        QTest::mouseClick(&plot.canvas(), Qt::LeftButton, {}, {plot.positionOf(200).x(), 30});
        app.settle();
        const ui::Navigation& navigation = app.workspace.navigation();
        QCOMPARE(navigation.page(), Page::Timeline);
        QVERIFY(navigation.range().to - navigation.range().from >= 300'000'000);
        app.workspace.navigation().goBack();
        QCOMPARE(navigation.page(), Page::Summary);
        QVERIFY(navigation.range() == model::TimeRange());
    }

    void runsOfDifferentLengthsCompareByIteration() {
        const auto runOf = [](const char* steps) {
            return record({programPath("long_loops"), "uneven-steps", steps, "0"}).session;
        };
        const QString shorter = runOf("50"), longer = runOf("200");
        const QJsonDocument diff =
            QJsonDocument::fromJson(runClscope({"diff", "--json", shorter, longer}).out.toUtf8());
        for (const char* side : {"before", "after"})
            QCOMPARE(diff[side]["iteration"]["launches"].toDouble(), 2.0);
        Desktop app(shorter);
        app.drop(longer);
        app.press({"Ctrl+K"});
        QTRY_VERIFY(std::ranges::any_of(app.window.findChildren<QTabBar*>(), [](const QTabBar* tabs) {
            return tabs->tabText(tabs->count() - 1).startsWith("One iteration: ");
        }));
    }

    void theFlameGraphZoomsAndTheTreesOpen() {
        Desktop app(m_phases);
        app.press({"Ctrl+G"});
        QTest::keyClicks(&app.find<QComboBox>("Cost"), "B");
        auto& flames = app.find<ui::FlameGraph>("Flame graph");
        QVERIFY(flames.areaOf("warm_up").isEmpty());
        QCOMPARE(qRound(flames.areaOf("clEnqueueWriteBuffer").width() /
                        flames.areaOf("clEnqueueReadBuffer").width()),
                 2);

        QTest::keyClick(&app.find<QComboBox>("Cost"), Qt::Key_Down); // Allocated
        QTest::mouseClick(&flames, Qt::LeftButton, {}, flames.areaOf("allocate").center().toPoint());
        QCOMPARE(flames.areaOf("allocate").width(), flames.areaOf("all").width());
        QTest::keyClick(&flames, Qt::Key_Escape);
        QVERIFY(flames.areaOf("allocate").width() < flames.areaOf("all").width());

        chooseTab(app, 2);
        const QTreeWidgetItem* top = app.find<QTreeWidget>("Bottom up").topLevelItem(0);
        QCOMPARE(top->text(0), "clCreateBuffer");
        QVERIFY(top->isExpanded());
        QCOMPARE(top->child(0)->text(0), "allocate");
    }

    void aGroupOfTransfersListsItsOwn() {
        Desktop app(m_phases);
        app.click("Calls");
        app.clickTab("Transfers");
        QCOMPARE(app.rowCount("Transfers"), 10);
        app.clickCell("Transfers by buffer and line", 0, "Count");
        QCOMPARE(app.rowCount("Transfers"), 5);
        app.click("Show all");
        QCOMPARE(app.rowCount("Transfers"), 10);
    }

    void aRenamedObjectKeepsItsName() {
        {
            Desktop app(m_phases);
            app.click("Calls");
            app.clickTab("Transfers");
            app.clickCell("Transfers", 0, "Object");
            app.inNextDialog([](QDialog& dialog) {
                static_cast<QInputDialog&>(dialog).setTextValue("<b>plate");
                dialog.accept();
            });
            app.press({"F2"});
            QTRY_VERIFY(app.visibleText().contains("buffer '<b>plate' (256 KiB)"));
        }
        Desktop app(m_phases, true);
        app.workspace.navigation().setFilter({.text = "plate"});
        app.click("Objects");
        QCOMPARE(app.cell("Objects", 0, "Object"), "buffer '<b>plate' (256 KiB)");
    }

    void everyLeakedBufferIsMarked() {
        Desktop app(m_phases);
        app.click("Objects");
        const ui::RowTable& table = app.table("Objects");
        int marked = 0;
        for (int row = 0; row < table.model()->rowCount(); ++row)
            marked +=
                static_cast<ui::RowModel*>(table.model())->cell(table.model()->index(row, 1)).mark.isNull()
                    ? 0
                    : 1;
        QCOMPARE(marked, 4); // And the scratch buffer, which is never used.
    }

    void anExampleProgramIsTracedWithOneClick() {
        Desktop app;
        app.click("A leak");
        app.waitForEndOfTrace();
        QCOMPARE(app.workspace.navigation().page(), Page::Summary);
        VERIFY_CONTAINS(app.visibleText(), "24 buffers");
        app.workspace.navigation().select(ui::FindingId::of(app.workspace.session().findings().at(0)));
        app.settle();
        VERIFY_CONTAINS(app.visibleText(), "cl_mem result = clCreateBuffer");
    }
};

CLSCOPE_WINDOW_TEST(CostsTest)
#include "costs_test.moc"
