#include "core/model/describe.h"
#include "ui/charts/marks.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/timeline/drawing.h"
#include "ui/views/timeline/wording.h"

namespace clscope::ui::timeline {
using namespace model;

namespace {

constexpr double narrowestLabel = 24;

QColor failureColor() {
    return theme::colorOf(findings::Severity::Error);
}

QColor colorOf(const Model& model, const Box& box) {
    if (const auto* call = std::get_if<CallId>(&box.item))
        return box.count == 1 && model[*call].failed()
                   ? failureColor()
                   : theme::colorOf(model[*call].blocking ? api::Role::Wait : model[*call].role());
    if (const auto* object = std::get_if<ObjectId>(&box.item))
        return theme::colorOf(model[*object].kind);
    const Command& command = model[std::get<CommandId>(box.item)];
    if (box.count == 1 && command.status != 0)
        return failureColor();
    return command.launch ? colorOfKernel(model[command.launch].kernel) : theme::colorOf(command.kind);
}

/// The visible part, less a pixel that parts it from the next box.
QRectF bodyOf(const Easel& easel, const SceneRow& row, TimeRange span) {
    QRectF body = row.bar(easel.viewport(), span);
    if (body.width() > 4)
        body.adjust(0, 0, -1, 0);
    body.setLeft(std::max<double>(body.left(), easel.viewport().left));
    body.setRight(std::min<double>(body.right(), easel.viewport().right()));
    return body;
}

void hatch(QPainter& painter, const QRectF& place, const QColor& color) {
    painter.fillRect(place, theme::tint(color, 0.2));
    painter.fillRect(place, QBrush(color, Qt::BDiagPattern));
}

/// A pale box, in which darker columns show where its spans are dense.
void drawRun(const Easel& easel, const SceneRow& row, const Box& box, float densest) {
    const QRectF body = bodyOf(easel, row, box.span);
    const QColor color = colorOf(easel.model(), box);
    if (body.width() < 12)
        return easel.painter.fillRect(body, theme::tint(color, 0.75));
    easel.painter.fillRect(body, theme::tint(color, 0.24));
    const QColor column = theme::tint(color, 0.55);
    const QRect pixels = body.toRect();
    constexpr int grain = FoldedLane::grainPixels;
    const int origin = qRound(row.lane.densityLeft);
    for (int index = std::max(pixels.left() - origin, 0) / grain;
         index < std::ssize(row.lane.density) && origin + index * grain <= pixels.right(); ++index) {
        const int height =
            std::max(qRound(static_cast<float>(pixels.height()) * row.lane.density[index] / densest), 1);
        easel.painter.fillRect(
            QRect(origin + index * grain, pixels.bottom() + 1 - height, grain, height) & pixels, column);
    }
    if (body.width() >= narrowestLabel)
        easel.lettering.small.draw(easel.painter, body.adjusted(3, 0, -3, 0),
                                   easel.palette.color(QPalette::Text),
                                   {countOf(box), qt(formatCount(box.count)), {}}, Qt::AlignHCenter);
}

/// Solid while the program holds it, hatched while it lingers.
void drawLifetime(const Easel& easel, const SceneRow& row, const Box& box) {
    const Model& model = easel.model();
    const ObjectId object = std::get<ObjectId>(box.item);
    const QColor color = colorOf(model, box);
    QRectF body = bodyOf(easel, row, box.span);
    easel.painter.fillRect(body, body.width() < 6 ? color : theme::tint(color, 0.5));
    if (body.width() < 6)
        return;
    QRectF lingering = body;
    const CallId release = model[object].releasedBy;
    lingering.setLeft(release ? std::max(std::round(easel.viewport().xOf(model.endOf(release))), body.left())
                              : body.right());
    if (lingering.width() >= 2)
        hatch(easel.painter, lingering, color);
    if (body.width() >= narrowestLabel)
        easel.lettering.small.draw(easel.painter, body.adjusted(5, 0, -4, 0),
                                   easel.palette.color(QPalette::Text),
                                   {qt(nameOf(model, object)), QString::number(model[object].number), {}});
}

void drawSpan(const Easel& easel, const SceneRow& row, const Box& box) {
    const Model& model = easel.model();
    // The dark theme's hues are made for thin lines, and glare as large areas.
    const QColor color = colorOf(model, box).darker(theme::isDark() ? 122 : 100);
    const QRectF body = bodyOf(easel, row, box.span);
    const auto* call = std::get_if<CallId>(&box.item);
    const bool unfinished = call && !model[*call].returned;
    const auto* command = std::get_if<CommandId>(&box.item);
    const bool estimated = command && model[*command].estimated();
    if (unfinished)
        hatch(easel.painter, body, color);
    else
        easel.painter.fillRect(body, estimated ? theme::tint(color, 0.45) : color);
    if (body.width() < narrowestLabel)
        return;
    const QString name = titleOf(model, box.item);
    const QString length = qt(formatDuration(box.span.to - box.span.from));
    const QString state = estimated                                  ? "≈ "
                          : !unfinished                              ? ""
                          : easel.stage.workspace.session().isLive() ? "in progress for "
                                                                     : "never returned, ";
    const qsizetype prefix = !call ? 0 : name.startsWith("clEnqueue") ? 9 : name.startsWith("cl") ? 2 : 0;
    easel.lettering.small.draw(easel.painter, body.adjusted(4, 0, -2, 0),
                               unfinished || estimated ? easel.palette.color(QPalette::Text)
                                                       : theme::textOn(color),
                               {name + "  " + state + length, name, name.mid(prefix)});
}

void drawFunctions(const Easel& easel, const SceneRow& row) {
    for (const FunctionBox& box : row.functions) {
        const QRectF body = bodyOf(easel, row, box.span);
        const QString name = box.count == 1 ? functionOf(easel.model(), box) : QString();
        const QColor hue = box.count == 1 ? theme::series(qHash(name, 0)) : theme::muted();
        easel.painter.fillRect(body, theme::tint(hue, box.count == 1 ? 0.3 : 0.2));
        if (box.count == 1 && body.width() >= narrowestLabel)
            easel.lettering.small.draw(easel.painter, body.adjusted(4, 0, -2, 0),
                                       easel.palette.color(QPalette::Text), {name, name.section("::", -1)});
    }
}

void drawIterations(const Easel& easel, const SceneRow& row) {
    for (const IterationBox& box : row.iterations) {
        const QRectF body = bodyOf(easel, row, box.span);
        const QColor hue = box.isSlow() ? theme::colorOf(findings::Severity::Warning) : theme::accent();
        easel.painter.fillRect(body, theme::tint(hue, box.count > 1 || box.first % 2 == 0 ? 0.25 : 0.4));
        if (body.width() < narrowestLabel)
            continue;
        const QString number = qt(formatCount(box.count > 1 ? box.count : box.first + 1));
        const QString text = box.count > 1 ? qt(counted(box.count, "iteration"))
                                           : number + "  " + qt(formatDuration(box.iteration().length()));
        easel.lettering.small.draw(easel.painter, body.adjusted(4, 0, -2, 0),
                                   easel.palette.color(QPalette::Text), {text, number, {}},
                                   box.count > 1 ? Qt::AlignHCenter : Qt::AlignLeft);
    }
}

/// Whether a box is about the selected object or kernel.
bool concernsSelection(const Workspace& workspace, const Item& item) {
    const Model& model = workspace.model();
    if (const auto* call = std::get_if<CallId>(&item))
        return model[*call].subject && model[*call].subject == workspace.navigation().selectedObject();
    const auto* command = std::get_if<CommandId>(&item);
    const auto* kernel = std::get_if<KernelId>(&workspace.navigation().selection());
    if (!command || !kernel || !model[*command].launch)
        return false;
    const KernelId launched = model[model[*command].launch].kernel;
    return launched && model[launched].name == model[*kernel].name;
}

void drawBoxes(const Easel& easel, const SceneRow& row) {
    for (const Box& box : row.filteredOut.boxes)
        easel.painter.fillRect(bodyOf(easel, row, box.span), theme::tint(theme::muted(), 0.17));
    const float densest = row.lane.density.empty() ? 1 : std::max(std::ranges::max(row.lane.density), 1.0F);
    for (const Box& box : row.lane.boxes) {
        if (box.count > 1)
            drawRun(easel, row, box, densest);
        else if (row.row.key.kind == RowKind::Lifetimes)
            drawLifetime(easel, row, box);
        else
            drawSpan(easel, row, box);
        if (box.count == 1 && concernsSelection(easel.stage.workspace, box.item))
            easel.painter.fillRect(bodyOf(easel, row, box.span).adjusted(0, row.row.barHeight + 1, 0, 3),
                                   easel.palette.color(QPalette::Text));
    }
}

/// A retain rises from the bar's upper half and a release hangs from its lower half; several fill both.
void drawTicks(const Easel& easel, const SceneRow& row) {
    const QColor hue = theme::colorOf(row.row.key.objectKind());
    const QColor color = theme::isDark() ? hue.lighter(160) : hue.darker(170);
    const int top = row.row.top + row.row.barTop;
    const int half = row.row.barHeight / 2;
    for (const auto& [id, count] : row.ticks) {
        const Call& call = easel.model()[id];
        const int x = qRound(easel.viewport().xOf(call.start)) - 1;
        const bool retains = call.role() == api::Role::Retain;
        if (retains || count > 1) {
            easel.painter.fillRect(x, top, 1, half, color);
            easel.painter.fillRect(x - 1, top, 3, 2, color);
        }
        if (!retains || count > 1) {
            easel.painter.fillRect(x, top + row.row.barHeight - half, 1, half, color);
            easel.painter.fillRect(x - 1, top + row.row.barHeight - 2, 3, 2, color);
        }
    }
}

void drawTrack(const Easel& easel, const SceneRow& row, std::size_t index) {
    const std::vector<Level>& levels = row.tracks[index];
    const QColor color = trackColor(row.row.key, index);
    const QColor fill = theme::tint(color, index == 0 ? 0.13 : 0.25);
    const QColor swing = theme::tint(color, 0.34);
    const int bottom = row.row.top + row.row.barTop + row.row.barHeight;
    const double scale = row.row.barHeight / static_cast<double>(std::max<std::int64_t>(row.trackPeak, 1));
    const auto yOf = [&](std::int64_t value) {
        return value <= 0 ? bottom : bottom - std::max(qRound(static_cast<double>(value) * scale), 1);
    };
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const auto [time, low, high] = levels[level];
        const Nanoseconds until = level + 1 < levels.size() ? levels[level + 1].time : easel.model().end;
        const int left = qRound(easel.viewport().xOf(time));
        const int width = std::max(qRound(easel.viewport().xOf(until)) - left, 1);
        if (const int earlier = yOf(level > 0 ? levels[level - 1].high : high); earlier != yOf(high))
            easel.painter.fillRect(left - 1, std::min(earlier, yOf(high)), 1, std::abs(earlier - yOf(high)),
                                   color);
        if (high <= 0)
            continue;
        easel.painter.fillRect(left, yOf(low), width, bottom - yOf(low), fill);
        easel.painter.fillRect(left, yOf(high), width, yOf(low) - yOf(high), swing);
        easel.painter.fillRect(left, yOf(high), width, 1, color);
    }
}

/// Writes each of a track's values that lasts long enough for its text to fit.
void drawTrackValues(const Easel& easel, const SceneRow& row) {
    const std::vector<Level>& levels = row.tracks.front();
    const double height = QFontMetricsF(easel.lettering.small.font()).height();
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const auto [time, low, high] = levels[level];
        const Nanoseconds until = level + 1 < levels.size() ? levels[level + 1].time : easel.model().end;
        const QRectF body = bodyOf(easel, row, {time, until});
        const double filled = body.height() * static_cast<double>(high) /
                              static_cast<double>(std::max<std::int64_t>(row.trackPeak, 1));
        const bool crossed = filled > 3 && filled < height - 2;
        if (body.width() < 2 * narrowestLabel || high <= 0 || crossed)
            continue;
        const auto format = row.row.key.kind == RowKind::Alive ? formatCount : formatBytes;
        const std::string value = (low == high ? "" : format(low) + " to ") + format(high);
        easel.lettering.small.draw(
            easel.painter, {body.left() + 5, body.bottom() - height - 1, body.width() - 7, height},
            theme::muted(), {qt(row.row.key.kind == RowKind::Alive ? value + " alive" : value), {}});
    }
}

void drawDisclosure(QPainter& painter, QPointF centre, bool open) {
    const std::array<QPointF, 3> closed{{{-2, -4}, {2, 0}, {-2, 4}}};
    QPolygonF chevron;
    for (const QPointF point : closed)
        chevron << centre + (open ? point.transposed() : point);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme::muted(), 1.4));
    painter.drawPolyline(chevron);
    painter.setRenderHint(QPainter::Antialiasing, false);
}

} // namespace

void drawPhases(const Easel& easel, const Command& command, double top, double height) {
    const Viewport& viewport = easel.viewport();
    if (!command.measured())
        return;
    const auto band = [&](Nanoseconds from, Nanoseconds to, const QColor& color, const char* name) {
        const double left = std::max<double>(std::round(viewport.xOf(from)), viewport.left);
        const QRectF place(left, top, std::min<double>(std::round(viewport.xOf(to)), viewport.right()) - left,
                           height);
        if (place.width() <= 0)
            return;
        easel.painter.fillRect(place, color);
        if (height > 10)
            easel.lettering.small.draw(easel.painter, place.adjusted(3, 0, -2, 0),
                                       easel.palette.color(QPalette::Text),
                                       {name + (' ' + qt(formatDuration(to - from))), name, {}});
    };
    band(command.queued(), command.submitted(), theme::tint(theme::muted(), 0.35), "queued");
    band(command.submitted(), command.start, theme::tint(theme::colorOf(command.kind), 0.55), "submitted");
}

void drawRow(const Easel& easel, const SceneRow& row) {
    constexpr int phaseLines = 4;
    for (std::size_t index = 0; index < row.tracks.size(); ++index)
        drawTrack(easel, row, index);
    if (!row.tracks.empty())
        drawTrackValues(easel, row);
    // Many commands wait at once, so their lines are spread over a few heights.
    for (const CommandId command : row.phases)
        drawPhases(easel, easel.model()[command], row.row.top + 4 + 3 * (command.index() % phaseLines), 2);
    drawFunctions(easel, row);
    drawIterations(easel, row);
    drawBoxes(easel, row);
    if (!row.ticks.empty())
        drawTicks(easel, row);
    for (const TimeRange stall : row.stalls)
        easel.painter.fillRect(bodyOf(easel, row, stall).adjusted(0, -3, 0, -row.row.barHeight),
                               theme::colorOf(findings::Severity::Warning));
    for (const CallId call : row.failures)
        easel.painter.fillRect(qRound(easel.viewport().xOf(easel.model()[call].start)), row.row.top + 1, 2,
                               row.row.height - 2, failureColor());
    const QRectF place(easel.viewport().left + 8, row.row.top, easel.viewport().width - 16, row.row.height);
    easel.lettering.small.draw(easel.painter, place, theme::muted(), {remarkOn(easel.model(), row.row)});
}

void drawRowName(const Easel& easel, const SceneRow& prepared) {
    const Row& row = prepared.row;
    const auto [name, detail] = nameOf(easel.model(), row);
    const QColor text = easel.palette.color(QPalette::Text);
    const bool heading = row.key.isHeading();
    const double indent = heading ? 22 : 30;
    QRectF place(indent, row.top, (heading ? easel.viewport().right() : easel.viewport().left) - indent - 6,
                 row.height);
    if (row.open)
        drawDisclosure(easel.painter, {indent - 10, place.center().y()}, *row.open);
    if (row.key.kind == RowKind::MoreLifetimes || row.key.kind == RowKind::MoreThreads)
        return easel.lettering.small.draw(easel.painter, place, theme::accent(), {name});

    Labels& labels = heading ? easel.lettering.bold : easel.lettering.normal;
    const double line = QFontMetricsF(labels.font()).height();
    if (row.height >= 2 * line && !detail.isEmpty()) {
        easel.lettering.small.draw(easel.painter, place.translated(0, line / 2), theme::muted(), {detail});
        return labels.draw(easel.painter, place.translated(0, -line / 2), text, {name});
    }
    labels.draw(easel.painter, place, text, {name});
    place.adjust(labels.widthOf(name) + 8, 1, 0, 0);
    easel.lettering.small.draw(easel.painter, place, theme::muted(), {detail, {}},
                               heading ? Qt::AlignLeft : Qt::AlignRight);
}

} // namespace clscope::ui::timeline
