#include "core/base/files.h"
#include "core/compare/comparison.h"
#include "core/export/export.h"
#include "core/model/loader.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <csv.h>
#include <sqlite3.h>

using namespace clscope;
using namespace clscope::test;

namespace {

const QString awkwardName = "=1+1,\"<b>'\\";
const QString twoQueuesSource = "tests/programs/two_queues.c";

QString contentOf(const QString& path) {
    return QString::fromStdString(readFile(path.toStdString(), 1 << 28));
}

/// Every value of every row, with commas between them.
QString answerTo(const QString& file, const char* sql) {
    sqlite3* database = nullptr;
    sqlite3_open_v2(qPrintable(file), &database, SQLITE_OPEN_READONLY, nullptr);
    QStringList values;
    const auto collect = [](void* list, int count, char** row, char**) {
        for (int column = 0; column < count; ++column)
            static_cast<QStringList*>(list)->append(row[column] ? row[column] : "NULL");
        return 0;
    };
    if (sqlite3_exec(database, sql, collect, &values, nullptr) != SQLITE_OK)
        values.append(sqlite3_errmsg(database));
    sqlite3_close(database);
    return values.join(',');
}

/// Empty unless the file is strictly valid.
QList<QStringList> readCsv(const QString& file) {
    using Records = QList<QStringList>;
    const QByteArray text = contentOf(file).toUtf8();
    const auto field = [](void* bytes, std::size_t size, void* records) {
        static_cast<Records*>(records)->back().append(QString::fromUtf8(static_cast<char*>(bytes), size));
    };
    const auto record = [](int, void* records) { static_cast<Records*>(records)->emplace_back(); };
    Records records(1);
    csv_parser parser{};
    csv_init(&parser, CSV_STRICT);
    const bool valid =
        std::cmp_equal(csv_parse(&parser, text.data(), text.size(), field, record, &records), text.size());
    csv_free(&parser);
    return valid ? records.first(records.size() - 1) : Records();
}

compare::Profile withKernel(Nanoseconds lower, Nanoseconds median, Nanoseconds upper,
                            std::uint64_t measured = 10) {
    return {.kernels = {{"k",
                         {},
                         {.count = 10,
                          .measured = measured,
                          .lowerQuartile = lower,
                          .median = median,
                          .upperQuartile = upper}}}};
}

compare::Profile withLeaksAt(const std::string& file, std::initializer_list<int> lines) {
    compare::Profile profile;
    for (const int line : lines)
        profile.findings.push_back(
            {.rule = findings::Rule::Leak, .call = "clCreateBuffer", .site = {"main", file, line}});
    return profile;
}

} // namespace

class ExportTest : public QObject {
    Q_OBJECT

    QString m_faulty;
    QString m_clean;
    model::Model m_model;

    QString exported(const QString& session, const QString& format) {
        const QString path = scratchPath(QFileInfo(session).baseName() + '.' + format);
        const Finished done = runClscope({"export", session, "--format", format, "-o", path});
        return done.status == 0 ? path : done.err;
    }

private slots:
    void initTestCase() {
        const Recorded faulty =
            record({programPath("two_queues"), "1", "faulty", awkwardName, "<script>alert(1)</script>"});
        const Recorded clean = record({programPath("two_queues"), "200", "clean"});
        QVERIFY2(faulty.status == 0 && clean.status == 0, qPrintable(faulty.err + clean.err));
        m_faulty = faulty.session;
        m_clean = clean.session;
        m_model = model::load(m_faulty.toStdString());
    }

    void sqliteHoldsTheSession() {
        const QString file = exported(m_faulty, "sqlite");
        QCOMPARE(answerTo(file, "PRAGMA integrity_check"), "ok");
        QCOMPARE(answerTo(file, "PRAGMA foreign_key_check"), "");
        QCOMPARE(answerTo(file, "SELECT count(*) FROM calls"), QString::number(m_model.callCount));
        QCOMPARE(answerTo(file, "SELECT name, error FROM calls WHERE status != 0"),
                 "clEnqueueReadBuffer,CL_INVALID_VALUE");
        QCOMPARE(answerTo(file, "SELECT name, count(duration_ns) FROM commands GROUP BY name"),
                 "blur,8,read,8,tone,8,write,8");
        QCOMPARE(answerTo(file, "SELECT count(*) FROM objects WHERE kind = 'event' AND state = 'held'"), "8");
        QCOMPARE(answerTo(file, "SELECT max(bytes) FROM memory WHERE measure = 'requested'"),
                 QString::number((16 << 20) + (512 << 10)));
        QCOMPARE(answerTo(file, "SELECT line, count FROM findings WHERE rule = 'leak'"),
                 QString("%1,8").arg(lineOf(twoQueuesSource, "/* upload */")));
        QCOMPARE(
            answerTo(file, "SELECT line FROM calls JOIN frames USING (stack) WHERE is_site AND status != 0"),
            QString::number(lineOf(twoQueuesSource, "/* too far */")));
        VERIFY_CONTAINS(answerTo(file, "SELECT command FROM session"), awkwardName);
    }

    void loopsAndEstimatesAreExportedAsSuch() {
        const Recorded sampled =
            record({programPath("long_loops"), "uneven-steps", "1000", "0"}, {"--device-timing", "sampled"});
        const QString file = exported(sampled.session, "sqlite");
        QCOMPARE(answerTo(file, "SELECT count(*) >= 999, min(launches), max(launches) FROM iterations"),
                 "1,2,2");
        QCOMPARE(answerTo(file, "SELECT count(duration_ns) + count(estimated_duration_ns), "
                                "count(estimated_duration_ns) > 0 FROM commands"),
                 "2000,1");
        VERIFY_CONTAINS(contentOf(exported(sampled.session, "perfetto")), "≈ light");
        VERIFY_CONTAINS(contentOf(exported(sampled.session, "html")),
                        "2 launches each; the device is busy for an estimated");
    }

    void tablesNameKernelLines() {
        const Recorded checked =
            record({programPath("run_kernels"), sourcePath("tests/kernel_checks/large.cl"), "128", "64"},
                   {"--check-kernels"});
        const QString file = exported(checked.session, "sqlite");
        QCOMPARE(answerTo(file, "SELECT name, checked_launches FROM kernels"), "middle,1");
        QCOMPARE(
            answerTo(file,
                     "SELECT kernel, kernel_file LIKE '%large.cl', kernel_line, kernel_text FROM findings "
                     "WHERE rule = 'out-of-bounds-write'"),
            "middle,1,4,    a[i == n / 3 ? n : i] = 1; // overrun");
        QCOMPARE(answerTo(file, "SELECT kernel_line FROM related WHERE kernel = 'middle' ORDER BY 1"), "5,6");
        VERIFY_CONTAINS(contentOf(exported(checked.session, "perfetto")), "large.cl:4");
    }

    void profilesAreExportedWithTheirLines() {
        const QString session = scratchPath("profiled.clscope");
        QVERIFY(QFile::copy(sourcePath("tests/session/format-2.2.clscope"), session));
        QCOMPARE(answerTo(exported(session, "sqlite"),
                          "SELECT time_shares, registers, line, generated_code LIKE '%ld.global%' "
                          "FROM profiles JOIN profile_lines ON profile = id "
                          "WHERE kernel = 'matmul' AND time_share > 0.9"),
                 "measured,32,10,1");
        const QString page = contentOf(exported(session, "html"));
        for (const char* part : {"32 registers", "87%", "y[i] += 2.0f * x[i];"})
            VERIFY_CONTAINS(page, part);
    }

    void csvIsRectangularAndStaysText() {
        const QDir folder(exported(m_faulty, "csv"));
        QCOMPARE(folder.entryList(QDir::Files | QDir::Hidden).size(), 17);
        for (const QString& name : folder.entryList(QDir::Files)) {
            const QList<QStringList> records = readCsv(folder.filePath(name));
            QVERIFY2(!records.empty(), qPrintable(name));
            for (const QStringList& record : records)
                QCOMPARE(record.size(), records.front().size());
        }
        QCOMPARE(readCsv(folder.filePath("calls.csv")).size(), m_model.callCount + 1);
        VERIFY_CONTAINS(readCsv(folder.filePath("session.csv"))[1][0], awkwardName);
        const QStringList build = readCsv(folder.filePath("builds.csv"))[1];
        QCOMPARE(build[3], "'-DTEXT=1");
        VERIFY_CONTAINS(build[5], "sqrt(x + 1);\n");
    }

    void perfettoHasSlicesFlowsAndCounters() {
        const QJsonArray events =
            QJsonDocument::fromJson(contentOf(exported(m_faulty, "perfetto")).toUtf8())["traceEvents"]
                .toArray();
        QMultiMap<QString, QJsonObject> byPhase;
        QMap<QString, int> tally;
        for (const auto& value : events) {
            const QJsonObject event = value.toObject();
            byPhase.insert(event["ph"].toString(), event);
            ++tally[event["ph"].toString() + ' ' + event["name"].toString()];
            ++tally[event["cat"].toString()];
        }
        QCOMPARE(tally["call"], m_model.callCount);
        QCOMPARE(tally["X blur"], 8);
        QCOMPARE(tally["s enqueue"], 32);
        QCOMPARE(tally["f enqueue"], 32);
        QCOMPARE(tally["f dependency"], 8);
        QCOMPARE(tally["i CL_INVALID_VALUE"], 1);
        QCOMPARE(tally["C event count"], 8);
        QCOMPARE(tally["C requested bytes"], m_model.requestedBytes.steps().size());
        for (const QJsonObject& end : byPhase.values("s") + byPhase.values("f"))
            QVERIFY(std::ranges::any_of(byPhase.values("X"), [&](const QJsonObject& slice) {
                return slice["tid"] == end["tid"] && slice["ts"] == end["ts"];
            }));
        QVERIFY(std::ranges::any_of(byPhase.values("M"), [](const QJsonObject& event) {
            return event["args"]["name"].toString().contains(awkwardName);
        }));
    }

    void htmlIsSelfContainedAndEscaped() {
        const QString page = contentOf(exported(m_faulty, "html"));
        for (const char* part :
             {"&lt;script&gt;alert(1)", "<td>blur</td><td>8</td>", "CL_INVALID_VALUE", "16.5 MiB",
              "warning: leak", "class=\"failure\"", "<path class=\"requested\""})
            VERIFY_CONTAINS(page, part);
        for (const char* part : {"<script", "<b>'", "http://", "https://", " src=", " href="})
            QVERIFY2(!page.contains(part), part);
    }

    void untimedCommandsHaveNoTimes() {
        const QString session =
            record({programPath("two_queues"), "1", "clean"}, {"--device-timing", "off"}).session;
        QCOMPARE(answerTo(exported(session, "sqlite"), "SELECT launches, total_ns FROM kernels"),
                 "8,NULL,8,NULL");
        VERIFY_CONTAINS(contentOf(exported(session, "html")),
                        "<td>blur</td><td>8</td><td>not available</td>");
        VERIFY_CONTAINS(runClscope({"diff", m_clean, session}).out, "not timed");
    }

    void cancellingLeavesTheOldFile() {
        for (const exports::FormatInfo& info : exports::formats) {
            const QDir folder(scratchPath("cancelled-" + asText(std::string(info.name))));
            QVERIFY(folder.mkpath("."));
            const std::string old = folder.filePath("calls.csv").toStdString();
            writeFile(old, "old");
            const std::string target = info.extension.empty() ? folder.path().toStdString() : old;
            QVERIFY(
                !exports::write(m_model, {}, info.format, target, [](double done) { return done < 0.8; }));
            QCOMPARE(readFile(old, 100), "old");
            QCOMPARE(folder.entryList(QDir::Files | QDir::Hidden), QStringList{"calls.csv"});
        }
    }

    void aFailedWriteLeavesTheOldFile() {
        for (const QString format : {"perfetto", "sqlite", "html", "csv"}) {
            const QDir folder(scratchPath("full-" + format));
            QVERIFY(folder.mkpath("."));
            const QString old = folder.filePath("calls.csv");
            const std::string contents = std::string(std::ranges::find(exports::formats, format.toStdString(),
                                                                       &exports::FormatInfo::name)
                                                         ->signature) +
                                         "old";
            writeFile(old.toStdString(), contents);
            const Finished done =
                run({"sh", "-c", "trap '' XFSZ; ulimit -f 4; exec \"$@\"", "sh", clscopePath(), "export",
                     m_faulty, "--format", format, "-o", format == "csv" ? folder.path() : old});
            QCOMPARE(done.status, 2);
            VERIFY_CONTAINS(done.err, "cannot write");
            QCOMPARE(readFile(old.toStdString(), 100), contents);
            QCOMPARE(folder.entryList(QDir::Files | QDir::Hidden), QStringList{"calls.csv"});
        }
    }

    void wrongUsageIsNamed() {
        const auto refusal = [](const QStringList& arguments) {
            const Finished done = runClscope(arguments);
            return done.status == 2 && done.err.count('\n') == 1 ? done.err
                                                                 : "status " + QString::number(done.status);
        };
        VERIFY_CONTAINS(refusal({"export", m_faulty, "--format", "xml", "-o", scratchPath("x")}), "perfetto");
        VERIFY_CONTAINS(refusal({"export", m_faulty, "--format", "html", "-o", m_faulty}),
                        "the session itself");
        VERIFY_CONTAINS(refusal({"export", m_faulty, "--format", "csv", "-o", m_clean}), m_clean);
        VERIFY_CONTAINS(refusal({"export", m_faulty, "--format", "sqlite", "-o", scratchPath("no/x")}),
                        "no/x");
        VERIFY_CONTAINS(refusal({"diff", m_faulty, sourcePath(twoQueuesSource)}), "two_queues.c");
    }

    void diffFindsWhatChanged() {
        const QJsonDocument diff =
            QJsonDocument::fromJson(runClscope({"diff", m_faulty, m_clean, "--json"}).out.toUtf8());
        QCOMPARE(diff["kernels"][0]["name"].toString(), "blur");
        QCOMPARE(diff["kernels"][0]["verdict"].toString(), "slower");
        QCOMPARE(diff["calls_by_name"]["clReleaseEvent"].toObject(),
                 (QJsonObject{{"before", 0}, {"after", 8}}));
        QCOMPARE(diff["after"]["peak_requested_bytes"].toInt(), (16 << 20) + (512 << 10));
        QStringList fixed;
        for (const auto& finding : diff["findings"]["fixed"].toArray())
            fixed << finding.toObject()["rule"].toString();
        QCOMPARE(fixed, (QStringList{"api-error", "leak"}));
        QCOMPARE(diff["findings"]["new"].toArray().size(), 0);
        VERIFY_CONTAINS(runClscope({"diff", m_clean, m_faulty}).out, "Findings: 2 new, 0 fixed");
        VERIFY_CONTAINS(runClscope({"diff", m_faulty, m_faulty}).out, "Findings: 0 new, 0 fixed");
    }

    void aVerdictNeedsMoreThanTheSpread() {
        using compare::Verdict;
        const auto verdict = [](compare::Profile after) {
            return compare::compare(withKernel(990, 1000, 1010), std::move(after)).kernels.at(0).verdict;
        };
        QCOMPARE(verdict(withKernel(1100, 1200, 1300)), Verdict::Slower);
        QCOMPARE(verdict(withKernel(700, 800, 900)), Verdict::Faster);
        QCOMPARE(verdict(withKernel(1000, 1500, 2000)), Verdict::WithinSpread);
        QCOMPARE(verdict(withKernel(1020, 1020, 1020)), Verdict::Similar);
        QCOMPARE(verdict(withKernel(5000, 5000, 5000, 1)), Verdict::TooFewLaunches);
        QCOMPARE(verdict({}), Verdict::Removed);
    }

    void aFewMicrosecondsCountOnlyAfterAChange() {
        const auto verdict = [](Nanoseconds time, const char* source) {
            compare::Profile before = withKernel(990, 1000, 1010), after = withKernel(time, time, time);
            before.builds["k"].sources = {std::make_shared<const std::string>("a")};
            after.builds["k"].sources = {std::make_shared<const std::string>(source)};
            return compare::compare(std::move(before), std::move(after)).kernels.at(0).verdict;
        };
        QCOMPARE(verdict(7000, "a"), compare::Verdict::WithinSpread);
        QCOMPARE(verdict(7000, "b"), compare::Verdict::Slower);
        QCOMPARE(verdict(70'000, "a"), compare::Verdict::Slower);
    }

    void aFindingWhoseLineMovedIsNotNew() {
        const auto comparison =
            compare::compare(withLeaksAt("/old/main.c", {10, 20, 30}), withLeaksAt("/new/main.c", {12, 30}));
        QCOMPARE(comparison.newFindings.size(), 0);
        QCOMPARE(comparison.remainingFindings.size(), 2);
        QCOMPARE(comparison.fixedFindings.size(), 1);
        QCOMPARE(comparison.fixedFindings[0].site.line, 20);
    }
};

CLSCOPE_TEST(ExportTest)
#include "export_test.moc"
