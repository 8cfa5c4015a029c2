#include "tests/support/run.h"
#include "tests/support/test.h"

using namespace clscope::test;

class RoomTest : public QObject {
    Q_OBJECT

private slots:
    void aProgramFitsItsLimitOnMemoryInEveryMode_data() {
        QTest::addColumn<QString>("mode");
        for (const char* mode : {"--sanitize", "--check-kernels", "--profile-kernels", "--contents"})
            QTest::newRow(mode) << mode;
    }

    void aProgramFitsItsLimitOnMemoryInEveryMode() {
        QFETCH(QString, mode);
        // Without an arena for each thread, the address space does not depend on the number of cores.
        const Recorded limited = record({programPath("cramped"), "limited"}, {mode},
                                        {"XDG_CACHE_HOME=" + scratchPath("limited"), "MALLOC_ARENA_MAX=1"});
        QVERIFY2(limited.status == 0, qPrintable(limited.err));
    }

    void anImageLiesOverAGuardedBuffer() {
        for (const QStringList& driver : {QStringList(), onRusticl()})
            for (const char* mode : {"--sanitize", "--check-kernels"}) {
                const Finished checked =
                    runClscope({"check", mode, "--", programPath("cramped"), "image-in-buffer"}, driver);
                QVERIFY2(checked.status == 0, qPrintable(checked.err));
                QCOMPARE(checked.out, run({programPath("cramped"), "image-in-buffer"}, driver).out);
            }
    }

    void aLoaderOfTheProgramsOwnIsNamedWithTheWayAround() {
        const Finished checked = runClscope({"check", "--", programPath("own_loader")});
        VERIFY_CONTAINS(checked.err.simplified(), "own_loader has an OpenCL loader of its own");
        VERIFY_CONTAINS(checked.err, "LD_PRELOAD=/");
        QCOMPARE(checked.status, 2);
    }
};

CLSCOPE_TEST(RoomTest)
#include "room_test.moc"
