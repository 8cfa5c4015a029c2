#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

using namespace clscope::test;

namespace {

QString cacheOfProfiles() {
    return "XDG_CACHE_HOME=" + scratchPath("cache");
}

/// A program's run under --profile-kernels.
struct Profiled {
    Recorded run;
    QJsonObject report;

    explicit Profiled(const QStringList& command, const QStringList& options = {},
                      QStringList environment = {})
        : run(record(command, options + QStringList{"--profile-kernels"}, environment << cacheOfProfiles())),
          report(
              QJsonDocument::fromJson(runClscope({"report", "--json", run.session}).out.toUtf8()).object()) {}

    QJsonObject of(const QString& name) const {
        for (const auto kernel : report["kernels"].toArray())
            if (kernel.toObject()["name"] == name)
                return kernel.toObject()["profile"].toObject();
        return {};
    }

    /// Each as "LINE RULE".
    QStringList notes() const {
        QStringList found;
        for (const auto finding : report["findings"].toArray())
            if (const int line = finding.toObject()["kernel_site"].toObject()["line"].toInt())
                found << QString("%1 %2").arg(line).arg(finding.toObject()["rule"].toString());
        found.sort();
        return found;
    }

    QString gaps() const {
        return QJsonDocument(report["coverage"].toObject()["gaps"].toArray()).toJson(QJsonDocument::Compact);
    }
};

/// The lines that end in a comment which matches, each as "NUMBER MATCH".
QStringList commentsIn(const QString& file, const QString& pattern) {
    QFile source(sourcePath(file));
    source.open(QFile::ReadOnly);
    QStringList found;
    for (int line = 1; !source.atEnd(); ++line)
        if (const auto match = QRegularExpression(".// " + pattern + "$").match(source.readLine());
            match.hasMatch())
            found << QString("%1 %2").arg(line).arg(match.captured(1));
    found.sort();
    return found;
}

QStringList benchOf(const QString& file) {
    return {QCoreApplication::applicationDirPath() + "/bench_kernel_checks",
            sourcePath("tests/bench/kernel_checks/" + file),
            "65536",
            "64",
            "0",
            "2"};
}

QStringList countedKernels(const QString& launches = "1") {
    return {
        programPath("run_kernels"), sourcePath("tests/kernel_checks/counted.cl"), "128", "64", "", launches};
}

QJsonObject hotLinesOf(const QString& kernel, const QString& options) {
    const Finished lab =
        runClscope({"run", sourcePath("tests/kernel_checks/hot_lines.cl"), "--kernel", kernel,
                    "--options=" + options, "--global", "4096", "--local", "64", "--arg", "in=random:4096",
                    "out=zeros:4096", "--profile-kernels", "--json"},
                   {cacheOfProfiles()});
    return QJsonDocument::fromJson(lab.out.toUtf8())["steps"][0]["profile"].toObject();
}

/// Of a kernel whose third line is that one.
Profiled profileWithLine(const QByteArray& line, const QString& items = "128") {
    QFile file(scratchPath("edited.cl"));
    file.open(QFile::WriteOnly);
    file.write("kernel void k(global float* a) {\n"
               "    float x = get_global_id(0);\n" +
               line + "\n    a[get_global_id(0)] = x;\n}\n");
    file.close();
    return Profiled({programPath("run_kernels"), file.fileName(), items, "64", "", "3"});
}

} // namespace

class ProfileTest : public QObject {
    Q_OBJECT

private slots:
    void countsEveryLine() {
        const Profiled profiled(countedKernels());
        QCOMPARE(profiled.gaps(), "[]");
        QCOMPARE(profiled.run.out, run(countedKernels()).out); // Nothing is added, or printed, twice.
        QStringList lines;
        for (const char* kernel : {"branches", "loops", "shares"}) {
            for (const auto line : profiled.of(kernel)["lines"].toArray()) {
                QStringList figures;
                for (const char* field : {"line", "executions", "flops", "global_bytes", "local_bytes"})
                    figures << QString::number(line.toObject()[field].toInteger());
                while (figures.size() > 2 && figures.back() == "0")
                    figures.removeLast();
                lines << figures.join(' ');
            }
        }
        lines.sort();
        QCOMPARE(lines.join('\n'), commentsIn("tests/kernel_checks/counted.cl", "= (.*)").join('\n'));
    }

    void tellsTheNaiveProductFromTheTiledOne() {
        constexpr qint64 n = 64;
        const Profiled tiled(benchOf("four_kernels.cl")), naive(benchOf("slow_kernels.cl"));
        for (const Profiled* profiled : {&tiled, &naive}) {
            QCOMPARE(profiled->of("matmul")["flops"].toInteger(), 2 * n * n * n);
            QCOMPARE(profiled->of("matmul")["distinct_bytes"].toInteger(), 3 * 4 * n * n);
            QVERIFY(profiled->of("matmul")["bound"].toObject()["share"].toDouble() > 0);
        }
        QCOMPARE(naive.of("matmul")["global_bytes"].toInteger(), 4 * (2 * n * n * n + n * n));
        QCOMPARE(tiled.of("matmul")["global_bytes"].toInteger(), 4 * (2 * n * n * n / 16 + n * n));
        const auto peakOf = [](const Profiled& run) {
            return run.of("matmul")["peaks"].toObject()["flops"].toDouble();
        };
        QVERIFY(peakOf(tiled) > 0 && peakOf(naive) >= peakOf(tiled)); // The best so far is kept.
        QCOMPARE(tiled.of("saxpy")["estimated"].toObject()["sectors"].toInteger(), 3 * 65536 / 8);
        QCOMPARE(naive.of("saxpy")["estimated"].toObject()["sectors"].toInteger(), 3 * 65536);

        QCOMPARE(tiled.notes(), QStringList());
        // The tile's conflicts are on two lines, and the note goes to the one that took longer.
        QCOMPARE(naive.notes().replaceInStrings("16 bank", "18 bank"),
                 commentsIn("tests/bench/kernel_checks/slow_kernels.cl", "([a-z]+-[a-z]+)"));
        const QString text = runClscope({"report", naive.run.session}).out;
        VERIFY_CONTAINS(text, "Profile of matmul, 64×64 in groups of 16×16");
        VERIFY_CONTAINS(text, "updates argument 0 (y) with neighbouring work-items 1 KiB apart");
        VERIFY_CONTAINS(text, "counts are of the source");
    }

    void theLineThatTakesTheTimeIsTheHottest_data() {
        QTest::addColumn<int>("unused");
        for (const char* kernel :
             {"costly_builtin", "integer_rounds", "in_helper", "behind_barrier", "through_tile"})
            QTest::newRow(kernel) << 0;
    }
    void theLineThatTakesTheTimeIsTheHottest() {
        const QJsonObject profile = hotLinesOf(QTest::currentDataTag(), "-DHOT=1");
        QCOMPARE(profile["time_shares"].toString(), "measured");
        const QJsonArray lines = profile["lines"].toArray();
        const QJsonValue hottest =
            *std::max_element(lines.begin(), lines.end(), [](const QJsonValue& one, const QJsonValue& other) {
                return one["time_share"].toDouble() < other["time_share"].toDouble();
            });
        VERIFY_CONTAINS(hottest["text"].toString(), "// hot");
        QVERIFY(profile["bound"]["by"] != "memory");
    }

    void atomicsOnOneAddressAreNoted() {
        const auto remarksOf = [](const QJsonObject& profile) {
            QString remarks;
            for (const auto line : profile["lines"].toArray())
                for (const auto remark : line.toObject()["remarks"].toArray())
                    remarks += remark.toString();
            return remarks;
        };
        const QJsonObject contended = hotLinesOf("one_address", "-DHOT=1");
        QCOMPARE(contended["atomics"].toInteger(), 8 * 4096);
        VERIFY_CONTAINS(remarksOf(contended), "32 work-items of a warp at each address");
        QCOMPARE(remarksOf(hotLinesOf("one_address", "-DHOT=0")), "");
    }

    void whatOneWorkItemDoesForItsGroupIsNoDivergence() {
        const auto notesWith = [](const QByteArray& condition) {
            const QByteArray line = "if (" + condition + ") for (int k = 0; k < 99; k++) x = pow(x, 0.9f);";
            return profileWithLine(line, "65536").notes();
        };
        QCOMPARE(notesWith("get_local_id(0) == 0"), QStringList());
        QCOMPARE(notesWith("get_local_id(0) % 32 == 0"), QStringList{"3 divergent-branch"});
    }

    void aKernelsLinesAreComparedAcrossAnEdit() {
        const QString before = profileWithLine("for (int k = 0; k < 99; k++) x = pow(x, 0.9f);").run.session;
        const QString after = profileWithLine("\n\nx *= x;").run.session;
        const QJsonValue lines = QJsonDocument::fromJson(
            runClscope({"diff", "--json", before, after}).out.toUtf8())["kernels"][0]["lines"];
        QStringList paired;
        for (const auto line : lines.toArray())
            paired << QString("%1>%2")
                          .arg(line.toObject()["before"].toObject()["line"].toInt())
                          .arg(line.toObject()["after"].toObject()["line"].toInt());
        QCOMPARE(paired.join(' '), "2>2 3>0 0>5 4>6");
        const QString text = runClscope({"diff", before, after}).out;
        VERIFY_CONTAINS(text, "The lines of 'k'");
        VERIFY_CONTAINS(text, "+ x *= x;");
    }

    void takesNoTimeFromACheckedLaunch() {
        const Profiled profiled(countedKernels(), {"--check-kernels"});
        QCOMPARE(profiled.of("loops")["flops"].toInteger(), 10112);
        QVERIFY(profiled.of("loops")["launch_ns"].isNull() && profiled.of("loops")["bound"].isNull());
        VERIFY_CONTAINS(runClscope({"report", profiled.run.session}).out,
                        "because it ran under --check-kernels");
    }

    void leavesCorrectKernelsAsTheyAre() {
        const QStringList command{programPath("run_kernels"), sourcePath("tests/kernel_checks/correct.cl"),
                                  "128", "64", "-DSCALE=1.1f -I " + sourcePath("tests/kernel_checks")};
        const Profiled profiled(command);
        QCOMPARE(profiled.gaps(), "[]");
        QCOMPARE(profiled.run.out, run(command).out);
    }

    void followsHabitsOfPrograms() {
        for (const char* habit : {"sub_buffer", "shared_memory", "held_back"}) {
            const Profiled profiled(
                {"/usr/bin/python3", sourcePath("tests/programs/kernel_checks/kernel_habits.py"), habit},
                {"--check-kernels"});
            QVERIFY2(profiled.run.status == 0 && profiled.of("put")["global_bytes"].toInteger() > 0, habit);
        }
    }

    void profilesInTheLab() {
        const Finished lab =
            runClscope({"run", sourcePath("tests/bench/kernel_checks/slow_kernels.cl"), "--kernel", "matmul",
                        "--global", "32,32", "--arg", "c=zeros:1024", "a=random:1024", "b=random:1024",
                        "n=32", "--profile-kernels", "--json"},
                       {cacheOfProfiles()});
        QVERIFY2(lab.status == 0, qPrintable(lab.err));
        const QJsonValue profile = QJsonDocument::fromJson(lab.out.toUtf8())["steps"][0]["profile"];
        QCOMPARE(profile["flops"].toInteger(), 2 * 32 * 32 * 32);
        QVERIFY(profile["bound"]["share"].toDouble() > 0);
    }
};

CLSCOPE_TEST(ProfileTest)
#include "profile_test.moc"
