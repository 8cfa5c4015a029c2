#include "tests/capture/traced.h"

#include <QDir>

using namespace clscope;
using namespace clscope::test;
using api::Function;
using api::ObjectKind;

/// The layer as a guest in programs that do awkward things.
class GuestTest : public QObject {
    Q_OBJECT
    const QString m_otherLayer = "OPENCL_LAYERS=" + programPath("libother_layer.so");

private slots:
    void programSeesNoDifference_data() {
        QTest::addColumn<QStringList>("command");
        QTest::addColumn<QStringList>("environment");
        QTest::newRow("queries on PoCL") << habit("hidden-things") << QStringList();
        QTest::newRow("queries on rusticl") << habit("hidden-things") << onRusticl();
        QTest::newRow("transfers on PoCL")
            << QStringList{programPath("guarded"), "transfers"} << QStringList();
        QTest::newRow("transfers on rusticl")
            << QStringList{programPath("guarded"), "transfers"} << onRusticl();
        QTest::newRow("clinfo") << QStringList{"clinfo", "--list"} << QStringList();
        QTest::newRow("dlclose") << QStringList{programPath("unloading")} << QStringList();
        QTest::newRow("callbacks") << habit("callbacks") << QStringList();
        QTest::newRow("global destructor") << habit("global-destructor") << QStringList();
        QTest::newRow("fork") << habit("family") << QStringList();
    }

    void programSeesNoDifference() {
        QFETCH(QStringList, command);
        QFETCH(QStringList, environment);
        const Finished untraced = run(command, environment);
        QVERIFY2(untraced.status == 0, qPrintable(untraced.err));
        for (const QStringList& options : {QStringList(), QStringList{"--sanitize"}}) {
            const Traced traced(command, options, environment);
            QCOMPARE(traced.status, 0);
            QCOMPARE(traced.out, untraced.out);
            QVERIFY(traced.model.callCount > 0);
        }
    }

    void globalDestructorsAreTraced() {
        const Traced run(habit("global-destructor"));
        QCOMPARE(run.count(Function::clReleaseContext), 1U);
    }

    void childProcessesJoinTheSession() {
        const Traced run({"sh", "-c", programPath("habits") + " family; exit 5"});
        QCOMPARE(run.status, 5);
        QCOMPARE(run.model.processes.size(), 3U);
        QCOMPARE(run.model[model::ProcessId(0)].fate, model::Fate::Exited);
        QCOMPARE(run.model[model::ProcessId(1)].fate, model::Fate::Replaced);
        QCOMPARE(run.model[ObjectKind::Buffer].created, 3U);
    }

    void survivesClosedDescriptorsAndExit() {
        const Traced run(habit("rude"));
        QCOMPARE(run.status, 7);
        QCOMPARE(run.count(Function::clCreateBuffer), 50'001U);
        QCOMPARE(run.model[model::ProcessId(0)].fate, model::Fate::Exited);
        QVERIFY(run.lineOf(model::CallId(run.model.calls.size() - 1)) > 0);
    }

    void sharesTheChainWithAnotherLayerInChildrenToo() {
        const Traced run(habit("shell"), {}, {m_otherLayer});
        QCOMPARE(run.out, "other layer\nother layer\n");
        QCOMPARE(run.model.processes.size(), 2U);
    }

    void tracesExtensionFunctions() {
        const Traced run(habit("extension"), {}, {m_otherLayer});
        const model::Object& buffer = run.model[run.ofSize(12345)];
        QVERIFY(run.model[buffer.createdBy].function == Function::clCreateBufferNV);
        QCOMPARE(buffer.state(), model::State::Destroyed);
    }

    void replacesALoaderWithoutLayers() {
        // The system's loader, made deaf to the variable as the CUDA toolkit's is.
        const QString folder = scratchPath("toolkit");
        QDir().mkpath(folder);
        QFile original(SYSTEM_LOADER), deaf(folder + "/libOpenCL.so.1");
        QVERIFY(original.open(QIODevice::ReadOnly) && deaf.open(QIODevice::WriteOnly));
        deaf.write(original.readAll().replace("OPENCL_LAYERS", "OPENCL_NOTHNG"));
        deaf.close();
        QFile::link(deaf.fileName(), folder + "/libOpenCL.so");

        const QStringList environment{"LD_LIBRARY_PATH=" + folder};
        QCOMPARE(Traced(habit("plain"), {}, environment).count(Function::clCreateBuffer), 1U);
        QCOMPARE(Traced({programPath("unloading")}, {}, environment).count(Function::clCreateContext), 2U);

        // Such a loader takes drivers from this variable, in order, and the system's does not.
        const QString pocl = "libpocl.so.2", rusticl = "libRusticlOpenCL.so.1";
        for (const auto& [drivers, first] :
             {std::pair{pocl + ':' + rusticl, "#0: Portable"}, {rusticl + ':' + pocl, "#0: rusticl"}})
            VERIFY_CONTAINS(
                Traced({"clinfo", "-l"}, {}, environment + QStringList{"OCL_ICD_FILENAMES=" + drivers}).out,
                first);
    }

    void needsNoDevShm() {
        const QStringList contained{"unshare", "--mount", "--map-root-user", "sh", "-c"};
        const QString mount = "mount -t tmpfs -o size=4k none /dev/shm";
        if (run(contained + QStringList{mount}).status != 0)
            QSKIP("this machine allows no mount namespace");
        const QString session = scratchPath("contained.clscope");
        const QStringList storm{clscopePath(),        "record", "-q",    "-o", session, "--",
                                programPath("storm"), "args",   "500000"};
        QCOMPARE(run(contained + QStringList{mount + " && exec \"$@\"", "sh"} + storm).status, 0);
        QVERIFY(model::load(session.toStdString()).callCount > 500'000);
    }
};

CLSCOPE_TEST(GuestTest)
#include "guest_test.moc"
