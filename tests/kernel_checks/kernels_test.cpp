#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QDirIterator>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <filesystem>

using namespace clscope::test;

namespace {

QString cache() {
    return "XDG_CACHE_HOME=" + scratchPath("cache");
}

/// Only PoCL's cache is shared with the other tests.
QStringList ownCache(const QString& folder) {
    return {"XDG_CACHE_HOME=" + folder, "POCL_CACHE_DIR=" + scratchPath("cache/pocl/kcache")};
}

/// A program's run under --check-kernels.
struct Checked {
    Recorded run;
    QJsonObject report;
    QList<QJsonObject> findings; ///< Those inside kernels.

    explicit Checked(const QStringList& command, const QStringList& options = {},
                     const QStringList& environment = {})
        : run(record(command, options + QStringList{"--check-kernels"}, QStringList{cache()} + environment)),
          report(
              QJsonDocument::fromJson(runClscope({"report", "--json", run.session}).out.toUtf8()).object()) {
        for (const auto finding : report["findings"].toArray())
            if (finding.toObject()["kernel_site"].isObject())
                findings << finding.toObject();
    }

    /// The kernel lines that the findings name, each as "NUMBER RULE", in order.
    QStringList lines() const {
        QStringList found;
        for (const QJsonObject& finding : findings)
            for (const auto part : finding["related"].toArray() + finding)
                if (const int line = part.toObject()["kernel_site"].toObject()["line"].toInt())
                    found << QString("%1 %2").arg(line).arg(finding["rule"].toString());
        found.removeDuplicates();
        found.sort();
        return found;
    }

    QString all(const char* field) const {
        QStringList texts;
        for (const QJsonObject& finding : findings)
            texts << finding[field].toString();
        return texts.join('\n');
    }

    QString gaps() const {
        QString text;
        for (const auto gap : report["coverage"].toObject()["gaps"].toArray())
            text += gap.toObject()["kind"].toString() + ": " + gap.toObject()["message"].toString() + '\n';
        return text;
    }

    QString kindsOfGaps() const { return gaps().remove(QRegularExpression(":.*")).trimmed(); }
};

QStringList kernelsOf(const QString& file, int items, const QStringList& more = {}) {
    return QStringList{programPath("run_kernels"), sourcePath("tests/kernel_checks/" + file),
                       QString::number(items), "64"} +
           more;
}

/// The lines of a file that end in a comment which matches, each as "NUMBER MATCH".
QStringList markedLines(const QString& file, const QString& pattern) {
    QFile source(sourcePath("tests/kernel_checks/" + file));
    QStringList marked;
    source.open(QFile::ReadOnly);
    for (int line = 1; !source.atEnd(); ++line)
        if (const auto match = QRegularExpression(".// (" + pattern + ")").match(source.readLine());
            match.hasMatch())
            marked << QString("%1 %2").arg(line).arg(match.captured(1));
    marked.sort();
    return marked;
}

/// Where the findings differ from the rules that the file's lines end in.
QString surprisesIn(const QString& file, const Checked& checked) {
    const QStringList marked = markedLines(file, "[a-z]+-[a-z-]+$"), named = checked.lines();
    QStringList surprises;
    for (const QString& line : marked + named)
        if (marked.contains(line) != named.contains(line))
            surprises << (marked.contains(line) ? "missed " : "unexpected ") + line;
    return surprises.join(", ");
}

QStringList correctKernels(const QStringList& more = {}) {
    return kernelsOf("correct.cl", 128,
                     QStringList{"-DSCALE=1.1f -I " + sourcePath("tests/kernel_checks")} + more);
}

QStringList habit(const QStringList& arguments) {
    return QStringList{"/usr/bin/python3", sourcePath("tests/programs/kernel_checks/kernel_habits.py")} +
           arguments;
}

} // namespace

class KernelsTest : public QObject {
    Q_OBJECT

private slots:
    void namesEveryHardAccess() {
        const Checked checked(kernelsOf("hard_accesses.cl", 64));
        const QStringList named = checked.lines().replaceInStrings(QRegularExpression(" .*"), " BUG");
        const QStringList bugs = markedLines("hard_accesses.cl", "BUG");
        QCOMPARE(bugs.size(), 20);
        for (const QString& bug : bugs)
            QVERIFY2(named.contains(bug), qPrintable(bug));
    }

    void namesEachFaultAndNoOtherLine_data() {
        QTest::addColumn<QStringList>("driver");
        QTest::newRow("PoCL") << QStringList();
        QTest::newRow("rusticl") << onRusticl();
    }

    void namesEachFaultAndNoOtherLine() {
        QFETCH(QStringList, driver);
        const Checked checked(kernelsOf("faulty.cl", 128), {}, driver);
        QCOMPARE(checked.run.status, 0);
        QCOMPARE(surprisesIn("faulty.cl", checked), "");
        for (const char* message :
             {"Kernel 'bounds' writes element 3 of private array 'mine', which holds 3 int.",
              "reads element -1 of argument 1 (factors)", "reads through argument 2 (none), which is null.",
              "writes pixel (8, 0) of argument 1 (out), an image of 8 x 8.", "mad24 a factor of 16,777,216",
              "reads private variable 'total', which nothing has written.", "in another group"})
            VERIFY_CONTAINS(checked.all("message"), message);
        VERIFY_CONTAINS(runClscope({"report", checked.run.session}).out,
                        "faulty.cl:9\n      | values[k] = 0; // out-of");
    }

    void givesOneFindingForOneCause() {
        const Checked checked(kernelsOf("one_cause.cl", 128));
        QCOMPARE(checked.run.status, 0);
        QCOMPARE(checked.gaps(), "");
        QCOMPARE(surprisesIn("one_cause.cl", checked), "");
        QFile source(sourcePath("tests/kernel_checks/one_cause.cl"));
        QVERIFY(source.open(QFile::ReadOnly));
        const QStringList messages = checked.all("message").split('\n');
        int kernels = 0;
        for (const auto& match :
             QRegularExpression("// = (.*)\nkernel void (\\w+)").globalMatch(QString(source.readAll()))) {
            VERIFY_CONTAINS(messages.filter("'" + match.captured(2) + "'").join('\n'), match.captured(1));
            ++kernels;
        }
        QVERIFY2(messages.size() == kernels, qPrintable(messages.join('\n')));
    }

    void givesOneFindingForARaceWithManyCallers() {
        const Checked checked(habit({"three_callers"}));
        QCOMPARE(checked.all("rule"), "data-race");
    }

    void keepsProgramScopeVariablesFromKernelToKernel() {
        const QStringList command = kernelsOf("version_2.cl", 128, {"-cl-std=CL2.0", "3"});
        const Checked checked(command);
        QVERIFY2(checked.run.status == 0, qPrintable(checked.run.err));
        QCOMPARE(checked.gaps() + checked.all("message"), "");
        QCOMPARE(checked.run.out, run(command, {cache()}).out);
    }

    void knowsWhichAtomicsRace() {
        const Checked checked(kernelsOf("version_3.cl", 128, {"-cl-std=CL3.0"}));
        QCOMPARE(surprisesIn("version_3.cl", checked), "");
        VERIFY_CONTAINS(checked.all("message"), "with an atomic whose scope is one group");
    }

    void checksEveryVersionOfTheLanguage_data() {
        QTest::addColumn<QString>("option");
        for (const char* version : {"CL1.1", "CL1.2", "CL2.0", "CL3.0"})
            QTest::newRow(version) << QString("-cl-std=") + version;
    }

    void checksEveryVersionOfTheLanguage() {
        QFETCH(QString, option);
        const Checked checked(kernelsOf("large.cl", 192, {option}), {"--profile-kernels"});
        QCOMPARE(checked.gaps(), "");
        QVERIFY(checked.lines().contains("4 out-of-bounds-write"));
    }

    void leavesCorrectKernelsAsTheyAre_data() {
        QTest::addColumn<QStringList>("command");
        QTest::addColumn<QStringList>("options");
        QTest::addColumn<QStringList>("driver");
        QTest::addColumn<QString>("gap");
        const QStringList none;
        QTest::newRow("inspected") << correctKernels() << none << none << "";
        QTest::newRow("not inspected")
            << correctKernels() << QStringList{"--check-groups", "none"} << none << "kernel-not-inspected";
        QTest::newRow("in a command buffer") << correctKernels({"1", "recorded"}) << none << none
                                             << "writes-not-followed\nkernel-not-compared";
        QTest::newRow("on rusticl") << correctKernels() << none << onRusticl() << "";
    }

    void leavesCorrectKernelsAsTheyAre() {
        QFETCH(QStringList, command);
        QFETCH(QStringList, options);
        QFETCH(QStringList, driver);
        const Checked checked(command, options, driver);
        QVERIFY2(checked.run.status == 0, qPrintable(checked.run.err));
        QTEST(checked.kindsOfGaps(), "gap");
        QCOMPARE(checked.all("message"), "");
        // Mesa 22 miscompiles the first kernel itself, which then reads whatever its private memory held.
        const int first = driver.empty() ? 0 : 1;
        QCOMPARE(checked.run.out.section('\n', first),
                 run(command, driver << cache()).out.section('\n', first));
        QCOMPARE(checked.report["kernels"].toArray().size(), 10);
        for (const auto kernel : checked.report["kernels"].toArray())
            QCOMPARE(kernel.toObject()["checked_launches"].toInt(), 1);
    }

    void checksEachRunOfACommandBuffer() {
        const Checked checked(kernelsOf("large.cl", 192, {"", "3", "recorded"}));
        QCOMPARE(checked.run.status, 0);
        QCOMPARE(checked.gaps(), "");
        QCOMPARE(checked.lines(), (QStringList{"4 out-of-bounds-write", "5 data-race", "6 data-race"}));
        QCOMPARE(checked.report["kernels"][0]["checked_launches"].toInt(), 3);
    }

    void keepsATwinForTheNextRun() {
        const QString folder = scratchPath("kept");
        const auto lines = [&] { return Checked(kernelsOf("large.cl", 192), {}, ownCache(folder)).lines(); };
        const QStringList first = lines();
        QCOMPARE(first.size(), 3);
        const QFileInfoList twins = QDir(folder + "/clscope/twins-3").entryInfoList(QDir::Files);
        QCOMPARE(twins.size(), 1);

        // A twin that is made again takes the place of the file, and leaves this link with the old one.
        const std::filesystem::path twin = twins.first().filesystemFilePath();
        create_hard_link(twin, scratchPath("first twin").toStdString());
        QCOMPARE(lines(), first);
        QCOMPARE(hard_link_count(twin), 2);

        resize_file(twin, file_size(twin) / 2);
        QCOMPARE(lines(), first);
        QCOMPARE(hard_link_count(twin), 1);
    }

    void buildsRestBeforeAnyExitHandlerRuns() {
        const Recorded recorded = record(
            {programPath("late_exit_handler")}, {"--check-kernels"},
            {"XDG_CACHE_HOME=" + scratchPath("late-cache"), "POCL_CACHE_DIR=" + scratchPath("late-pocl")});
        QCOMPARE(recorded.status, 0);
        VERIFY_CONTAINS(recorded.out, "at rest");
    }

    void givesAProgramItsOwnResultWhereTheTwinDiffers() {
        const Checked checked(habit({"own_address_and_line"}));
        QVERIFY2(checked.run.status == 0, qPrintable(checked.run.err));
        QCOMPARE(checked.all("message"), "");
        VERIFY_CONTAINS(checked.gaps(),
                        "kernel 'line', because the checked copy of the kernel computes other results");
        QVERIFY2(!checked.gaps().contains("'address'"), qPrintable(checked.gaps()));
    }

    void samplesLargeLaunchesAndSaysSo() {
        constexpr int items = 1 << 22;
        const QStringList overrun{"4 out-of-bounds-write"}, last = overrun + QStringList{"5 data-race"},
                                                            all = last + QStringList{"6 data-race"};
        const Checked sampled(kernelsOf("large.cl", items));
        QCOMPARE(sampled.lines(), last);
        VERIFY_CONTAINS(sampled.gaps(), "kernel-sampled: In 1 launch of 'middle'");
        QCOMPARE(Checked(kernelsOf("large.cl", items, {"", "4"})).lines(), all);

        const Checked whole(kernelsOf("large.cl", items), {"--check-groups", "all"});
        QCOMPARE(whole.lines(), all);
        QCOMPARE(whole.gaps(), "");
        QCOMPARE(Checked(kernelsOf("large.cl", items), {"--check-groups", "none"}).lines(), overrun);
    }

    void followsHabitsOfPrograms_data() {
        QTest::addColumn<QString>("message");
        for (const char* name : {"linked", "sub_buffer", "shared_memory", "held_back"})
            QTest::newRow(name) << "Kernel 'put' writes element 4 of argument 0 (a), which holds 4 int.";
        QTest::newRow("in_parts")
            << "Kernel 'get' reads element 3 of argument 0 (a), which nothing has written.";
    }

    void followsHabitsOfPrograms() {
        QFETCH(QString, message);
        const Checked checked(habit({QTest::currentDataTag()}));
        QVERIFY2(checked.run.status == 0, qPrintable(checked.run.err));
        QCOMPARE(checked.gaps() + checked.all("message"), message);
    }

    void remembersTheSourceOfABinary() {
        const QString seen = scratchPath("seen.bin");
        QCOMPARE(Checked(habit({"cached", seen, "0"})).run.status, 0);
        VERIFY_CONTAINS(Checked(habit({"cached", seen, "4"})).all("message"), "writes element 4");
        QCOMPARE(run(habit({"cached", seen, "0"})).status, 0); // The cache holds the program's own kernel.
    }

    void ignoresADamagedSourceOfABinary() {
        const QString binary = scratchPath("damaged.bin"), folder = scratchPath("damaged");
        const auto status = [&] {
            return Checked(habit({"cached", binary, "0"}), {}, ownCache(folder)).run.status;
        };
        QCOMPARE(status(), 0);
        int damaged = 0;
        for (QDirIterator files(folder + "/clscope", QDir::Files, QDirIterator::Subdirectories);
             files.hasNext();) {
            QFile file(files.next());
            QVERIFY(file.open(QFile::ReadWrite));
            if (const qsizetype at = file.readAll().indexOf("a[at] = 7"); at >= 0)
                damaged += file.seek(at) && file.write("a[at] = 8") > 0;
        }
        QVERIFY(damaged > 0);
        QCOMPARE(status(), 0);
    }

    void guardsAKernelThatItCantCheck() {
        const QString unseen = scratchPath("unseen.bin");
        QCOMPARE(run(habit({"cached", unseen, "0"})).status, 0);
        const Recorded recorded = record(habit({"cached", unseen, "4"}), {"--check-kernels"},
                                         {"XDG_CACHE_HOME=" + scratchPath("empty")});
        const QString report = runClscope({"report", recorded.session}).out;
        VERIFY_CONTAINS(report, "[out-of-bounds-write]");
        VERIFY_CONTAINS(report, "kernel 'put', because its program was loaded as a binary");
    }

    void readsAnImageThatLiesInABuffer() {
        const Checked checked(habit({"image_in_buffer"}), {"--profile-kernels"});
        QVERIFY2(checked.run.status == 0, qPrintable(checked.run.err));
        QCOMPARE(checked.gaps() + checked.all("message"), "");
    }
};

CLSCOPE_TEST(KernelsTest)
#include "kernels_test.moc"
