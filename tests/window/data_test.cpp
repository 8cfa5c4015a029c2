#include "core/base/installation.h"
#include "tests/window/desktop.h"
#include "ui/charts/chart.h"
#include "ui/state/page.h"

#include <QSpinBox>

using namespace clscope;
using namespace clscope::test;

class DataTest : public QObject {
    Q_OBJECT
    const QString m_program = QString::fromStdString(installation::examplePrograms() / "nan");

private slots:
    void threeClicksLeadFromTheSummaryToTheRisingTimeStep() {
        Desktop app(record({m_program}, {"--contents"}).session);
        app.clickLink("non-finite");
        app.clickLink("Show the data");
        QCOMPARE(app.workspace.navigation().page(), ui::Page::Data);
        const int launch = app.find<QSpinBox>("Launch").value();
        VERIFY_CONTAINS(app.workspace.session().findings().at(0).message,
                        QString("Launch %1 of").arg(launch));
        VERIFY_CONTAINS(app.cell("Arguments", 1, "Value afterwards"), "NaN");
        QVERIFY(app.shows("NaN over the history"));

        QCOMPARE(app.cell("Arguments", 2, "Argument"), "step.dt");
        app.clickCell("Arguments", 2, "Argument");
        const QList<double> steps = app.find<ui::Chart>("History").curves().at(0).y;
        QCOMPARE(steps.size(), 400);
        QVERIFY(std::ranges::is_sorted(steps) && steps.back() > 20 * steps.front());

        app.find<QSpinBox>("Launch").stepDown();
        app.settle();
        QVERIFY(!app.cell("Arguments", 1, "Value afterwards").contains("NaN"));
        app.clickLink("Open in lab");
        QCOMPARE(app.workspace.navigation().page(), ui::Page::Lab);
    }

    void aBuffersHistoryCanBeSteppedThrough() {
        Desktop app(record({m_program}, {"--contents"}).session);
        app.press({"Ctrl+D"});
        QCOMPARE(app.find<QSpinBox>("Launch").value(), 400);
        app.find<QSpinBox>("Launch").setValue(1);
        app.settle();
        app.clickCell("Arguments", 0, "Argument");
        auto& version = app.find<QSpinBox>("Version");
        QVERIFY(version.maximum() > 100 && version.maximum() <= 201); // Once all is NaN, nothing changes.
        version.setValue(3);
        app.settle();
        QCOMPARE(app.find<QSpinBox>("Launch").value(), 4);
    }

    void launchesKeepTheirNumbersAcrossAPause() {
        Desktop app(record({programPath("held_values"), "pauses"}, {"--contents"}).session);
        app.press({"Ctrl+D"});
        auto& launch = app.find<QSpinBox>("Launch");
        launch.setValue(1);
        app.settle();
        QCOMPARE(launch.maximum(), 50);
        for (const auto& [step, reached] : {std::pair{1, 2}, {1, 43}, {1, 44}, {-1, 43}, {-1, 2}}) {
            launch.stepBy(step);
            app.settle();
            QCOMPARE(launch.value(), reached);
            QCOMPARE(app.cell("Arguments", 2, "Value afterwards").section(',', 0, 0).toInt(), reached);
        }
    }

    void aDifferenceBetweenDevicesRunsOnBothInTheLab() {
        qputenv("POCL_DEVICES", "basic pthread");
        const auto on = [](const char* device) {
            return record({programPath("data_flow"), "by-device"}, {"--contents"},
                          {QString("POCL_DEVICES=") + device})
                .session;
        };
        Desktop app(on("basic"));
        app.drop(on("pthread"));
        app.press({"Ctrl+K"});
        QTRY_VERIFY(app.visibleText().contains("Its inputs were equal"));
        app.clickLink("Open in lab on both devices");
        QTRY_VERIFY_WITH_TIMEOUT(app.shows("Measured variants") && app.rowCount("Measured variants") == 2,
                                 60'000);
        qunsetenv("POCL_DEVICES");
    }

    void withoutContentsThePageSaysHowToGetThem() {
        Desktop app(record({m_program}).session);
        app.press({"Ctrl+D"});
        QVERIFY(app.shows("Run again with the data"));
    }
};

CLSCOPE_WINDOW_TEST(DataTest)
#include "data_test.moc"
