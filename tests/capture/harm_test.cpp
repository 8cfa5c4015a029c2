#include "tests/capture/traced.h"

using namespace clscope;
using namespace clscope::test;

/// Correct programs end well under clscope, and pass its check.
class HarmTest : public QObject {
    Q_OBJECT
private slots:
    void correctProgramsPass_data() {
        QTest::addColumn<QStringList>("command");
        for (const char* scene :
             {"release-in-build-callback", "destructors-while-a-kernel-runs",
              "destructor-after-a-released-event", "submitted-callback", "launches-in-a-callback",
              "native-kernel", "gpu-or-else-cpu", "launch-of-nothing", "link-callbacks-at-reused-addresses"})
            QTest::newRow(scene) << QStringList{programPath("hazards"), scene};
        QTest::newRow("Python threads and a library's mutex") << libraryUser("threads");
    }
    void correctProgramsPass() {
        QFETCH(QStringList, command);
        for (const QStringList& options :
             {QStringList{"--no-sanitize"}, QStringList(), QStringList{"--check-kernels", "--contents"}}) {
            const Finished checked =
                runClscope(QStringList{"check", "--timeout", "120"} + options << "--" << command);
            const bool missesKernel =
                options.contains("--check-kernels") && command.contains("launches-in-a-callback");
            QVERIFY2(checked.status == (missesKernel ? 2 : 0), qPrintable(checked.err));
            VERIFY_CONTAINS(checked.err, "the program exited with status 0");
        }
    }

    void noTwinIsBuiltInACallback() {
        const Traced run({programPath("hazards"), "launches-in-a-callback"}, {"--check-kernels"});
        QCOMPARE(run.status, 0);
        QCOMPARE(run.model.gaps.size(), 1U);
        QCOMPARE(run.model.gaps[0].kind, session::GapKind::KernelNotChecked);
        VERIFY_CONTAINS(runClscope({"report", run.session}).out,
                        "'twice', because it is launched in a callback");
    }

    void closingTheLoaderUnderAnotherLayer() {
        QCOMPARE(Traced({programPath("unloading")}, {}, {"OPENCL_LAYERS=" + programPath("libother_layer.so")})
                     .status,
                 0);
    }

    void anAddressSanitizerBuildStaysClean_data() {
        QTest::addColumn<QString>("scene");
        for (const char* scene : {"destructor-after-a-released-event", "submitted-callback", "fork-and-exit"})
            QTest::newRow(scene) << scene;
    }
    void anAddressSanitizerBuildStaysClean() {
        QFETCH(QString, scene);
        const QStringList command{programPath("hazards_with_asan"), scene};
        const QStringList environment{"OCL_ICD_VENDORS=/etc/OpenCL/vendors/pocl.icd",
                                      "ASAN_OPTIONS=detect_leaks=1"};
        if (run(command, environment).status != 0)
            QSKIP("the driver itself is not clean");
        for (const QStringList& options : {QStringList(), QStringList{"--sanitize"}}) {
            const Traced traced(command, options, environment);
            QVERIFY2(traced.status == 0, qPrintable(traced.err));
        }
    }
};

CLSCOPE_TEST(HarmTest)
#include "harm_test.moc"
