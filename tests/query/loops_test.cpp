#include "core/api/timing.h"
#include "core/compare/comparison.h"
#include "core/model/loader.h"
#include "core/query/bottleneck.h"
#include "core/query/repeats.h"
#include "core/query/tracing_cost.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

using namespace clscope;
using namespace clscope::query;
using namespace clscope::test;

/// Finding a program's loops, and the time of their iterations where most commands are not timed.
class LoopsTest : public QObject {
    Q_OBJECT

    /// Each letter is a symbol. "main 10, inner 50" has the number of rounds of each repeat.
    static QString repeatsIn(const QString& letters) {
        std::vector<std::uint32_t> symbols;
        QString known;
        for (const QChar letter : letters) {
            known += known.contains(letter) ? QString() : QString(letter);
            symbols.push_back(known.indexOf(letter));
        }
        QStringList found;
        for (const Repeat& repeat : findRepeats(symbols).value_or(std::vector<Repeat>()))
            found << QString("%1 %2")
                         .arg(std::array{"main", "inner", "outer"}.at(static_cast<std::size_t>(repeat.role)))
                         .arg(repeat.rounds.size());
        return found.join(", ");
    }

    static model::Model unevenSteps(const QString& timing) {
        return model::load(
            record({programPath("long_loops"), "uneven-steps", "3000", "2000"}, {"--device-timing", timing})
                .session.toStdString());
    }

private slots:
    void loopsAreFoundInASequence_data() {
        QTest::addColumn<QString>("letters");
        QTest::addColumn<QString>("repeats");
        const auto times = [](int count, const QString& body) { return body.repeated(count); };
        QTest::newRow("no loop") << "abcdef" << "";
        QTest::newRow("start, steps and end") << "xyz" + times(40, "abc") + "uv" << "main 40";
        QTest::newRow("one place twice in a step") << "x" + times(40, "abac") << "main 40";
        QTest::newRow("some steps do more")
            << times(7, "abc") + "apqbc" + times(12, "abc") + "apqbc" + times(3, "abc") + "apqbc" + "abc"
            << "main 26";
        QTest::newRow("a picture every ten steps") << times(8, times(10, "abc") + "p") << "main 80, outer 8";
        QTest::newRow("a solver in each frame")
            << times(12, "xy" + times(5, "ab") + "z") << "main 12, inner 60";
        QTest::newRow("one after another") << times(30, "ab") + times(20, "cde") << "main 30, main 20";
    }
    void loopsAreFoundInASequence() {
        QFETCH(const QString, letters);
        QTEST(repeatsIn(letters), "repeats");
    }

    void theLoopLeadsAndItsSlowIterationStandsOut() {
        const model::Model model = unevenSteps("auto");
        const Overview overview = takeOverview(model);
        const Loop* loop = overview.loops.lead();
        QVERIFY(loop && loop->iterations.size() >= 2999);
        QCOMPARE(loop->usualLaunches, 2U);
        const auto slowest = std::ranges::max_element(loop->iterations, {}, &Iteration::length);
        QCOMPARE(loop->iterations.end() - slowest, 1001);
        VERIFY_CONTAINS(describeBottleneck(model, overview, 0), "2 launches each; the device is busy for");
        VERIFY_CONTAINS(describeStartUp(model, overview, 0), "Start-up takes");
        QCOMPARE(overview.devices[0].total(), model.end);
    }

    void theLoopThatTakesTheTimeLeads() {
        const model::Model model =
            model::load(record({programPath("long_loops"), "two-loops", "12"}, {"--device-timing", "all"})
                            .session.toStdString());
        const Loops loops = findLoops(model);
        QVERIFY(loops.lead());
        QCOMPARE(loops.lead()->iterations.size(), 12U);
    }

    void untimedCommandsGetEstimatesThatFitBetweenTheirCalls() {
        const model::Model model = unevenSteps("sampled");
        QVERIFY(model.estimatedCommands > 1000);
        Nanoseconds before = 0;
        for (const model::CommandId id : model.commands.ids()) {
            const model::Command& command = model[id];
            QVERIFY(command.hasTimes());
            if (command.estimated())
                QVERIFY(command.start >= std::max(before, model[command.call].start));
            before = command.end();
        }
        const Overview overview = takeOverview(model);
        QVERIFY(overview.devices[0].estimated);
        QCOMPARE(overview.kernels.at(0).name, "heavy");
        VERIFY_CONTAINS(describeBottleneck(model, overview, 0), "busy for an estimated");
    }

    void theCostOfTimingIsNotGivenAsTheProgramsOwn() {
        const model::Model model =
            model::load(record({programPath("long_loops"), "own-events", "3000"}, {"--device-timing", "all"},
                               {"OPENCL_LAYERS=" + programPath("libcostly_gpu.so")})
                            .session.toStdString());
        QVERIFY(meanIteration(takeOverview(model), 0)[TimeUse::Tracing] > 0);
    }

    /// A GPU's costs and times are put in the place of PoCL's.
    void theTimesOfShortCommandsOnAGpuAreUpperLimits() {
        model::Model model = unevenSteps("all");
        const auto saysSo = [&](cl_device_type device, Nanoseconds duration) {
            model.queues[0].timingCost = api::costOfTiming(device);
            for (const model::CommandId id : model.commands.ids())
                model.commands[id].duration = model::Span(duration);
            return describeTracingCost(model).find("upper limits") != std::string::npos;
        };
        QVERIFY(saysSo(CL_DEVICE_TYPE_GPU, 6'000));
        QVERIFY(!saysSo(CL_DEVICE_TYPE_GPU, 100'000));
        QVERIFY(!saysSo(CL_DEVICE_TYPE_CPU, 1'000));
    }

    void theCostOfTimingIsNoChangeBetweenTwoRuns() {
        const auto profile = [](const model::Model& model) {
            return compare::profileOf(model, findings::analyze(model));
        };
        model::Model slowed = unevenSteps("all");
        slowed.queues[0].timingCost = slowed.end / 10'000;
        const compare::Comparison unlike = compare::compare(profile(slowed), profile(unevenSteps("sampled")));
        QCOMPARE(describeTotals(unlike).at(0).change, compare::notComparable);
        VERIFY_CONTAINS(caveatsOf(unlike).at(0), "Only the earlier run has --device-timing all");
        QCOMPARE(describeTotals(compare::compare(profile(slowed), profile(slowed))).at(0).change, "same");
    }
};

CLSCOPE_TEST(LoopsTest)
#include "loops_test.moc"
