#include "core/lab/examples.h"
#include "core/lab/experiment/file.h"
#include "core/lab/tuning/sweep.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

#include <thread>

using namespace clscope;

namespace {

// One source, since each build costs PoCL about a second.
constexpr const char* testKernels = R"(
typedef float real;
typedef struct { char tag; float2 weights; } Settings;
kernel void axpy(real a, global const real* x, global real* y) { y[get_global_id(0)] += a * x[get_global_id(0)]; }
kernel void kinds(global double* out, char c, ulong big, double d, int3 v, Settings s, constant short3* table,
                  global const half* h, global const Settings* many, read_only image3d_t cube) {
    double values[] = {c, big % 1000, d, v.z, s.tag, s.weights.y, table[1].x, vload_half(1, h), many[1].tag,
                       read_imagef(cube, (int4)(1, 0, 1, 0)).x};
    for (int i = 0; i < 10; ++i) out[i] = values[i];
    printf("c is %d\n", c);
}
// The local size decides how it misbehaves.
kernel void moody(global volatile int* out, ulong far) {
    size_t mood = get_local_size(0), i = get_global_id(0);
    out[i] = mood == 16 ? 2 : 1;
    if (mood == 2) out[far] = 1;
    if (mood == 4) while (out[i]) {}
    if (mood == 8) out[i + 1] = 1;
}
)";

QString kernelsFile() {
    return test::scratchFile("kernels.cl", testKernels);
}

test::Finished runKernel(const QString& kernel, const QString& rest) {
    return test::runClscope(QStringList{"run", kernelsFile(), "--kernel", kernel} +
                            QString(rest).replace("%", test::scratchPath("./")).split(' '));
}

lab::Experiment withKernels(const char* toml) {
    lab::Experiment experiment = lab::parseExperiment(toml, test::scratchPath("e.toml").toStdString());
    experiment.code = testKernels;
    return experiment;
}

lab::Experiment moodyExperiment(const char* local) {
    lab::Experiment experiment = withKernels(
        "[[step]]\nkernel = 'moody'\nglobal = 32\nargs = {out = 'zeros:32', far = 17592186044416}");
    experiment.steps[0].local = local;
    return experiment;
}

double firstValue(const lab::RunResult& result, const char* buffer) {
    return static_cast<double>((*result.memory.find(buffer)->contents)[0]);
}

} // namespace

class RunTest : public QObject {
    Q_OBJECT
private slots:
    void everyExamplePassesItsCheck() {
        const std::vector<lab::Example> examples = lab::examples();
        QCOMPARE(examples.size(), 9U);
        for (const lab::Example& example : examples) {
            const test::Finished finished = test::runClscope({"run", example.path.c_str()});
            QVERIFY2(finished.status == 0, qPrintable(finished.out + finished.err));
            VERIFY_CONTAINS(finished.out, "is as expected");
            QVERIFY2(!finished.out.contains("warning ["), qPrintable(finished.out));
        }
    }

    void aSessionKnowsStepsAndBuffersByName() {
        const QString session = test::scratchPath("lesson.clscope");
        QCOMPARE(test::runClscope({"run", lab::examples()[6].path.c_str(), "-o", session}).status, 0);
        const QString report = test::runClscope({"report", session}).out;
        VERIFY_CONTAINS(report, "step 5 (release data)");
        VERIFY_CONTAINS(report, "'data'");
    }

    void theSampleOfFormat1Passes() {
        std::filesystem::copy(test::sourcePath("tests/lab/samples/format-1").toStdString(),
                              test::scratchPath("sample").toStdString());
        const test::Finished finished =
            test::runClscope({"run", test::scratchPath("sample/experiment.toml")});
        QVERIFY2(finished.status == 0, qPrintable(finished.out + finished.err));
        QCOMPARE(test::runNumPy("print(np.load('sample/colour.npy').round(3))").out, "[[0.6 0.4 0.2 1. ]]\n");
    }

    void matchesNumPyAfterRepeats() {
        test::runNumPy("np.save('x.npy', np.asfortranarray(np.random.rand(8, 16).astype('>f4'))); "
                       "np.save('y.npy', np.ones((8, 16), int))");
        const test::Finished finished =
            runKernel("axpy", "--global 128 --arg a=-2 --arg x=@%x.npy --arg y=@%y.npy --save y=%sum.npy "
                              "--repeat 5 --json -o %run.clscope");
        QVERIFY2(finished.status == 0, qPrintable(finished.err));
        QCOMPARE(test::runNumPy("print(np.array_equal(np.load('sum.npy'), 1 - 2 * np.load('x.npy')))").out,
                 "True\n");
        const QJsonValue time = QJsonDocument::fromJson(finished.out.toUtf8())["steps"][0]["time"];
        QCOMPARE(time["launches"].toInt(), 5);
        QCOMPARE(time["bytes"].toInt(), 1024);
        const QJsonDocument report = QJsonDocument::fromJson(
            test::runClscope({"report", test::scratchPath("run.clscope"), "--json"}).out.toUtf8());
        QCOMPARE(report["kernels"][0]["launches"].toInt(), 7);
        for (const QJsonValue finding : report["findings"].toArray())
            QCOMPARE(finding["severity"].toString(), "note");
    }

    void passesEveryKindOfArgument() {
        test::runNumPy("np.save('cube.npy', np.arange(8, dtype='f4').reshape(2, 2, 2)); np.arange(32, "
                       "dtype='u1').tofile('many.bin')");
        const test::Finished finished = runKernel(
            "kinds", "--global 1 --arg out=zeros:10 c=-3 big=18446744073709551615 d=0.1 v=1,2,3 "
                     "s=char:9,float2:1,2.5 table=iota:2 h=0.5,1.5 many=@%many.bin cube=@%cube.npy");
        VERIFY_CONTAINS(finished.out + finished.err,
                        "out = double[10]: -3, 615, 0.1, 3, 9, 2.5, 3, 1.5, 16, 5\n");
        VERIFY_CONTAINS(finished.out, "c is -3\n");
    }

    void structsAreGivenByField() {
        const test::Finished finished =
            runKernel("kinds", "--global 1 --arg out=zeros:10 c=0 big=0 d=0 v=0 s={weights=(1,2.5),tag=9} "
                               "table=iota:2 h=0,0 many=zeros:2 cube=zeros:2x2x2");
        VERIFY_CONTAINS(finished.out + finished.err, "out = double[10]: 0, 0, 0, 0, 9, 2.5, ");
    }

    void structsAreComparedByField() {
        const data::StructType type{8,
                                    {{"tag", 0, {data::Scalar::Char}}, {"mass", 4, {data::Scalar::Float}}}};
        const auto body = [&](const char* text, char padding) {
            std::string bytes = data::parseStruct(type, text);
            bytes[1] = padding;
            return std::make_shared<data::Array>(data::Array{{data::Scalar::UChar}, {1, 8}, bytes});
        };
        const lab::BufferStatus buffer{.contents = body("{tag = 1, mass = 1}", 0), .layout = type};
        QVERIFY(buffer.agreementWith(body("{tag = 1, mass = 1.000001}", 7)).equal);
        VERIFY_CONTAINS(buffer.agreementWith(body("{tag = 1, mass = 1.01}", 0)).text,
                        "in the field mass, 1 of 1 value differ");
    }

    void wrongArgumentsAreRefusedByName() {
        test::runNumPy("np.save('fine.npy', np.full(4, 1e300))");
        for (const auto& [arguments, message] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"--global 4 --arg a=1 x=@%fine.npy y=zeros:4", "buffer 'x': "},
                 {"--global 4 --arg a=1 x=iota:4", "needs a value for 'y' (global real*)"},
                 {"--global 4 --arg a=fast x=iota:4 y=zeros:4",
                  "parameter 'a' (real): 'fast' is not a number"},
                 {"--global 4 --local 3 --arg a=1 x=iota:4 y=zeros:4",
                  "the local size 3 does not divide the global size 4"},
                 {"--global 4 --arg a=1 x=iota:9999999999999 y=zeros:4", "larger than the limit"}}) {
            const test::Finished finished = runKernel("axpy", arguments);
            VERIFY_CONTAINS(finished.err, message);
            QCOMPARE(finished.status, 2);
            QCOMPARE(finished.err.count('\n'), 1);
        }
    }

    void failuresExitWith1() {
        const test::Finished build = test::runClscope(
            {"run", test::scratchFile("bad.cl", "\nkernel void k() { zz; }"), "--global", "1"});
        QCOMPARE(build.status, 1);
        VERIFY_CONTAINS(build.err, "bad.cl:2: use of undeclared identifier 'zz'");
        test::scratchFile("wanted.csv", "0,1,2,4");
        const test::Finished comparison =
            runKernel("axpy", "--global 4 --arg a=1 x=iota:4 y=zeros:4 --expect y=%wanted.csv");
        QCOMPARE(comparison.status, 1);
        VERIFY_CONTAINS(comparison.err, "the first is [3]: 3, expected 4");
    }

    void findsIncludesBesideASourceWithASpaceInItsPath() {
        test::scratchFile("my kernels/seven.h", "#define SEVEN 7");
        const QString source = test::scratchFile(
            "my kernels/k.cl", "#include \"seven.h\"\nkernel void k(global int* o) { *o = SEVEN; }");
        VERIFY_CONTAINS(test::runClscope({"run", source, "--global", "1", "--arg", "o=zeros:1"}).out,
                        "o = int[1]: 7");
    }

    void rusticlIsTimedOnTheHostAndSaysSo() {
        const test::Finished finished =
            test::runClscope({"run", lab::examples()[3].path.c_str()}, test::onRusticl());
        VERIFY_CONTAINS(finished.out + finished.err, "host clock");
        QCOMPARE(finished.status, 0);
    }

    void buffersPersistAndReleasedOnesGiveTheFinding() {
        const lab::Experiment experiment =
            withKernels("[[buffer]]\nname = 'x'\nshape = 4\nfill = 'constant(3)'\n"
                        "[[buffer]]\nname = 'y'\nshape = 4\nflags = 'host_no_access'\n"
                        "[[step]]\nkernel = 'axpy'\nglobal = 4\nargs = {a = 1, x = 'x', y = 'y'}");
        lab::Runner runner;
        QCOMPARE(firstValue(runner.run(experiment), "y"), 3);
        const lab::RunResult second = runner.run(experiment);
        QCOMPARE(firstValue(second, "y"), 6);
        QCOMPARE((*second.memory.find("y")->previous)[0], 3);
        VERIFY_CONTAINS(second.notes.at(0), "the last one left in y");

        for (const char* name : {"x", "y"}) {
            runner.discardBuffers();
            QCOMPARE(runner.perform(experiment, {.action = lab::Action::Release, .buffer = name})
                         .memory.requestedBytes,
                     16U);
            const lab::RunResult stale = runner.run(experiment);
            QCOMPARE(stale.steps.at(0).findings.at(0).rule, findings::Rule::UseAfterRelease);
            VERIFY_CONTAINS(stale.failure, QString("buffer '%1'").arg(name));
        }
        runner.discardBuffers();
        QCOMPARE(runner.perform(experiment, {.action = lab::Action::Retain, .buffer = "x"})
                     .memory.find("x")
                     ->references,
                 2);
        QCOMPARE(runner.close().at(0).rule, findings::Rule::Leak);
        QCOMPARE(runner.sessions().size(), 1U);
    }

    void aComparedRunInheritsNoOutput() {
        for (const char* fill : {"zeros", "none"}) {
            lab::Experiment experiment = moodyExperiment("1");
            experiment.buffers = {{.name = "out", .shape = "32", .fill = fill, .expect = "constant(1)"}};
            experiment.steps[0].arguments[0].second = "out";
            lab::Runner runner;
            QCOMPARE(runner.run(experiment).failure, "");
            experiment.steps[0].global = "2";
            VERIFY_CONTAINS(runner.run(experiment).failure, "30 of 32 values differ");
        }
    }

    void aTimedRunInheritsNoOutput() {
        lab::Experiment experiment = withKernels("[[step]]\nkernel = 'axpy'\nglobal = 2\nargs = {a = 1, x = "
                                                 "[3, 3], y = 'zeros:2'}\n[measure]\nrepeat = 2");
        lab::Runner runner;
        for (int run = 0; run < 2; ++run)
            QCOMPARE(firstValue(runner.run(experiment), "y"), 3);
    }

    void dataIsRoundedWithANoteAndComparedWithATolerance() {
        test::runNumPy("np.save('wide.npy', np.full(4, 0.1)); np.save('thrice.npy', np.full(4, 0.3))");
        const QString arguments =
            "--global n --options -Dn=4 --arg a=n-1 x=@%wide.npy y=zeros:n --expect y=%thrice.npy";
        const test::Finished finished = runKernel("axpy", arguments);
        QCOMPARE(finished.err,
                 "note: buffer 'x': 4 of its 4 values had to be rounded from double to float\n");
        VERIFY_CONTAINS(finished.out, "within the tolerance");
        QCOMPARE(runKernel("axpy", arguments + " --rtol 0").status, 1);
    }

    void stopCostsOnlyTheWorker() {
        std::string notice;
        lab::Runner runner({.notice = [&](const std::string& text) { notice = text; }});
        QVERIFY(runner.run(moodyExperiment("1")).passed());
        {
            const std::jthread stopper([&] {
                std::this_thread::sleep_for(std::chrono::seconds(1));
                runner.stop();
            });
            QCOMPARE(runner.run(moodyExperiment("4")).failure, "stopped");
        }
        runner.resume();
        QCOMPARE(firstValue(runner.run(moodyExperiment("1")), "out"), 1);
        VERIFY_CONTAINS(notice, "new worker");
    }

    void aSweepOutlivesItsVariants() {
        lab::Experiment experiment = moodyExperiment("1");
        experiment.sweep.local = {"1", "2", "8", "16", "5", "32"};
        lab::Runner runner;
        const lab::SweepResult sweep = lab::runSweep(runner, experiment, [](const lab::SweepResult&) {});
        QCOMPARE(sweep.variants.size(), 6U);
        QCOMPARE(sweep.variants[0].verdict, lab::Verdict::Reference);
        VERIFY_CONTAINS(sweep.variants[1].failure, "SIGSEGV");
        VERIFY_CONTAINS(sweep.variants[2].failure, "4 bytes past the end");
        VERIFY_CONTAINS(sweep.variants[3].failure, "differs from the first variant's");
        QCOMPARE(sweep.variants[4].verdict, lab::Verdict::Skipped);
        QCOMPARE(sweep.variants[5].failure, "");
        QCOMPARE(sweep.variants[5].time->times.size(), 10U);

        experiment = moodyExperiment("4");
        QVERIFY(runner.build(experiment).passed()); // The timeout holds for a build too.
        experiment.measure.timeout = 0.5;
        VERIFY_CONTAINS(runner.run(experiment).failure, "timeout of 0.5 s");
    }

    void aCapturedLaunchReplays() {
        test::scratchFile("include/gain.h", "#define GAIN (BASE + 1)\n");
        const test::Recorded recorded =
            test::record({test::programPath("launch_to_capture"), test::scratchPath("include")},
                         {"--capture-launch", "mix_all:2"});
        QCOMPARE(recorded.status, 0);
        std::filesystem::remove_all(test::scratchPath("include").toStdString());
        const QString folder = test::scratchPath("extracted");
        QCOMPARE(test::runClscope({"extract", recorded.session, "-o", folder}).err, "");
        const lab::Experiment experiment = lab::loadExperiment(folder.toStdString() + "/experiment.toml");
        QCOMPARE(*lab::valueOf(experiment.steps[0].arguments, "same"), "x");
        QCOMPARE(experiment.buffer("tail")->parent, "x");

        const test::Finished replayed = test::runClscope({"run", folder + "/experiment.toml"});
        VERIFY_CONTAINS(replayed.out + replayed.err, "x is as expected: all 2,048 values are the same");
        VERIFY_CONTAINS(replayed.out, "out is as expected: all 256 values are the same");
        VERIFY_CONTAINS(test::runClscope({"extract", recorded.session, "-o", folder}).err, "exists already");
    }

    void aLaunchOfCLBlastReplays() {
        const test::Recorded recorded =
            test::record({"clblast_test_xaxpy"}, {"--capture-launch", "Xaxpy", "--timeout", "240"});
        const QString folder = test::scratchPath("clblast");
        QCOMPARE(test::runClscope({"extract", recorded.session, "-o", folder}).err, "");
        const test::Finished replayed = test::runClscope({"run", folder + "/experiment.toml"});
        QVERIFY2(replayed.out.contains(QRegularExpression("ygm is as expected: all .* the same")),
                 qPrintable(replayed.out + replayed.err));
    }
};

CLSCOPE_TEST(RunTest)
#include "run_test.moc"
