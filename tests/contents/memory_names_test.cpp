#include "core/model/describe.h"
#include "tests/contents/looking.h"

using namespace clscope;
using namespace clscope::test;

class MemoryNamesTest : public QObject {
    Q_OBJECT

    static Traced traced(const char* scene) {
        return Traced({programPath("viewed_data"), scene}, {"--contents"});
    }

private slots:
    void dumpTakesEveryNameThatIsShown() {
        const Traced run = traced("bodies");
        const QString shown = QString::fromStdString(nameOf(run.model, run.ofSize(1024)));
        for (const QString& name : QStringList{"1", "buffer 1", "Buffer 1", shown, "all"})
            QCOMPARE(dumped(run, {"--buffer", name}, "a['steps'][0]"), "10");
        VERIFY_CONTAINS(dumped(run, {"--buffer", "buffer 12"}, ""), "the session has " + shown);
        VERIFY_CONTAINS(dumped(run, {"--buffer", ""}, ""), "no buffer is called");
    }

    void aNameOfTwoListsThemUnlessTheLaunchTells() {
        const Traced run = traced("turns");
        const QString refusal = dumped(run, {"--buffer", "v"}, "");
        VERIFY_CONTAINS(refusal, "2 are called 'v': buffer 1 (");
        VERIFY_CONTAINS(refusal, ", buffer 2 (");
        QCOMPARE(dumped(run, {"--buffer", "v", "--after-launch", "set:2"}, "a[0]"), "1");
    }

    void bytesHaveTheRowsThatTheKernelIsTold() {
        const Traced run = traced("red-pictures");
        QCOMPARE(dumped(run, {"--buffer", "bytes"}, "a.shape"), "(20, 90)");
        QCOMPARE(dumped(run, {"--image", "image 1"}, "a[0, 0]"), "[  0   0 255 255]");
    }
};

CLSCOPE_TEST(MemoryNamesTest)
#include "memory_names_test.moc"
