// Source is read as real drivers read it, and the rules and the lab use what was read.
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/findings/finding.h"
#include "core/model/loader.h"
#include "core/model/program_facts.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

using namespace clscope;

class ReaderOnDeviceTest : public QObject {
    Q_OBJECT

    static QStringList launching(const QString& scene, const QString& source, const QString& options = "") {
        return {test::programPath("given_source"), scene, source, options};
    }
    static QString integerKernel(const QString& body) {
        return "kernel void k(global int* a, global int* b, int n) {\nint i = get_global_id(0);\n" + body +
               "\n}\n";
    }
    static model::Model modelOf(const test::Recorded& run) { return model::load(run.session.toStdString()); }

    /// "warning", "note", or "none".
    static std::string verdictOf(const test::Recorded& run, findings::Rule rule) {
        for (const findings::Finding& finding : findings::analyze(modelOf(run)).findings)
            if (finding.rule == rule)
                return finding.severity == findings::Severity::Note ? "note" : "warning";
        return run.status == 0 ? "none" : run.err.toStdString();
    }

private slots:
    void aCheckedKernelGivesWhatTheDriverMakesOfIt_data() {
        QTest::addColumn<QString>("body");
        QTest::addColumn<QString>("options");
        QTest::addColumn<QStringList>("driver");
        const QString branches = "#define HALF cl_khr_fp16\n#if HALF\nb[i] += 1;\n#endif\n"
                                 "#if __has_builtin(__builtin_ia32_pause)\nb[i] += 2;\n#endif\n"
                                 "#ifdef max\nb[i] += max(4, 0);\n#endif\n#ifdef M_PI\nb[i] += 8;\n#endif\n"
                                 "b[i] += 16 * __clang_major__;",
                      literal = "float x = (a[i] + 3) * 0.1 * 0.7; b[i] = as_int(x) + sizeof(0.5);";
        QTest::newRow("macros") << branches << "" << QStringList();
        QTest::newRow("macros on rusticl") << branches << "" << test::onRusticl();
        QTest::newRow("quotes") << "b[i] = LETTER + SUM;" << R"(-DLETTER='n' -DSUM="1 + 2")" << QStringList();
        QTest::newRow("quotes on rusticl") << "b[i] = LETTER;" << "-DLETTER='n'" << test::onRusticl();
        QTest::newRow("single constants") << literal << "-cl-single-precision-constant" << QStringList();
        QTest::newRow("no doubles") << literal << "" << test::onRusticl();
    }
    void aCheckedKernelGivesWhatTheDriverMakesOfIt() {
        QFETCH(QString, body);
        QFETCH(QString, options);
        QFETCH(QStringList, driver);
        const QStringList command = launching("plain", integerKernel(body), options);
        const test::Finished plain = test::run(command, driver);
        QVERIFY2(plain.status == 0, qPrintable(plain.err));
        const test::Recorded checked = test::record(command, {"--check-kernels"}, driver);
        QCOMPARE(checked.out, plain.out);
        const model::Model model = modelOf(checked);
        QCOMPARE(model.gaps.empty() ? "" : model.gaps[0].detail, "");
        QCOMPARE(model.checkedLaunches.size(), 1U);
    }

    void theDevicesAnswersAreKeptForTheNextRun() {
        const std::filesystem::path cache = test::scratchPath("own-cache").toStdString();
        const auto run = [&] {
            return test::record(launching("plain", integerKernel("b[i] = __OPENCL_C_VERSION__;")),
                                {"--contents"}, {QString("XDG_CACHE_HOME=") + cache.c_str()});
        };
        QCOMPARE(run().status, 0);
        const std::filesystem::path file = *std::filesystem::directory_iterator(cache / "clscope/macros-2");
        create_hard_link(file, cache / "first"); // A file that is written again loses this link.
        QVERIFY(modelOf(run()).gaps.empty());
        QCOMPARE(hard_link_count(file), 2);

        writeFile(file, "damaged");
        QVERIFY(modelOf(run()).gaps.empty());
        QVERIFY(file_size(file) > 1000);
    }

    /// rusticl starts no process of its own, as PoCL does.
    void theProgramNoticesNothingOfTheCompiler() {
        const test::Recorded run = test::record(launching("particular", integerKernel("b[i] = 5;")),
                                                {"--check-kernels"}, test::onRusticl());
        QCOMPARE(run.out,
                 test::run(launching("particular", integerKernel("b[i] = 5;")), test::onRusticl()).out);
        VERIFY_CONTAINS(run.out, "5\n0 children ended, none to wait for");
        QCOMPARE(modelOf(run).checkedLaunches.size(), 1U);
    }

    void theSessionKeepsTheFactsOfItsDevice() {
        const QString source =
            "#ifdef cl_khr_fp64\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
            "kernel void k(global real* a, global real* b, int n) { b[0] = a[0] / a[0]; }";
        for (const auto& [driver, type] :
             {std::pair(QStringList(), "double"), {test::onRusticl(), "float"}}) {
            const test::Recorded run = test::record(launching("plain", source), {"--contents"}, driver);
            const model::Model model = modelOf(run);
            const twin::Facts* facts = recordedFactsOf(model, model[model::LaunchId(0)].kernelObject);
            QVERIFY(facts);
            const twin::ParameterFacts& input = facts->kernels.at(0).parameters.at(0);
            QCOMPARE(std::tuple(input.type.name, input.mayRead, input.mayWrite),
                     std::tuple(type, true, false));
            QCOMPARE(verdictOf(run, findings::Rule::NonFinite), "warning");
        }
    }

    void onlyCodeThatRunsMakesNanAMarker() {
        const auto verdict = [](const QString& value) {
            const QString source = "/* never NAN */ float none(void) { return NAN; }\n"
                                   "kernel void k(global float* a, global float* b, int n) { b[0] = " +
                                   value + "; }";
            return verdictOf(test::record(launching("plain", source), {"--contents"}),
                             findings::Rule::NonFinite);
        };
        QCOMPARE(verdict("a[0] / a[0]"), "warning");
        QCOMPARE(verdict("none()"), "note");
    }

    void aliasingIsJudgedByTheCodeInAPlainRecording() {
        const auto verdict = [](const QString& body) {
            const QString source =
                "kernel void k(global int* restrict a, global int* restrict b, int cutoff) {\n"
                "int i = get_global_id(0);" +
                body + "}";
            return verdictOf(test::record(launching("aliased", source)), findings::Rule::AliasedArguments);
        };
        QCOMPARE(verdict("b[i] = min(a[63 - i], cutoff);"), "warning");
        QCOMPARE(verdict("b[cutoff + i] = a[cutoff + i / 2];"), "warning");
        QCOMPARE(verdict("b[cutoff + i] = a[i];"), "note");
        QCOMPARE(verdict("if (a[i] > b[i]) printf(\"more\");"), "none");
    }

    void anInstallationWithoutTheCompilerSaysWhatItLacks() {
        const std::filesystem::path prefix = test::scratchPath("no-compiler").toStdString();
        create_directories(prefix / "bin");
        create_directories(prefix / "lib/clscope");
        copy_file(installation::commandLine(), prefix / "bin/clscope");
        copy_file(installation::layer(), prefix / "lib/clscope" / installation::layer().filename());
        const QString clscope = (prefix / "bin/clscope").c_str(), session = (prefix / "s.clscope").c_str();
        const QString source =
            "kernel void k(global int* restrict a, global int* restrict b, int n) { b[0] = a[1]; }";
        test::run(QStringList{clscope, "record", "--contents", "-o", session, "--"} +
                  launching("aliased", source));
        const QString report = test::run({clscope, "report", "--json", session}).out;
        VERIFY_CONTAINS(report, "source-not-read");
        VERIFY_CONTAINS(report, "The kernel's source could not be read");
    }

    void theLabLaysOutStructsWithTheDevicesMacros() {
        const QString file = test::scratchPath("chosen.cl");
        writeFile(file.toStdString(),
                  "#ifdef POCL_DEVICE_ADDRESS_BITS\ntypedef struct { int x, y; } Pair;\n"
                  "#else\ntypedef struct { int y, x; } Pair;\n#endif\n"
                  "kernel void k(global int* out, Pair p) { out[0] = 1000 * p.x + p.y; }\n");
        const test::Finished run =
            test::runClscope({"run", file, "--global", "1", "--arg", "out=zeros:1", "p={x = 4, y = 2}"});
        VERIFY_CONTAINS(run.out + run.err, "4002");
    }
};

CLSCOPE_TEST(ReaderOnDeviceTest)
#include "reader_on_device_test.moc"
