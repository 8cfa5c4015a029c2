#include "core/base/files.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace clscope;
using namespace clscope::test;

namespace {

QStringList formCase(const char* program, const char* name, const char* form = "faulty") {
    return {programPath(program), form, name};
}

Finished check(const QStringList& options, const QStringList& command) {
    return runClscope(QStringList{"check"} + options + QStringList{"--"} + command);
}

QString fileWith(const QByteArray& text) {
    const QString path = scratchPath("suppressions.txt");
    writeFile(path.toStdString(), text.toStdString());
    return path;
}

} // namespace

class CommandsTest : public QObject {
    Q_OBJECT

private slots:
    void jsonHasTheDocumentedFields() {
        const Recorded run = record({programPath("storm"), "launch", "100"});
        const QJsonDocument report =
            QJsonDocument::fromJson(runClscope({"report", run.session, "--json"}).out.toUtf8());
        int sum = 0;
        for (const auto count : report["calls_by_name"].toObject())
            sum += count.toInt();
        QCOMPARE(report["calls"].toInt(), sum);
        QCOMPARE(report["calls_by_name"]["clEnqueueNDRangeKernel"].toInt(), 102);
        QCOMPARE(report["dropped"], 0);
        QCOMPARE(report["truncated"], false);
        QCOMPARE(report["exit"], QJsonObject({{"code", 0}, {"signal", QJsonValue::Null}}));
        QCOMPARE(report["objects"]["buffer"], QJsonObject({{"created", 1}, {"alive", 0}}));
        QCOMPARE(report["memory"]["peak_requested_bytes"], 4 << 20);
        QCOMPARE(report["memory"]["peak_touched_bytes"], 4 << 20);
        QCOMPARE(report["kernels"][0]["name"], "scale");
        QCOMPARE(report["kernels"][0]["launches"], 102);
        QVERIFY(report["kernels"][0]["device_ns"].toInteger() > 0);
        QCOMPARE(report["findings"], QJsonArray());
    }

    void findingsAppearInEveryForm() {
        const QString source = "tests/programs/forms/careless_memory.c";
        const int retain = lineOf(source, "the unmatched retain");
        const Recorded run = record(formCase("careless_memory", "unmatched_retain"));
        const QString text = runClscope({"report", run.session}).out;
        for (const QString& output : {run.err, text}) {
            VERIFY_CONTAINS(
                output,
                QString("%1:%2: warning: Buffer 1 (1 KiB) was never released").arg(source).arg(retain - 3));
            VERIFY_CONTAINS(output, QString("no matching release: careless_memory.c:%1").arg(retain));
            VERIFY_CONTAINS(output, "1 warning");
        }
        VERIFY_CONTAINS(text.simplified(), "buffer 1 1 1 0 0");

        const QJsonValue finding = QJsonDocument::fromJson(
            runClscope({"report", run.session, "--json"}).out.toUtf8())["findings"][0];
        QCOMPARE(finding["rule"], "leak");
        QCOMPARE(finding["severity"], "warning");
        QCOMPARE(finding["count"], 1);
        QCOMPARE(finding["site"]["call"], "clCreateBuffer");
        QCOMPARE(finding["site"]["file"], sourcePath(source));
        QCOMPARE(finding["site"]["function"], "unmatched_retain");
        QCOMPARE(finding["related"][0]["line"], retain);
    }

    void aBuildFailureShowsTheKernelsLine() {
        const Recorded run = record(formCase("failing_calls", "programs"));
        VERIFY_CONTAINS(runClscope({"report", run.session}).out,
                        "    3 |     v[0] = missing;\n            |            ^");
    }

    void anEmptySessionSaysWhy() {
        VERIFY_CONTAINS(record({"true"}).err, "No OpenCL call was captured.");
        VERIFY_CONTAINS(check({}, {"true"}).err, "nothing was checked");
    }

    void anUnusableFileIsOneLine() {
        const Finished report = runClscope({"report", sourcePath("CMakeLists.txt")});
        QCOMPARE(report.status, 2);
        QCOMPARE(report.err.count('\n'), 1);
    }

    void gate_data() {
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QStringList>("command");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("says");
        const QStringList leak = formCase("careless_memory", "unmatched_retain");
        const QStringList clean = formCase("careless_memory", "unmatched_retain", "fixed");
        const QStringList readOnly = formCase("stale_handles", "read_only_sub_buffer");
        QTest::newRow("clean") << QStringList() << clean << 0 << "check passed: no findings";
        QTest::newRow("notes") << QStringList() << formCase("races", "two_kernels") << 0 << "passed: 1 note";
        QTest::newRow("warning") << QStringList() << leak << 1 << "check failed: 1 warning";
        QTest::newRow("errors only") << QStringList{"--fail-on", "error"} << leak << 0 << "[leak]";
        QTest::newRow("sanitizes") << QStringList{"--fail-on", "error"} << readOnly << 1
                                   << "[read-only-written]";
        QTest::newRow("not sanitizing") << QStringList{"--no-sanitize"} << readOnly << 0 << "passed";
        QTest::newRow("program fails")
            << QStringList() << QStringList{"sh", "-c", "exit 7"} << 1 << "status 7";
        QTest::newRow("at the limit") << QStringList{"--max-memory", "1K"} << clean << 0 << "passed";
        QTest::newRow("over the limit")
            << QStringList{"--max-memory", "1000"} << clean << 1 << "24 B over the limit";
        QTest::newRow("bad size") << QStringList{"--max-memory", "lots"} << clean << 2
                                  << "'lots' is not a size";
        QTest::newRow("no such file")
            << QStringList{"--suppressions", "missing.txt"} << clean << 2 << "missing.txt";
    }
    void gate() {
        QFETCH(QStringList, options);
        QFETCH(QStringList, command);
        QFETCH(QString, says);
        const Finished checked = check(options, command);
        VERIFY_CONTAINS(checked.err, says);
        QTEST(checked.status, "status");
    }

    void checkLeavesNoFileUnlessAsked() {
        const QDir folder(scratchPath("temporary"));
        QVERIFY(folder.mkpath("."));
        QCOMPARE(runClscope({"check", "--", "true"}, {"TMPDIR=" + folder.path()}).status, 0);
        QVERIFY(folder.isEmpty(QDir::Files | QDir::Hidden));
        check({"-o", folder.filePath("kept.clscope")}, {"true"});
        QCOMPARE(runClscope({"report", folder.filePath("kept.clscope")}).status, 0);
    }

    void suppressions_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("says");
        const auto row = [](const char* name, const QByteArray& text, int status, const char* says) {
            QTest::newRow(name) << text << status << says;
        };
        row("rule", "rule:leak", 0, "(1 suppressed)");
        row("function", "function:unmatched_*", 0, "(1 suppressed)");
        row("caller", "function:main", 0, "(1 suppressed)");
        row("library", "rule:leak library:careless_memory", 0, "(1 suppressed)");
        row("as saved on Windows",
            "\xEF\xBB\xBF# Known\r\n\r\nRule = LEAK,\tFile: forms/careless_memory.c\r\n", 0, "passed");
        row("carriage returns alone", "# Known\rrule:leak\r", 0, "passed");
        row("all parts must fit", "rule:leak function:other\nrule:growth function:main", 1, "1 warning");
        row("unknown rule", "\nrule:leek", 2, "suppressions.txt:2: there is no rule 'leek'");
        row("unknown key", "leak", 2, "suppressions.txt:1: 'leak' is none of");
        row("no pattern", "function:", 2, "has no pattern");
    }
    void suppressions() {
        QFETCH(QByteArray, text);
        QFETCH(QString, says);
        const Finished checked =
            check({"--suppressions", fileWith(text)}, formCase("careless_memory", "unmatched_retain"));
        VERIFY_CONTAINS(checked.err, says);
        QTEST(checked.status, "status");
    }

    void suppressingOneCallerKeepsTheOthersOfASharedSite() {
        const Finished checked = check({"--suppressions", fileWith("function:first_caller")},
                                       formCase("bad_endings", "two_callers_leak"));
        VERIFY_CONTAINS(checked.err, "failed: 1 warning (1 suppressed)");
    }
};

CLSCOPE_TEST(CommandsTest)
#include "commands_test.moc"
