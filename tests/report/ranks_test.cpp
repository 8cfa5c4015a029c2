#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

using namespace clscope::test;

/// Reports and exports of the sessions of an MPI job.
class RanksTest : public QObject {
    Q_OBJECT

    static QString rank(int number) { return scratchPath(QString("run-%1.clscope").arg(number)); }
    static QStringList ranks() { return {rank(2), rank(0), rank(1)}; }

    static QJsonObject reportOf(const QStringList& arguments) {
        return QJsonDocument::fromJson(runClscope(QStringList{"report", "--json"} + arguments).out.toUtf8())
            .object();
    }

    static QString exported(const QString& format) {
        const QString file = scratchPath("job." + format);
        runClscope(QStringList{"export", "--format", format, "-o", file} + ranks());
        return file;
    }

    static QByteArray contentsOf(const QString& path) {
        QFile file(path);
        return file.open(QFile::ReadOnly) ? file.readAll() : QByteArray();
    }

private slots:
    void initTestCase() {
        const Finished job =
            run({"mpirun.openmpi", "--allow-run-as-root", "--oversubscribe", "--mca", "plm_rsh_agent",
                 "false", "-n", "3", clscopePath(), "record", "-q", "-o", scratchPath("run-%r.clscope"), "--",
                 programPath("service"), "ranked", "20"});
        QVERIFY2(job.status == 0, qPrintable(job.err));
    }

    void aFindingOfEveryRankIsToldOnce() {
        const QString text = runClscope(QStringList{"report"} + ranks()).out;
        QCOMPARE(text.count("[leak]"), 2);
        VERIFY_CONTAINS(text, "In ranks 0-2, 3 times in all; shown for rank 0.");
        VERIFY_CONTAINS(text.mid(text.indexOf("[api-error]")), "Only in rank 1.");
        VERIFY_CONTAINS(text, "kernel 'add'");

        const QJsonArray findings = reportOf(ranks())["findings"].toArray();
        QCOMPARE(findings[0]["rule"], "api-error");
        QCOMPARE(findings[0]["sessions"], QJsonArray({1}));
        QCOMPARE(findings[1]["count"], 3);
        QCOMPARE(findings[1]["sessions"], QJsonArray({0, 1, 2}));
    }

    void imbalanceNamesTheRankWithTheMost() {
        const QJsonObject report = reportOf(ranks());
        QCOMPARE(report["sessions"][2]["rank"], 2);
        QCOMPARE(report["sessions"][2]["kernels"][0]["launches"], 60);
        QCOMPARE(report["sessions"][1]["calls"], reportOf({rank(1)})["calls"]);
        QJsonObject moved;
        for (const auto& measure : report["imbalance"].toArray())
            moved = measure.toObject()["measure"] == "bytes-moved" ? measure.toObject() : moved;
        QCOMPARE(moved["most_in"], 2);
        QVERIFY(std::abs(moved["ratio"].toDouble() - 1.5) < 0.05);
    }

    void aMissingRankIsAGap() {
        QCOMPARE(reportOf(ranks()).value("coverage")["complete"], true);
        QCOMPARE(reportOf({rank(0), rank(2)}).value("coverage")["gaps"][0]["message"],
                 "No session was given for rank 1.");
    }

    void aRankAboveTheHighestIsMissedToo() {
        QCOMPARE(reportOf({rank(0), rank(1)}).value("coverage")["gaps"][0]["message"],
                 "No session was given for rank 2.");
    }

    void theRanksOfTwoJobsAreNotMerged() {
        const auto rankOf = [](int number, int size) {
            return record({programPath("storm"), "launch", "1"}, {},
                          {QString("OMPI_COMM_WORLD_RANK=%1").arg(number),
                           QString("OMPI_COMM_WORLD_SIZE=%1").arg(size)})
                .session;
        };
        const QString first = rankOf(0, 2), ofLargerJob = rankOf(1, 3), later = rankOf(1, 2);
        for (const QStringList& files :
             {QStringList{first, ofLargerJob}, {first, rank(1)}, {first, first + "-copy"}}) {
            QFile::copy(first, first + "-copy");
            const QJsonObject report = reportOf(files);
            QCOMPARE(report["coverage"]["gaps"][0]["kind"], "ranks-of-several-jobs");
            QVERIFY(report["sessions"][1]["rank"].isNull());
            QCOMPARE(report["imbalance"], QJsonArray());
        }
        QCOMPARE(reportOf({first, later}).value("coverage")["gaps"][0]["kind"], "ranks-apart");

        const QString tables = scratchPath("mixed");
        VERIFY_CONTAINS(runClscope({"export", first, ofLargerJob, "--format", "csv", "-o", tables}).err,
                        "are of jobs of 2 and of 3 ranks");
        VERIFY_CONTAINS(contentsOf(tables + "/gaps.csv").constData(), "ranks-of-several-jobs");
    }

    void sessionsOfNoJobGoByTheirNames() {
        const QString copy = scratchPath("copy.clscope");
        QFile::copy(rank(1), copy);
        VERIFY_CONTAINS(runClscope({"report", rank(1), copy}).out, "shown for " + rank(1));
    }

    void oneTraceHasEveryRank() {
        QSet<QString> names;
        QSet<int> launchers;
        QSet<qint64> flows;
        int launches = 0, flowCount = 0;
        for (const auto& entry :
             QJsonDocument::fromJson(contentsOf(exported("perfetto")))["traceEvents"].toArray()) {
            const QJsonObject event = entry.toObject();
            if (event["name"] == "process_name")
                names << event["args"]["name"].toString();
            if (event["ph"] == "X" && event["name"] == "add") {
                ++launches;
                launchers << event["pid"].toInt();
            }
            if (event["ph"] == "s") {
                ++flowCount;
                flows << event["id"].toInteger();
            }
        }
        QCOMPARE(names.size(), 6);
        QVERIFY(names.contains("rank 2: OpenCL objects"));
        QCOMPARE(launches, 120);
        QCOMPARE(launchers.size(), 3);
        QCOMPARE(flows.size(), flowCount);
    }

    void oneDatabaseJoinsAsThatOfOneSessionDoes() {
        const char* script = "import sqlite3, sys; print(*sqlite3.connect(sys.argv[1]).execute(sys.argv[2]))";
        const char* launches =
            "SELECT rank, count(*), min(calls.start_ns) > offset_ns FROM commands "
            "JOIN calls ON calls.id = call JOIN frames ON frames.stack = calls.stack AND is_site "
            "JOIN session ON session.session = frames.session WHERE commands.name = 'add' GROUP BY rank";
        const Finished asked = run({"/usr/bin/python3", "-c", script, exported("sqlite"), launches});
        QCOMPARE(asked.out + asked.err, "(0, 20, 1) (1, 40, 1) (2, 60, 1)\n");
        QCOMPARE(contentsOf(exported("csv") + "/session.csv").count('\n'), 4);
        VERIFY_CONTAINS(contentsOf(exported("folded")).constData(), "\nrank 2;");
    }

    void whatCannotBeMergedIsRefused() {
        const QString target = scratchPath("refused");
        for (const auto& [arguments, cause] :
             {std::pair(QStringList{"report", rank(0), rank(0)}, "given twice"),
              std::pair(QStringList{"report", rank(0), clscopePath()}, "not a clscope session"),
              std::pair(QStringList{"report", rank(0), rank(1), "--range", "9000.."},
                        "the last session ends"),
              std::pair(QStringList{"export", rank(0), rank(1), "--format", "sqlite", "-o", rank(1)},
                        "session itself"),
              std::pair(QStringList{"export", rank(0), rank(1), "--format", "html", "-o", target},
                        "one session")}) {
            const Finished refused = runClscope(arguments);
            QCOMPARE(refused.status, 2);
            VERIFY_CONTAINS(refused.err, cause);
        }
        QVERIFY(!QFile::exists(target));
    }
};

CLSCOPE_TEST(RanksTest)
#include "ranks_test.moc"
