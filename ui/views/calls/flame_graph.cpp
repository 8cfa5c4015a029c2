#include "ui/views/calls/flame_graph.h"

#include "ui/charts/fact_sheet.h"
#include "ui/charts/picture.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace clscope::ui {
using query::CallNode;

namespace {

constexpr int flameMargin = 10;

QColor fillOfFlame(const CallNode& node) {
    // Neighbouring functions get slightly different shades, and keep them from one run to the next.
    if (node.kind == CallNode::Kind::Function)
        return theme::tint(colorOf(node),
                           0.2 + 0.05 * static_cast<double>(std::hash<std::string>()(node.name) % 4));
    return colorOf(node).darker(theme::isDark() ? 122 : 100);
}

} // namespace

FlameGraph::FlameGraph() {
    setAccessibleName("Flame graph");
    setMouseTracking(true);
    setFocusPolicy(Qt::StrongFocus);
    addSaveAction(*this, [this](QPaintDevice& device) { draw(device); });
}

void FlameGraph::present(SharedCallTree tree, query::Cost cost, bool estimated) {
    const QString zoomed = m_zoomed != 0 ? pathOf(*m_tree, m_zoomed) : QString();
    const std::string name = m_zoomed != 0 ? (*m_tree)[m_zoomed].name : "";
    m_tree = std::move(tree);
    m_cost = cost;
    m_estimated = estimated;
    m_hovered.reset();
    m_zoomed = 0;
    for (std::uint32_t node = 1; m_tree && node < m_tree->size(); ++node)
        if ((*m_tree)[node].name == name && (*m_tree)[node].costs[cost] > 0 &&
            pathOf(*m_tree, node) == zoomed)
            m_zoomed = node;
    layOut();
}

void FlameGraph::layOut() {
    m_flames.clear();
    update();
    if (!m_tree)
        return;
    std::vector<std::uint32_t> callers;
    for (std::uint32_t node = m_zoomed; node != 0; node = (*m_tree)[node].parent)
        callers.push_back((*m_tree)[node].parent);
    QRectF area(flameMargin, flameMargin, width() - 2 * flameMargin, fontMetrics().height() + 14);
    for (const std::uint32_t caller : callers | std::views::reverse) {
        m_flames.push_back({area, caller});
        area.translate(0, area.height());
    }
    place(m_zoomed, area);
    const auto bottomOf = [](const Flame& flame) { return flame.area.bottom(); };
    setMinimumHeight(qRound(bottomOf(std::ranges::max(m_flames, {}, bottomOf))) + flameMargin);
}

void FlameGraph::place(std::uint32_t node, QRectF area) {
    m_flames.push_back({area, node});
    const double scale = area.width() / static_cast<double>((*m_tree)[node].costs[m_cost]);
    area = {area.left(), area.bottom(), 0, area.height()};
    for (const std::uint32_t child : costlyChildren(*m_tree, node, m_cost)) {
        area = {area.right(), area.top(), scale * static_cast<double>((*m_tree)[child].costs[m_cost]),
                area.height()};
        if (area.width() < 1)
            return;
        place(child, area);
    }
}

QRectF FlameGraph::areaOf(const QString& name) const {
    QRectF widest;
    for (const Flame& flame : m_flames)
        if (qt((*m_tree)[flame.node].name) == name && flame.area.width() > widest.width())
            widest = flame.area;
    return widest;
}

QString FlameGraph::amountOf(std::uint32_t node) const {
    return formatCost(m_cost, (*m_tree)[node].costs[m_cost], m_estimated);
}

void FlameGraph::draw(QPaintDevice& device) const {
    constexpr int narrowestLabel = 30;
    QPainter painter(&device);
    painter.fillRect(rect(), palette().base());
    painter.setFont(font());
    for (const auto& [area, index] : m_flames) {
        const CallNode& node = (*m_tree)[index];
        const QRectF body = area.adjusted(0, 0, area.width() > 3 ? -1 : 0, -1);
        const QColor fill = fillOfFlame(node);
        painter.fillRect(body, fill);
        if (index == m_hovered) {
            painter.setPen(palette().color(QPalette::Text));
            painter.drawRect(body.adjusted(0, 0, -1, -1));
        }
        if (body.width() < narrowestLabel)
            continue;
        const QRectF text = body.adjusted(6, 0, -5, 0);
        const auto fits = [&](const QString& label) {
            return fontMetrics().horizontalAdvance(label) <= text.width();
        };
        QString name = qt(node.name);
        if (!fits(name))
            name = name.section("::", -1).remove("clEnqueue");
        const QString placed = node.place.empty() ? name : name + "  " + qt(node.place);
        const QString amount = "    " + amountOf(index);
        painter.setPen(theme::textOn(fill));
        painter.drawText(text, Qt::AlignVCenter,
                         fits(placed + amount)
                             ? placed
                             : fontMetrics().elidedText(name, Qt::ElideRight, qRound(text.width())));
        if (fits(name + amount))
            painter.drawText(text, Qt::AlignVCenter | Qt::AlignRight, amount);
    }
}

void FlameGraph::paintEvent(QPaintEvent*) {
    draw(*this);
}

void FlameGraph::resizeEvent(QResizeEvent*) {
    layOut();
}

const FlameGraph::Flame* FlameGraph::flameAt(QPointF position) const {
    const auto found =
        std::ranges::find_if(m_flames, [&](const Flame& flame) { return flame.area.contains(position); });
    return found == m_flames.end() ? nullptr : &*found;
}

void FlameGraph::mouseMoveEvent(QMouseEvent* event) {
    const Flame* flame = flameAt(event->position());
    const std::optional<std::uint32_t> hovered = flame ? std::optional(flame->node) : std::nullopt;
    if (std::exchange(m_hovered, hovered) == hovered)
        return;
    update();
    setCursor(flame ? Qt::PointingHandCursor : Qt::ArrowCursor);
    if (!flame)
        return QToolTip::hideText();
    const CallNode& node = (*m_tree)[flame->node];
    FactSheet sheet(node.name);
    sheet.add("From", node.place);
    for (const query::CostInfo& cost : query::costs)
        if (const std::uint64_t value = node.costs[cost.cost])
            sheet.add(cost.title, QString("%1 (%2%)")
                                      .arg(formatCost(cost.cost, value, m_estimated))
                                      .arg(100 * static_cast<double>(value) /
                                               static_cast<double>(m_tree->front().costs[cost.cost]),
                                           0, 'f', 1)
                                      .toStdString());
    QToolTip::showText(event->globalPosition().toPoint() + QPoint(8, 8), sheet.html(), this);
}

void FlameGraph::leaveEvent(QEvent*) {
    m_hovered.reset();
    update();
}

void FlameGraph::zoomTo(std::uint32_t node) {
    m_zoomed = node;
    layOut();
}

void FlameGraph::mousePressEvent(QMouseEvent* event) {
    const Flame* flame = event->button() == Qt::LeftButton ? flameAt(event->position()) : nullptr;
    if (flame && (*m_tree)[flame->node].kind == CallNode::Kind::Function)
        zoomTo(flame->node);
    else if (flame)
        emit chosen((*m_tree)[flame->node]);
}

void FlameGraph::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape)
        zoomTo(0);
    else
        QWidget::keyPressEvent(event);
}

void FlameGraph::contextMenuEvent(QContextMenuEvent* event) {
    if (const Flame* flame = flameAt(event->pos()))
        emit menuRequested((*m_tree)[flame->node], event->globalPos());
}

} // namespace clscope::ui
