// The twins for devices that this machine lacks are at least valid source for those devices.
#include "core/base/installation.h"
#include "core/twin/compiler.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QFile>

using namespace clscope;

Q_DECLARE_METATYPE(twin::Purpose)
Q_DECLARE_METATYPE(twin::Target)

class TargetsTest : public QObject {
    Q_OBJECT

    twin::Compiler m_compiler{installation::compiler()};
    std::vector<twin::TwinRequest> m_kernels;

    void addKernels(const QString& name, std::initializer_list<const char*> kernels) {
        const QString folder = test::sourcePath("tests/kernel_checks");
        QFile file(folder + '/' + name);
        QVERIFY(file.open(QFile::ReadOnly));
        const twin::Expanded unit = m_compiler.expand({.text = file.readAll().toStdString(),
                                                       .options = "-DSCALE=1.1f -I .",
                                                       .folder = folder.toStdString()});
        for (const char* kernel : kernels)
            m_kernels.push_back({.units = {unit}, .kernel = kernel});
    }

    static QString saved(const twin::Twin& twin, const QString& name) {
        QFile file(test::scratchPath(name + ".cl"));
        return file.open(QFile::WriteOnly) && file.write(twin.source.c_str()) > 0 ? file.fileName()
                                                                                  : "unwritable";
    }

private slots:
    void initTestCase() {
        QVERIFY2(QFile::exists(CLANG_PROGRAM), "Install clang, and configure again.");
        addKernels("correct.cl", {"forms", "sharing"});
        addKernels("counted.cl", {"shares"});
        addKernels("faulty.cl", {"arithmetic", "through_helper"});
    }

    void clangAcceptsEveryTwin_data() {
        using enum twin::Purpose;
        using enum twin::Target;
        QTest::addColumn<twin::Purpose>("purpose");
        QTest::addColumn<twin::Target>("target");
        QTest::addColumn<QString>("triple");
        for (const auto& [name, purpose] : {std::pair("check", Check),
                                            {"inspect", Inspect},
                                            {"summarize", Summarize},
                                            {"watch", Watch},
                                            {"count", Count},
                                            {"scout", Scout},
                                            {"trace", Trace},
                                            {"time", Time}}) {
            // The only CPU whose clock a twin can read is x86-64.
            const QString cpu = purpose == Time ? "x86_64" : QSysInfo::buildCpuArchitecture();
            QTest::addRow("%s on a CPU", name) << purpose << Cpu << cpu + "-linux-gnu";
            QTest::addRow("%s on NVIDIA", name) << purpose << Nvidia << "nvptx64-nvidia-nvcl";
            if (purpose != Time)
                QTest::addRow("%s on another GPU", name) << purpose << OtherGpu << "spir64";
        }
    }

    void clangAcceptsEveryTwin() {
        QFETCH(twin::Purpose, purpose);
        QFETCH(twin::Target, target);
        QFETCH(QString, triple);
        QStringList command{CLANG_PROGRAM, "-fsyntax-only", "-w", "-cl-std=CL1.2", "--target=" + triple};
        for (twin::TwinRequest request : m_kernels) {
            request.purpose = purpose;
            request.target = target;
            request.endsLoops = purpose == twin::Purpose::Scout;
            const twin::Twin twin = m_compiler.rewrite(request);
            if (purpose == twin::Purpose::Summarize && request.kernel == "shares") {
                VERIFY_CONTAINS(twin.problem, "copies and image writes");
                continue;
            }
            QVERIFY2(twin.problem.empty(), twin.problem.c_str());
            command << saved(twin, QString::fromStdString(request.kernel));
        }
        const test::Finished parsed = test::run(command);
        QVERIFY2(parsed.status == 0, qPrintable(parsed.err.left(2000)));
    }

    /// NVIDIA reads other pixels when it is given the sampler's value.
    void aSamplerAtProgramScopeIsPassedByItsName() {
        const twin::Expanded unit =
            m_compiler.expand({"constant sampler_t plain = CLK_ADDRESS_NONE | CLK_FILTER_LINEAR;\n"
                               "kernel void k(read_only image2d_t in, global float4* out) {\n"
                               "  out[0] = read_imagef((in), plain, (float2)(1, 2)); }"});
        for (const twin::Purpose purpose : {twin::Purpose::Check, twin::Purpose::Trace}) {
            const twin::Twin twin = m_compiler.rewrite(
                {.units = {unit}, .kernel = "k", .purpose = purpose, .target = twin::Target::Nvidia});
            QCOMPARE(test::asText(twin.source).count("CLK_FILTER_LINEAR"), 1);
        }
    }

    /// Neither PoCL 3.1 nor Mesa 22 has sub-groups, so these twins are not run.
    void clangAcceptsTwinsOfSubGroupFunctions() {
        using enum twin::Purpose;
        const twin::Expanded unit = m_compiler.expand(
            {"kernel void k(global int* a) { local int tile[64]; int l = get_local_id(0); tile[l] = a[l];\n"
             "  sub_group_barrier(CLK_LOCAL_MEM_FENCE);\n"
             "  if (sub_group_any(tile[l ^ 1])) a[l] = sub_group_broadcast(sub_group_reduce_add(tile[l]), "
             "0); }",
             "-cl-std=CL2.0"});
        QStringList command{CLANG_PROGRAM, "-fsyntax-only", "-w", "-cl-std=CL2.0", "--target=spir64"};
        for (const twin::Purpose purpose : {Check, Inspect, Summarize, Watch, Count, Scout, Trace}) {
            const twin::Twin twin = m_compiler.rewrite(
                {.units = {unit}, .kernel = "k", .purpose = purpose, .target = twin::Target::OtherGpu});
            QVERIFY2(twin.problem.empty(), twin.problem.c_str());
            command << saved(twin, QString::number(command.size()));
        }
        const test::Finished parsed = test::run(command);
        QVERIFY2(parsed.status == 0, qPrintable(parsed.err.left(2000)));
    }
};

CLSCOPE_TEST(TargetsTest)
#include "targets_test.moc"
