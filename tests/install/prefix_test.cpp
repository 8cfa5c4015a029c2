#include "core/base/files.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

#include <QDir>
#include <QRegularExpression>

using namespace clscope;
using namespace clscope::test;

class PrefixTest : public QObject {
    Q_OBJECT

    const QString m_prefix = scratchPath("moved prefix");
    const QString m_program = m_prefix + "/bin/clscope";

private slots:
    void initTestCase() {
        const QString first = scratchPath("prefix");
        const Finished installed =
            run({CMAKE_PROGRAM, "--install", BUILD_FOLDER, "--prefix", first, "--component", "cli"});
        QVERIFY2(installed.status == 0, qPrintable(installed.err));
        QVERIFY(QDir().rename(first, m_prefix));
    }

    void recordsWithItsOwnLayer() {
        const Finished recorded =
            run({m_program, "record", "-o", scratchPath("installed.clscope"), "--", "sh", "-c",
                 R"(echo "$OPENCL_LAYERS"; "$0" args 10)", programPath("storm")});
        VERIFY_CONTAINS(recorded.out, m_prefix + "/lib/clscope/libclscope-layer.so");
        VERIFY_CONTAINS(recorded.err, "2 kernel launches");
    }

    void runsAnInstalledExample() {
        const Finished ran =
            run({m_program, "run", m_prefix + "/share/clscope/kernels/1-vector-add/experiment.toml"});
        QVERIFY2(ran.status == 0, qPrintable(ran.out + ran.err));
    }

    void theTarballNeedsOnlyTheCLibraryAndALoader() {
        const Finished packed = run({sourcePath("cmake/tarball"), BUILD_FOLDER});
        QVERIFY2(packed.status == 0, qPrintable(packed.err));
        const QString folder = scratchPath("unpacked");
        QDir().mkpath(folder);
        QCOMPARE(run({"tar", "xf", packed.out.trimmed(), "--strip-components=1", "-C", folder}).status, 0);
        const QString program = folder + "/bin/clscope";
        static const QRegularExpression allowed("/bundled/|/lib(c|m|OpenCL)\\.so");
        for (const QString& line :
             run({"ldd", program, folder + "/lib/clscope/clscope-worker"}).out.split('\n').filter("=>"))
            QVERIFY2(line.contains(allowed), qPrintable(line));
        const Finished ran =
            run({program, "run", folder + "/share/clscope/kernels/1-vector-add/experiment.toml"});
        QVERIFY2(ran.status == 0, qPrintable(ran.out + ran.err));
    }

    void theManPageHasEveryCommandsOptions() {
        const std::string page = readFile((m_prefix + "/share/man/man1/clscope.1").toStdString(), 1 << 20);
        VERIFY_CONTAINS(page, ".SS \"clscope record ");
        VERIFY_CONTAINS(page, ".TP\n.B \\-\\-max\\-memory SIZE\nFail above");
    }

    void bashCompletes_data() {
        QTest::addColumn<QStringList>("words");
        QTest::addColumn<QString>("offered");
        QTest::newRow("command") << QStringList{"re"} << "record report\n";
        QTest::newRow("option") << QStringList{"check", "--max"} << "--max-memory --max-size\n";
        QTest::newRow("choice") << QStringList{"record", "--device-timing", "s"} << "sampled\n";
        QTest::newRow("file") << QStringList{"report", "re"} << "\n";
    }
    void bashCompletes() {
        QFETCH(QStringList, words);
        const char* script =
            R"(. "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _clscope; echo "${COMPREPLY[@]}")";
        const QString completion = m_prefix + "/share/bash-completion/completions/clscope";
        QTEST(run(QStringList{"bash", "-c", script, completion, m_program} + words).out, "offered");
    }
};

CLSCOPE_TEST(PrefixTest)
#include "prefix_test.moc"
