// Measures the real window on one session, and prints the figures as JSON. `run` beside this file calls it.
//
//     bench_viewer open|scroll SESSION [--cpu-time]
//     bench_viewer live PAGE [--cpu-time] CLSCOPE PROGRAM [ARGS]
#include "core/query/listing.h"
#include "ui/state/page.h"
#include "ui/state/sessions.h"
#include "ui/views/timeline/canvas.h"
#include "ui/views/timeline/timeline_view.h"
#include "ui/widgets/flat_style.h"
#include "ui/widgets/row_table.h"
#include "ui/window/main_window.h"
#include "ui/window/pages.h"

#include <QApplication>
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QLabel>
#include <QProcess>

#include <ctime>
#include <random>

using namespace clscope;
using namespace clscope::ui;

namespace {

bool countCpuTime = false;

/// On a busy machine the processor time of `cpuClock` says more than the wall's.
double milliseconds(clockid_t cpuClock = CLOCK_THREAD_CPUTIME_ID) {
    timespec now{};
    clock_gettime(countCpuTime ? cpuClock : CLOCK_MONOTONIC, &now);
    return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

template <typename Work>
double timed(Work work) {
    const double start = milliseconds();
    work();
    return milliseconds() - start;
}

double median(std::vector<double> values) {
    std::ranges::sort(values);
    return values[values.size() / 2];
}

double residentBytes(const QByteArray& field) {
    QFile status("/proc/self/status");
    status.open(QIODevice::ReadOnly);
    const QByteArray text = status.readAll();
    return 1024 * text.mid(text.indexOf(field) + field.size()).simplified().split(' ').front().toDouble();
}

template <typename Condition>
void runUntil(Condition isMet) {
    QTimer wake;
    wake.start(2);
    while (!isMet())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

class Probe {
public:
    Probe() {
        QObject::connect(&m_workspace, &Workspace::notice,
                         [](findings::Severity, const QString& text) { qFatal("%s", qPrintable(text)); });
        m_window.resize(1920, 1080);
        m_window.show();
        settle();
    }

    /// From the request to the first frame of the timeline.
    void open(const QString& file) {
        const double before = residentBytes("VmRSS:");
        const double start = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        m_window.openFile(file, Page::Timeline);
        runUntil([&] {
            return m_workspace.navigation().page() == Page::Timeline && !m_workspace.model().calls.empty();
        });
        QCoreApplication::processEvents();
        m_window.repaint();
        figures["open_ms"] = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start;
        settle();
        figures["findings_ms"] = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start;
        const auto calls = static_cast<double>(m_workspace.model().callCount);
        figures["calls"] = calls;
        figures["bytes_a_call"] = (residentBytes("VmRSS:") - before) / calls;
        figures["peak_bytes_a_call"] = (residentBytes("VmHWM:") - before) / calls;
    }

    /// At every fourfold zoom down to a microsecond. Each frame jumps to a random call, so no cache helps.
    void drawFrames() {
        constexpr int framesAZoom = 21;
        const model::Model& model = m_workspace.model();
        auto& view = *m_window.findChild<TimelineView*>();
        QJsonArray zooms;
        for (auto length = model.end + model.end / 50; length > 1000; length /= 4) {
            std::vector<double> frames;
            for (int frame = 0; frame < framesAZoom; ++frame) {
                const Nanoseconds from =
                    model[model::CallId(m_random() % model.calls.size())].start - length / 2;
                frames.push_back(timed([&] {
                    view.camera().moveTo({static_cast<double>(from), static_cast<double>(from + length)},
                                         timeline::Camera::Pace::Jump);
                    view.repaint();
                }));
            }
            zooms.append(QJsonObject{{"view_ns", static_cast<double>(length)},
                                     {"median_ms", median(frames)},
                                     {"slowest_ms", std::ranges::max(frames)}});
        }
        figures["frames"] = zooms;
    }

    /// From choosing the page to its first figures, and to the exact ones.
    void sumUp() {
        const double start = milliseconds(CLOCK_PROCESS_CPUTIME_ID);
        m_workspace.navigation().showPage(Page::Summary);
        const auto labels = m_window.findChildren<QLabel*>();
        const QLabel* launches = *std::ranges::find(labels, "Kernel launches", &QWidget::accessibleName);
        runUntil([&] { return launches->text() != "…"; });
        m_window.repaint();
        figures["summary_ms"] = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start;
        settle();
        figures["exact_summary_ms"] = milliseconds(CLOCK_PROCESS_CPUTIME_ID) - start;
    }

    void listRows() {
        const auto slowest = [&](std::initializer_list<query::Query> queries) {
            double most = 0;
            for (const query::Query& query : queries) {
                most = std::max(most, timed([&] { query::listCalls(m_workspace.model(), query, {}); }));
                most = std::max(most, timed([&] { query::listObjects(m_workspace.model(), query, {}, {}); }));
            }
            return most;
        };
        figures["filter_ms"] = slowest({{.filter = {.text = "cl"}},
                                        {.filter = {.text = "release storm.c"}},
                                        {.filter = {.failedOnly = true}}});
        figures["sort_ms"] = slowest({{.key = query::SortKey::Duration, .descending = true},
                                      {.key = query::SortKey::Name},
                                      {.key = query::SortKey::Site}});
    }

    void scrollCalls() {
        m_workspace.navigation().showPage(Page::Calls);
        settle();
        const auto tables = m_window.findChildren<RowTable*>();
        RowTable& table = **std::ranges::find_if(tables, &QWidget::isVisible);
        std::vector<double> jumps(41);
        for (double& jump : jumps)
            jump = timed([&] {
                table.scrollToRow(m_random() % table.rows().size());
                table.viewport()->repaint();
            });
        figures["table_rows"] = static_cast<double>(table.rows().size());
        figures["table_jump_ms"] = median(jumps);
    }

    /// The longest that the event loop went without serving a 1 ms timer.
    void followLive(const QString& page, QStringList command) {
        const QString file = m_workspace.sessions().newSessionPath();
        QProcess recorder;
        QObject::connect(&recorder, &QProcess::finished, [&] { m_workspace.sessions().recorderEnded(file); });
        const QString clscope = command.takeFirst();
        recorder.start(clscope, QStringList{"record", "-o", file, "--quiet", "--"} + command);
        m_workspace.sessions().follow(file, SessionKind::Trace);
        m_workspace.navigation().showPage(
            std::ranges::find_if(allPages(), [&](const PageInfo& info) { return page == info.name; })->page);
        QCoreApplication::processEvents();

        double longest = 0;
        double last = milliseconds();
        QTimer beat;
        QObject::connect(&beat, &QTimer::timeout, [&] {
            const double now = milliseconds();
            longest = std::max(longest, now - std::exchange(last, now));
        });
        beat.start(1);
        runUntil([&] { return !m_workspace.session().isLive(); });
        settle();
        figures["calls"] = static_cast<double>(m_workspace.model().callCount);
        figures["stall_ms"] = longest;
    }

    QJsonObject figures;

private:
    void settle() {
        QCoreApplication::processEvents();
        runUntil([&] { return !m_workspace.isBusy(); });
        QCoreApplication::processEvents();
    }

    Workspace m_workspace;
    MainWindow m_window{m_workspace};
    std::mt19937_64 m_random{1};
};

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    QApplication::setStyle(new FlatStyle);
    QStringList arguments = QApplication::arguments().mid(1);
    countCpuTime = arguments.removeAll("--cpu-time") > 0;
    if (arguments.size() < 2)
        qFatal("run this through tests/bench/viewer/run");
    Probe probe;
    if (arguments[0] == "live") {
        probe.followLive(arguments[1], arguments.mid(2));
    } else {
        probe.open(arguments[1]);
        probe.drawFrames();
        probe.sumUp();
        probe.scrollCalls();
        if (arguments[0] == "open")
            probe.listRows();
    }
    std::puts(QJsonDocument(probe.figures).toJson(QJsonDocument::Compact));
}
