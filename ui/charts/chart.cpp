#include "ui/charts/chart.h"

#include "ui/charts/picture.h"
#include "ui/charts/plot_parts.h"

#include <QApplication>
#include <QBoxLayout>
#include <QToolTip>

namespace clscope::ui {

struct Chart::Private {
    QCustomPlot* plot = nullptr;
    Decoration* decoration = nullptr;
    std::vector<std::pair<QCPAbstractPlottable*, std::size_t>> drawnCurves;
    Unit yUnit = Unit::Number;
    bool selectable = false;
    std::optional<Interval> zoomBounds;
    std::function<QString(double)> describe;
    std::optional<QPointF> pressedAt;
    QPointF pointer;
    bool dragging = false;

    double xAt(QPointF position) const {
        const QCPRange range = plot->xAxis->range();
        return std::clamp(plot->xAxis->pixelToCoord(position.x()), range.lower, range.upper);
    }

    void addGraph(const Curve& curve, std::size_t index) {
        using enum Curve::Style;
        QCPGraph* graph = plot->addGraph();
        drawnCurves.emplace_back(graph, index);
        graph->setData(curve.x, curve.y, true);
        const bool isScattered = curve.style == Points || curve.style == Dots;
        graph->setLineStyle(isScattered           ? QCPGraph::lsNone
                            : curve.style == Line ? QCPGraph::lsLine
                                                  : QCPGraph::lsStepLeft);
        graph->setAntialiased(curve.style == Line);
        graph->setAntialiasedFill(false);
        if (isScattered)
            graph->setScatterStyle(QCPScatterStyle(QCPScatterStyle::ssDisc, curve.style == Points ? 7 : 3));
        if (curve.low.size() != curve.y.size() || curve.high.size() != curve.y.size())
            return;
        auto* whiskers = new QCPErrorBars(plot->xAxis, plot->yAxis);
        drawnCurves.emplace_back(whiskers, index);
        whiskers->setDataPlottable(graph);
        for (qsizetype point = 0; point < curve.y.size(); ++point)
            whiskers->addData(curve.y[point] - curve.low[point], curve.high[point] - curve.y[point]);
    }

    void colorCurves() const {
        for (const auto& [drawn, index] : drawnCurves) {
            const Curve& curve = decoration->curves[index];
            QColor color = curve.ink();
            // Qt is slow with wider lines of many points.
            drawn->setPen(
                QPen(color, curve.y.size() > 200 ? 1 : 2, Qt::SolidLine, Qt::FlatCap, Qt::MiterJoin));
            color.setAlpha(55);
            drawn->setBrush(curve.style == Curve::Style::Area ? QBrush(color) : QBrush());
        }
    }
};

namespace {

void setAxisUnit(QCPAxis& axis, Unit unit, bool logarithmic) {
    axis.setScaleType(logarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    axis.setTicker(QSharedPointer<UnitTicker>::create(axis, unit, logarithmic));
}

/// The range of the finite values. It is never empty.
Interval extentOf(const std::vector<Curve>& curves, std::initializer_list<QList<double> Curve::*> lists) {
    Interval extent{INFINITY, -INFINITY};
    for (const Curve& curve : curves)
        for (const auto list : lists)
            for (const double value : curve.*list)
                if (std::isfinite(value))
                    extent = {std::min(extent.from, value), std::max(extent.to, value)};
    if (extent.from > extent.to)
        return {0, 1};
    const double margin = extent.from < extent.to ? 0 : extent.to == 0 ? 1 : std::abs(extent.to) / 10;
    return {extent.from - margin, extent.to + margin};
}

} // namespace

Chart::Chart(const QString& name, Unit x, Unit y, QWidget* parent)
    : QWidget(parent), m_private(std::make_unique<Private>(Private{new QCustomPlot(this)})) {
    setAccessibleName(name);
    setFocusPolicy(Qt::ClickFocus);
    setContextMenuPolicy(Qt::ActionsContextMenu);
    addSaveAction(*this, [this](QPaintDevice& device) { draw(device); });
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(&plot());

    m_private->decoration = new Decoration(&plot());
    plot().setFocusPolicy(Qt::NoFocus);
    plot().installEventFilter(this);
    setXUnit(x);
    setYUnit(y);
    setCurves({});
    restyle();
}

Chart::~Chart() {
    plot().removeEventFilter(this);
}

void Chart::setCurves(std::vector<Curve> curves) {
    Private& state = *m_private;
    for (const auto& [drawn, index] : state.drawnCurves | std::views::reverse)
        plot().removePlottable(drawn);
    state.drawnCurves.clear();
    bool named = false;
    for (std::size_t index = 0; index < curves.size(); ++index) {
        if (!curves[index].ink)
            curves[index].ink = [index] { return theme::series(index); };
        if (curves[index].style != Curve::Style::Bars)
            state.addGraph(curves[index], index);
        named |= !curves[index].name.isEmpty();
    }
    plot().axisRect()->setMinimumMargins({8, named ? fontMetrics().height() + 10 : 10, 24, 4});
    for (QCPAxis* axis : {plot().xAxis, plot().yAxis})
        axis->setVisible(!curves.empty() || state.decoration->emptyText.isEmpty());

    const Interval y = extentOf(curves, {&Curve::y, &Curve::low, &Curve::high});
    const double room = (y.to - y.from) * 0.08;
    const Interval x = extentOf(curves, {&Curve::x});
    const bool hasDots = std::ranges::count(curves, Curve::Style::Dots, &Curve::style) > 0;
    const double side = hasDots ? (x.to - x.from) * 0.02 : 0;
    setXRange({x.from - side, x.to + side});
    setYRange(plot().yAxis->scaleType() == QCPAxis::stLogarithmic ? Interval{y.from / 1.5, y.to * 1.5}
              : state.yUnit == Unit::Number                       ? Interval{y.from - room, y.to + room}
                                                                  : Interval{0, y.to * 1.08});
    state.decoration->curves = std::move(curves);
    state.colorCurves();
}

const std::vector<Curve>& Chart::curves() const {
    return m_private->decoration->curves;
}

void Chart::setXRange(Interval range) {
    plot().xAxis->setRange(range.from, range.to);
    repaintSoon();
}

void Chart::setYRange(Interval range) {
    plot().yAxis->setRange(range.from, range.to);
    repaintSoon();
}

Interval Chart::xRange() const {
    return {plot().xAxis->range().lower, plot().xAxis->range().upper};
}

void Chart::setAxisTitles(const QString& x, const QString& y) {
    plot().xAxis->setLabel(x);
    plot().yAxis->setLabel(y);
    repaintSoon();
}

void Chart::setXUnit(Unit unit, bool logarithmic) {
    setAxisUnit(*plot().xAxis, unit, logarithmic);
    plot().xAxis->setTickLabelRotation(0);
    repaintSoon();
}

void Chart::setYUnit(Unit unit, bool logarithmic) {
    m_private->yUnit = unit;
    setAxisUnit(*plot().yAxis, unit, logarithmic);
    repaintSoon();
}

void Chart::setCategories(const QStringList& names) {
    const auto ticker = QSharedPointer<QCPAxisTickerText>::create();
    int widest = 0;
    for (qsizetype index = 0; index < names.size(); ++index) {
        ticker->addTick(static_cast<double>(index), names[index]);
        widest = std::max(widest, fontMetrics().horizontalAdvance(names[index]));
    }
    plot().xAxis->setScaleType(QCPAxis::stLinear);
    plot().xAxis->setTicker(ticker);
    plot().xAxis->setTickLabelRotation((widest + 8) * names.size() > width() - 80 ? 40 : 0);
    setXRange({-0.5, static_cast<double>(names.size()) - 0.5});
}

void Chart::alignWith(Chart& other) {
    for (const Chart* chart : {this, &other}) {
        QCPAxisRect& area = *chart->plot().axisRect();
        area.setAutoMargins(QCP::msTop | QCP::msBottom);
        area.setMargins({fontMetrics().horizontalAdvance("1,000,000") + 14, 0, 24, 0});
    }
}

void Chart::setHeading(const QString& text) {
    m_private->decoration->heading = text;
    repaintSoon();
}

void Chart::setEmptyText(const QString& text) {
    m_private->decoration->emptyText = text;
    if (curves().empty())
        setCurves({});
}

void Chart::setLimit(std::optional<double> y, const QString& label) {
    m_private->decoration->limit = y;
    m_private->decoration->limitLabel = label;
    repaintSoon();
}

void Chart::setMarks(std::vector<double> xs) {
    m_private->decoration->marks = std::move(xs);
    repaintSoon();
}

void Chart::setSkips(std::vector<Interval> ranges) {
    m_private->decoration->skips = std::move(ranges);
    repaintSoon();
}

void Chart::setCursorAt(std::optional<double> x) {
    m_private->decoration->cursor = x;
    repaintSoon();
}

void Chart::setSelection(std::optional<Interval> range) {
    if (!m_private->dragging)
        m_private->decoration->selection = range;
    repaintSoon();
}

std::optional<Interval> Chart::selection() const {
    return m_private->decoration->selection;
}

void Chart::setSelectable(bool selectable) {
    m_private->selectable = selectable;
}

void Chart::setZoomBounds(std::optional<Interval> bounds) {
    m_private->zoomBounds = bounds;
}

void Chart::setDescriber(std::function<QString(double)> describe) {
    m_private->describe = std::move(describe);
}

QPoint Chart::positionOf(double x) const {
    return {qRound(plot().xAxis->coordToPixel(x)), plot().axisRect()->center().y()};
}

QWidget& Chart::canvas() const {
    return *m_private->plot;
}

QCustomPlot& Chart::plot() const {
    return *m_private->plot;
}

void Chart::save(const QString& path) {
    savePicture(path, size(), [this](QPaintDevice& device) { draw(device); });
}

void Chart::draw(QPaintDevice& device) {
    QCPPainter painter(&device);
    plot().toPainter(&painter, width(), height());
}

void Chart::repaintSoon() {
    plot().replot(QCustomPlot::rpQueuedReplot);
}

void Chart::restyle() {
    QFont small = font();
    small.setPointSizeF(small.pointSizeF() * 0.9);
    plot().setFont(small);
    plot().setBackground(palette().base());
    for (QCPAxis* axis : {plot().xAxis, plot().yAxis}) {
        axis->setBasePen(axis == plot().xAxis ? QPen(theme::muted()) : Qt::NoPen);
        axis->setTickPen(Qt::NoPen);
        axis->setSubTickPen(Qt::NoPen);
        axis->setTickLabelColor(theme::muted());
        axis->setTickLabelFont(small);
        axis->setLabelColor(theme::muted());
        axis->setLabelFont(small);
        axis->grid()->setPen(theme::tint(theme::line(), 0.6));
        axis->grid()->setZeroLinePen(Qt::NoPen);
    }
    m_private->colorCurves();
    repaintSoon();
}

void Chart::changeEvent(QEvent* event) {
    if (event->type() == QEvent::PaletteChange || event->type() == QEvent::FontChange)
        restyle();
    QWidget::changeEvent(event);
}

void Chart::keyPressEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Escape || !selection())
        return QWidget::keyPressEvent(event);
    setSelection(std::nullopt);
    emit selectionCleared();
}

void Chart::moveView(Interval range) {
    const Interval bounds = *m_private->zoomBounds;
    const double length = std::min(std::max(range.to - range.from, 8.0), bounds.to - bounds.from);
    const double from = std::max(std::min(range.from, bounds.to - length), bounds.from);
    setXRange({from, from + length});
    emit zoomed();
}

bool Chart::turnWheel(const QWheelEvent& event) {
    const double notches = (event.angleDelta().x() + event.angleDelta().y()) / 120.0;
    const auto [from, to] = xRange();
    if (event.modifiers() & Qt::ControlModifier) {
        const double anchor = m_private->xAt(event.position());
        const double factor = std::pow(0.7, notches);
        moveView({anchor + (from - anchor) * factor, anchor + (to - anchor) * factor});
    } else if (event.modifiers() & Qt::ShiftModifier || event.angleDelta().x() != 0) {
        const double shift = -notches * (to - from) / 10;
        moveView({from + shift, to + shift});
    } else {
        return false;
    }
    return true;
}

double Chart::distanceFromPointer(double x, double y) const {
    return QLineF(m_private->pointer, {plot().xAxis->coordToPixel(x), plot().yAxis->coordToPixel(y)})
        .length();
}

void Chart::movePointer(const QMouseEvent& event) {
    Private& state = *m_private;
    state.pointer = event.position();
    if (!state.pressedAt) {
        const bool inside = plot().axisRect()->rect().contains(event.pos()) && !curves().empty();
        if (state.describe)
            QToolTip::showText(event.globalPosition().toPoint(),
                               inside ? state.describe(state.xAt(event.position())) : QString(), this);
    } else if (event.buttons() & Qt::MiddleButton && state.zoomBounds) {
        const double shift =
            state.xAt(*std::exchange(state.pressedAt, event.position())) - state.xAt(event.position());
        moveView({xRange().from + shift, xRange().to + shift});
    } else if (event.buttons() & Qt::LeftButton && state.selectable) {
        state.dragging |= std::abs(event.position().x() - state.pressedAt->x()) > 3;
        const double start = state.xAt(*state.pressedAt);
        const double end = state.xAt(event.position());
        if (state.dragging)
            state.decoration->selection = {std::min(start, end), std::max(start, end)};
        repaintSoon();
    }
}

void Chart::releasePointer(const QMouseEvent& event) {
    m_private->pointer = event.position();
    const bool pressed = std::exchange(m_private->pressedAt, std::nullopt).has_value();
    if (std::exchange(m_private->dragging, false))
        emit selected(selection()->from, selection()->to);
    else if (pressed && event.button() == Qt::LeftButton)
        emit clicked(m_private->xAt(event.position()));
}

bool Chart::eventFilter(QObject* watched, QEvent* event) {
    const auto* mouse = dynamic_cast<const QMouseEvent*>(event);
    if (event->type() == QEvent::Wheel)
        return m_private->zoomBounds && turnWheel(static_cast<const QWheelEvent&>(*event));
    if (event->type() == QEvent::MouseButtonPress && mouse->button() != Qt::RightButton && !curves().empty())
        m_private->pressedAt = mouse->position();
    else if (event->type() == QEvent::MouseMove)
        movePointer(*mouse);
    else if (event->type() == QEvent::MouseButtonRelease)
        releasePointer(*mouse);
    return QWidget::eventFilter(watched, event);
}

} // namespace clscope::ui
