#include "tests/capture/traced.h"

using namespace clscope;
using namespace clscope::test;
using api::ObjectKind;

/// The layer under many threads. Only the project's own programs are traced here, so it also runs under TSan.
class ThreadsTest : public QObject {
    Q_OBJECT
private slots:
    void manyThreadsShareAddressesWithoutConfusion() {
        const Traced run(habit("threads"));
        QVERIFY2(run.status == 0, qPrintable(run.err));
        QCOMPARE(run.model.threads.size(), 1201U);
        QCOMPARE(run.model[ObjectKind::Buffer].created, 8U * (5000 + 149));
        QCOMPARE(run.model[ObjectKind::Buffer].alive.current(), 0);
        QVERIFY(run.model[ObjectKind::Buffer].alive.peak().value <= 8);
        QVERIFY(run.model.staleUses.empty());
    }

    void threadsLaunchAndWaitAtOnce_data() {
        QTest::addColumn<QStringList>("options");
        QTest::newRow("default") << QStringList();
        QTest::newRow("sampled") << QStringList{"--device-timing", "sampled"};
        QTest::newRow("sanitize") << QStringList{"--sanitize"};
    }

    void threadsLaunchAndWaitAtOnce() {
        QFETCH(QStringList, options);
        const Traced run(habit("busy-threads"), options);
        QVERIFY2(run.status == 0, qPrintable(run.err));
        QCOMPARE(run.model.commands.size(), 4U * 200 * 3);
        QVERIFY(run.model.violations.empty() && run.model.failedCalls.empty());
        QVERIFY(std::ranges::none_of(run.model.staleUses, &model::StaleUse::destroyed));
        for (const model::CommandId id : run.model.commands.ids())
            QVERIFY(run.model[id].finished && run.model[id].timing != model::Timing::Pending);
    }
};

CLSCOPE_TEST(ThreadsTest)
#include "threads_test.moc"
