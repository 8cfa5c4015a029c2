#include "ui/views/timeline/drawing.h"

#include "ui/charts/marks.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QPainterPath>

namespace clscope::ui::timeline {
namespace {

QFont variantOf(QFont font, double scale, QFont::Weight weight) {
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setWeight(weight);
    return font;
}

QColor shadeOfHeadings(const QPalette& palette) {
    return theme::tint(palette.color(QPalette::Text), 0.055);
}

void drawBackground(const Easel& easel, const Scene& scene) {
    const int right = easel.viewport().right();
    RowKind above = RowKind::Process;
    for (const SceneRow& prepared : scene.rows) {
        const Row& row = prepared.row;
        const bool belowFunctions = std::exchange(above, row.key.kind) == RowKind::Functions;
        if (row.key.isHeading())
            easel.painter.fillRect(0, row.top, right, row.height, shadeOfHeadings(easel.palette));
        if (row.key.lane == 0 && !belowFunctions && row.key.kind != RowKind::Lifetimes &&
            row.key.kind != RowKind::MoreLifetimes)
            easel.painter.fillRect(0, row.top, right, 1, theme::tint(theme::line(), 0.7));
    }
}

void drawArrow(const Easel& easel, const Arrow& arrow) {
    QPainter& painter = easel.painter;
    QColor color =
        arrow.dependency ? theme::colorOf(api::ObjectKind::Event) : easel.palette.color(QPalette::Text);
    if (!arrow.strong)
        color.setAlpha(arrow.dependency ? 220 : 55);
    const QPointF way = arrow.to - arrow.from;
    // Arrows leave and arrive vertically; within one lane they hop over the boxes.
    const QPointF heading(0, way.y() < 0 ? -1 : 1);
    const QPointF pull(0, way.y() == 0 ? 20 : way.y() * 0.6);
    const double head = arrow.strong ? 6 : 4.5;
    QPainterPath path(arrow.from);
    path.cubicTo(way.y() == 0 ? arrow.from - pull : arrow.from + pull, arrow.to - pull,
                 arrow.to - heading * (head - 1));
    painter.strokePath(path, QPen(color, arrow.strong ? 1.6 : 1));

    const QPointF side(head * 0.55, 0);
    const std::array corners{arrow.to, arrow.to - heading * head + side, arrow.to - heading * head - side};
    painter.setPen(Qt::NoPen);
    painter.setBrush(color);
    painter.drawConvexPolygon(corners.data(), corners.size());
}

void drawHighlight(const Easel& easel, const Highlight& highlight) {
    if (const auto* command = std::get_if<model::CommandId>(&highlight.item)) {
        constexpr int band = 13;
        drawPhases(easel, easel.model()[*command], highlight.place.top() - band - 2, band);
    }
    const QColor color = highlight.selected ? easel.palette.color(QPalette::Text) : theme::muted();
    const double spare = std::max(0.0, 4 - highlight.place.width()) / 2;
    easel.painter.setPen(
        QPen(color, highlight.selected ? 2 : 1, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
    easel.painter.setBrush(Qt::NoBrush);
    easel.painter.drawRect(highlight.place.adjusted(-spare, 0, spare - 1, 0));
}

void drawSkips(const Easel& easel) {
    const QRectF area = easel.plotArea();
    for (const model::Skip& skip : easel.model().skips) {
        const double left = std::max(easel.viewport().xOf(skip.from), area.left());
        const double right =
            std::min(easel.viewport().xOf(skip.to.value_or(easel.model().end)), area.right());
        if (right <= left)
            continue;
        const QRectF place(left, area.top(), right - left, area.height());
        drawSkip(easel.painter, place);
        const QString words = "Skipped: " + qt(counted(skip.calls, "call"));
        const double width = easel.lettering.small.widthOf(words) + 12;
        if (width > place.width())
            continue;
        const QRectF label(std::round(place.center().x() - width / 2), area.bottom() - 28, width, 20);
        easel.painter.setPen(theme::line());
        // The label is opaque because rows scroll under it.
        easel.painter.setBrush(easel.palette.base());
        easel.painter.drawRect(label);
        easel.lettering.small.draw(easel.painter, label, easel.palette.color(QPalette::Text), {words},
                                   Qt::AlignHCenter);
    }
}

/// What lies outside the range is filtered out of the other views, so it is veiled here.
void drawRangeAndCursor(const Easel& easel) {
    const QRectF area = easel.plotArea();
    if (const model::TimeRange range = easel.stage.range; range != model::TimeRange()) {
        const double left = std::round(easel.viewport().xOf(range.from));
        const double right = std::round(easel.viewport().xOf(range.to));
        QColor veil = easel.palette.color(QPalette::Base);
        veil.setAlpha(150);
        easel.painter.fillRect(
            QRectF(area.left(), area.top(), std::max(left - area.left(), 0.0), area.height()), veil);
        easel.painter.fillRect(QRectF(right, area.top(), std::max(area.right() - right, 0.0), area.height()),
                               veil);
        for (const double edge : {left, right})
            easel.painter.fillRect(QRectF(edge, area.top(), 1, area.height()), theme::accent());
    }
    if (const std::optional<Nanoseconds> cursor = easel.stage.workspace.navigation().cursor()) {
        QColor color = easel.palette.color(QPalette::Text);
        color.setAlpha(140);
        easel.painter.fillRect(
            QRectF(std::round(easel.viewport().xOf(*cursor)), area.top(), 1, area.height()), color);
    }
}

QString emptyTimelineText(const Workspace& workspace) {
    const model::Model& model = workspace.model();
    if (workspace.session().isLive() && model.isSkipping())
        return "The recording is paused. What the program has created will show once it resumes.";
    if (workspace.session().isLive())
        return "Waiting for the program's first OpenCL call…";
    if (model.ending && !model.ending->whyEmpty.empty())
        return qt(model.ending->whyEmpty);
    return workspace.session().kind() == SessionKind::None
               ? "Trace a program or open a session to see its threads, queues and objects over time."
               : "This session has no OpenCL calls.";
}

} // namespace

Lettering::Lettering(const QFont& font)
    : normal(font), small(variantOf(font, 0.88, QFont::Normal)), bold(variantOf(font, 1, QFont::DemiBold)) {}

void draw(const Easel& easel, const Scene& scene) {
    QPainter& painter = easel.painter;
    const Stage& stage = easel.stage;
    const QRect whole(0, 0, stage.viewport.right(), stage.bottom);
    painter.fillRect(whole, easel.palette.base());
    if (stage.layout.rows().empty()) {
        painter.setPen(theme::muted());
        return painter.drawText(whole.adjusted(60, 0, -60, 0), Qt::AlignCenter | Qt::TextWordWrap,
                                emptyTimelineText(stage.workspace));
    }

    drawGrid(easel);
    painter.setClipRect(whole.adjusted(0, stage.top, 0, 0));
    drawBackground(easel, scene);
    painter.setClipRect(easel.plotArea().toRect());
    for (const SceneRow& row : scene.rows)
        drawRow(easel, row);
    for (const Highlight& highlight : scene.highlights)
        drawHighlight(easel, highlight);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Arrow& arrow : scene.arrows)
        drawArrow(easel, arrow);
    painter.setRenderHint(QPainter::Antialiasing, false);
    drawRangeAndCursor(easel);

    painter.setClipRect(whole.adjusted(0, stage.top, 0, 0));
    for (const SceneRow& row : scene.rows)
        drawRowName(easel, row);
    drawSkips(easel);
    painter.setClipRect(whole);
    drawRuler(easel, scene);
}

} // namespace clscope::ui::timeline
