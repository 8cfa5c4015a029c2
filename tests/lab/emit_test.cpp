#include "tests/lab/scratch.h"
#include "tests/support/test.h"

#include <QFileInfo>

using namespace clscope;

namespace {

/// Emits the program into a folder of its own, and runs it there.
test::Finished emitAndRun(const QString& language, const QString& folder, const QStringList& arguments) {
    const QString file = test::scratchFile(folder + (language == "c" ? "/host.c" : "/host.py"), "");
    test::Finished emitted =
        test::runClscope(QStringList{"run"} << arguments << "--emit" << language << "-o" << file);
    if (emitted.status != 0)
        return emitted;
    const char* command = language == "c"
                              ? "cc -std=c99 -Wall -Wextra -Werror host.c -lOpenCL -o host && ./host"
                              : "/usr/bin/python3 host.py";
    return test::run({"sh", "-c", QString("cd \"$0\" && ") + command, QFileInfo(file).path()});
}

} // namespace

class EmitTest : public QObject {
    Q_OBJECT
private slots:
    void initTestCase_data() {
        QTest::addColumn<QString>("language");
        QTest::newRow("c") << "c";
        QTest::newRow("python") << "python";
    }

    void theSampleOfFormat1DoesEveryKindOfStep() {
        QFETCH_GLOBAL(const QString, language);
        const test::Finished finished = emitAndRun(
            language, "sample-" + language, {test::sourcePath("tests/lab/samples/format-1/experiment.toml")});
        QVERIFY2(finished.status == 0, qPrintable(finished.out + finished.err));
        VERIFY_CONTAINS(finished.out, "numbers is as expected");
    }

    void itReplacesOnlyItsOwnPrograms() {
        QFETCH_GLOBAL(const QString, language);
        const auto emitTo = [&](const QString& file) {
            return test::runClscope({"run", test::sourcePath("tests/lab/samples/format-2/experiment.toml"),
                                     "--emit", language, "-o", file});
        };
        const QString mine = test::scratchFile("mine-" + language, "int main;\n");
        VERIFY_CONTAINS(emitTo(mine).err, "so it is left alone");
        QCOMPARE(readFile(mine.toStdString(), 100), "int main;\n");
        for (int time = 0; time < 2; ++time)
            QCOMPARE(emitTo(test::scratchPath("twice-" + language)).status, 0);
    }

    void itComparesStructsByField() {
        QFETCH_GLOBAL(const QString, language);
        const QString source = test::scratchFile("bodies.cl", R"(
typedef struct { char tag; float3 pos; } Body;
kernel void k(global Body* b) { ((global char*)b)[1] = 7; b[1].tag = 1; b[1].pos = (float3)(1, 2, 3.000001f); })");
        const auto expecting = [&](const char* z) {
            test::runNumPy(QString("np.save('bodies.npy', np.array([(0, (0, 0, 0)), (1, (1, 2, %1))], "
                                   "[('tag', 'i1'), ('pos', 'f4', 3)]))")
                               .arg(z));
            return emitAndRun(language, "bodies-" + language,
                              {source, "--global", "1", "--arg", "b=zeros:2", "--rtol", "1e-5", "--expect",
                               "b=" + test::scratchPath("bodies.npy")});
        };
        const test::Finished right = expecting("3");
        QVERIFY2(right.status == 0, qPrintable(right.out + right.err));
        VERIFY_CONTAINS(expecting("4").out, "b.pos is NOT as expected: 1 of 6 values differ");
    }

    void itComputesWhatTheLabDoesAndNoticesAWrongResult() {
        QFETCH_GLOBAL(const QString, language);
        test::scratchFile("shift.h", "#pragma once\n#define SHIFT 3 /* \"quoted\" \\ é */\n");
        const QString source = test::scratchFile("mixed.cl", R"(#include "shift.h"
typedef struct { char tag; float weight; } Settings;
kernel void mixed(global float3* out, global const float* big, global const int* noise, global const half* h,
                  int3 v, Settings s, ulong top, local int* spare, global int* nothing) {
    const size_t i = get_global_id(0);
    out[i] = (float3)(big[i * 1000] + SHIFT, noise[i] + vload_half(i, h), v.z + s.weight + top % 10 + !nothing);
})");
        test::runNumPy("np.save('big.npy', np.random.rand(8000).astype('f4'))");
        const QStringList launch =
            QStringList{source} +
            QString(
                "--global 8 --local 2 --arg out=zeros:8 noise=random:8 h=iota:8 v=1,2,-3 s=char:1,float:0.5 "
                "top=18446744073709551615 spare=local:4/item nothing=null")
                .split(' ') +
            QStringList{"big=@" + test::scratchPath("big.npy")};
        QCOMPARE(test::runClscope(QStringList{"run"} + launch +
                                  QStringList{"--save", "out=" + test::scratchPath("out.npy")})
                     .err,
                 "");
        const QStringList checked =
            launch + QStringList{"--expect", "out=" + test::scratchPath("out.npy"), "--rtol", "0"};
        const test::Finished right = emitAndRun(language, "right-" + language, checked);
        QVERIFY2(right.status == 0, qPrintable(right.out + right.err));
        VERIFY_CONTAINS(right.out, "out is as expected");

        test::runNumPy("a = np.load('out.npy'); a[7, 2] += 1; np.save('out.npy', a)");
        const test::Finished wrong = emitAndRun(language, "wrong-" + language, checked);
        VERIFY_CONTAINS(wrong.out + wrong.err, "out[23] is 3.5, expected 4.5");
        QCOMPARE(wrong.status, 1);
    }
};

CLSCOPE_TEST(EmitTest)
#include "emit_test.moc"
