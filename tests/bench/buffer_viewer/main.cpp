// What a frame of the lab's buffer viewer costs at 1 MiB and at 1 GiB, in CPU time, so that a busy machine
// does not count. Run it with QT_QPA_PLATFORM=offscreen.
#include "core/data/generators.h"
#include "ui/arrays/array_viewer.h"

#include <QApplication>
#include <QComboBox>
#include <QThread>

#include <ctime>

using namespace clscope;

namespace {

double cpuMilliseconds() {
    return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
}

/// The scan, and then for each mode the median of switching to it and drawing it.
std::vector<double> measure(ui::ArrayViewer& viewer, std::uint64_t side) {
    const auto array = std::make_shared<data::Array>(data::generate("random", {}, {side, side}));
    double start = cpuMilliseconds();
    viewer.showArray({"data", array});
    for (; !viewer.isReady(); QThread::msleep(5))
        QApplication::processEvents();
    std::vector<double> times{cpuMilliseconds() - start};

    auto* modes = viewer.findChild<QComboBox*>("viewerMode");
    for (int mode = 0; mode < modes->count(); ++mode) {
        std::array<double, 15> frames{};
        for (double& frame : frames) {
            modes->setCurrentIndex(mode == 0 ? 1 : 0);
            start = cpuMilliseconds();
            modes->setCurrentIndex(mode);
            QApplication::processEvents();
            frame = cpuMilliseconds() - start;
        }
        std::ranges::sort(frames);
        times.push_back(frames[frames.size() / 2]);
    }
    return times;
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    ui::ArrayViewer viewer;
    viewer.resize(640, 480);
    viewer.show();
    const std::vector<double> small = measure(viewer, 512);
    const std::vector<double> large = measure(viewer, 16384);
    std::printf("%-18s %9s %9s %7s\n", "ms", "1 MiB", "1 GiB", "ratio");
    for (std::size_t row = 0; row < small.size(); ++row)
        std::printf(
            "%-18s %9.1f %9.1f %7.1f\n",
            row == 0
                ? "background scan"
                : qPrintable(viewer.findChild<QComboBox*>("viewerMode")->itemText(static_cast<int>(row) - 1)),
            small[row], large[row], large[row] / small[row]);
}
