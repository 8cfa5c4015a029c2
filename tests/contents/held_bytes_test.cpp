#include "core/base/files.h"
#include "tests/contents/looking.h"

using namespace clscope;
using namespace clscope::test;

class HeldBytesTest : public QObject {
    Q_OBJECT

private slots:
    void writesThroughOtherObjectsShow() {
        const Traced run = heldValues({"shared-memory"});
        QCOMPARE(run.status, 0);
        QCOMPARE(dumped(run, {"--buffer", "1"}, "a[[0, 256, 257, 512, 1023]]"), "[1 2 4 3 3]");
        QCOMPARE(dumped(run, {"--buffer", "1", "--after-launch", "set:2"}, "a[[0, 256, 512, 1023]]"),
                 "[1 2 2 1]");
        QCOMPARE(dumped(run, {"--buffer", "2", "--after-launch", "set:3"}, "a[[0, 511]]"), "[2 3]");
        QCOMPARE(dumped(run, {"--buffer", "3", "--after-launch", "set:1"}, "a.dtype, a[[0, 511]]"),
                 "int32 [1 1]");
    }

    void overlappingArgumentsOverlapInTheLabToo() {
        VERIFY_CONTAINS(replayed(heldValues({"shared-memory"}), {"--launch", "pass"}),
                        "a_parent is as expected: all 768 values are the same");
        VERIFY_CONTAINS(replayed(heldValues({"shared-memory"}, {"--capture-launch", "pass"})),
                        "a_parent is as expected: all 768 values are the same");
    }

    void aLaunchThatAnEarlierVersionCapturedStillReplays() {
        VERIFY_CONTAINS(replayed({{}, sourcePath("tests/session/format-2.0.clscope")}),
                        "a is as expected: all 2,048 values");
    }

    void aWriteThroughAnImageShowsInItsBuffer() {
        for (const auto& [driver, how] :
             {std::pair(QStringList(), QStringList{"by a transfer"}), {onRusticl(), {}}}) {
            for (const QStringList& options : {QStringList{"--contents"}, {"--contents", "--sanitize"}}) {
                const Traced run = heldValues(QStringList{"image-over-buffer"} + how, options, driver);
                QCOMPARE(run.status, 0);
                QCOMPARE(dumped(run, {"--buffer", "1"}, "a[[0, 63, 64]]"), "[2 2 1]");
            }
        }
    }

    void whatIsTakenFromAPrivateSessionIsPrivate() {
        using std::filesystem::perms;
        const Traced run = heldValues({"shared-memory"});
        permissions(std::filesystem::path(run.session.toStdString()), perms::owner_read);
        const QString array = scratchPath("private.npy"), folder = scratchPath("private");
        QCOMPARE(runClscope({"dump", run.session, "--buffer", "1", "-o", array}).status, 0);
        QCOMPARE(runClscope({"extract", run.session, "--launch", "pass", "-o", folder}).status, 0);
        for (const QString& file : {array, folder + "/experiment.toml", folder + "/pass.cl"})
            QCOMPARE(std::filesystem::status(file.toStdString()).permissions(),
                     perms::owner_read | perms::owner_write);
    }

    void afterACrashItSaysAsOfWhen() {
        const Traced run = heldValues({"dies"});
        VERIFY_CONTAINS(
            dumped(run, {"--buffer", "1"}, "a[0]"),
            "1\nThis is what it held after launch 1 of kernel 'set': launch 2 of kernel 'set' may");
        VERIFY_CONTAINS(dumped(run, {"--buffer", "1", "--after-launch", "set:2"}, "a[0]"), "is not known");
        QCOMPARE(dumped(run, {"--buffer", "1", "--before-launch", "set:2"}, "a[0]"), "1");
    }

    void aCutFileSaysAsOfWhen() {
        const Traced run = heldValues({"many-steps", "3000"});
        const std::string whole = readFile(run.session.toStdString(), 1 << 30);
        writeFile(run.session.toStdString(), whole.substr(0, whole.size() / 2));
        const QString last = dumped(run, {"--buffer", "2"}, "a[0]");
        VERIFY_CONTAINS(last, "0.5\nThis is what it held");
        VERIFY_CONTAINS(last, "the session stops before the program's end");
    }
};

CLSCOPE_TEST(HeldBytesTest)
#include "held_bytes_test.moc"
