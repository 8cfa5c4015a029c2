#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/units.h"
#include "tests/support/run.h"
#include "tests/support/test.h"

using namespace clscope;

class BaseTest : public QObject {
    Q_OBJECT
private slots:
    void formatsWithUnits() {
        QCOMPARE(formatBytes(4 << 20), "4 MiB");
        QCOMPARE(formatBytes(1536), "1.5 KiB");
        QCOMPARE(formatDuration(999'700), "1.00 ms");
        QCOMPARE(formatDuration(85), "85 ns");
        QCOMPARE(counted(20002, "launch"), "20,002 launches");
        QCOMPARE(counted(1, "event"), "1 event");
    }

    void readsSizes() {
        QCOMPARE(parseBytes("4096"), 4096U);
        QCOMPARE(parseBytes("1.5 GiB"), 3U << 29);
        QCOMPARE(parseBytes("2mb"), 2U << 20);
        for (const char* wrong : {"", "many", "-1", "4 parsecs", "1e30", "nan"})
            QVERIFY_THROWS_EXCEPTION(Error, parseBytes(wrong));
    }

    void abandonedDraftLeavesTheOldFile() {
        const std::filesystem::path path = test::scratchPath("kept.txt").toStdString();
        writeFile(path, "old");
        std::filesystem::path draftPath;
        {
            const DraftFile draft(path);
            draftPath = draft.path();
            writeFile(draftPath, "half");
        }
        QCOMPARE(readFile(path, 100), "old");
        QVERIFY(!exists(draftPath));
        QVERIFY_THROWS_EXCEPTION(Error, readFile(path, 2));
    }
};

CLSCOPE_TEST(BaseTest)
#include "base_test.moc"
