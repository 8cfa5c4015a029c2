#include "tests/contents/looking.h"

using namespace clscope;
using namespace clscope::test;

class OwnMemoryTest : public QObject {
    Q_OBJECT

private slots:
    void theProgramMayTakeItsMemoryBack_data() {
        QTest::addColumn<QStringList>("scene");
        QTest::addColumn<QStringList>("options");
        const auto add = [](const QString& scene, const QString& options = "--contents") {
            QTest::newRow(qPrintable(scene + ' ' + options)) << scene.split(' ') << options.split(' ');
        };
        for (const QString way : {"callback", "dependent", "status", "times", "wait", "refused"})
            add(way + " host");
        add("callback svm");
        add("enqueued-free svm");
        add("callback sub-buffer");
        add("callback unordered");
        add("dependent unordered");
        add("callback host", "--capture-launch first:2");
        add("callback svm", "--sanitize --contents");
    }
    void theProgramMayTakeItsMemoryBack() {
        QFETCH(QStringList, scene);
        QFETCH(QStringList, options);
        const Traced run(QStringList{programPath("own_memory")} + scene,
                         options + QStringList{"--timeout", "300"});
        QVERIFY2(run.status == 0, qPrintable(QString::number(run.status) + run.err));
        const auto versions = run.model.contents.versions.ids();
        QCOMPARE(std::ranges::count_if(versions, [&](model::VersionId id) { return run.model[id].isKnown; }),
                 scene[0] == "refused"            ? 1
                 : options.contains("--contents") ? 6
                                                  : 2);
    }

    void aCrashBesideClscopesCommandsIsNotPutOnTheProgram() {
        VERIFY_CONTAINS(findingsOf(heldValues({"dies"}), findings::Rule::Crash).at(0).advice,
                        "clscope's own commands");
    }
};

CLSCOPE_TEST(OwnMemoryTest)
#include "own_memory_test.moc"
