#include "ui/views/timeline/overview.h"

#include "ui/charts/failures.h"
#include "ui/charts/marks.h"
#include "ui/state/theme.h"

#include <QMouseEvent>

namespace clscope::ui::timeline {
using namespace model;

Overview::Overview(const Workspace& workspace, Camera& camera, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_camera(camera) {
    setAccessibleName("Overview");
    setToolTip("The whole session: calls in grey, commands in green.\n"
               "Drag the frame to move the view, or drag beside it to choose another.");
    setFixedHeight(2 * fontMetrics().height() + 6);
    setMouseTracking(true);
    connect(&camera, &Camera::moved, this, qOverload<>(&QWidget::update));
}

Viewport Overview::timeViewport() const {
    return {m_camera.whole().from, m_camera.whole().to, 0, std::max(width(), 1)};
}

QRectF Overview::windowPlace() const {
    const double left = timeViewport().xOf(std::llround(m_camera.shown().from));
    const double right = timeViewport().xOf(std::llround(m_camera.shown().to));
    const double spare = std::max(0.0, 4 - (right - left)) / 2;
    return {left - spare, 0, right - left + 2 * spare, static_cast<double>(height())};
}

/// Calls are in time order, and commands in the order of their calls, so a column costs two searches.
void Overview::drawActivity() {
    constexpr int columnWidth = 3;
    const Model& model = m_workspace.model();
    const Viewport viewport = timeViewport();
    std::array<std::vector<double>, 2> counts;
    std::array<std::size_t, 2> before{};
    for (int x = 0; x < width(); x += columnWidth) {
        const Nanoseconds until = viewport.timeAt(x + columnWidth);
        const std::size_t calls = model.callsBefore(until);
        const std::size_t commands = model.commands.partitionPoint(
            [&](const Command& command) { return command.call.index() < calls; });
        // A long call or command counts in every column that it covers.
        const Nanoseconds from = viewport.timeAt(x);
        const bool calling = calls > 0 && model.endOf(CallId(calls - 1)) >= from;
        const bool running = commands > 0 && model[CommandId(commands - 1)].hasTimes() &&
                             model[CommandId(commands - 1)].start < until &&
                             model[CommandId(commands - 1)].end() >= from;
        counts[0].push_back(std::max<double>(calls - std::exchange(before[0], calls), calling ? 1 : 0));
        counts[1].push_back(std::max<double>(commands - std::exchange(before[1], commands), running ? 1 : 0));
    }

    m_activity = QPixmap(size() * devicePixelRatio());
    m_activity.setDevicePixelRatio(devicePixelRatio());
    m_activity.fill(palette().color(QPalette::Base));
    QPainter painter(&m_activity);
    const double most = counts[0].empty() ? 1 : std::max(std::ranges::max(counts[0]), 1.0);
    const std::array colors{theme::tint(theme::muted(), 0.55),
                            theme::tint(theme::colorOf(api::CommandKind::Kernel), 0.8)};
    for (std::size_t layer = 0; layer < counts.size(); ++layer)
        for (int column = 0; column < std::ssize(counts[layer]); ++column)
            if (const double count = counts[layer][column]; count > 0) {
                // On a root scale, a quiet phase stays visible beside a storm.
                const int filled = std::max(qRound((height() - 8) * std::sqrt(count / most)), 2);
                painter.fillRect(column * columnWidth, height() - filled, columnWidth, filled, colors[layer]);
            }
    for (const FailureGroup& group : failuresIn(model, 0, model.end, width() / 6))
        drawFailureMark(painter, {viewport.xOf(model[group.first].start), 9});
}

void Overview::paintEvent(QPaintEvent*) {
    const Model& model = m_workspace.model();
    const Content content{&model, model.end, model.calls.size(), size(), palette().cacheKey()};
    if (std::exchange(m_content, content) != content)
        drawActivity();
    QPainter painter(this);
    painter.drawPixmap(0, 0, m_activity);
    if (model.calls.empty())
        return;

    const Viewport viewport = timeViewport();
    for (const findings::Finding& finding : m_workspace.session().findings() | std::views::reverse)
        if (finding.call)
            painter.fillRect(qRound(viewport.xOf(model[finding.call].start)) - 1, 10, 3, 7,
                             theme::colorOf(finding.severity));
    if (const TimeRange range = m_workspace.navigation().range(); range != TimeRange())
        drawRange(painter, viewport.xOf(range.from), viewport.xOf(range.to), rect());

    const QRectF place = windowPlace();
    QColor veil = palette().color(QPalette::Window);
    veil.setAlpha(110);
    painter.fillRect(QRectF(0, 0, place.left(), height()), veil);
    painter.fillRect(QRectF(place.right(), 0, width(), height()), veil);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(place.width() < width() - 1 ? theme::accent() : theme::line(), 1.5));
    painter.drawRoundedRect(place.adjusted(0.75, 0.75, -0.75, -0.75), 2, 2);
}

bool Overview::grabs(QPointF position) const {
    const QRectF place = windowPlace();
    return place.width() < width() - 1 && place.adjusted(-4, 0, 4, 0).contains(position);
}

void Overview::mousePressEvent(QMouseEvent* event) {
    m_pressedAt = event->position().x();
    m_grabbed = grabs(event->position());
    m_dragged = false;
}

void Overview::mouseMoveEvent(QMouseEvent* event) {
    const double x = event->position().x();
    if (!m_pressedAt)
        return setCursor(grabs(event->position()) ? Qt::OpenHandCursor : Qt::ArrowCursor);
    m_dragged |= m_grabbed || std::abs(x - *m_pressedAt) > 3;
    const auto here = static_cast<double>(timeViewport().timeAt(x));
    const auto there = static_cast<double>(timeViewport().timeAt(*m_pressedAt));
    if (m_grabbed) {
        m_pressedAt = x;
        m_camera.moveTo({m_camera.target().from + here - there, m_camera.target().to + here - there},
                        Camera::Pace::Jump);
    } else if (m_dragged) {
        m_camera.moveTo({std::min(here, there), std::max(here, there)}, Camera::Pace::Jump);
    }
}

void Overview::mouseReleaseEvent(QMouseEvent* event) {
    if (!std::exchange(m_pressedAt, std::nullopt) || m_dragged)
        return;
    const auto [from, to] = m_camera.target();
    m_camera.pan((static_cast<double>(timeViewport().timeAt(event->position().x())) - from) / (to - from) -
                 0.5);
}

void Overview::wheelEvent(QWheelEvent* event) {
    m_camera.zoom(std::pow(0.7, event->angleDelta().y() / 120.0), 0.5);
}

} // namespace clscope::ui::timeline
