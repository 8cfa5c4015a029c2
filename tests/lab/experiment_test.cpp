#include "core/api/build_log.h"
#include "core/base/installation.h"
#include "core/lab/defaults.h"
#include "core/lab/experiment/file.h"
#include "core/twin/compiler.h"
#include "tests/lab/scratch.h"
#include "tests/support/test.h"

using namespace clscope;
using namespace clscope::lab;

class ExperimentTest : public QObject {
    Q_OBJECT
    static Experiment sample() {
        return loadExperiment(test::sourcePath("tests/lab/samples/format-1/experiment.toml").toStdString());
    }

    static Program withFacts(Program program, const Experiment& experiment) {
        const twin::Compiler compiler(installation::compiler());
        program.source = compiler.expand({experiment.code, experiment.options});
        program.facts = compiler.describe({{program.source}});
        return program;
    }

private slots:
    void theSampleOfFormat1OpensWhole() {
        const Experiment experiment = sample();
        QCOMPARE(experiment.buffers.size(), 4U);
        QCOMPARE(experiment.steps.size(), 10U);
        VERIFY_CONTAINS(experiment.code, "kernel void pick");
        QVERIFY(experiment.buffers[0] == (BufferSpec{.name = "numbers",
                                                     .type = "int",
                                                     .shape = "2x4",
                                                     .flags = {"read_write", "alloc_host_ptr"},
                                                     .fill = "@numbers.csv",
                                                     .refill = true,
                                                     .expect = "values(1, 2, 3, 4, 15, 18, 21, 24)",
                                                     .line = 9}));
        QVERIFY(experiment.steps[0].arguments ==
                (Pairs{{"data", "numbers"}, {"factor", "3"}, {"scratch", "local:4/item"}}));
        QCOMPARE(experiment.steps[3].size, 16U);
        QVERIFY(experiment.measure == (Measure{2, 3, 120}));
        QVERIFY(experiment.sweep == (Sweep{1, {"2", "4"}, {{"UNUSED", "1,2"}}, {"0:0"}}));
    }

    void whatIsSavedReadsBackTheSame() {
        Experiment experiment = sample();
        experiment.source.clear();
        experiment.code = "\n\"\"\" \\ \r\n\x01 é \"";
        experiment.measure.warmup = 0;
        experiment.steps[0].global = "half typed,";
        experiment.steps[0].arguments = {
            {"z", "-0"}, {"odd key", "18446744073709551615"}, {"a", "0.10"}, {"v", "1,2.5"}};
        Experiment read = parseExperiment(formatExperiment(experiment), experiment.file);
        for (Experiment* either : {&experiment, &read}) {
            std::ranges::for_each(either->buffers, [](BufferSpec& spec) { spec.line = 0; });
            std::ranges::for_each(either->steps, [](Step& step) { step.line = 0; });
        }
        QVERIFY2(read == experiment, formatExperiment(read).c_str());
    }

    void anUnchangedFileKeepsItsComments() {
        const std::string text = "# mine\nsource = 'k.cl'\n";
        const std::string source = test::scratchFile("k.cl", "old").toStdString();
        Experiment experiment = loadExperiment(test::scratchFile("kept.toml", text).toStdString());
        experiment.code = "new";
        saveExperiment(experiment);
        QCOMPARE(readFile(experiment.file, 100), text);
        QCOMPARE(readFile(source, 100), "new");
    }

    void pathsFollowAMove() {
        Experiment experiment{.folder = "/a/b",
                              .source = "k.cl",
                              .options = "-I inc -DX=1",
                              .buffers = {{.fill = "@../in.npy", .expect = "ramp"}}};
        experiment.moveTo("/a/c");
        QCOMPARE(experiment.source + ' ' + experiment.options + ' ' + experiment.buffers[0].fill + ' ' +
                     experiment.buffers[0].expect,
                 "../b/k.cl -I ../b/inc -DX=1 @../in.npy ramp");
    }

    void mistakesAreNamedWithTheirLine() {
        const auto refusal = [](const char* text) {
            return test::refusalOf([&] { parseExperiment(text, "e.toml"); });
        };
        VERIFY_CONTAINS(refusal("\n[[step]]\nglobl = [4]\n"), "e.toml:3: unknown key 'globl'");
        VERIFY_CONTAINS(refusal("[[step]]\naction = 'free'\n"),
                        "e.toml:2: 'action' must be one of launch, retain");
        VERIFY_CONTAINS(refusal("[measure]\nrepeat = -1\n"), "e.toml:2: 'repeat' must be a whole number");
        VERIFY_CONTAINS(refusal("title = 'x'\nsource = k.cl\n"), "e.toml:2: ");
        VERIFY_CONTAINS(refusal("format = 3\nnew_key = 1\n"), "it is in format 3");
    }

    void aPastedKernelFollowsItsFile() {
        using Kind = Parameter::Kind;
        const Program program{true,
                              "",
                              {{"scale",
                                {{"in", "float", Kind::Global},
                                 {"out", "float", Kind::Global, true},
                                 {"n", "int", Kind::Value, false, data::ElementType{data::Scalar::Int}}}}}};
        Experiment experiment;
        FitMemory memory;
        fitToProgram(experiment, program, memory);
        fillFromFile(experiment, "in", "@in.npy", {20, 30});
        QCOMPARE(experiment.steps[0].global, "600");
        QCOMPARE(*valueOf(experiment.steps[0].arguments, "n"), "600");
        QCOMPARE(experiment.buffer("out")->shape, "20x30");
    }

    void aPastedMatrixProductTakesItsSizesFromItsCommentAndFiles() {
        using Kind = Parameter::Kind;
        const data::ElementType whole{data::Scalar::Int};
        const Program declared{true,
                               "",
                               {{"product",
                                 {{"M", "int", Kind::Value, false, whole},
                                  {"N", "int", Kind::Value, false, whole},
                                  {"K", "int", Kind::Value, false, whole},
                                  {"A", "float", Kind::Global},
                                  {"B", "float", Kind::Global},
                                  {"C", "float", Kind::Global, true}}}}};
        Experiment experiment =
            loadExperiment(test::sourcePath("tests/lab/samples/format-2/product.cl").toStdString());
        experiment.options = "-DTS=8 -DWPT=2";
        experiment.buffers = {{.name = "sum", .shape = "1024"}};
        experiment.steps = {{.kernel = "add", .global = "1024", .arguments = {{"sum", "sum"}}}};
        const Program program = withFacts(declared, experiment);
        FitMemory memory;
        fitToProgram(experiment, program, memory);
        Step& step = experiment.steps[0];
        QCOMPARE(step.global + "; " + step.local + "; " + step.flops,
                 "N, M / WPT; TS, TS / WPT; 2 * M * N * K");
        QCOMPARE(experiment.buffers.size(), 3U);

        step.local = "8, 4";
        fitToProgram(experiment, program, memory);
        QCOMPARE(step.local, "8, 4");
        fillFromFile(experiment, "A", "@a.npy", {64, 32});
        fillFromFile(experiment, "B", "@b.npy", {32, 16});
        QVERIFY(step.arguments ==
                (Pairs{{"M", "64"}, {"N", "16"}, {"K", "32"}, {"A", "A"}, {"B", "B"}, {"C", "C"}}));
        QCOMPARE(experiment.buffer("C")->shape, "M, N");

        QVERIFY(missingDefinesIn("k.cl:1:1: error: use of undeclared identifier 'TILE_X'\nk.cl:2:1: error: "
                                 "use of undeclared identifier 'typo'\n"
                                 "k.cl:3:1: error: unknown type name 'REAL'\n") ==
                (Pairs{{"REAL", "float"}, {"TILE_X", "16"}}));
    }

    void aLocalArraySuggestsTheLocalSize() {
        for (const auto& [extents, local] :
             {std::pair("[4][TS]", "TS, 4"), {"[TS]", ""}, {"[TS][TS + 1]", ""}, {"[7][7]", ""}}) {
            Experiment experiment{
                .code = std::string("// local float old[2][2];\nkernel void k() { __local float tile") +
                        extents + "; get_local_id( 1 ); }",
                .options = "-DTS=16"};
            FitMemory memory;
            fitToProgram(experiment, withFacts({true, "", {{"k"}}}, experiment), memory);
            QCOMPARE(experiment.steps.at(0).local, local);
        }
    }

    void sizesComeFromCodeThatRunsAndFromRealComments() {
        Experiment experiment{.code =
                                  "int unused() { return get_global_id(2); }\n"
                                  "#if 0\n// global = (7)\n#endif\n"
                                  "kernel void k() { printf(\"// global = (5)\"); } // not get_global_id(1)"};
        FitMemory memory;
        fitToProgram(experiment, withFacts({true, "", {{"k"}}}, experiment), memory);
        QCOMPARE(experiment.steps.at(0).global, "1024");

        experiment.code += "\n// global = (64)";
        memory = {.hasOwnSizes = true};
        fitToProgram(experiment, withFacts({true, "", {{"k"}}}, experiment), memory);
        QCOMPARE(experiment.steps.at(0).global, "1024");
        experiment.code.replace(experiment.code.size() - 3, 2, "32");
        fitToProgram(experiment, withFacts({true, "", {{"k"}}}, experiment), memory);
        QCOMPARE(experiment.steps.at(0).global, "32");
    }

    void readsTheLogsOfFourDrivers() {
        for (const char* log :
             {"error: /tmp/a:b/tempfile_IwfvlS.cl:3:47 <Spelling=/tmp/tempfile_IwfvlS.cl:1:11>: no "
              "'zz'\nDevice x failed\n",
              "input.cl:3:47: error: no 'zz'\nError executing LLVM compilation action.\n",
              "input.cl:3:47: error: no 'zz'\n  a[0] = zz;\n         ^\n1 error generated.\n",
              "<kernel>:3:47: error: no 'zz'\r\n  x ? 1:2: 3\r\n"}) {
            const std::vector<api::Diagnostic> diagnostics = api::parseBuildLog(log);
            QCOMPARE(diagnostics.size(), 1U);
            QCOMPARE(std::tuple(diagnostics[0].line, diagnostics[0].column, diagnostics[0].message),
                     std::tuple(3, 47, std::string("no 'zz'")));
            QVERIFY(diagnostics[0].inProgramSource());
        }
        QVERIFY(!api::parseBuildLog("./gain.h:1:2: warning: x").at(0).inProgramSource());
    }
};

CLSCOPE_TEST(ExperimentTest)
#include "experiment_test.moc"
