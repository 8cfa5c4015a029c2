#include "core/findings/finding.h"
#include "core/model/loader.h"
#include "core/model/sites.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QFile>
#include <QFileInfo>
#include <QRegularExpression>

#include <csignal>

using namespace clscope;
using namespace clscope::test;

namespace {

/// A `finds` comment of a program in tests/programs/forms.
struct Expected {
    QString inCase;
    int line = 0;
    QString kind; ///< "leak warning"
    QStringList words;
};

QList<Expected> expectedIn(const QString& file, bool sanitized = false) {
    static const QRegularExpression caseStart(R"(^CASE\((\w+))"),
        comment("(?://|#)( sanitized)? finds ([a-z -]+): (.*)");
    QFile source(sourcePath("tests/programs/forms/" + file));
    source.open(QIODevice::ReadOnly);
    QList<Expected> expected;
    QString inCase;
    for (int line = 1; !source.atEnd(); ++line) {
        const QString text = source.readLine();
        if (const auto match = caseStart.match(text); match.hasMatch())
            inCase = match.captured(1);
        if (const auto match = comment.match(text); match.hasMatch() && (sanitized || !match.hasCaptured(1)))
            expected.append({inCase, line + 1, match.captured(2), match.captured(3).split("; ")});
    }
    return expected;
}

/// Every difference between what a session has and what its source expects, one a line.
QString differences(const QString& session, const QString& file, QList<Expected> expected) {
    const model::Model model = model::load(session.toStdString());
    QStringList problems;
    for (const findings::Finding& finding : findings::analyze(model).findings) {
        if (finding.cost > 0)
            continue; // Notes on speed depend on how busy the machine is. speed_test.cpp has their cases.
        const model::Frame* site = finding.call ? siteOf(model, finding.call) : nullptr;
        const int line = site && site->file.ends_with(file.toStdString()) ? site->line : 0;
        const QString kind =
            asText(std::string(nameOf(finding.rule)) + ' ' + std::string(nameOf(finding.severity)));
        const QString message = asText(finding.message);
        const auto fits = [&](const Expected& wanted) {
            return wanted.line == line && wanted.kind == kind &&
                   std::ranges::all_of(wanted.words,
                                       [&](const QString& word) { return message.contains(word); });
        };
        if (expected.removeIf(fits) == 0 || finding.advice.empty())
            problems << QString("line %1 has %2: %3").arg(line).arg(kind, message);
    }
    for (const Expected& wanted : expected)
        problems
            << QString("line %1 lacks %2: %3").arg(wanted.line).arg(wanted.kind, wanted.words.join("; "));
    return problems.join('\n');
}

QStringList commandFor(const QString& file) {
    const QString source = sourcePath("tests/programs/forms/" + file);
    if (file.endsWith(".py"))
        return {"/usr/bin/python3", source};
    if (file.endsWith(".java"))
        return {"java", "-Djava.awt.headless=true",  "-Djava.library.path=/usr/lib/jni",
                "-cp",  "/usr/share/java/lwjgl.jar", source};
    return {programPath(QFileInfo(file).baseName())};
}

void addRowsOnAnotherDevice() {
    QTest::newRow("other_device.c") << "other_device.c" << QStringList{"--as-device", "modest"};
    QTest::newRow("other_device.c in every mode")
        << "other_device.c"
        << QStringList{"--as-device", "modest", "--check-kernels", "--contents", "--profile-kernels"};
}

/// As Debian does to ordinary users, and Docker to all.
bool systemDeniesWatchpoints() {
    static const bool denies =
        record({programPath("early_results"), "faulty", "a_map"}, {"--sanitize"})
            .err.contains(QRegularExpression("system (denies the processor's|has no) watchpoints"));
    return denies;
}

} // namespace

class FormsTest : public QObject {
    Q_OBJECT

private slots:
    void faultyProgramsHaveExactlyTheMarkedFindings_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QStringList>("options");
        for (const char* file :
             {"failing_calls.c", "careless_memory.c", "races.c", "command_buffers.c", "shared_arguments.c",
              "wrapper_classes.cpp", "lost_buffer.py", "struct_layouts.cpp"})
            QTest::newRow(file) << file << QStringList();
        QTest::newRow("inside_kernels.c") << "inside_kernels.c" << QStringList{"--check-kernels"};
        addRowsOnAnotherDevice();
        for (const char* file :
             {"failing_calls.c", "careless_memory.c", "races.c", "stale_handles.c", "command_buffers.c",
              "ReleasedBuffer.java", "early_results.c", "early_result.py", "host_pointers.c"})
            QTest::addRow("%s sanitized", file) << file << QStringList{"--sanitize"};
    }
    void faultyProgramsHaveExactlyTheMarkedFindings() {
        QFETCH(QString, file);
        QFETCH(QStringList, options);
        if (file.startsWith("early_result") && systemDeniesWatchpoints())
            QSKIP("This system denies watchpoints.");
        const QList<Expected> expected = expectedIn(file, options.contains("--sanitize"));
        QVERIFY(!expected.empty());
        const Recorded run = record(commandFor(file) << "faulty", options);
        QVERIFY2(run.status == 0, qPrintable(run.err));
        const QString problems = differences(run.session, file, expected);
        QVERIFY2(problems.isEmpty(), qPrintable(problems));
    }

    void fixedProgramsHaveNone_data() {
        QTest::addColumn<QString>("file");
        QTest::addColumn<QStringList>("options");
        for (const char* file : {"careless_memory.c", "races.c", "stale_handles.c", "command_buffers.c",
                                 "wrapper_classes.cpp"}) {
            QTest::newRow(file) << file << QStringList();
            QTest::addRow("%s sanitized", file) << file << QStringList{"--sanitize"};
        }
        for (const char* file :
             {"shared_arguments.c", "lost_buffer.py", "ReleasedBuffer.java", "struct_layouts.cpp"})
            QTest::newRow(file) << file << QStringList();
        for (const char* file : {"early_results.c", "early_result.py", "host_pointers.c"})
            QTest::newRow(file) << file << QStringList{"--sanitize"};
        addRowsOnAnotherDevice();
    }
    void fixedProgramsHaveNone() {
        QFETCH(QString, file);
        QFETCH(QStringList, options);
        const Recorded run = record(commandFor(file) << "fixed", options);
        QVERIFY2(run.status == 0, qPrintable(run.err));
        QCOMPARE(differences(run.session, file, {}), "");
    }

    void badEndings_data() {
        QTest::addColumn<QStringList>("wrapper");
        for (const char* name : {"read_into_nothing", "kernel_faults_while_the_host_sleeps", "killed",
                                 "endless_kernel", "user_event_behind_another_queue", "interrupted_early",
                                 "interrupted_while_a_long_queue_progresses", "host_leak"})
            QTest::newRow(name) << QStringList();
        QTest::newRow("waiting_for_the_user_event_itself") << QStringList{"sh", "-c", R"("$0" "$@"; true)"};
        QTest::newRow("lost_device") << QStringList();
    }
    void badEndings() {
        QFETCH(QStringList, wrapper);
        const QString name = QTest::currentDataTag();
        QList<Expected> expected = expectedIn("bad_endings.c");
        expected.removeIf([&](const Expected& wanted) { return wanted.inCase != name; });
        const Recorded run =
            record(wrapper << programPath("bad_endings") << "faulty" << name, {},
                   name == "lost_device" ? QStringList{"OPENCL_LAYERS=" FAULTING_DEVICE} : QStringList());
        // Where nothing is to be found, only the ending shows that the case ran.
        const std::map<QString, int> signalOf{{"killed", SIGKILL},
                                              {"interrupted_early", SIGALRM},
                                              {"interrupted_while_a_long_queue_progresses", SIGALRM}};
        QVERIFY(!expected.empty() || run.status == 128 + signalOf.at(name));
        const QString problems = differences(run.session, "bad_endings.c", expected);
        QVERIFY2(problems.isEmpty(), qPrintable(problems));
    }

    void aCompilerThatCrashesOnATwinIsNotTheProgramsFault() {
        const Recorded run = record({programPath("data_flow"), "by-device"}, {"--check-kernels"},
                                    {"OPENCL_LAYERS=" FAULTING_DEVICE});
        VERIFY_CONTAINS(run.err.simplified(), "was building clscope's own kernel");
    }

    void aBuildThatFailsOnlyForTheLayersFlagIsMadeWithoutIt() {
        const Recorded run = record({programPath("careless_memory"), "fixed", "one_callback_for_a_build"}, {},
                                    {"OPENCL_LAYERS=" FAULTING_DEVICE, "BAD_ASSEMBLER=1"});
        QVERIFY2(run.status == 0, qPrintable(run.err));
        VERIFY_CONTAINS(run.err, "No findings");
    }

    void aLaunchWhoseStateComesLateIsStillChecked() {
        const Recorded run = record({"/usr/bin/python3", sourcePath("tests/programs/verdicts/scenes.py"),
                                     "launch", "a[i] = i;", "", "50"},
                                    {"--check-kernels", "--check-groups", "none"},
                                    {"OPENCL_LAYERS=" FAULTING_DEVICE, "LATE_STATES=1"});
        QCOMPARE(model::load(run.session.toStdString()).checkedLaunches.size(), 50);
    }

    void anInvalidLaunchIsExplainedWhetherTheDriverRefusesItOrAborts() {
        const Recorded run = record({programPath("bad_endings"), "faulty", "too_much_local_memory"});
        VERIFY_CONTAINS(run.err.simplified(), "needs 1073741824 bytes of local memory");
    }

    void aCommandBuffersCommandsCountAtEachEnqueue() {
        const Recorded run = record({programPath("command_buffers"), "fixed", "runs"});
        VERIFY_CONTAINS(run.out, "2 2\n");
        VERIFY_CONTAINS(run.err, "6 kernel launches");
        const QString report = runClscope({"report", run.session}).out.simplified();
        for (const char* row :
             {"bump 6 not available", "copy 6 3.2 KiB", "fill 3 3 KiB", "command buffer 1 1 0 0 1"})
            VERIFY_CONTAINS(report, row);
    }

    void aLeakNamesTheUnmatchedRetain() {
        const Recorded run = record({programPath("careless_memory"), "faulty", "unmatched_retain"});
        const model::Model model = model::load(run.session.toStdString());
        const std::vector<findings::Finding> found = findings::analyze(model).findings;
        QCOMPARE(found.size(), 1U);
        QCOMPARE(found[0].related.size(), 1U);
        QCOMPARE(siteOf(model, found[0].related[0].call)->line,
                 lineOf("tests/programs/forms/careless_memory.c", "the unmatched retain"));
    }

    void anEarlyTouchHasItsLine() {
        if (systemDeniesWatchpoints())
            QSKIP("This system denies watchpoints.");
        for (const QString file : {"early_results.c", "early_result.py"}) {
            const Recorded run = record(commandFor(file) << "faulty" << "a_pause_is_no_wait", {"--sanitize"});
            VERIFY_CONTAINS(runClscope({"report", run.session}).out,
                            QString("touched here: %1:%2")
                                .arg(file)
                                .arg(lineOf("tests/programs/forms/" + file, "the early touch")));
        }
    }

    void aResultThatCannotBeWatchedIsAGap() {
        const Recorded run = record(
            {"env", "--block-signal=URG", programPath("early_results"), "faulty", "a_map"}, {"--sanitize"});
        QCOMPARE(run.status, 0);
        VERIFY_CONTAINS(runClscope({"report", "--json", run.session}).out, "result-not-watched");
    }

    void aGrowingSessionOfAFixedProgramNeverAlarms() {
        const Recorded run = record({programPath("careless_memory"), "fixed"});
        model::Loader loader(run.session.toStdString());
        int steps = 0;
        for (; loader.step(); ++steps)
            for (const findings::Finding& finding : findings::analyze(loader.model()).findings)
                QVERIFY2(finding.rule == findings::Rule::Growth || finding.cost > 0,
                         finding.message.c_str()); // A ring that still fills is rising.
        QVERIFY(steps > 2);
    }

    void aRunningProgramIsBlockedForSoManySeconds() {
        const Recorded run = record({programPath("bad_endings"), "faulty", "hangs_for_a_while"});
        model::Loader loader(run.session.toStdString());
        QStringList messages;
        while (loader.step())
            for (const findings::Finding& finding : findings::analyze(loader.model()).findings)
                messages << asText(finding.message);
        VERIFY_CONTAINS(messages.join('\n'), "clWaitForEvents has been blocked for 2 s");
        QVERIFY(findings::analyze(loader.model()).findings.empty());
    }

    void realProgramsRaiseNoAlarm_data() {
        QTest::addColumn<QStringList>("command");
        QTest::newRow("PyOpenCL's SVM pool")
            << QStringList{"/usr/bin/python3", "-c",
                           "import pyopencl as cl, pyopencl.tools as tools\n"
                           "queue = cl.CommandQueue(cl.create_some_context(False))\n"
                           "tools.SVMPool(tools.SVMAllocator(queue.context, queue=queue))(1024)"};
        QTest::newRow("PyOpenCL's lists of objects") << QStringList{
            "/usr/bin/python3", "-c",
            "import pyopencl as cl\n"
            "context = cl.create_some_context(False)\n"
            "cl.Program(context, 'kernel void a() {} kernel void b() {}').build().all_kernels()\n"
            "context.devices[0].create_sub_devices([cl.device_partition_property.EQUALLY, 1])"};
        QTest::newRow("clinfo") << QStringList{"clinfo"};
        QTest::newRow("clpeak") << QStringList{"clpeak", "-p", "0", "-d", "0", "--kernel-latency"};
    }
    void realProgramsRaiseNoAlarm() {
        QFETCH(QStringList, command);
        const Finished checked = runClscope(QStringList{"check", "--"} + command);
        QVERIFY2(checked.status == 0, qPrintable(checked.err));
    }
};

CLSCOPE_TEST(FormsTest)
#include "forms_test.moc"
