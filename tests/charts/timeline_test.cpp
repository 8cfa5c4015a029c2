#include "core/model/describe.h"
#include "tests/charts/shown.h"
#include "ui/charts/picture.h"
#include "ui/state/sessions.h"
#include "ui/state/theme.h"
#include "ui/views/timeline/canvas.h"
#include "ui/views/timeline/overview.h"
#include "ui/views/timeline/timeline_view.h"
#include "ui/views/timeline/wording.h"

#include <QProcess>
#include <QToolTip>

#include <random>

using namespace clscope;
using namespace clscope::test;
using namespace clscope::ui;
using namespace clscope::ui::timeline;
using model::CallId;
using model::CommandId;
using model::ObjectId;
using model::TimeRange;

namespace {

struct ShownTimeline : Shown<TimelineView> {
    using Shown::Shown;

    Canvas& canvas = view.canvas();
    QWidget& surface = *canvas.viewport();
    Camera& camera = view.camera();

    double length() const { return camera.shown().to - camera.shown().from; }
    void glide() {
        QVERIFY(QTest::qWaitFor([this] { return camera.isStill(); }));
    }
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(&canvas, key, modifiers);
        glide();
    }
    void frame(const Item& item) {
        camera.frame(spanOf(model(), item));
        glide();
    }

    /// An empty row when it is not in view.
    SceneRow row(RowKey key) {
        const std::vector<SceneRow>& rows = canvas.scene().rows;
        const auto found = std::ranges::find(rows, key, [](const SceneRow& row) { return row.row.key; });
        return found == rows.end() ? SceneRow() : *found;
    }
    SceneRow rowWith(const Item& item) { return row(rowOf(model(), item).value()); }
    QPoint middleOf(const Item& item) {
        return rowWith(item).bar(canvas.timeViewport(), spanOf(model(), item)).center().toPoint();
    }
    std::size_t drawnIn(RowKey key) {
        std::size_t count = 0;
        for (const SceneRow prepared = row(key); const Box& box : prepared.lane.boxes)
            count += box.count;
        return count;
    }

    CommandId launchOf(const std::string& kernel, int nth) const {
        for (const CommandId id : model().commands.ids())
            if (nameOf(model(), id) == kernel && nth-- == 0)
                return id;
        return {};
    }
};

/// Bursts of tiny calls, with a long call or a long gap now and then.
model::Model randomCalls(std::mt19937& random, model::Column<CallId>& lane) {
    model::Model model;
    for (int index = 0; index < 50'000; ++index) {
        const auto length = [&] {
            return static_cast<Nanoseconds>(random() % (random() % 500 == 0 ? 200'000 : 40));
        };
        const model::Call call{
            .start = model.end + length(), .duration = model::Span(length()), .returned = true};
        lane.append(model.calls.append(call));
        model.end = call.start + call.duration.ns();
    }
    return model;
}

constexpr RowKey mainThread{RowKind::Thread};

} // namespace

class TimelineTest : public QObject {
    Q_OBJECT

    QString m_session;

private slots:
    void initTestCase() { m_session = twoQueues("20", "faulty"); }

    void foldingCountsEverySpanAndHidesNothingVisible() {
        std::mt19937 random(1);
        model::Column<CallId> lane;
        const model::Model model = randomCalls(random, lane);
        for (int trial = 0; trial < 60; ++trial) {
            const double length = static_cast<double>(model.end) / std::exp2(trial % 20);
            const auto from = static_cast<double>(random() % model.end) - length / 2;
            const Viewport viewport{from, from + length, 100, 900};
            const double grain = FoldedLane::grainPixels * viewport.perPixel();
            const FoldedLane folded = fold(model, &lane, viewport);
            QVERIFY(folded.boxes.size() <= 2 * 900 / FoldedLane::grainPixels + 2);

            std::size_t row = 0;
            while (row < lane.size() && model.endOf(lane[row]) < viewport.first())
                ++row;
            for (const Box& box : folded.boxes) {
                QCOMPARE(box.span,
                         (TimeRange{model[lane[row]].start, model.endOf(lane[row + box.count - 1])}));
                for (std::size_t inside = row; box.count > 1 && inside < row + box.count; ++inside)
                    QVERIFY(
                        model[lane[inside]].duration.ns() < grain &&
                        (inside == row || model[lane[inside]].start - model.endOf(lane[inside - 1]) < grain));
                row += box.count;
            }
            QVERIFY(row == lane.size() || model[lane[row]].start > viewport.last());
        }
    }

    void theRulerCountsFromAnOriginWhenZoomedFarIn() {
        QCOMPARE(graduate({0, 2e9, 0, 1000}).ticks.at(1).second, "200 ms");
        const Graduation deep = graduate({1'234'567'000, 1'234'577'000, 0, 1000});
        QCOMPARE(deep.origin, "1.234 s +");
        QCOMPARE(deep.ticks.at(1).second, "568 µs");
    }

    void everyCallIsDrawnAndTheFailureIsMarkedAtAnyZoom() {
        ShownTimeline shown(m_session);
        QCOMPARE(shown.drawnIn(mainThread), shown.model().callCount);
        const CallId failed = shown.model().failedCalls.at(0);
        for (int zoom = 0; zoom < 2; ++zoom, shown.frame(failed)) {
            QCOMPARE(shown.canvas.scene().failures.at(0).first, failed);
            QVERIFY(!shown.canvas.scene().findings.empty());
            const QPoint mark(qRound(shown.canvas.timeViewport().xOf(shown.model()[failed].start)),
                              shown.row(mainThread).row.top + 2);
            QCOMPARE(shown.surface.grab().toImage().pixelColor(mark),
                     theme::colorOf(findings::Severity::Error));
        }
    }

    void keysAndWheelMoveTheView() {
        ShownTimeline shown(m_session);
        const Interval whole = shown.camera.shown();
        shown.press(Qt::Key_W);
        shown.press(Qt::Key_W);
        const Interval zoomed = shown.camera.shown();
        QVERIFY(zoomed.from > whole.from && zoomed.to < whole.to);
        shown.press(Qt::Key_D);
        QVERIFY(shown.camera.shown().from > zoomed.from);
        shown.press(Qt::Key_A);
        QVERIFY(std::abs(shown.camera.shown().from - zoomed.from) < 10);
        shown.press(Qt::Key_S);
        QVERIFY(shown.length() > zoomed.to - zoomed.from);
        shown.press(Qt::Key_F);
        QCOMPARE(shown.camera.shown(), whole);

        const Nanoseconds underPointer = shown.canvas.timeViewport().timeAt(800);
        turnWheel(shown.surface, {800, 200}, 5, Qt::ControlModifier);
        shown.glide();
        QVERIFY(shown.length() < (whole.to - whole.from) / 5);
        QCOMPARE(qRound(shown.canvas.timeViewport().xOf(underPointer)), 800);

        const double before = shown.length();
        QTest::keyPress(&shown.canvas, Qt::Key_W);
        QTRY_VERIFY(shown.length() < before / 10);
        QTest::keyRelease(&shown.canvas, Qt::Key_W);
        shown.glide();
    }

    void aDragSetsTheRange() {
        ShownTimeline shown(m_session);
        const Viewport viewport = shown.canvas.timeViewport();
        dragAcross(shown.surface, {700, 150}, {400, 160});
        QCOMPARE(shown.workspace.navigation().range(),
                 (TimeRange{viewport.timeAt(400), viewport.timeAt(700)}));
        shown.press(Qt::Key_F);
        QVERIFY(shown.length() < (viewport.to - viewport.from) / 2);
        shown.press(Qt::Key_Escape);
        QCOMPARE(shown.workspace.navigation().range(), TimeRange());

        const Nanoseconds held = shown.canvas.timeViewport().timeAt(500);
        dragAcross(shown.surface, {500, 150}, {600, 150}, Qt::MiddleButton);
        QCOMPARE(qRound(shown.canvas.timeViewport().xOf(held)), 600);
    }

    void aClickSelectsACommandWithItsArrows() {
        ShownTimeline shown(m_session);
        const CommandId blur = shown.launchOf("blur", 3);
        shown.frame(blur);
        QVERIFY(std::ranges::count(shown.rowWith(blur).phases, blur) == 1);
        QTest::mouseMove(&shown.surface, shown.middleOf(blur));
        QTRY_VERIFY(QToolTip::text().contains("blur") && QToolTip::text().contains("65,536"));
        QTest::mouseClick(&shown.surface, Qt::LeftButton, {}, shown.middleOf(blur));
        QCOMPARE(shown.workspace.navigation().selectedCall(), shown.model()[blur].call);
        for (const bool dependency : {false, true})
            QCOMPARE(std::ranges::count_if(
                         shown.canvas.scene().arrows,
                         [&](const Arrow& arrow) { return arrow.strong && arrow.dependency == dependency; }),
                     1);
        const double before = shown.length();
        shown.press(Qt::Key_S);
        QTest::mouseClick(&shown.surface, Qt::LeftButton, {}, shown.middleOf(blur));
        QTest::mouseDClick(&shown.surface, Qt::LeftButton, {}, shown.middleOf(blur));
        shown.glide();
        QCOMPARE(shown.length(), before);
        shown.press(Qt::Key_Right);
        QCOMPARE(shown.workspace.navigation().selectedCall(), shown.model()[shown.launchOf("tone", 3)].call);
    }

    void aLifetimeShowsItsTicksAndItsLingering() {
        ShownTimeline shown(m_session);
        const auto ids = shown.model().objects.ids();
        const ObjectId parent =
            *std::ranges::find(ids, 4096U, [&](ObjectId id) { return shown.model()[id].size; });
        shown.workspace.navigation().select(parent);
        shown.press(Qt::Key_Z);
        const SceneRow row = shown.rowWith(parent);
        QCOMPARE(row.ticks.size(), 3);
        VERIFY_CONTAINS(tooltipOf(shown.model(), Item(parent)), "Lingered for");

        const QImage image = shown.surface.grab().toImage();
        const int release = qRound(shown.canvas.timeViewport().xOf(shown.model()[row.ticks[2].call].start));
        const int y = row.row.top + row.row.height / 2;
        const auto shadesFrom = [&](int x) {
            QSet<QRgb> shades;
            for (int step = 0; step < 16; ++step)
                shades << image.pixel(x + step, y);
            return shades.size();
        };
        QCOMPARE(shadesFrom(release - 20), 1);
        QCOMPARE(shadesFrom(release + 12), 2);
        QTest::mouseClick(&shown.surface, Qt::LeftButton, {}, {release, y});
        QCOMPARE(shown.workspace.navigation().selectedCall(), shown.model()[parent].releasedBy);
    }

    void theFilterLeavesOnlyItsMatchesInColour() {
        ShownTimeline shown(m_session);
        shown.workspace.navigation().setFilter({.text = "clFlush"});
        shown.settle();
        QCOMPARE(shown.drawnIn(mainThread), 8);
        QVERIFY(!shown.row(mainThread).filteredOut.boxes.empty());
        shown.workspace.navigation().setFilter({});
        QCOMPARE(shown.drawnIn(mainThread), shown.model().callCount);
    }

    void problemsAreVisitedInTimeOrder() {
        ShownTimeline shown(m_session);
        shown.press(Qt::Key_N);
        const Selection first = shown.workspace.navigation().selection();
        QVERIFY(std::holds_alternative<FindingId>(first));
        shown.press(Qt::Key_N);
        QVERIFY(shown.workspace.navigation().selectedCall() > std::get<FindingId>(first).call);
        shown.press(Qt::Key_N, Qt::ShiftModifier);
        QVERIFY(shown.workspace.navigation().selection() == first);
    }

    void functionsShowAndShortThreadsMakeWayForTheQueue() {
        ShownTimeline shown(record({programPath("phases"), "40"}).session);
        const SceneRow phases = shown.row({RowKind::Functions});
        const auto solve = std::ranges::find(phases.functions, "solve", [&](const FunctionBox& box) {
            return functionOf(shown.model(), box);
        });
        QVERIFY(solve != phases.functions.end() && solve->span.to - solve->span.from > 80'000'000);

        const Row more = shown.row({RowKind::MoreThreads}).row;
        QCOMPARE(more.hiddenThreads, 41 - RowLayout::threadsAtFirst);
        QVERIFY(shown.rowWith(CommandId(0)).row.top < more.top);
        const CallId last = shown.model()[model::ThreadId(40)].lanes[0][0];
        shown.workspace.navigation().select(last);
        QCOMPARE(shown.drawnIn({RowKind::Thread, 40}), 1);

        const auto isOpen = [&](api::ObjectKind kind) {
            return shown.row({RowKind::Alive, static_cast<std::uint32_t>(kind)}).row.open.value();
        };
        QVERIFY(isOpen(api::ObjectKind::Buffer) && !isOpen(api::ObjectKind::Kernel));
    }

    void aClosedGroupOpensForASelection() {
        ShownTimeline shown(m_session);
        QTest::mouseClick(&shown.surface, Qt::LeftButton, {},
                          {40, shown.row({RowKind::Process}).row.top + 8});
        QCOMPARE(shown.drawnIn(mainThread), 0);
        shown.workspace.navigation().select(CallId(3));
        QCOMPARE(shown.drawnIn(mainThread), shown.model().callCount);
    }

    void theOverviewChoosesAndMovesTheView() {
        ShownTimeline shown(m_session);
        Overview& overview = shown.view.overview();
        const auto leftEdge = [&] {
            return qRound(overview.timeViewport().xOf(shown.canvas.timeViewport().first()));
        };
        dragAcross(overview, {200, 10}, {300, 10});
        QCOMPARE(leftEdge(), 200);
        dragAcross(overview, {250, 10}, {650, 10});
        QCOMPARE(leftEdge(), 600);
        savePicture(scratchPath("timeline.pdf"), shown.surface.size(),
                    [&](QPaintDevice& page) { shown.canvas.drawOn(page); });
        QVERIFY(QFileInfo(scratchPath("timeline.pdf")).size() > 5000);
    }

    void untimedQueuesSayWhy() {
        ShownTimeline shown(record({programPath("two_queues"), "1", "clean"}, {}, onRusticl()).session);
        const RowKey queue{RowKind::Queue, shown.model()[CommandId(0)].queue.index()};
        VERIFY_CONTAINS(remarkOn(shown.model(), shown.row(queue).row), "not available");
    }

    void aLiveSessionIsFollowedUntilTheUserPans() {
        ShownTimeline shown;
        const QString file = shown.workspace.sessions().newSessionPath();
        QProcess recorder;
        recorder.start(clscopePath(),
                       {"record", "-o", file, "--quiet", "--", programPath("storm"), "steady", "1000000"});
        const auto stop = qScopeGuard([&] {
            recorder.terminate();
            recorder.waitForFinished();
        });
        shown.workspace.sessions().follow(file, SessionKind::Trace);
        QTRY_VERIFY_WITH_TIMEOUT(shown.model().commands.size() > 20, 60'000);
        QVERIFY(shown.camera.isFollowing());
        shown.press(Qt::Key_W);
        shown.press(Qt::Key_A);
        const Interval resting = shown.camera.shown();
        QTRY_VERIFY_WITH_TIMEOUT(shown.camera.whole().to > resting.to + 5e8, 60'000);
        QCOMPARE(shown.camera.shown(), resting);
        shown.press(Qt::Key_L);
        QTRY_VERIFY_WITH_TIMEOUT(shown.camera.shown().to > resting.to + 8e8, 60'000);
        QVERIFY(std::abs(shown.length() - (resting.to - resting.from)) < 10);
    }
};

CLSCOPE_WINDOW_TEST(TimelineTest)
#include "timeline_test.moc"
