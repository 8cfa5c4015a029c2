#include "core/base/files.h"
#include "tests/capture/traced.h"

#include <QDir>
#include <QProcess>
#include <QThread>

#include <csignal>

using namespace clscope;
using namespace clscope::test;

/// Neither the user's files nor the program's run are lost.
class LossTest : public QObject {
    Q_OBJECT

    static void interrupt(const QProcess& recorder) {
        kill(static_cast<pid_t>(recorder.processId()), SIGINT);
    }

private slots:
    void initTestCase() { std::signal(SIGINT, SIG_DFL); } // A shell has its background jobs ignore it.

    void recordingsAtOnceGetNamesOfTheirOwn() {
        const QString folder = scratchPath("together");
        QDir().mkpath(folder);
        run({"sh", "-c", R"(cd "$1"; for i in 1 2 3 4; do "$0" record -q -- "$2" plain & done; wait)",
             clscopePath(), folder, programPath("habits")});
        QCOMPARE(QDir(folder).entryList(QDir::Files | QDir::Hidden),
                 QStringList({"habits-2.clscope", "habits-3.clscope", "habits-4.clscope", "habits.clscope"}));
    }

    void aFileThatIsBeingRecordedIsRefused() {
        const QString session = scratchPath("taken.clscope");
        QProcess first;
        first.start(clscopePath(), QStringList{"record", "-q", "-o", session, "--"} + habit("hang"));
        QVERIFY(first.waitForReadyRead());
        const Finished second = runClscope({"record", "-o", session, "--", "true"});
        first.terminate();
        QVERIFY(first.waitForFinished());
        QCOMPARE(second.status, 2);
        VERIFY_CONTAINS(second.err, "another clscope is recording");
        QVERIFY(model::load(session.toStdString()).callCount > 0);
    }

    void aNameCanHoldTheRank() {
        runClscope({"record", "-o", scratchPath("run-%r.clscope"), "--", "true"}, {"OMPI_COMM_WORLD_RANK=3"});
        QVERIFY(QFile::exists(scratchPath("run-3.clscope")));
    }

    void outputReplacesOnlyItsOwnKindOrAnEmptyFile() {
        const QString session = record(habit("plain")).session, output = scratchPath("output");
        for (const QStringList& command : {QStringList{"record", "-o", output, "--", "true"},
                                           {"check", "-o", output, "--", "true"},
                                           {"export", session, "--format", "html", "-o", output},
                                           {"export", session, "--format", "sqlite", "-o", output},
                                           {"export", session, "--format", "perfetto", "-o", output}}) {
            writeFile(output.toStdString(), "int main;\n");
            QCOMPARE(runClscope(command).status, 2);
            QCOMPARE(readFile(output.toStdString(), 100), "int main;\n");
            writeFile(output.toStdString(), "");
            QCOMPARE(runClscope(command).status, 0);
            QCOMPARE(runClscope(command).status, 0);
        }
    }

    void aSummaryThatCannotBeMadeLeavesTheStatus() {
        const QString session = scratchPath("spoilt.clscope");
        const Finished run =
            runClscope({"record", "-o", session, "--", "sh", "-c",
                        R"(until [ -s "$0" ]; do sleep 0.01; done; mv "$0" "$0.moved"; exit 9)", session});
        QCOMPARE(run.status, 9);
        VERIFY_CONTAINS(run.err, "the summary could not be made");
        QVERIFY(!model::load(session.toStdString() + ".moved").truncated);
    }

    void aProgramThatHandlesInterruptsGoesOn() {
        QProcess recorder;
        recorder.start(clscopePath(), {"record", "-o", scratchPath("handled.clscope"), "--",
                                       programPath("elusive"), "handles-interrupts"});
        for (int interrupts = 0; interrupts < 3; ++interrupts) {
            QVERIFY(recorder.waitForReadyRead());
            QThread::msleep(200);
            interrupt(recorder);
        }
        QVERIFY(recorder.waitForFinished());
        QCOMPARE(recorder.exitCode(), 0);
    }

    void aSecondInterruptEndsAProgramThatHangsInTheDriver() {
        QProcess recorder;
        recorder.start(clscopePath(), {"record", "-o", scratchPath("hung.clscope"), "--",
                                       programPath("elusive"), "hangs-and-handles-interrupts"});
        for (int interrupts = 0; interrupts < 2; ++interrupts) {
            QVERIFY(recorder.waitForReadyRead());
            QThread::msleep(500);
            interrupt(recorder);
        }
        QVERIFY(recorder.waitForFinished());
        QCOMPARE(recorder.exitCode(), 128 + SIGTERM);
    }

    void exportsAreValidUtf8() {
        const QString session = record({programPath("hazards"), "latin-1-source"}).session;
        for (const auto& [format, file] : {std::pair{"sqlite", ""}, {"csv", "/builds.csv"}}) {
            const QString output = scratchPath(QString("latin.") + format);
            QCOMPARE(runClscope({"export", session, "--format", format, "-o", output}).status, 0);
            QVERIFY2(readFile((output + file).toStdString(), 1 << 24).find("// \uFFFD M\uFFFD") !=
                         std::string::npos,
                     format);
        }
    }
};

CLSCOPE_TEST(LossTest)
#include "loss_test.moc"
