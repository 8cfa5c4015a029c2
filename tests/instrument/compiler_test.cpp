#include "core/base/installation.h"
#include "core/twin/compiler.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QDir>
#include <QFile>

using namespace clscope;

class CompilerTest : public QObject {
    Q_OBJECT

    twin::Compiler m_compiler{installation::compiler()};

    twin::Twin twinOf(const std::string& source, std::array<std::uint64_t, 3> groupLimit = {},
                      twin::Purpose purpose = twin::Purpose::Inspect) {
        return m_compiler.rewrite({.units = {m_compiler.expand({source})},
                                   .kernel = "k",
                                   .purpose = purpose,
                                   .groupLimit = groupLimit});
    }

private slots:
    void describesStructsAsTheKernelLaysThemOut() {
        const twin::Facts found = m_compiler.describe(
            {{m_compiler.expand({"typedef struct { float3 at; struct { REAL low[2]; } box; char id; } Body;\n"
                                 "kernel void k(global const Body* bodies, local uint4* tile, read_only "
                                 "image2d_t image, short n) {}",
                                 "-D REAL=double"})}});
        QCOMPARE(found.problem, "");
        const std::vector<twin::ParameterFacts>& parameters = found.kernels.at(0).parameters;
        const twin::Type& body = parameters.at(0).type;
        QCOMPARE(std::tuple(body.name, body.bytes, body.padding), std::tuple("Body", 48, 19));
        twin::Field low = body.members.at(1);
        QCOMPARE(low.fields(), std::tuple("box.low", "double", 16, 2));
        QCOMPARE(parameters.at(1).space, twin::Space::Local);
        QCOMPARE(parameters.at(2).kind, twin::Parameter::Kind::Image);
        QCOMPARE(parameters.at(3).type.name, "short");
    }

    void asksAboutMacrosThatADriverMayDefine() {
        twin::Source source{"#if defined(cl_nv_pragma_unroll) && MINE\nint yes;\n#else\nint no;\n#endif\n",
                            "-DMINE"};
        QCOMPARE(m_compiler.expand(source).questions, std::vector<std::string>{"cl_nv_pragma_unroll"});
        source.macros = {{"cl_nv_pragma_unroll", true, "1"}};
        const twin::Expanded expanded = m_compiler.expand(source);
        QVERIFY(expanded.questions.empty());
        QCOMPARE(expanded.text, "int yes ;\n");
    }

    void tellsDeadLinesFromGuesses_data() {
        QTest::addColumn<QString>("source");
        QTest::addColumn<QList<std::uint32_t>>("dead");
        const auto row = [](const char* name, QString lines, const QList<std::uint32_t>& dead) {
            QTest::newRow(name) << lines.replace('|', '\n') << dead;
        };
        row("options", "#if ON|a|#else|b|c|#endif|#ifndef ON|d|#endif|", {4, 5, 8});
        row("elif", "#if OFF|a|#elif ON|b|#elif __X__|c|#endif|", {2, 6});
        row("nested", "#if 0|#if 1|a|#endif|#endif|", {2, 3, 4});
        row("the device's", "#ifdef __X__|a|#else|#if 0|b|#endif|#endif|#if 0|c|#endif|", {5, 9});
        row("through a macro", "#define NEW (__OPENCL_VERSION__ > 400)|#if NEW|a|#endif|", {});
        row("defined on a guess", "#ifdef __X__|#define W 32|#endif|#if W|a|#endif|#if V|b|#endif|", {8});
    }

    void tellsDeadLinesFromGuesses() {
        QFETCH(QString, source);
        QFETCH(QList<std::uint32_t>, dead);
        const std::vector<std::uint32_t> found = m_compiler.expand({source.toStdString(), "-DON"}).deadLines;
        QCOMPARE(QList(found.begin(), found.end()), dead);
    }

    void findsTheFileThatTheSourceWasReadFrom() {
        const std::string text = "// Doubles.\nkernel void k(global int* a) {\n    a[0] *= 2; // Here.\n}\n";
        const QString folder = test::scratchPath("project");
        QVERIFY(QDir().mkpath(folder + "/kernels"));
        QFile file(folder + "/kernels/twice.cl");
        QVERIFY(file.open(QFile::WriteOnly) && file.write(text.c_str()) > 0 && file.flush());
        const twin::Expanded unit =
            m_compiler.expand({.text = "#define N 1\n\n" + text, .searchFolders = {folder.toStdString()}});
        twin::Line line = m_compiler.rewrite({.units = {unit}, .kernel = "k"}).sites.at(0).line;
        QCOMPARE(line.fields(), std::tuple(file.fileName().toStdString(), 3, 5, "    a[0] *= 2; // Here."));
    }

    void leavesOutChecksThatCanNeverFail() {
        const std::string source = "kernel void k() { local int t[16][4];\n"
                                   "  for (int i = 0; i < 4; i++) t[get_local_id(0)][i] = 1; }";
        const twin::Twin fitting = twinOf(source, {16, 1, 1}, twin::Purpose::Check);
        QCOMPARE(fitting.problem, "");
        QVERIFY(fitting.sites.empty());
        QCOMPARE(twinOf(source, {17, 1, 1}, twin::Purpose::Check).sites.size(), 1);
        QCOMPARE(twinOf(source, {}, twin::Purpose::Check).sites.size(), 1);
    }

    void knowsWhichArgumentsTheCodeCanWrite() {
        const twin::Twin twin =
            twinOf("void put(global int* p, int v) { *p = v; }\n"
                   "kernel void k(global int* a, global int* b, global int* c) { put(b + 1, a[0]); }");
        std::string uses;
        for (const twin::ParameterUse& use : twin.uses)
            uses += std::string(use.reads ? "r" : "") + (use.writes ? "w" : "") + ",";
        QCOMPARE(uses, "r,w,,");
    }

    void saysWhyAKernelCantBeChecked() {
        VERIFY_CONTAINS(twinOf("\nkernel void k() { nonsense; }").problem,
                        "line 2: use of undeclared identifier");
        VERIFY_CONTAINS(twinOf("#include \"absent.h\"").problem, "'absent.h' file not found");
        VERIFY_CONTAINS(twinOf("int f(int n) { return f(n); } kernel void k() { f(1); }").problem,
                        "recursive");
        VERIFY_CONTAINS(twin::Compiler("/absent/clscope-compiler").expand({}).problem, "libclang-dev");
    }
};

CLSCOPE_TEST(CompilerTest)
#include "compiler_test.moc"
