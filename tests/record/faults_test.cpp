#include "core/base/files.h"
#include "tests/capture/traced.h"

#include <QDir>
#include <QProcess>
#include <QThread>
#include <sys/resource.h>

#include <csignal>
#include <random>

using namespace clscope;
using namespace clscope::test;

namespace {

/// `clscope record` in the background, on a program that counts its completed calls in a file.
class CountingRun {
public:
    explicit CountingRun(const QString& calls) : m_counter(scratchPath("counter")) {
        QFile::remove(m_session);
        m_counter.open(QIODevice::ReadWrite | QIODevice::Truncate);
        m_counter.resize(4096);
        m_words = reinterpret_cast<std::atomic<long>*>(m_counter.map(0, 4096));
        recorder.start(clscopePath(), QStringList{"record", "-q", "-o", m_session, "--"} + habit("counting")
                                          << m_counter.fileName() << calls);
    }

    long completed() const { return m_words[0]; }
    pid_t program() const { return static_cast<pid_t>(m_words[1]); }
    pid_t recorderId() const { return static_cast<pid_t>(recorder.processId()); }
    model::Model session() const { return model::load(m_session.toStdString()); }

    /// Reads only as far as the first call: the file may grow faster than it loads.
    bool hasCalls() const {
        if (QFileInfo(m_session).size() == 0)
            return false;
        model::Loader loader(m_session.toStdString());
        while (loader.model().callCount == 0)
            if (!loader.step())
                return false;
        return true;
    }

    template <typename Condition>
    static bool eventually(Condition condition) {
        for (const QDeadlineTimer deadline(120'000); !condition(); QThread::usleep(100))
            if (deadline.hasExpired())
                return false;
        return true;
    }

    QProcess recorder;

private:
    QString m_session = scratchPath("counting.clscope");
    QFile m_counter;
    std::atomic<long>* m_words = nullptr;
};

model::CallId callInProgress(const model::Model& model) {
    return model[model::ThreadId(0)].inProgress.at(0);
}

} // namespace

/// Whatever happens to the program or the recorder, the other is spared and nothing is lost.
class FaultsTest : public QObject {
    Q_OBJECT
private slots:
    void crashNamesTheCallInProgress() {
        const Traced run(habit("crash"));
        QCOMPARE(run.status, 128 + SIGSEGV);
        QCOMPARE(run.model[model::ProcessId(0)].signal, SIGSEGV);
        QCOMPARE(run.lineOf(callInProgress(run.model)),
                 lineOf("tests/programs/capture/habits.cpp", "CRASHES"));
    }

    void crashBehindAShellIsStillACrash() {
        const Traced run({"sh", "-c", programPath("habits") + " crash; exit $?"});
        QCOMPARE(run.model[model::ProcessId(0)].signal, SIGSEGV);
    }

    void timeoutEndsAProgramThatIgnoresIt() {
        const Traced run({"sh", "-c", "trap '' TERM; " + programPath("habits") + " hang; true"},
                         {"--timeout", "2"});
        QCOMPARE(run.status, 124);
        QVERIFY(!run.model.truncated);
        QCOMPARE(run.model[callInProgress(run.model)].function, api::Function::clWaitForEvents);
    }

    void interruptLeavesAWholeSession() {
        std::signal(SIGINT, SIG_DFL); // A shell has its background jobs ignore it.
        const QString session = scratchPath("interrupted.clscope");
        QProcess recorder;
        recorder.start(clscopePath(), QStringList{"record", "-o", session, "--"} + habit("hang"));
        QVERIFY(recorder.waitForReadyRead());
        kill(static_cast<pid_t>(recorder.processId()), SIGINT);
        QVERIFY(recorder.waitForFinished());
        QCOMPARE(recorder.exitCode(), 128 + SIGINT);
        QCOMPARE(model::load(session.toStdString()).ending->stopCause, session::StopCause::Interrupt);
    }

    void killedAtAnyMomentEveryCompletedCallIsThere() {
        std::mt19937 random(1);
        for (int round = 0; round < 200; ++round) {
            CountingRun run("1000000000");
            const auto moment = static_cast<long>(1 + random() % 60'000);
            QVERIFY(run.eventually([&] { return run.completed() >= moment; }));
            kill(run.program(), SIGKILL);
            QVERIFY(run.recorder.waitForFinished());
            const model::Model model = run.session();
            QVERIFY(!model.truncated);
            const auto recorded = static_cast<long>(model.callCount);
            QVERIFY(recorded == run.completed() || recorded == run.completed() + 1);
            QVERIFY(model[model::CallId(run.completed() - 1)].returned);
        }
    }

    void killedRecorderSparesTheProgram() {
        const QStringList sharedBefore = QDir("/dev/shm").entryList({"*clscope*"});
        CountingRun run("20000000");
        QVERIFY(run.eventually([&] { return run.hasCalls(); }));
        kill(run.recorderId(), SIGKILL);
        QVERIFY(run.eventually([&] { return run.completed() == 20'000'000; }));
        QVERIFY(run.recorder.waitForFinished());
        const model::Model model = run.session();
        QVERIFY(model.truncated && model.callCount > 0);
        QCOMPARE(QDir("/dev/shm").entryList({"*clscope*"}), sharedBefore);
    }

    void fullDiskStopsTheRecordingAndSparesTheProgram() {
        CountingRun run("20000000");
        QVERIFY(run.eventually([&] { return run.hasCalls(); }));
        const rlimit noRoom{1000, 1000};
        QCOMPARE(prlimit(run.recorderId(), RLIMIT_FSIZE, &noRoom, nullptr), 0);
        QVERIFY(run.recorder.waitForFinished(120'000));
        QCOMPARE(run.recorder.exitCode(), 0);
        QCOMPARE(run.recorder.readAllStandardOutput(), "finished\n");
        VERIFY_CONTAINS(QString(run.recorder.readAllStandardError()), "the recording stops here");
        QVERIFY(run.session().callCount > 0);
    }

    void slowRecorderMakesTheProgramWaitAndDropsNothing() {
        CountingRun run("3000000");
        QVERIFY(run.eventually([&] { return run.completed() > 0; }));
        kill(run.recorderId(), SIGSTOP);
        QThread::msleep(300);
        kill(run.recorderId(), SIGCONT);
        QVERIFY(run.recorder.waitForFinished(120'000));
        const model::Model model = run.session();
        QCOMPARE(run.recorder.readAllStandardError(), "");
        QCOMPARE(model.damage, "");
        QCOMPARE(model.callCount, 3'000'000U);
        QVERIFY(!model.stalls.empty());
    }

    void programThatCannotStartLeavesTheOldFile() {
        const QString session = record({"true"}).session;
        const std::string old = readFile(session.toStdString(), 1 << 20);
        const Finished run = runClscope({"record", "-o", session, "--", "/no/such/program"});
        QCOMPARE(run.status, 2);
        QCOMPARE(run.err, "clscope: cannot run /no/such/program: No such file or directory\n");
        QCOMPARE(readFile(session.toStdString(), 1 << 20), old);
    }

    void silentProgramGetsAReasonAndAPrivateFile() {
        const Traced run({"sh", "-c", "ls /proc/self/fd; stat -L -c %a $CLSCOPE_MEMORY"});
        QCOMPARE(run.out, test::run({"sh", "-c", "ls /proc/self/fd"}).out + "600\n");
        VERIFY_CONTAINS(run.model.ending->whyEmpty, "No OpenCL call");
        QCOMPARE(QFile::permissions(run.session) & (QFile::ReadGroup | QFile::ReadOther),
                 QFile::Permissions());
    }
};

CLSCOPE_TEST(FaultsTest)
#include "faults_test.moc"
