#include "core/base/error.h"
#include "core/base/files.h"
#include "tests/charts/shown.h"
#include "ui/charts/histogram.h"
#include "ui/charts/outline.h"
#include "ui/state/sessions.h"
#include "ui/state/theme.h"
#include "ui/views/compare/compare_view.h"
#include "ui/views/objects/memory_charts.h"
#include "ui/views/objects/objects_view.h"

#include <QComboBox>
#include <QPushButton>
#include <QSignalSpy>

#include "ui/state/page.h"
#include <numeric>

using namespace clscope;
using namespace clscope::test;
using namespace clscope::ui;

class ChartsTest : public QObject {
    Q_OBJECT

    static constexpr std::uint64_t steadyBytes = 512 << 10;
    static constexpr std::uint64_t scratchBytes = 16 << 20;
    QString m_faulty;

    static QString placeOf(const char* marker) {
        return QString("two_queues.c:%1").arg(lineOf("tests/programs/two_queues.c", marker));
    }

    static QComboBox& boxNamed(const QWidget& view, const QString& name) {
        const QList<QComboBox*> boxes = view.findChildren<QComboBox*>();
        return **std::ranges::find(boxes, name, &QWidget::accessibleName);
    }

private slots:
    void initTestCase() { m_faulty = twoQueues("1", "faulty"); }

    void ticksAreRoundAndDistinct() {
        QCOMPARE(tickStep(Unit::Duration, 130), 200);
        QCOMPARE(tickStep(Unit::Bytes, 3e6), 4 << 20);
        QCOMPARE(tickStep(Unit::Count, 0.2), 1);
        QCOMPARE(tickLabel(Unit::Duration, 1'234'500'000, 100'000), "1.2345 s");
        QCOMPARE(tickLabel(Unit::Duration, 40'000, 20'000), "40 µs");
        QCOMPARE(tickLabel(Unit::Bytes, 3 << 19, 1 << 19), "1.5 MiB");
    }

    void anOutlineKeepsASingleSpike() {
        model::Series series;
        for (int step = 0; step < 100'000; ++step)
            series.set(10 * step, step == 31'337 ? 99 : step % 2);
        const std::vector<Level> levels = outlineOf(series, 0, 1'000'000, 100);
        QVERIFY(levels.size() <= 202);
        const auto spike = std::ranges::find(levels, 99, &Level::high);
        QVERIFY(spike[0].time <= 313'370 && spike[1].time > 313'370 &&
                spike[1].time - spike[0].time <= 30'000);
        series.set(1'000'000, 7);
        const Level rest = outlineOf(series, 0, 5'000'000, 100).back();
        QVERIFY(rest.time < 1'100'000 && rest.low == 7 && rest.high == 7);
        QCOMPARE(outlineOf(series, 313'365, 313'385, 100).size(), 3);
    }

    void aHistogramSelectsWholeBins() {
        std::vector<std::int64_t> values(1000, 500);
        values.insert(values.end(), {90'000, 90'001});
        const Bins bins = binsOf(values);
        QVERIFY(bins.logarithmic);
        QCOMPARE(std::reduce(bins.counts.begin(), bins.counts.end()), 1002);
        QCOMPARE(binsOf(std::array<std::int64_t, 2>{7, 7}).counts, QList<double>{2});

        Histogram histogram("Times", Unit::Duration, "launch");
        histogram.setBins(bins);
        histogram.show();
        QVERIFY(QTest::qWaitForWindowExposed(&histogram));
        QSignalSpy selected(&histogram, &Histogram::binsSelected);
        QSignalSpy cleared(&histogram, &Chart::selectionCleared);
        dragAcross(histogram.canvas(), histogram.positionOf(10'000), histogram.positionOf(88'000));
        QCOMPARE(selected.size(), 1);
        QVERIFY(bins.edges.contains(selected[0][0].toDouble()) && selected[0][0].toDouble() > 5000);
        QCOMPARE(selected[0][1].toDouble(), 90'001.5);
        QTest::keyClick(&histogram, Qt::Key_Escape);
        QCOMPARE(cleared.size(), 1);
    }

    void aChartIsSavedInTheTheme() {
        Chart chart("Test", Unit::Number, Unit::Bytes);
        chart.resize(400, 200);
        chart.setCurves({{.name = "a", .x = {0, 1}, .y = {1, 2}}});
        for (const auto scheme : {theme::Scheme::Dark, theme::Scheme::Light}) {
            theme::apply(scheme);
            QCoreApplication::processEvents();
            chart.save(scratchPath("chart.png"));
            const QImage image(scratchPath("chart.png"));
            QCOMPARE(image.size(), QSize(800, 400));
            QCOMPARE(image.pixelColor(798, 398), QApplication::palette().color(QPalette::Base));
        }
        chart.save(scratchPath("chart.PDF"));
        QVERIFY(readFile(scratchPath("chart.PDF").toStdString(), 1 << 24).starts_with("%PDF"));
        QVERIFY_THROWS_EXCEPTION(Error, chart.save(scratchPath("missing/chart.png")));
    }

    void memoryNamesWhatWasAliveAtThePeak() {
        Shown<ObjectsView> shown(m_faulty);
        QCOMPARE(shown.view.census().total.bytes, scratchBytes + steadyBytes);
        QCOMPARE(shown.view.census().total.untouchedBytes, scratchBytes);
        VERIFY_CONTAINS(textOfRow(shown.table("By line"), 0),
                        "16 MiB | 16 MiB | 1 | 1 | buffer | " + placeOf("/* scratch */"));
        VERIFY_CONTAINS(textOfRow(shown.table("By context"), 0), "16.5 MiB | 16 MiB | 11 | 19");
        QTest::keyClick(&boxNamed(shown.view, "State"), Qt::Key_End);
        shown.settle();
        QCOMPARE(shown.table("Objects").rows().size(), shown.view.census().total.alive);
        QStringList alive;
        for (int row = 0; row < shown.table("Objects").model()->rowCount(); ++row)
            alive << textOfRow(shown.table("Objects"), row);
        VERIFY_CONTAINS(alive.filter("buffer 3 (scratch, 16 MiB)").value(0), "16 MiB | never");
        shown.workspace.navigation().showPage(Page::Memory);

        const Chart& bytes = shown.view.charts().bytes();
        QCOMPARE(bytes.curves().size(), 2);
        QCOMPARE(std::ranges::max(bytes.curves()[0].y), scratchBytes + steadyBytes);
        clickRow(shown.table("By line"), 0);
        shown.settle();
        QCOMPARE(shown.model()[shown.workspace.navigation().selectedObject()].size, scratchBytes);
        QCOMPARE(bytes.curves().back().name, placeOf("/* scratch */"));
        QCOMPARE(std::ranges::max(bytes.curves().back().y), scratchBytes);
    }

    void memoryShowsLeakedEventsThoughTheyHaveNoBytes() {
        Shown<ObjectsView> shown(m_faulty);
        QTest::keyClick(&boxNamed(shown.view, "Moment"), Qt::Key_End);
        shown.settle();
        VERIFY_CONTAINS(textOfRow(shown.table("By line"), 0),
                        "– | 8 | 8 | event | " + placeOf("/* upload */"));
        VERIFY_CONTAINS(textOfRow(shown.table("By kind"), 0), "– | 8 | 8 | 8 | event");
    }

    void memoryFollowsTheCursorTheRangeAndTheFilter() {
        Shown<ObjectsView> shown(m_faulty);
        Chart& bytes = shown.view.charts().bytes();
        const Nanoseconds peak = shown.model().requestedBytes.peak().time;
        shown.workspace.navigation().setRange({0, peak - 1});
        shown.settle();
        QCOMPARE(shown.view.census().total.bytes, steadyBytes);
        QTest::keyClick(&bytes, Qt::Key_Escape);
        QCOMPARE(shown.workspace.navigation().range(), model::TimeRange());
        shown.workspace.navigation().setFilter({.text = "kernel"});
        shown.settle();
        QCOMPARE(shown.view.census().total.alive, 2);

        const auto end = static_cast<double>(shown.model().end);
        QTest::mouseClick(&bytes.canvas(), Qt::LeftButton, {}, bytes.positionOf(end / 50));
        shown.settle();
        QCOMPARE(shown.view.census().time, shown.workspace.navigation().cursor().value_or(-1));
        dragAcross(bytes.canvas(), bytes.positionOf(end / 4), bytes.positionOf(end / 2));
        QVERIFY(std::abs(static_cast<double>(shown.workspace.navigation().range().to) - end / 2) < end / 100);

        const model::CallId failed = shown.model().failedCalls.at(0);
        QTest::mouseClick(&bytes.canvas(), Qt::LeftButton, {}, bytes.positionOf(shown.model()[failed].start));
        QCOMPARE(shown.workspace.navigation().selectedCall(), failed);
        turnWheel(bytes.canvas(), bytes.positionOf(end / 2), 2, Qt::ControlModifier);
        QVERIFY(bytes.xRange().from > end / 5);
        QCOMPARE(shown.view.charts().counts().xRange(), bytes.xRange());
    }

    void compareTakesThePreviousSessionAsItsBaseline() {
        Shown<CompareView> shown(m_faulty);
        QVERIFY(!shown.view.comparison());

        shown.workspace.sessions().open(twoQueues("200", "clean"));
        shown.settle();
        VERIFY_CONTAINS(textOfRow(shown.table("Kernel changes"), 0), "slower");
        VERIFY_CONTAINS(textOfRow(shown.table("Call changes"), 0), "clReleaseEvent | 0 | 8 | +8");
        VERIFY_CONTAINS(textOfRow(shown.table("Finding changes"), 1), "fixed | leak");
        clickRow(shown.table("Kernel changes"), 0);
        QCOMPARE(shown.model()[std::get<model::KernelId>(shown.workspace.navigation().selection())].name,
                 "blur");

        QTest::mouseClick(shown.view.findChild<QPushButton*>("Swap"), Qt::LeftButton);
        VERIFY_CONTAINS(textOfRow(shown.table("Kernel changes"), 0), "faster");
        VERIFY_CONTAINS(textOfRow(shown.table("Finding changes"), 1), "new | leak");
    }

    void aHugeChangeSitsAtTheEndOfTheAxisWithItsFactor() {
        Shown<CompareView> shown(twoQueues("1", "clean"));
        shown.workspace.sessions().open(twoQueues("3000", "clean"));
        shown.settle();
        const Curve& after = shown.view.findChild<Chart*>()->curves().at(1);
        const auto top = std::ranges::max_element(after.y);
        QCOMPARE(*top, 16);
        const QString label = after.labels.at(top - after.y.begin());
        QVERIFY2(label.startsWith("↑ ") && label.endsWith("× slower"), qPrintable(label));
    }

    void ratiosHaveTicksOnBothSidesOfOne() {
        const auto labels = [](double low, double high, double room) {
            QStringList all;
            for (const double tick : ratioTicks(low, high, room))
                if (tick >= low && tick <= high)
                    all << tickLabel(Unit::TimeRatio, tick, tick);
            return all.join(", ");
        };
        QCOMPARE(labels(0.4, 5, 8), "2× faster, same, 2× slower, 4× slower");
        QCOMPARE(labels(1 / 24.0, 24, 5), "16× faster, 4× faster, same, 4× slower, 16× slower");
        QCOMPARE(labels(0.65, 1.55, 5), "1.5× faster, 1.25× faster, same, 1.25× slower, 1.5× slower");
    }

    void compareSaysWhatItCannotTell() {
        const QStringList command{programPath("run_kernels"), sourcePath("tests/kernel_checks/large.cl"),
                                  "128", "64"};
        Shown<CompareView> shown(record(command, {"--check-kernels"}).session);
        shown.workspace.sessions().open(record(command + QStringList{"-DOTHER"}, {"--sanitize"}).session);
        shown.settle();
        VERIFY_CONTAINS(textOfRow(shown.table("Kernel changes"), 0), "can't tell: instrumented | options");
        QVERIFY(shown.view.comparison()->fixedFindings.empty());
        VERIFY_CONTAINS(
            textOfRow(shown.table("Finding changes"), shown.view.comparison()->remainingFindings.size()),
            "not known");
    }

    void compareKeepsItsBaselineWhenAFileIsBad() {
        Shown<CompareView> shown(m_faulty);
        QSignalSpy notices(&shown.workspace, &Workspace::notice);
        shown.view.compareWith(m_faulty);
        shown.settle();
        shown.view.compareWith(sourcePath("tests/programs/two_queues.c"));
        shown.settle();
        QCOMPARE(notices.size(), 1);
        VERIFY_CONTAINS(notices[0][1].toString(), "two_queues.c");
        QVERIFY(shown.view.comparison() && shown.view.comparison()->fixedFindings.empty());
        QTRY_VERIFY(shown.view.findChild<QPushButton*>("Cancel")->isHidden());
    }
};

CLSCOPE_WINDOW_TEST(ChartsTest)
#include "charts_test.moc"
