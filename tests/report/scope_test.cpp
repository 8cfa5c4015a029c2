#include "core/base/files.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace clscope;
using namespace clscope::test;

/// Idle time in reports, and reports and exports of a part of a session.
class ScopeTest : public QObject {
    Q_OBJECT

    QString m_session;

    QJsonDocument report(const QStringList& options = {}) const {
        return QJsonDocument::fromJson(
            runClscope(QStringList{"report", m_session, "--json"} + options).out.toUtf8());
    }

    QString exported(const QString& format, const QStringList& options, const QString& table = {}) const {
        const QString path = scratchPath("part." + format);
        runClscope(QStringList{"export", m_session, "--format", format, "-o", path} + options);
        return asText(readFile((path + table).toStdString(), 1 << 24));
    }

private slots:
    void initTestCase() { m_session = record({programPath("phases")}).session; }

    void idleTimeComesLargestFirstAndAddsUp() {
        const QJsonDocument whole = report();
        const QJsonValue time = whole["time"][0];
        qint64 sum = 0;
        for (const char* part : {"kernels", "transfers", "tracing"})
            sum += time["parts_ns"][part].toInteger();
        qint64 last = time["total_ns"].toInteger();
        for (const auto& entry : whole["idle"].toArray()) {
            const qint64 length = entry.toObject()["ns"].toInteger();
            QVERIFY(length <= std::exchange(last, length));
            sum += length;
        }
        QCOMPARE(sum, time["total_ns"].toInteger());
        VERIFY_CONTAINS(runClscope({"report", m_session}).out, "between clEnqueueReadBuffer at phases.c:");
    }

    void aFilterAndARangeNarrowTheReport() {
        const QJsonDocument solving = report({"--filter", "solve"});
        QCOMPARE(solving["calls"], 15);
        QCOMPARE(solving["kernels"][0]["launches"], 5);
        QVERIFY(solving["findings"].toArray().isEmpty() && !report()["findings"].toArray().isEmpty());
        QCOMPARE(report({"--filter", "-solve"})["kernels"][0]["launches"], 4);

        const QString half = QString::number(report()["time"][0]["total_ns"].toDouble() / 2e9, 'f', 9);
        QCOMPARE(report({"--range", ".." + half})["calls"].toInt() +
                     report({"--range", half + ".."})["calls"].toInt(),
                 report()["calls"].toInt());
    }

    void aBadRangeNamesItsFault() {
        for (const auto& [range, cause] :
             QList<std::pair<QString, QString>>{{"1-2", "FROM..TO"},
                                                {"2..1", "begin before it ends"},
                                                {"1s..2s", "'1s' is not"},
                                                {"nan..", "'nan' is not"},
                                                {"9000..", "the session ends at"}}) {
            const Finished finished = runClscope({"report", m_session, "--range", range});
            QCOMPARE(finished.status, 2);
            VERIFY_CONTAINS(finished.err, cause);
        }
    }

    void exportsNarrowToo() {
        QCOMPARE(exported("csv", {"--filter", "solve"}, "/commands.csv").count('\n'), 1 + 15);
        QCOMPARE(exported("perfetto", {"--filter", "warm_up"}).count(R"("cat":"kernel")"), 3);
        QVERIFY(!exported("perfetto", {"--range", "..0.000001"}).contains(R"("cat":"call")"));
        VERIFY_CONTAINS(exported("html", {"--filter", "<b>"}), "&lt;b&gt;");
    }

    void foldedStacksCountTheChosenCost() {
        const int line = lineOf("tests/programs/phases.c", "clEnqueueWriteBuffer");
        VERIFY_CONTAINS(exported("folded", {"--cost", "bytes-moved"}),
                        QString("main;solve;clEnqueueWriteBuffer (phases.c:%1) 1310720\n").arg(line));
        VERIFY_CONTAINS(exported("folded", {}), "main;warm_up;launch;smooth (");
    }

    void diffHasBytesWaitingAndIdleTime() {
        const QJsonValue before = QJsonDocument::fromJson(
            runClscope({"diff", m_session, m_session, "--json"}).out.toUtf8())["before"];
        QCOMPARE(before["bytes_moved"], 5 * (256 + 128) * 1024);
        QVERIFY(before["host_waiting_ns"].toInteger() > 0 &&
                before["device_idle_ns"].toInteger() > 100'000'000);
    }
};

CLSCOPE_TEST(ScopeTest)
#include "scope_test.moc"
