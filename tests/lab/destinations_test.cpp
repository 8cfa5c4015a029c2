#include "core/lab/tuning/sweep_result.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"

#include <QFile>

using namespace clscope;

namespace {

constexpr const char* talkingKernel = "kernel void k(global float* a) { printf(\"it ran\\n\"); a[0] = 2; }\n";

std::string contentOf(const QString& name) {
    return readFile(test::scratchPath(name).toStdString(), 1 << 20);
}

/// In the options, % stands for the scratch folder.
test::Finished runTalking(const QString& options) {
    return test::runClscope(QStringList{"run", test::scratchFile("talk.cl", talkingKernel), "--global", "1"} +
                            QString(options).replace("%", test::scratchPath("./")).split(' '));
}

test::Finished runSaving(const QString& target, const QStringList& options = {}) {
    const QString text = QString("code = '''%1'''\n[[buffer]]\nname = 'a'\nfill = '@in.csv'\nsave = '%2'\n"
                                 "[[step]]\nglobal = 1\nargs = {a = 'a'}\n[sweep]\nlocal = [1]\n")
                             .arg(talkingKernel, target);
    return test::runClscope(QStringList{"run", test::scratchFile("theirs/e.toml", text.toStdString())} +
                            options);
}

} // namespace

class DestinationsTest : public QObject {
    Q_OBJECT
private slots:
    void optionsReplaceOnlyTheirOwnKind() {
        for (const auto& [name, option] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"notes.txt", "--save a="},
                 {"notes.npy", "--save a="},
                 {"notes.png", "--save a="},
                 {"notes.bin", "--save a="},
                 {"Makefile", "--save a="},
                 {"notes.json", "--sweep-local 1 --restart --results "}}) {
            test::scratchFile(name, "mine\n");
            const test::Finished finished = runTalking(QString("--arg a=zeros:4 ") + option + '%' + name);
            VERIFY_CONTAINS(finished.err, "so it is left alone");
            QCOMPARE(finished.status, 2);
            QVERIFY(!finished.out.contains("it ran"));
            QCOMPARE(contentOf(name), "mine\n");
        }
    }

    void anOutputCanBeWrittenAgain() {
        for (const char* name : {"again.npy", "again.csv", "again.raw"})
            for (int time = 0; time < 2; ++time)
                QCOMPARE(runTalking(QString("--arg a=zeros:4 --save a=%") + name).status, 0);
    }

    void noInputIsReplaced() {
        test::scratchFile("in.csv", "7\n8\n");
        for (const char* options : {"--arg a=zeros:2 --save a=%talk.cl", "--arg a=@%in.csv --save a=%in.csv",
                                    "--arg a=zeros:2 --expect a=%in.csv --save a=%in.csv"})
            VERIFY_CONTAINS(runTalking(options).err, "is an input of this run");
        QCOMPARE(contentOf("in.csv"), "7\n8\n");
        VERIFY_CONTAINS(runTalking("--arg a=zeros:2 --save a=%both -o %both").err, "written twice");

        test::scratchFile("seven.txt", "7\n");
        const QString source = test::scratchFile(
            "including.cl", "kernel void k(global int* a) { *a =\n#include \"seven.txt\"\n+ 1; }");
        VERIFY_CONTAINS(test::runClscope({"run", source, "--global", "1", "--arg", "a=zeros:1", "--save",
                                          "a=" + test::scratchPath("seven.txt")})
                            .err,
                        "is an input of this run");
    }

    void anExperimentWritesOnlyBelowItsFolder() {
        test::scratchFile("theirs/in.csv", "7\n");
        test::scratchFile("table.csv", "1\n");
        QVERIFY(QFile::link("..", test::scratchPath("theirs/up")));
        QVERIFY(QFile::link("../table.csv", test::scratchPath("theirs/link.csv")));
        for (const QString& target : QStringList{"../table.csv", "up/table.csv", "link.csv",
                                                 "../theirs2/new.csv", test::scratchPath("table.csv")})
            for (const QStringList& options : {QStringList(), QStringList{"--sweep"}}) {
                const test::Finished finished = runSaving(target, options);
                VERIFY_CONTAINS(finished.err, "writes only below its own folder");
                QCOMPARE(finished.status, 2);
            }
        QCOMPARE(contentOf("table.csv"), "1\n");
        VERIFY_CONTAINS(runSaving("in.csv").err, "is an input of this run");
        VERIFY_CONTAINS(runSaving("e.toml").err, "is an input of this run");
        QCOMPARE(runSaving("out.csv").status, 0);
        QCOMPARE(contentOf("theirs/out.csv"), "2\n");
    }

    void damagedResultsAreNotResumed() {
        const QString options = "--arg a=zeros:4 --sweep-local 1 --resume --results %kept.json";
        QCOMPARE(runTalking(options).status, 0);
        QCOMPARE(runTalking(options).err, "");
        std::string text = contentOf("kept.json");
        text.insert(text.find('[', text.find("times_ns")) + 1, "9");
        test::scratchFile("kept.json", text);
        VERIFY_CONTAINS(runTalking(options).err, "its checksum is wrong");
        QCOMPARE(lab::loadResults(test::scratchPath("kept.json").toStdString()).variants.size(), 1U);
    }

    void noTextSteersTheTerminal() {
        const auto isTame = [](const char* toml, const QStringList& options) {
            const test::Finished finished =
                test::runClscope(QStringList{"run", test::scratchFile("wild.toml", toml)} + options);
            const QString all = finished.out + finished.err;
            return all.contains("[31m") && !all.contains('\x1b') && !all.contains(QChar(0x9b));
        };
        const char* printing = "code = 'kernel void k(global int* a) { printf(\"\\033[31m\"); }'\n"
                               "buffer = [{name = \"a\\u009b[31m\", shape = 1}]\n"
                               "step = [{global = 1, args = {a = \"a\\u009b[31m\"}}]\n";
        QVERIFY(isTame(printing, {}));
        QVERIFY(isTame(printing, {"--json"}));
        QVERIFY(isTame("source = \"\\u001b[31m.cl\"", {}));
        QVERIFY(isTame("code = \"#error \\u001b[31m\"\nstep = [{global = 1}]\nsweep = {local = [1]}",
                       {"--sweep"}));
    }
};

CLSCOPE_TEST(DestinationsTest)
#include "destinations_test.moc"
