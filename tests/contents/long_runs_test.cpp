#include "core/model/launch_numbers.h"
#include "tests/contents/looking.h"

using namespace clscope;
using namespace clscope::test;

class LongRunsTest : public QObject {
    Q_OBJECT

    static QList<std::uint64_t> countedLaunchesOf(const Traced& run) {
        QList<std::uint64_t> numbers;
        for (const model::CountedLaunch& launch : run.model.countedLaunches)
            numbers << launchNumberOf(run.model, launch.command);
        return numbers;
    }

private slots:
    void aPauseSpendsNoBudgetAndLosesNoInput() {
        // A quarter of this budget is for ordinary versions: 8 of them, and the pause has 40.
        const Traced run = heldValues({"pauses"}, {"--contents", "--contents-budget", "8M"});
        QCOMPARE(run.status, 0);
        QCOMPARE(launchCountOf(run.model, "advance"), 50U);
        QCOMPARE(dumped(run, {"--buffer", "1", "--after-launch", "advance:44"}, "a[0]"), "44.5");
        QCOMPARE(dumped(run, {"--buffer", "1", "--before-launch", "advance:43"}, "a[0]"), "42.5");
        QCOMPARE(dumped(run, {"--buffer", "2", "--after-launch", "advance:44"}, "a[0]"), "0.5");
        VERIFY_CONTAINS(dumped(run, {"--buffer", "1", "--after-launch", "advance:3"}, ""),
                        "skipped; the next that was kept is advance:43");
        VERIFY_CONTAINS(dumped(run, {"--buffer", "1"}, "a[0]"),
                        "45.5\nThis is what it held after launch 45 of kernel 'advance': a later part");
        VERIFY_CONTAINS(dumped(run, {"--buffer", "3"}, "a.view('i4')[0]"), "7\n");
        VERIFY_CONTAINS(dumped(run, {"--buffer", "3", "--after-launch", "advance:43"}, ""), "is not known");
        VERIFY_CONTAINS(replayed(run, {"--launch", "advance:45"}), "out is as expected");
    }

    void nanFromAPauseIsNotPutOnAnEarlierUpload() {
        const auto found = findingsOf(heldValues({"pauses", "with NaN"}), findings::Rule::NonFinite);
        QCOMPARE(found.size(), 1U);
        VERIFY_CONTAINS(found[0].message, "Launch 43 of kernel 'advance' was given NaN");
        VERIFY_CONTAINS(found[0].message, "from a part of the run that was skipped");
    }

    void theChosenLaunchIsKeptInAPauseToo() {
        const Traced run = heldValues({"pauses"}, {"--capture-launch", "advance:30"});
        QCOMPARE(launchNumberOf(run.model, run.model.capturedLaunches.at(0).command), 30U);
        VERIFY_CONTAINS(replayed(run), "out is as expected");
    }

    void skippedLaunchesAreNotCounted() {
        QCOMPARE(countedLaunchesOf(heldValues({"pauses"}, {"--profile-kernels"})),
                 QList<std::uint64_t>({1, 44}));
    }

    void theCapOnSizeKeepsWhatTheLastLaunchesNeed() {
        // The ordinary share of the budget is less than the whole run needs, and more than the cap can hold.
        const Traced run = heldValues({"many-steps", "60000"},
                                      {"--contents", "--contents-budget", "36M", "--profile-kernels",
                                       "--capture-launch", "advance:7", "--max-size", "1M"});
        QCOMPARE(run.status, 0);
        QCOMPARE(run.model.skips.size(), 1U);
        const std::uint64_t first = launchNumberOf(run.model, launchesNamed(run.model, "advance").at(1));
        for (const std::uint64_t number : {std::uint64_t{7}, first, std::uint64_t{59990}}) {
            const QString launch = "advance:" + QString::number(number);
            QCOMPARE(dumped(run, {"--buffer", "1", "--after-launch", launch}, "a[0]"),
                     QString::number(number) + ".5");
            QCOMPARE(dumped(run, {"--buffer", "2", "--before-launch", launch}, "a[0]"), "0.5");
        }
        VERIFY_CONTAINS(replayed(run), "out is as expected");
        QVERIFY(!countedLaunchesOf(run).empty());
    }

    void faultsOfASkippedPartAreCounted_data() {
        QTest::addColumn<QStringList>("more");
        QTest::addColumn<QString>("mode");
        for (const char* mode : {"--sanitize", "--check-kernels"}) {
            QTest::addRow("%s, found in the part", mode) << QStringList() << mode;
            QTest::addRow("%s, found after it", mode) << QStringList{"late"} << mode;
        }
    }
    void faultsOfASkippedPartAreCounted() {
        QFETCH(QStringList, more);
        QFETCH(QString, mode);
        const Traced run = heldValues(QStringList{"fault-across-a-pause"} + more, {mode});
        QCOMPARE(run.model.skips.at(0).mistakes, 1U);
    }
};

CLSCOPE_TEST(LongRunsTest)
#include "long_runs_test.moc"
