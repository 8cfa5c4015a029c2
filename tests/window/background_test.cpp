#include "core/query/rows.h"
#include "tests/support/run.h"
#include "tests/support/test.h"
#include "ui/state/background_task.h"
#include "ui/state/sessions.h"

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

            query::Rows rows(7, expected.size());
            rows.sortBy(keyOf);
            rows.reverse();
            for (std::size_t row = 0; row < rows.size(); ++row)
                QCOMPARE(rows[row], expected[rows.size() - 1 - row]);
            QCOMPARE(rows.find(rows[123]), 123);
            QVERIFY(!rows.find(6));
        }
        for (int shift = 1; shift < 64; ++shift) {
            const std::uint64_t power = std::uint64_t{1} << shift;
            QVERIFY(query::sortKeyOf(power - 1) < query::sortKeyOf(power));
            QVERIFY(query::sortKeyOf(power) < query::sortKeyOf(power + power / 2));
        }
    }

    void aNewerRequestReplacesAnOlder() {
        ui::Workspace workspace;
        ui::BackgroundTask task(workspace);
        std::atomic<bool> started = false;
        QList<int> results;
        task.start(
            [&](const model::Model&, const std::stop_token& stop) {
                for (started = true; !stop.stop_requested();)
                    QThread::msleep(1);
                return 1;
            },
            [&](int result) { results << result; });
        QTRY_VERIFY(started);
        task.start([](const model::Model&, const std::stop_token&) { return 2; },
                   [&](int result) { results << result; });
        QTRY_VERIFY(!workspace.isBusy());
        QCOMPARE(results, QList{2});
    }

    void aLiveModelStandsStillWhileATaskReadsIt() {
        const QString recorded = record({programPath("storm"), "args", "1000"}).session;
        ui::Workspace workspace;
        const QString file = workspace.sessions().newSessionPath();
        workspace.sessions().follow(file, ui::SessionKind::Trace);
        QSemaphore gate;
        std::atomic<bool> started = false;
        ui::BackgroundTask task(workspace);
        task.start([&](const model::Model&,
                       const std::stop_token&) { return started = true, gate.tryAcquire(1, 10'000); },
                   [](bool) {});
        QTRY_VERIFY(started);
        QVERIFY(QFile::copy(recorded, file));
        workspace.sessions().recorderEnded(file);
        QTest::qWait(150);
        QCOMPARE(workspace.model().callCount, 0);

        gate.release();
        QTRY_VERIFY(!workspace.session().isLive());
        QVERIFY(workspace.model().callCount > 1000);
    }

    void aHiddenSessionOverTheLimitIsReadAgainWhenShown() {
        ui::Workspace workspace;
        workspace.sessions().setHiddenCallLimit(500);
        for (const char* count : {"1000", "10", "20"}) {
            workspace.sessions().open(record({programPath("storm"), "args", count}).session);
            QTRY_VERIFY(!workspace.isBusy());
        }
        const std::vector<ui::OpenSession*> all = workspace.sessions().all();
        QVERIFY(!all.at(0)->isLoaded() && all.at(1)->isLoaded());
        workspace.sessions().show(*all[0]);
        QTRY_COMPARE(&workspace.session(), all[0]);
        QVERIFY(workspace.model().callCount > 1000);
    }

    void aCancelledOpeningKeepsTheSession() {
        const QString recorded = record({programPath("storm"), "args", "10"}).session;
        ui::Workspace workspace;
        const QSignalSpy ended(&workspace.sessions(), &ui::Sessions::openingEnded);
        workspace.sessions().open(recorded);
        workspace.sessions().cancelOpening();
        QTest::qWait(150);
        QCOMPARE(ended.size(), 1);
        QCOMPARE(workspace.session().kind(), ui::SessionKind::None);
    }
};

CLSCOPE_TEST(BackgroundTest)
#include "background_test.moc"
