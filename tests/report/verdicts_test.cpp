#include "core/base/files.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

using namespace clscope;
using namespace clscope::test;

/// A verdict is given only with its evidence, and an alarm only where the user can act.
class VerdictsTest : public QObject {
    Q_OBJECT

    static constexpr const char* racing = "a[0] += i;";
    QString m_checked; ///< A session of the race, with --check-kernels.

    static QStringList scene(const QStringList& words) {
        return QStringList{"/usr/bin/python3", sourcePath("tests/programs/verdicts/scenes.py")} + words;
    }
    static QString sessionOf(const QStringList& words, const QStringList& options = {}) {
        return record(scene(words), options).session;
    }
    static Finished check(const QStringList& options, const QStringList& words) {
        return runClscope(QStringList{"check"} + options + QStringList{"--"} + scene(words));
    }
    static QJsonDocument jsonOf(const QStringList& arguments) {
        return QJsonDocument::fromJson(runClscope(arguments + QStringList{"--json"}).out.toUtf8());
    }
    /// "warning leak, note api-error"
    static QString findingsOf(const QString& session) {
        QStringList found;
        for (const auto& finding : jsonOf({"report", session})["findings"].toArray())
            found << finding.toObject()["severity"].toString() + ' ' + finding.toObject()["rule"].toString();
        return found.join(", ");
    }
    static QString exported(const QString& session, const QString& format, const QString& table = {}) {
        const QString path = session + '.' + format;
        runClscope({"export", session, "--format", format, "-o", path});
        return asText(
            readFile((table.isEmpty() ? path : path + '/' + table + ".csv").toStdString(), 1 << 26));
    }

private slots:
    void initTestCase() { m_checked = sessionOf({"launch", racing}, {"--check-kernels"}); }

    void whatOneRunDidNotLookForIsNeitherFixedNorNew() {
        const QString plain = sessionOf({"launch", racing});
        for (const auto& [before, after, side] :
             {std::tuple(m_checked, plain, "before"), {plain, m_checked, "after"}}) {
            const QJsonDocument diff = jsonOf({"diff", before, after});
            QCOMPARE(diff["findings"]["fixed"], QJsonArray());
            QCOMPARE(diff["findings"]["new"], QJsonArray());
            QCOMPARE(diff["findings"]["not_known"][0]["rule"], "data-race");
            QCOMPARE(diff["findings"]["not_known"][0]["only_in"], side);
            QCOMPARE(diff["kernels"][0]["verdict"], "instrumented");
            QCOMPARE(diff["kernels"][0]["source_differs"], false);
        }
        const QString text = runClscope({"diff", m_checked, plain}).out;
        VERIFY_CONTAINS(text, "Only before, but the later run had no --check-kernels.");
        QVERIFY2(text.contains(QRegularExpression("Wall time.*can't tell")), qPrintable(text));
    }

    void aRaceIsFixedOnlyWhereItsKernelWasInspected() {
        const auto fateWith = [this](const QStringList& words, const QString& groups) {
            const QJsonValue found =
                jsonOf({"diff", m_checked,
                        sessionOf(words, {"--check-kernels", "--check-groups", groups})})["findings"];
            return found["fixed"][0]["rule"].toString() + found["not_known"][0]["reason"].toString();
        };
        QCOMPARE(fateWith({"launch", "a[i] += i;"}, "all"), "data-race");
        QCOMPARE(fateWith({"launch", racing}, "none"), "the later run has the gap kernel-not-inspected");
        QCOMPARE(fateWith({"launch", racing, "", "0"}, "all"), "the later run did not launch that kernel");
    }

    void diffShowsWhatChangedInAKernel() {
        const QString text = runClscope({"diff", sessionOf({"launch", "a[i] = 1;"}),
                                         sessionOf({"launch", "a[i] = N;", "-DN=2"})})
                                 .out;
        VERIFY_CONTAINS(text, "source differs from line 3 on:\n  - a[i] = 1;\n  + a[i] = N;");
        VERIFY_CONTAINS(text, "-DN=2");
    }

    void aBindingsRandomEndingIsNoChange() {
        const auto withNewCache = [](const QString& folder) {
            return record(scene({"launch", "a[i] = 1;"}), {},
                          {"PYOPENCL_NO_CACHE=", "XDG_CACHE_HOME=" + scratchPath(folder)})
                .session;
        };
        QCOMPARE(jsonOf({"diff", withNewCache("one"), withNewCache("other")})["kernels"][0]["source_differs"],
                 false);
    }

    void dataAgreesOnlyIfAllOfItWasCompared() {
        const auto verdictOn = [](const QString& before, const QString& after) {
            return jsonOf({"diff", before, after})["data"]["verdict"].toString();
        };
        const QStringList kept{"--contents"}, unkept{"--contents", "--contents-budget", "0"};
        const QString rising = sessionOf({"launch", "a[i] = i + 1;"}, kept);
        QCOMPARE(verdictOn(rising, rising), "agrees");
        QCOMPARE(verdictOn(rising, sessionOf({"launch", "a[i] = 16 - i;"}, kept)), "differs");
        QCOMPARE(verdictOn(rising, sessionOf({"launch", "a[i] = 16 - i;"}, unkept)), "not known");
        QCOMPARE(verdictOn(rising, sessionOf({"launch", "a[i] = i + 1;", "", "2"}, kept)), "not known");
        const QString none = sessionOf({"launch", "", "", "0"}, kept);
        QCOMPARE(verdictOn(none, none), "not known");
    }

    void anUncheckedKernelIsNoPassUnlessItIsNamed() {
        const QStringList words{"binary", scratchPath("k.bin")};
        QCOMPARE(run(scene(words)).status, 0);
        const QString session = scratchPath("binary.clscope");
        const Finished unchecked = check({"--check-kernels", "-o", session}, words);
        QCOMPARE(unchecked.status, 2);
        VERIFY_CONTAINS(unchecked.err, "\n    rule:kernel-not-checked kernel:k\n");
        QVERIFY(runClscope({"report", session}).out.startsWith("*** NO SOURCE"));
        VERIFY_CONTAINS(exported(session, "html"), "NO SOURCE");

        const QString file = scratchPath("accepted.txt");
        for (const auto& [line, status] :
             {std::pair("rule:kernel-not-checked kernel:k", 0), {"kernel:other\nfile:scenes.py", 2}}) {
            writeFile(file.toStdString(), line);
            QCOMPARE(check({"--check-kernels", "--suppressions", file}, words).status, status);
        }
    }

    void aPassSaysWhatShareWasInspected() {
        const Finished passed = check({"--check-kernels", "--check-groups", "all"}, {"launch", "a[i] += i;"});
        QCOMPARE(passed.status, 0);
        VERIFY_CONTAINS(
            passed.err,
            "in 4 of 4 launches; races, barriers and unwritten values in 64 of 64 work-items (100%)");
    }

    void aLaunchWithoutResultsIsAGap() {
        const Finished run = check({"--check-kernels", "--check-groups", "none"}, {"launch_last_unseen"});
        VERIFY_CONTAINS(run.err, "bounds in 3 of 4 launches");
        VERIFY_CONTAINS(run.err, "[kernel-unfinished]");
    }

    void aFailureInASkippedPartIsNoPass() {
        QCOMPARE(check({"--start-after", "900"}, {"launch", "a[i] = 1;"}).status, 0);
        QVERIFY(check({"--start-after", "900"}, {"fail_early"}).status != 0);
        QCOMPARE(check({"--start-after", "900", "--max-memory", "1G"}, {"launch", "a[i] = 1;"}).status, 2);
    }

    void everyFormSaysWhichTimesAreInstrumented() {
        const QString text = runClscope({"report", m_checked}).out;
        VERIFY_CONTAINS(text, "Tracing took an unknown part");
        VERIFY_CONTAINS(text, "The bottleneck can't be told");
        QCOMPARE(jsonOf({"report", m_checked})["kernels"][0]["instrumented"], true);
        VERIFY_CONTAINS(exported(m_checked, "html"), "(instrumented)</td>");
        VERIFY_CONTAINS(exported(m_checked, "perfetto"), R"("instrumented":true)");
        VERIFY_CONTAINS(exported(m_checked, "csv", "session"), "clscope's work for --check-kernels");
        VERIFY_CONTAINS(exported(m_checked, "folded"), "[instrumented by --check-kernels];");
    }

    void waitsAreNotBlamedForTheSanitizersTime() {
        const QString session = sessionOf({"launch", "a[i] = 1;", "", "400"}, {"--sanitize"});
        QCOMPARE(findingsOf(session), "");
        QCOMPARE(jsonOf({"report", session})["instrumented"]["by"], "--sanitize");
        QCOMPARE(jsonOf({"report", session})["instrumented"]["kernel_times"], false);
    }

    void profilesReachTheExports() {
        const QString session = sessionOf({"launch", "a[i] *= 3;"}, {"--profile-kernels"});
        VERIFY_CONTAINS(exported(session, "csv", "profile_lines"), R"(3,"    a[i] *= 3;",16,16,128,0)");
        VERIFY_CONTAINS(exported(session, "html"), "<h2>Profile of k, 16 in groups of 16</h2>");
        VERIFY_CONTAINS(exported(session, "perfetto"), R"("flops":16,"global_bytes":128)");
    }

    void exportsAreAsPrivateAsTheirSessionAndTheOldFile() {
        namespace fs = std::filesystem;
        const auto isPrivate = [](const fs::path& path) {
            return (fs::status(path).permissions() & ~fs::perms::owner_all) == fs::perms::none;
        };
        const QString session = scratchPath("private.clscope");
        QVERIFY(QFile::copy(m_checked, session));
        const auto exportTo = [&](const QString& format, const QString& name) {
            run({"sh", "-c", "umask 022; exec \"$@\"", "sh", clscopePath(), "export", session, "--format",
                 format, "-o", scratchPath(name)});
            return fs::path(scratchPath(name).toStdString());
        };
        for (const char* format : {"perfetto", "sqlite", "html", "folded", "csv"})
            QVERIFY2(isPrivate(exportTo(format, format)), format);
        QVERIFY(isPrivate(scratchPath("csv/calls.csv").toStdString()));
        fs::permissions(session.toStdString(), fs::perms::group_read | fs::perms::others_read,
                        fs::perm_options::add);
        QVERIFY(isPrivate(exportTo("sqlite", "sqlite")));
        QVERIFY(!isPrivate(exportTo("sqlite", "shared")));
    }

    void alarms_data() {
        QTest::addColumn<QStringList>("words");
        QTest::addColumn<QString>("found");
        const auto row = [](const char* name, const QStringList& words, const char* found) {
            QTest::newRow(name) << words << found;
        };
        row("attribute asked for", {"attribute", "other", "asked"}, "note api-error");
        row("kernel misspelt", {"attribute", "other", "used"}, "error api-error");
        row("binary, then source", {"refused_binary", "source"}, "note api-error");
        row("binary alone", {"refused_binary", "nothing"}, "error api-error");
        row("memory taken to measure it", {"take_memory", "none"}, "");
        row("memory taken for a kernel", {"take_memory", "for a kernel"},
            "warning growth, note uninitialized-read");
        row("less and less memory", {"ask_for_less", "4"}, "note api-error, note unused-buffer");
        row("too much memory again", {"ask_for_less", "1"}, "error api-error");
        row("exit status 1", {"leak_and_exit", "1"}, "warning leak");
        row("uncaught exception", {"throw"}, "");
        row("sure read", {"read_input", "out[i] = in[i];"}, "warning uninitialized-read");
        row("guarded read", {"read_input", "if (i > n) return; out[i] = in[i];"},
            "warning uninitialized-read");
        row("optional read", {"read_input", "out[i] = n ? in[i] : 1;"}, "note uninitialized-read");
        row("read in a loop", {"read_input", "out[i] = 0; while (n--) out[i] += in[i];"},
            "note uninitialized-read");
        row("no read", {"read_input", "out[i] = n;"}, "");
        row("read in place of a map", {"library", "fill_on_host"}, "");
        row("library's queues", {"library", "own queues"}, "note unsynchronized");
        row("program's queue in a library", {"library", "mixed queues"}, "warning unsynchronized");
        row("library's own", {"library", "own"}, "note uninitialized-read");
        row("program's buffer in a library", {"library", "mine"},
            "warning uninitialized-read, note uninitialized-read");
    }
    void alarms() {
        QFETCH(QStringList, words);
        QTEST(findingsOf(sessionOf(words)), "found");
    }

    void aLaunchThatHangsInItsTwinSaysSo() {
        const Finished stopped = check({"--check-kernels", "--timeout", "20"},
                                       {"launch", "while (((volatile global float *)a)[i] >= 0) {}"});
        QCOMPARE(stopped.status, 1);
        VERIFY_CONTAINS(stopped.err, "it waits for clscope's own copy of kernel 'k'");
    }

    void aBindingsOwnScanPasses() {
        const Finished passed = check({"--check-kernels"}, {"scan"});
        QVERIFY2(passed.status == 0, qPrintable(passed.err));
        QCOMPARE(passed.err.count("note: PyOpenCL has"), 1);
    }

    void aLibrarysErrorStaysAnError() {
        QCOMPARE(findingsOf(sessionOf({"library", "pad"}, {"--sanitize"})), "error out-of-bounds-write");
    }

    void aCountIsShownEvenIfTheMessageHasThatNumber() {
        const Recorded overrun = record(scene({"launch", "a[i + 1] = 0;"}), {"--sanitize"});
        VERIFY_CONTAINS(overrun.err, " 4 bytes");
        VERIFY_CONTAINS(overrun.err, "[out-of-bounds-write, 4 times]");
    }
};

CLSCOPE_TEST(VerdictsTest)
#include "verdicts_test.moc"
