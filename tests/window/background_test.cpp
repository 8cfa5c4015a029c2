#include "tests/support/run.h"
#include "tests/support/test.h"
#include "ui/rows/rows.h"
#include "ui/state/job.h"

#include <QSemaphore>
#include <QSignalSpy>
#include <QThread>

#include <numeric>
#include <random>

using namespace clscope;
using namespace clscope::test;

/// The work that is kept off the GUI thread.
class BackgroundTest : public QObject {
    Q_OBJECT

private slots:
    void theSortAgreesWithTheStandardOne() {
        std::mt19937_64 random(1);
        for (const int bits : {0, 3, 16, 17, 22, 31}) {
            std::vector<std::uint32_t> keys(5000);
            for (std::uint32_t& key : keys)
                key = (random() & ((1U << bits) - 1)) << (bits % 2);
            std::vector<std::uint32_t> expected(keys.size() - 7);
            std::iota(expected.begin(), expected.end(), 7);
            const auto keyOf = [&](std::uint32_t index) { return keys[index]; };
            std::ranges::stable_sort(expected, {}, keyOf);

            ui::Rows rows(7, expected.size());
            rows.sortBy(keyOf);
            rows.reverse();
            for (std::size_t row = 0; row < rows.size(); ++row)
                QCOMPARE(rows[row], expected[rows.size() - 1 - row]);
            QCOMPARE(rows.find(rows[123]), 123);
            QVERIFY(!rows.find(6));
        }
        for (int shift = 1; shift < 64; ++shift) {
            const std::uint64_t power = std::uint64_t{1} << shift;
            QVERIFY(ui::sortKeyOf(power - 1) < ui::sortKeyOf(power));
            QVERIFY(ui::sortKeyOf(power) < ui::sortKeyOf(power + power / 2));
        }
    }

    void aNewerRequestReplacesAnOlder() {
        ui::Workspace workspace;
        ui::Job job(workspace);
        std::atomic<bool> started = false;
        QList<int> results;
        job.start(
            [&](const model::Model&, const std::stop_token& stop) {
                for (started = true; !stop.stop_requested();)
                    QThread::msleep(1);
                return 1;
            },
            [&](int result) { results << result; });
        QTRY_VERIFY(started);
        job.start([](const model::Model&, const std::stop_token&) { return 2; },
                  [&](int result) { results << result; });
        QTRY_VERIFY(!workspace.isBusy());
        QCOMPARE(results, QList{2});
    }

    void aLiveModelStandsStillWhileAJobReadsIt() {
        const QString recorded = record({programPath("storm"), "args", "1000"}).session;
        ui::Workspace workspace;
        const QString file = workspace.newSessionPath();
        workspace.follow(file, ui::Origin::Trace);
        QSemaphore gate;
        std::atomic<bool> started = false;
        ui::Job job(workspace);
        job.start([&](const model::Model&,
                      const std::stop_token&) { return started = true, gate.tryAcquire(1, 10'000); },
                  [](bool) {});
        QTRY_VERIFY(started);
        QVERIFY(QFile::copy(recorded, file));
        workspace.recorderEnded(file);
        QTest::qWait(150);
        QCOMPARE(workspace.model().callCount, 0);

        gate.release();
        QTRY_VERIFY(!workspace.isLive());
        QVERIFY(workspace.model().callCount > 1000);
    }

    void aCancelledOpeningKeepsTheSession() {
        const QString recorded = record({programPath("storm"), "args", "10"}).session;
        ui::Workspace workspace;
        const QSignalSpy ended(&workspace, &ui::Workspace::openingEnded);
        workspace.open(recorded);
        workspace.cancelOpening();
        QTest::qWait(150);
        QCOMPARE(ended.size(), 1);
        QCOMPARE(workspace.origin(), ui::Origin::None);
    }
};

CLSCOPE_TEST(BackgroundTest)
#include "background_test.moc"
