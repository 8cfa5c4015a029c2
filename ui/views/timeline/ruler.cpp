#include "ui/charts/marks.h"
#include "ui/charts/ticks.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/timeline/drawing.h"

namespace clscope::ui::timeline {
namespace {

/// The length of the selected range, on a bar that spans it.
void drawMeasure(const Easel& easel, const QRectF& strip) {
    const model::TimeRange range = easel.stage.range;
    const double left = std::max<double>(std::round(easel.viewport().xOf(range.from)), strip.left());
    const double right = std::min<double>(std::round(easel.viewport().xOf(range.to)) + 1, strip.right());
    if (range == model::TimeRange() || right <= left)
        return;
    const QString length = qt(formatDuration(std::min(range.to, easel.model().end) - range.from));
    const double width = std::max(right - left, easel.lettering.small.widthOf(length) + 12);
    const QRectF bar(std::max(std::min((left + right - width) / 2, strip.right() - width), strip.left()),
                     strip.top() + 2, width, strip.height() - 3);
    easel.painter.fillRect(bar, theme::accent());
    easel.lettering.small.draw(easel.painter, bar, theme::textOn(theme::accent()), {length},
                               Qt::AlignHCenter);
}

void drawMarks(const Easel& easel, const Scene& scene) {
    const Viewport& viewport = easel.viewport();
    const int top = easel.stage.top;
    for (const FailureGroup& group : scene.failures)
        drawFailureMark(easel.painter, {viewport.xOf(easel.model()[group.first].start), top - 1.0});
    for (auto mark = scene.findings.begin(); mark != scene.findings.end(); ++mark) {
        const QRect icon(qRound(mark->x) - 7, top - markStripHeight, 15, 15);
        const findings::Finding& finding = easel.stage.workspace.session().findings()[mark->finding];
        theme::iconOf(finding.severity).paint(&easel.painter, icon);
        const double next = mark + 1 == scene.findings.end() ? viewport.right() : mark[1].x - 12;
        const QString more = mark->count > 1 ? QString("+%1").arg(mark->count - 1) : QString();
        easel.lettering.small.draw(
            easel.painter, QRectF(icon.right() + 4, icon.top(), next - icon.right() - 4, 15),
            theme::colorOf(finding.severity), {qt(nameOf(finding.rule)) + ' ' + more, more, {}});
    }
}

} // namespace

Graduation graduate(const Viewport& viewport) {
    constexpr double pixelsATick = 90;
    const double step = tickStep(Unit::Duration, pixelsATick * viewport.perPixel());
    const double first = std::max(std::ceil(viewport.from / step), 0.0) * step;
    // "1.2345678 s" is hard to read; "1.234 s" once, and then "+567.8 µs", is not.
    const double coarse = std::pow(1000, std::ceil(std::log10(step * 20) / 3));
    const double origin = viewport.to > 5000 * step ? std::floor(first / coarse) * coarse : 0;

    Graduation graduation;
    if (origin > 0)
        graduation.origin = tickLabel(Unit::Duration, origin, coarse) + " +";
    for (auto time = static_cast<Nanoseconds>(first); time <= viewport.last();
         time += static_cast<Nanoseconds>(step))
        graduation.ticks.emplace_back(time,
                                      tickLabel(Unit::Duration, static_cast<double>(time) - origin, step));
    return graduation;
}

void drawGrid(const Easel& easel) {
    const QColor color = theme::tint(theme::line(), 0.45);
    for (const auto& [time, label] : graduate(easel.viewport()).ticks)
        easel.painter.fillRect(qRound(easel.viewport().xOf(time)), 0, 1, easel.stage.bottom, color);
    easel.painter.fillRect(easel.viewport().left - 1, 0, 1, easel.stage.bottom, theme::line());
}

void drawRuler(const Easel& easel, const Scene& scene) {
    QPainter& painter = easel.painter;
    const Viewport& viewport = easel.viewport();
    const QRectF strip(viewport.left, 0, viewport.width, easel.stage.top - markStripHeight);
    const Graduation graduation = graduate(viewport);
    for (const auto& [time, label] : graduation.ticks) {
        const double x = std::round(viewport.xOf(time));
        painter.fillRect(QRectF(x, 3, 1, strip.height() - 5), theme::muted());
        easel.lettering.small.draw(painter, {x + 4, 0, strip.right() - x - 4, strip.height()}, theme::muted(),
                                   {label, {}});
    }
    const QRectF corner(8, 0, viewport.left - 16, strip.height());
    easel.lettering.small.draw(painter, corner, easel.palette.color(QPalette::Text), {graduation.origin},
                               Qt::AlignRight);

    const std::size_t findings = easel.stage.workspace.session().findings().size();
    const std::size_t failures = easel.model().failedCalls.size() + easel.model().failedCommands.size();
    easel.lettering.small.draw(painter, {8, strip.bottom(), corner.width(), markStripHeight}, theme::muted(),
                               {qt(counted(findings, "finding") + ", " + counted(failures, "failure"))});
    painter.fillRect(0, easel.stage.top - 1, viewport.right(), 1, theme::line());
    drawMeasure(easel, strip);
    drawMarks(easel, scene);
}

} // namespace clscope::ui::timeline
