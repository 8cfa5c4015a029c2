#include "core/findings/finding.h"
#include "core/model/launch_numbers.h"
#include "core/model/statistics.h"
#include "tests/capture/traced.h"

#include <QRegularExpression>

using namespace clscope;
using namespace clscope::test;

/// What the layer does to stay cheap in a long loop on a GPU, for which tests/capture/costly_gpu stands.
class LongLoopsTest : public QObject {
    Q_OBJECT

    static Traced onGpu(const QStringList& scene, const QStringList& options = {}) {
        return Traced(QStringList{programPath("long_loops")} + scene, options,
                      {"OPENCL_LAYERS=" + programPath("libcostly_gpu.so"), "COUNT_COMMANDS=1"});
    }

    /// How many of something the driver was asked for.
    static int asked(const Traced& run, const QString& what) {
        return QRegularExpression("(\\d+) " + what).match(run.out).captured(1).toInt();
    }

    static std::vector<findings::Finding> findingsOf(const Traced& run, findings::Rule rule) {
        std::vector<findings::Finding> found = findings::analyze(run.model).findings;
        std::erase_if(found, [rule](const auto& finding) { return finding.rule != rule; });
        return found;
    }

private slots:
    void theProgramsOwnEventsStayCheapAndInOrder() {
        constexpr int steps = 20'000;
        const Traced run = onGpu({"own-events", QString::number(steps)});
        QVERIFY2(run.status == 0, qPrintable(run.out + run.err));
        QCOMPARE(asked(run, "launches"), steps);
        QVERIFY2(asked(run, "costly events") < steps / 2, qPrintable(run.out));
        const model::DeviceTimes times = kernelStatistics(run.model).at(0).times;
        QVERIFY(times.estimated && times.measured > 0);
        QCOMPARE(times.measured + run.model.estimatedCommands, run.model.commands.size() - 1);
    }

    void askingForAllTimesGetsThem() {
        const Traced run = onGpu({"own-events", "2000"}, {"--device-timing", "all"});
        QCOMPARE(run.status, 0);
        QCOMPARE(kernelStatistics(run.model).at(0).times.measured, 2000U);
        QCOMPARE(run.model.estimatedCommands, 0U);
    }

    void threadsThatShareAQueueKeepItsOrder() {
        const Traced run = onGpu({"shared-queue", "5000"});
        QVERIFY2(run.status == 0, qPrintable(run.out + run.err));
    }

    void checksNeedFewReadsAndStillFindTheLaunch_data() {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<findings::Rule>("rule");
        QTest::newRow("guards") << QStringList{"--sanitize"} << findings::Rule::OutOfBoundsWrite;
        QTest::newRow("statistics") << QStringList{"--contents", "--contents-budget", "0"}
                                    << findings::Rule::NonFinite;
    }
    void checksNeedFewReadsAndStillFindTheLaunch() {
        QFETCH(const QStringList, options);
        QFETCH(const findings::Rule, rule);
        const Traced run = onGpu({"two-queues", "400", "333"}, options);
        QCOMPARE(run.status, 0);
        QVERIFY2(asked(run, "reads") < 400 * 5, qPrintable(run.out));
        const std::vector<findings::Finding> found = findingsOf(run, rule);
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].kernel, "spill");
        QCOMPARE(launchNumberOf(run.model, run.model.commandOf(found[0].call)), 333U);
        QVERIFY(findingsOf(onGpu({"two-queues", "400", "0"}, options), rule).empty());
    }

    void aLargeBufferIsMeasuredWhereItLies() {
        const Traced run = onGpu({"large-buffer", "12", "7"}, {"--contents", "--contents-budget", "0"});
        const std::vector<findings::Finding> found = findingsOf(run, findings::Rule::NonFinite);
        QCOMPARE(found.size(), 1U);
        QCOMPARE(launchNumberOf(run.model, run.model.commandOf(found[0].call)), 7U);
        VERIFY_CONTAINS(found[0].message, "the first at [77]");
    }
};

CLSCOPE_TEST(LongLoopsTest)
#include "long_loops_test.moc"
