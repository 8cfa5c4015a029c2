#include "core/model/describe.h"
#include "core/model/details.h"
#include "core/model/lifetimes.h"
#include "core/model/statistics.h"
#include "tests/capture/traced.h"

using namespace clscope;
using namespace clscope::test;
using api::Function;
using api::ObjectKind;

/// What a session holds of a program's calls, objects and commands.
class CallsTest : public QObject {
    Q_OBJECT
    const QString m_habits = "tests/programs/capture/habits.cpp";

private slots:
    void stormCountsAreExact_data() {
        QTest::addColumn<QString>("mode");
        QTest::addColumn<int>("rounds");
        QTest::newRow("args") << "args" << 300'000;
        QTest::newRow("churn") << "churn" << 50'000;
        QTest::newRow("launch") << "launch" << 5'000;
        QTest::newRow("steady") << "steady" << 5;
    }

    void stormCountsAreExact() {
        QFETCH(QString, mode);
        QFETCH(int, rounds);
        const Traced idle({programPath("storm"), mode, "0"});
        const Traced storm({programPath("storm"), mode, QString::number(rounds)});
        QCOMPARE(storm.model.callCount - idle.model.callCount, storm.out.split(' ')[1].toULongLong());
        QCOMPARE(storm.model.ending->droppedCalls, 0U);
        QVERIFY(!storm.model.truncated && storm.model.staleUses.empty());
        for (const model::KindTotals& kind : storm.model.kinds)
            QCOMPARE(kind.alive.current(), 0);
        for (const model::CommandId id : storm.model.commands.ids())
            QVERIFY(storm.model[id].measured());
    }

    void followsEveryKindOfObject() {
        const Traced run(habit("every-kind"));
        const model::Model& model = run.model;
        QCOMPARE(run.status, 0);
        for (const ObjectKind kind :
             {ObjectKind::Device, ObjectKind::Image, ObjectKind::Sampler, ObjectKind::Svm}) {
            QVERIFY(model[kind].created >= 1);
            QCOMPARE(model[kind].alive.current(), 0);
        }
        QCOMPARE(model.requestedBytes.peak().value, (9 << 20) + 16 * 8 * 16 + 512);
        QCOMPARE(model.touchedBytes.peak().value, 1 << 20);
        QVERIFY(model[model::ProcessId(0)].resident.peak().value > 1 << 20);

        const model::ObjectId parent = run.ofSize(1 << 20);
        const Nanoseconds atLaunch = model[run.first(Function::clEnqueueNDRangeKernel)].start;
        QCOMPARE(run.lineOf(model[parent].releasedBy), lineOf(m_habits, "LINGERS"));
        QCOMPARE(stateAt(model, parent, atLaunch), model::State::Lingering);
        QCOMPARE(holdersAt(model, parent, atLaunch).objects, std::vector{run.ofSize(4096)});
        QCOMPARE(model[parent].state(), model::State::Destroyed);

        QCOMPARE(model.failedCalls.size(), 1U);
        QCOMPARE(run.lineOf(model.failedCalls[0]), lineOf(m_habits, "FAILS"));
    }

    void keepsProgramsAndLaunchArguments() {
        const Traced run(habit("every-kind"));
        const model::ProgramDetails& program =
            programOf(run.model, run.model[run.first(Function::clBuildProgram)].subject);
        VERIFY_CONTAINS(*program.source, "x[get_global_id(0)] *= a;");
        QCOMPARE(program.builds.at(0).options, "-DUNUSED=1");
        std::string arguments;
        for (const model::ArgumentText& argument : describeBindings(run.model, model::LaunchId(0)))
            arguments += argument.name + " = " + argument.value + "; ";
        QCOMPARE(arguments, "global float* x = sub-buffer 2 (part, 4 KiB); float a = 2.5; local int* scratch "
                            "= 256 B of local memory; int2 pair = (3, -4); ");
        VERIFY_CONTAINS(summarizeArguments(run.model, run.first(Function::clCreateImage)),
                        "CL_RGBA, CL_FLOAT");
    }

    void deviceTimesAreTheProgramsOwnOnTheHostsClock() {
        const Traced run(habit("own-times") << "40");
        const QStringList own = run.out.split('\n', Qt::SkipEmptyParts);
        QCOMPARE(run.model.commands.size(), 40U);
        for (const model::CommandId id : run.model.commands.ids()) {
            const model::Command& command = run.model[id];
            const model::CallId wait(command.call.index() + 1);
            QCOMPARE(command.duration.ns(), own[id.index()].toLongLong());
            QVERIFY(command.queued() >= run.model[command.call].start);
            QVERIFY(command.end() <= run.model.endOf(wait));
        }
    }

    void fakeTimestampsAreNotAvailable() {
        const Traced run({programPath("storm"), "launch", "3"}, {}, onRusticl());
        const model::DeviceTimes times = kernelStatistics(run.model).at(0).times;
        QCOMPARE(times.count, 5U);
        QCOMPARE(times.measured, 0U);
        QCOMPARE(run.model[model::CommandId(0)].timing, model::Timing::NotAvailable);
    }

    void samplingKeepsCountsExactAndMarksTotals() {
        const Traced run({programPath("storm"), "launch", "20000"}, {"--device-timing", "sampled"});
        const model::DeviceTimes times = kernelStatistics(run.model).at(0).times;
        QCOMPARE(times.count, 20'002U);
        QVERIFY(times.estimated);
        QVERIFY2(times.measured > 100 && times.measured < 5'000, qPrintable(QString::number(times.measured)));
        QVERIFY(run.model[model::CommandId(1)].measured()); // The only launch of its size.
    }

    void callbacksAreTiedToTheirObjects() {
        const Traced run(habit("callbacks"));
        QCOMPARE(run.status, 0);
        const model::Call& callback = run.model[run.first(Function::eventCallback)];
        QCOMPARE(callback.subject, run.model[model::CommandId(0)].event);
        QCOMPARE(run.model[run.first(Function::clGetEventInfo)].depth, callback.depth + 1);
        QCOMPARE(run.model[run.first(Function::memoryDestructorCallback)].subject, run.ofSize(64));
        QCOMPARE(run.model.callCount, run.model.calls.size() - 2);
    }

    void pythonSitesAreTheScriptsLines() {
        const QString script = "tests/programs/capture/script.py";
        const Traced run({"/usr/bin/python3", sourcePath(script)});
        QCOMPARE(run.out, "caught\n");
        const model::Object& buffer = run.model[run.ofSize(12345)];
        QCOMPARE(describeSite(run.model, buffer.createdBy),
                 "script.py:" + std::to_string(lineOf(script, "CREATES")) + " in make_buffer, via PyOpenCL");
        QCOMPARE(run.lineOf(buffer.releasedBy), lineOf(script, "RELEASES"));
    }

    void javaSitesAreTheSourcesLines() {
        const QString source = "tests/programs/capture/Buffers.java";
        const Traced run({"java", "-Djava.awt.headless=true", "-Djava.library.path=/usr/lib/jni", "-cp",
                          "/usr/share/java/lwjgl.jar", sourcePath(source)});
        QVERIFY2(run.status == 0, qPrintable(run.err));
        const model::Object& buffer = run.model[run.ofSize(12345)];
        QCOMPARE(run.lineOf(buffer.createdBy), lineOf(source, "CREATES"));
        QCOMPARE(describeSite(run.model, buffer.releasedBy),
                 "Buffers.java:" + std::to_string(lineOf(source, "RELEASES")) +
                     " in Buffers.main, via CL10.clReleaseContext()");
    }
};

CLSCOPE_TEST(CallsTest)
#include "calls_test.moc"
