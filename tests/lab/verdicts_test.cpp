#include "core/lab/experiment/file.h"
#include "core/lab/printing/printing.h"
#include "core/lab/tuning/sweep.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"

#include <QDirIterator>
#include <QJsonDocument>
#include <QJsonObject>

#include <csignal>

using namespace clscope;

namespace {

lab::Experiment experimentWith(const char* code, const char* toml) {
    lab::Experiment experiment = lab::parseExperiment(toml, test::scratchPath("v.toml").toStdString());
    experiment.code = code;
    return experiment;
}

lab::Variant timedVariant(const char* local, std::vector<Nanoseconds> times) {
    return {.settings = {.local = local},
            .time = lab::Measurement{std::move(times), true},
            .verdict = lab::Verdict::AsExpected,
            .kernelChecks = lab::KernelChecks::Passed};
}

/// Kills the children of this process, which are the recorders of its workers.
void killRecorders() {
    for (QDirIterator task("/proc/self/task", QDir::Dirs | QDir::NoDotAndDotDot); task.hasNext();) {
        QFile children(task.next() + "/children");
        if (children.open(QFile::ReadOnly))
            for (const QString& child : QString(children.readAll()).split(' ', Qt::SkipEmptyParts))
                kill(child.toInt(), SIGKILL);
    }
}

} // namespace

class VerdictsTest : public QObject {
    Q_OBJECT
private slots:
    void aWinnerThatOverrunsIsPassedOver() {
        // Every variant gives the same output. The larger SIZE, the less work, and past 4 it overruns.
        const QString source = test::scratchFile("overrun.cl", R"(
kernel void k(global int* out, global const int* in) {
    int kept[4] = {0};
    for (volatile int i = 0; i < (SIZE > 4 ? 0 : 20000 / SIZE); ++i) {}
    out[get_global_id(0)] = 1 + (((volatile int*)kept)[SIZE - 1 + in[0]] & in[0]);
})");
        const QString program = test::scratchPath("winner.c");
        const test::Finished finished =
            test::runClscope({"run", source, "--global", "16", "--arg", "out=zeros:16", "in=zeros:1",
                              "--sweep-define", "SIZE=1,4,5,6", "--emit", "c", "-o", program});
        VERIFY_CONTAINS(finished.out, "passed over: SIZE=5");
        VERIFY_CONTAINS(finished.out, "passed over: SIZE=6");
        QCOMPARE(finished.status, 1);
        const QString winner = finished.out.section("fastest: ", 1).left(6);
        QVERIFY2(winner == "SIZE=4" || winner == "SIZE=1", qPrintable(finished.out));
        VERIFY_CONTAINS(readFile(program.toStdString(), 1 << 20), winner);
    }

    void aRunThatShowsNothingIsUnchecked() {
        lab::Experiment experiment = experimentWith("kernel void k(global int* a) { a[0] = 1; }",
                                                    "[[buffer]]\nname = 'a'\nshape = 1\n"
                                                    "[[step]]\nglobal = 1\nargs = {a = 'a'}");
        lab::Runner runner;
        const auto verdict = [&] {
            return QJsonDocument::fromJson(
                       lab::toJson(experiment, runner.run(experiment), {}, {}).c_str())["verdict"]
                .toString();
        };
        QCOMPARE(verdict(), "unchecked");
        experiment.buffers[0].expect = "constant(1)";
        QCOMPARE(verdict(), "passed");
        experiment.buffers[0].fill = "constant(1)";
        QCOMPARE(verdict(), "unchecked");
        experiment.buffers[0].expect = "zeros";
        QCOMPARE(verdict(), "failed");
    }

    void aRunWithoutKernelChecksIsUnchecked() {
        const std::filesystem::path prefix = test::scratchPath("no compiler").toStdString();
        const std::filesystem::path built =
            std::filesystem::path(test::clscopePath().toStdString()).parent_path();
        for (const char* file :
             {"bin/clscope", "lib/clscope/clscope-worker", "lib/clscope/libclscope-layer.so"}) {
            create_directories((prefix / file).parent_path());
            copy_file(built.parent_path() / file, prefix / file);
        }
        const test::Finished finished = test::run({(prefix / "bin/clscope").c_str(), "run",
                                                   test::sourcePath("kernels/1-vector-add/experiment.toml")});
        VERIFY_CONTAINS(finished.out,
                        "unchecked: the kernel checks could not run: clscope-compiler is missing");
    }

    void variantsThatWriteNothingDoNotAgree() {
        const lab::Experiment experiment =
            experimentWith("kernel void k(global int* a) {}",
                           "[[step]]\nglobal = 2\nargs = {a = 'iota:2'}\n[sweep]\nlocal = [1, 2]");
        lab::Runner runner;
        const lab::SweepResult sweep = lab::runSweep(runner, experiment, [](const lab::SweepResult&) {});
        QCOMPARE(sweep.variants.at(1).verdict, lab::Verdict::Unchecked);
        VERIFY_CONTAINS(lab::describeSweep(experiment, sweep), "unchecked: no comparison shows");
    }

    void aDifferenceWithinTheNoiseIsNoGain() {
        lab::SweepResult sweep{.variants = {timedVariant("1", {90, 100, 105, 110, 130}),
                                            timedVariant("2", {90, 95, 100, 110, 120}),
                                            timedVariant("4", {190, 195, 200, 210, 220})}};
        sweep.reference = sweep.variants[0].settings;
        VERIFY_CONTAINS(lab::describeSweep({}, sweep), "do not tell it from local=1; more repeats may");
        QVERIFY(lab::describeSweep({}, sweep).find("as fast") == std::string::npos);
        sweep.reference = sweep.variants[2].settings;
        VERIFY_CONTAINS(lab::describeSweep({}, sweep), "2.00× as fast as the baseline (local=4)");
    }

    void aSweepOutlivesItsRecorder() {
        const lab::Experiment experiment = experimentWith(
            "kernel void k(global int* a) { a[get_global_id(0)] = 1; }",
            "[[step]]\nglobal = 8\nargs = {a = 'zeros:8'}\n[sweep]\nlocal = [1, 2, 4, 8]\njobs = 1");
        int steps = 0;
        lab::Runner runner({.stepDone = [&](const lab::StepResult&, const lab::MemoryStatus&) {
            if (++steps == 2)
                killRecorders();
        }});
        const lab::SweepResult sweep = lab::runSweep(runner, experiment, [](const lab::SweepResult&) {});
        QCOMPARE(sweep.failure(), "");
        QCOMPARE(sweep.variants.size(), 4U);
        QCOMPARE(runner.sessions().size(), 2U);
    }
};

CLSCOPE_TEST(VerdictsTest)
#include "verdicts_test.moc"
