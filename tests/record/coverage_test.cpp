#include "core/base/files.h"
#include "tests/capture/traced.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace clscope;
using namespace clscope::test;

/// Every process is recorded, or the user is told that it was not.
class CoverageTest : public QObject {
    Q_OBJECT
    const QString m_elusive = programPath("elusive");
    const QStringList m_otherLayer{"OPENCL_LAYERS=" + programPath("libother_layer.so")};

    static Finished check(const QStringList& command, const QStringList& environment = {}) {
        return runClscope(QStringList{"check", "--timeout", "120", "--"} + command, environment);
    }

private slots:
    void aLeakIsFoundHoweverTheProgramIsStarted_data() {
        QTest::addColumn<QStringList>("wrapper");
        QTest::addColumn<QString>("scene");
        const QStringList contained{"unshare", "--map-root-user", "--pid", "--fork"};
        QTest::newRow("little address space") << QStringList{"prlimit", "--as=2000000000"} << "leak";
        QTest::newRow("PID namespace") << contained << "leak";
        QTest::newRow("PID namespace with its own /proc")
            << contained + QStringList{"--mount-proc"} << "leak-slowly";
        QTest::newRow("daemon") << QStringList() << "late-daemon";
    }
    void aLeakIsFoundHoweverTheProgramIsStarted() {
        QFETCH(QStringList, wrapper);
        QFETCH(QString, scene);
        const QStringList environment{"OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd",
                                      "POCL_MAX_PTHREAD_COUNT=2"};
        if (run(wrapper + QStringList{"true"}).status != 0)
            QSKIP("this machine allows no such namespace");
        const Finished checked = check(wrapper << m_elusive << scene, environment);
        VERIFY_CONTAINS(checked.err, "[leak]");
        QCOMPARE(checked.status, 1);
    }

    void aProcessWithAClearedEnvironmentVoidsTheVerdict() {
        const Finished checked = check({"env", "-i", m_elusive, "leak-slowly"});
        VERIFY_CONTAINS(checked.err.simplified(),
                        "elusive uses OpenCL, but was started with a cleared environment");
        QCOMPARE(checked.status, 2);
    }

    void aChildThatIsLeftRunningIsAGap() {
        const Finished checked = check(
            {"sh", "-c", "\"$0\" unknown-extension; sleep 8 >/dev/null 2>&1 &", m_elusive}, m_otherLayer);
        VERIFY_CONTAINS(checked.err, "sleep was still running");
    }

    void droppedCallsVoidTheVerdict() {
        const Finished checked = check({m_elusive, "crowd"});
        VERIFY_CONTAINS(checked.err.simplified(), "too many threads");
        QCOMPARE(checked.status, 2);
    }

    void lookingUpAnUntracedFunctionWeakensNothing() {
        const Finished checked = check({m_elusive, "unknown-extension"}, m_otherLayer);
        VERIFY_CONTAINS(checked.err, "[uninitialized-read]");
        QVERIFY2(!checked.err.contains("gap"), qPrintable(checked.err));
    }

    void callingOneIsAGapEverywhere() {
        const Recorded run = record({m_elusive, "unknown-extension", "call"}, {}, m_otherLayer);
        QCOMPARE(run.status, 0);
        const QString words = "clEnqueueSomethingNewXYZ was called 1 time";
        VERIFY_CONTAINS(run.err.simplified(), words);
        VERIFY_CONTAINS(runClscope({"report", run.session}).out.simplified(), words);

        const QJsonDocument report =
            QJsonDocument::fromJson(runClscope({"report", run.session, "--json"}).out.toUtf8());
        QVERIFY(report["findings"].toArray().isEmpty());
        QCOMPARE(report["coverage"]["complete"].toBool(true), false);
        QCOMPARE(report["coverage"]["gaps"][0]["kind"].toString(), "untraced-extension");
        QVERIFY(report["coverage"]["gaps"][0]["rules"].toArray().contains("uninitialized-read"));

        for (const auto& [format, file] :
             {std::pair{"html", ""}, {"perfetto", ""}, {"sqlite", ""}, {"csv", "/gaps.csv"}}) {
            const QString output = scratchPath(QString("gap.") + format);
            QCOMPARE(runClscope({"export", run.session, "--format", format, "-o", output}).status, 0);
            QVERIFY2(readFile((output + file).toStdString(), 1 << 24).find(words.toStdString()) !=
                         std::string::npos,
                     format);
        }
    }

    void theHtmlChartsMarkASkippedPart() {
        const QString output = scratchPath("skipped.html");
        const Recorded run = record(habit("plain"), {"--start-after", "600"});
        QCOMPARE(runClscope({"export", run.session, "--format", "html", "-o", output}).status, 0);
        VERIFY_CONTAINS(readFile(output.toStdString(), 1 << 24), R"(<rect class="skip" x="130.0")");
    }

    void aCleanRunSaysWhatWasLookedFor() {
        const QString summary = record(habit("plain")).err.simplified();
        VERIFY_CONTAINS(summary, "looked for failed calls");
        VERIFY_CONTAINS(summary, "--sanitize would also look for");
    }
};

CLSCOPE_TEST(CoverageTest)
#include "coverage_test.moc"
