// How clscope-compiler reads source, with no device.
#include "core/api/build_options.h"
#include "core/base/files.h"
#include "core/base/installation.h"
#include "core/base/words.h"
#include "core/twin/compiler.h"
#include "core/twin/macro_probe.h"
#include "core/twin/unseen_process.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <fcntl.h>
#include <unistd.h>

#include <future>

using namespace clscope;
using namespace std::chrono_literals;

class ReaderTest : public QObject {
    Q_OBJECT

    using Names = std::vector<std::string>;
    twin::Compiler m_reader{installation::compiler()};

    twin::Facts factsOf(const twin::Source& source) { return m_reader.describe({{m_reader.expand(source)}}); }
    twin::KernelFacts kernelOf(const std::string& source) {
        const twin::Facts facts = factsOf({source});
        if (!facts.kernel("k"))
            throw std::runtime_error(facts.problem);
        return *facts.kernel("k");
    }

private slots:
    void asksAboutEveryNameThatTheTextDependsOn() {
        const auto questionsOf = [this](const std::string& text, const std::string& options = "") {
            return joined(m_reader.expand({text, options}).questions);
        };
        QCOMPARE(questionsOf("#define HALF cl_khr_fp16\n#if HALF\n#endif\n"), "cl_khr_fp16");
        QCOMPARE(questionsOf("#if ALIAS\n#endif\n", "-DALIAS=__NV_CL_C_VERSION"), "__NV_CL_C_VERSION");
        QCOMPARE(questionsOf("#define HAS(x) cl_amd_##x\n#if HAS(printf)\n#endif\n"), "cl_amd_printf");
        QCOMPARE(questionsOf("int v = __clang_major__;"), "__clang_major__");
        QCOMPARE(questionsOf("#ifndef M_PI\n#endif\n#ifndef max\n#endif\n"), "M_PI, max");
        QCOMPARE(questionsOf("int v = __has_builtin(__builtin_ia32_pause);"),
                 "__has_builtin(__builtin_ia32_pause)");
        QCOMPARE(questionsOf("#ifdef __AMD__\n#if __GFX9__\n#endif\n#endif\n"), "__AMD__, __GFX9__");
    }

    void asksNothingThatCannotMatter() {
        const twin::Expanded unit =
            m_reader.expand({.text = "#include \"h\"\n#define _OWN 1\n#if _OWN && !defined(USE_FAST)\nint v "
                                     "= INT_MAX + __LINE__;\n"
                                     "#else\n#ifdef __AMD__\n#endif\n#endif\n",
                             .headers = {{"h", "#ifndef _H_\n#define _H_\n#endif\n"}}});
        QCOMPARE(unit.problem + joined(unit.questions), "");
        QCOMPARE(unit.text, "int v = 2147483647 + 4 ;\n");
    }

    void usesTheDevicesAnswers() {
        const twin::Expanded unit =
            m_reader.expand({.text = "#if __has_attribute(x) && !__has_builtin(__builtin_inff) && "
                                     "!defined(__SPIR__) && defined(max)\n"
                                     "int v = max(__LEVEL__, 0);\n#endif\n",
                             .macros = {{"__has_attribute(x)", true, "1"},
                                        {"__has_builtin(__builtin_inff)", true, "0"},
                                        {"__builtin_inff"},
                                        {"__SPIR__"},
                                        {"__LEVEL__", true, "7"},
                                        {"max", true, "_cl_max"}}});
        QVERIFY(unit.questions.empty());
        QCOMPARE(unit.text, "int v = max ( 7 , 0 ) ;\n");
    }

    void takesOffTheQuotesThatTheDriverDoes() {
        twin::Source source{"A B C", R"(-DA='n' -D B="1 + 2" -DC=\"c\")"};
        QCOMPARE(m_reader.expand(source).questions.size(), 2U);
        source.macros = {{std::string(twin::singleQuotes.name), true, "'1'"},
                         {std::string(twin::spacedDoubleQuotes.name), true, "1 + 1"}};
        QCOMPARE(m_reader.expand(source).text, "'n' 1 + 2 \"c\"\n");
        source.macros[0].value = "1";
        QCOMPARE(m_reader.expand(source).text, "n 1 + 2 \"c\"\n");

        const api::BuildOptions options =
            api::readBuildOptions(R"(-I/o'neil -I "a b" -cl-std=cl2.0 -DX='x' -w)");
        QCOMPARE(options.includeFolders, (Names{"/o'neil", "a b"}));
        QCOMPARE(options.standard + ';' + options.forMacros, "CL2.0;-cl-std=cl2.0 ");
    }

    void parsesInTheDevicesLanguage() {
        const auto literalBytes = [this](const std::string& options, const Names& language) {
            return factsOf({.text = "kernel void k() { char c[sizeof(0.5)]; }",
                            .options = options,
                            .language = language})
                .functions.at(0)
                .variables.at(0)
                .extents.at(0);
        };
        QCOMPARE(literalBytes("", {"cl_khr_fp64"}), 8U);
        QCOMPARE(literalBytes("-cl-single-precision-constant", {"cl_khr_fp64"}), 4U);
        for (const char* standard : {"", "-cl-std=CL2.0", "-cl-std=CL3.0"})
            QCOMPARE(literalBytes(standard, {"cl_khr_icd"}), 4U);
        QCOMPARE(
            factsOf({.text = "kernel void k(global ushort* p) { p[0] = intel_sub_group_block_read_us(p); }",
                     .language = {"cl_intel_subgroups", "cl_intel_subgroups_short"}})
                .problem,
            "");
    }

    void keepsTheNameOfABuiltinThatTakesAnyAddressSpace() {
        const twin::Twin twin = m_reader.rewrite(
            {.units = {m_reader.expand(
                 {"kernel void k(global int* a) { int* p = a; a[1] = to_global(p)[0]; }", "-cl-std=CL2.0"})},
             .kernel = "k"});
        VERIFY_CONTAINS(twin.problem + twin.source, "to_global (");
        QCOMPARE(std::ranges::count(twin.source, '('), std::ranges::count(twin.source, ')'));
    }

    void knowsTheIncludedFiles() {
        const std::filesystem::path folder = test::scratchPath("includes").toStdString();
        std::filesystem::create_directories(folder / "lib");
        writeFile(folder / "lib/a.h", "#pragma once\n#include \"b.h\"\nint a;");
        writeFile(folder / "lib/b.h", "int b;\n");
        writeFile(folder / "other.h", "#include \"other.h\"\nint other;\n");
        writeFile(folder / "old.h", "int old;\n");
        const twin::Expanded unit =
            m_reader.expand({"#include FIRST\n#include <a.h>\n/*\n#include \"old.h\"\n*/\n"
                             "#if 0\n#include \"other.h\"\n#include <absent.h>\n#endif\n",
                             "-I lib -DFIRST=<a.h>", folder});
        QCOMPARE(unit.problem, "");
        Names names;
        for (const twin::Header& file : unit.includes)
            names.push_back(file.name);
        QCOMPARE(names, (Names{"a.h", "b.h", "other.h"}));
        QCOMPARE(
            unit.withIncludes,
            "int b;\nint a;\n/*\n#include \"old.h\"\n*/\n#if 0\nint other;\n#include <absent.h>\n#endif\n");
    }

    void knowsWhatAKernelReaches() {
        const twin::KernelFacts kernel =
            kernelOf("float unused(float x) { return sin(x) + get_global_id(2); }\n"
                     "void put(global uint* p, uint v) { p[get_local_id(1)] = v; }\n"
                     "kernel void k(global uint* in, global uint* out, global int* idle, read_only image2d_t "
                     "picture) {\n"
                     "    put(out, in[0] + read_imageui(picture, (int2)(0)).x);\n}");
        QCOMPARE(kernel.functions, (Names{"k", "put"}));
        QCOMPARE(kernel.builtins, (Names{"get_local_id", "read_imageui"}));
        QCOMPARE(kernel.dimensions, 2U);
        std::string uses;
        for (const twin::ParameterFacts& parameter : kernel.parameters)
            uses += std::string(parameter.mayRead ? "r" : "") + (parameter.mayWrite ? "w" : "") +
                    parameter.pixel + ",";
        QCOMPARE(uses, "r,w,,ruint,");
    }

    void knowsVariablesScopesAndWarnings() {
        const twin::Facts facts = factsOf({"constant int limit = 3;\n"
                                           "kernel void k(global int* a) {\n"
                                           "    local float tile[4][8];\n"
                                           "    for (int row = get_global_id(1); row < limit; ++row) {\n"
                                           "        int never;\n"
                                           "        a[row] = never;\n"
                                           "    }\n"
                                           "}\n"});
        QCOMPARE(facts.variables.size(), 1U);
        std::string scopes;
        for (const twin::Variable& variable : facts.functions.at(0).variables)
            scopes += variable.name + ' ' + std::to_string(variable.line.number) + '-' +
                      std::to_string(variable.lastLine) + ' ';
        QCOMPARE(scopes, "a 2-8 tile 3-8 row 4-7 never 5-7 ");
        const twin::Variable& tile = facts.functions[0].variables[1];
        QVERIFY(tile.space == twin::Space::Local && tile.extents == (std::vector<std::uint64_t>{4, 8}));
        QCOMPARE(facts.functions[0].variables[2].globalIds, 2);
    }

    void warnsAsClangDoesByDefaultAndNotAboutWhatMacrosMake() {
        const twin::Review review = m_reader.review({{"#define SAME(a, b) (a == b)\n"
                                                      "#define N 1\n"
                                                      "#define N 2\n"
                                                      "kernel void k(global int* a) {\n"
                                                      "    int unused;\n"
                                                      "    if (SAME(a[0], LIMIT)) a[1] == 2;\n"
                                                      "}\n",
                                                      "-DLIMIT=4"}});
        QCOMPARE(review.problem, "");
        QCOMPARE(review.warnings.size(), 2U);
        QCOMPARE(review.warnings[0].line.number, 3U);
        VERIFY_CONTAINS(review.warnings[1].message, "comparison result unused");
    }

    void findsTheExtensionThatASourceNeeds() {
        const Names lacking{"cl_khr_int64_base_atomics", "cl_khr_fp64", "cl_khr_fp16",
                            "cl_khr_3d_image_writes", "__opencl_c_fp64"};
        for (const auto& [source, needed] :
             {std::pair("kernel void k(global double* a) { a[0] = 1; }", "cl_khr_fp64"),
              {"#pragma OPENCL EXTENSION cl_khr_fp16 : enable\nkernel void k(global half* a) { a[0] *= a[1]; "
               "}",
               "cl_khr_fp16"},
              {"#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
               "kernel void k(global long* a) { atom_add(a, 1); }",
               "cl_khr_int64_base_atomics"},
              {"#pragma OPENCL EXTENSION cl_khr_fp64 : enable\nkernel void k(global float* a) { a[0] = "
               "sqrt(a[1] * 0.5); }",
               ""},
              {"kernel void k(global half* a, global float* b) { b[0] = vload_half(0, a); }", ""},
              {"kernel void k(global int* a) { a[0] = undeclared; }", ""}})
            QCOMPARE(m_reader.review({{source}, lacking}).needed, needed);
    }

    void tellsOffsetsFromStridesAndBounds() {
        for (const auto& [body, isOffset] : {std::pair("a[n + i] = 0;", true),
                                             {"a += n; a[i] = 0;", true},
                                             {"int j = mad24(i, 4, n); *at(a, j) = 0;", true},
                                             {"vstore4((float4)0, i + 2 * n, a);", true},
                                             {"if (i < n) a[i] = n;", false},
                                             {"a[i * n] = 0;", false},
                                             {"a[n - 1 - i] = 0;", false},
                                             {"a[i] = a[i + n];", false},
                                             {"for (; i < 99; i += n) a[i] = 0;", false}}) {
            const twin::KernelFacts kernel =
                kernelOf(std::string("global float* at(global float* p, int j) { return &p[j]; }\n"
                                     "kernel void k(global float* a, int n) { int i = get_global_id(0); ") +
                         body + '}');
            QVERIFY2(kernel.parameters[0].offsets == std::vector<std::uint32_t>(isOffset ? 1 : 0, 1), body);
        }
    }

    void knowsWhichNanIsMeant() {
        for (const auto& [value, meaning] : {std::pair("sqrt(a[1]) /* not NAN */", ""),
                                             {"quick(a[1])", "expects"},
                                             {"NAN", "stores"},
                                             {"nothing", "stores"},
                                             {"0.0f / 0.0f", "stores"},
                                             {"as_float(n)", "stores inf"},
                                             {"as_float(0x3f800000)", ""},
                                             {"a[1] != a[1]", "expects"},
                                             {"isnan(a[1])", "expects"},
                                             {"-INFINITY", " inf"}}) {
            const twin::KernelFacts kernel = kernelOf(
                std::string("constant float nothing = NAN;\n"
                            "float quick(float x) { return as_float(0x5f3759df - (as_int(x) >> 1)); }\n"
                            "kernel void k(global float* a, int n) { a[0] = ") +
                value + "; }");
            const std::string found = std::string(kernel.nan.stores ? "stores" : "") +
                                      (kernel.nan.expects ? "expects" : "") +
                                      (kernel.infinity.stores ? " inf" : "");
            QVERIFY2(found == meaning, (value + (": " + found)).c_str());
        }
    }

    void aProcessGetsNothingOfItsCallers() {
        const int inheritable = open("/dev/null", O_RDONLY);
        const twin::ProcessAnswer answer =
            twin::runUnseen("/bin/sh", "-s", "pwd; echo \"[$HOME]\"; /bin/ls /proc/$$/fd; true", 20s);
        close(inheritable);
        QCOMPARE(answer.output, "/\n[]\n0\n1\n2\n");
    }

    void aProcessTakesAndGivesMuchAndIsKilledForSilence() {
        const std::string lines(8 << 20, '\n');
        QVERIFY(twin::runUnseen("/usr/bin/tac", "-", lines, 20s).output == lines);
        QCOMPARE(twin::runUnseen("/bin/true", "-", lines, 20s).error, 0);
        QCOMPARE(twin::runUnseen("/bin/sleep", "100", "", 50ms).error, ETIMEDOUT);
    }

    /// Each waits for the other to open the pipe.
    void processesRunSideBySide() {
        const std::string pipe = test::scratchPath("meeting").toStdString();
        QCOMPARE(test::run({"mkfifo", pipe.c_str()}).status, 0);
        auto reader = std::async(std::launch::async,
                                 [&] { return twin::runUnseen("/bin/cat", pipe.c_str(), "", 20s); });
        QCOMPARE(twin::runUnseen("/bin/sh", "-s", "echo met > '" + pipe + "'", 20s).error, 0);
        QCOMPARE(reader.get().output, "met\n");
    }
};

CLSCOPE_TEST(ReaderTest)
#include "reader_test.moc"
