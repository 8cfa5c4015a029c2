#pragma once

#include "ui/charts/chart.h"
#include "ui/charts/marks.h"
#include "ui/state/theme.h"

#include <qcustomplot.h>

/// What Chart adds to QCustomPlot. Only chart.cpp includes this: QCustomPlot's header takes seconds to parse.
namespace clscope::ui {

class UnitTicker : public QCPAxisTicker {
public:
    UnitTicker(const QCPAxis& axis, Unit unit, bool logarithmic)
        : m_axis(axis), m_unit(unit), m_logarithmic(logarithmic) {}

protected:
    double getTickStep(const QCPRange& range) override {
        return m_step = tickStep(m_unit, range.size() / room());
    }
    int getSubTickCount(double) override { return 0; }
    QString getTickLabel(double tick, const QLocale&, QChar, int) override {
        return tickLabel(m_unit, tick, m_logarithmic ? tick : m_step);
    }
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        if (!m_logarithmic || range.lower <= 0)
            return QCPAxisTicker::createTickVector(step, range);
        if (m_unit == Unit::TimeRatio)
            return ratioTicks(range.lower, range.upper, room());
        const bool everyRoundNumber = 3 * std::log10(range.upper / range.lower) <= room();
        QVector<double> ticks{everyRoundNumber ? tickStep(m_unit, range.lower)
                                               : std::pow(10, std::ceil(std::log10(range.lower)))};
        const double decades = std::max(std::floor(std::log10(range.upper / range.lower)), 1.0);
        const double factor = std::pow(10, std::ceil(decades / room()));
        while (ticks.back() < range.upper)
            ticks.append(everyRoundNumber ? tickStep(m_unit, ticks.back() * 1.01) : ticks.back() * factor);
        return ticks;
    }

private:
    /// How many labels fit.
    double room() const {
        const QRect whole = m_axis.parentPlot()->viewport();
        return std::max(2.0, m_axis.orientation() == Qt::Horizontal ? whole.width() / 85.0
                                                                    : (whole.height() - 50) / 26.0);
    }

    const QCPAxis& m_axis;
    Unit m_unit;
    bool m_logarithmic;
    double m_step = 1;
};

/// A chart's content, and the painter of the parts that are no QCustomPlot graph.
class Decoration : public QCPLayerable {
public:
    explicit Decoration(QCustomPlot* plot) : QCPLayerable(plot, "axes") {}

    std::vector<Curve> curves;
    QString heading;
    QString emptyText;
    std::optional<double> limit;
    QString limitLabel;
    std::vector<double> marks;
    std::vector<Interval> skips;
    std::optional<double> cursor;
    std::optional<Interval> selection;

protected:
    void applyDefaultAntialiasingHint(QCPPainter*) const override {}

    void draw(QCPPainter* painter) override {
        const QRectF area = mParentPlot->axisRect()->rect();
        painter->setFont(mParentPlot->font());
        painter->setPen(theme::muted());
        if (curves.empty())
            return painter->drawText(area, Qt::AlignCenter | Qt::TextWordWrap, emptyText);
        drawLegend(*painter, area);
        for (const double mark : marks)
            if (const double x = xOf(mark); x >= area.left() && x <= area.right())
                drawFailureMark(*painter, {x, area.top() + 7});

        painter->setClipRect(area);
        for (const Curve& curve : curves)
            if (curve.style == Curve::Style::Bars)
                drawBars(*painter, curve, area);
        drawLabels(*painter, area);
        for (const Interval skip : skips)
            drawSkip(*painter,
                     QRectF(xOf(skip.from), area.top(), xOf(skip.to) - xOf(skip.from), area.height()));
        if (limit)
            drawLimit(*painter, area);
        if (selection)
            drawRange(*painter, xOf(selection->from), xOf(selection->to), area);
        if (cursor)
            painter->fillRect(QRectF(xOf(*cursor), area.top(), 1, area.height()), theme::accent());
    }

private:
    double xOf(double x) const { return std::clamp(mParentPlot->xAxis->coordToPixel(x), -1e5, 1e5); }

    void drawLegend(QPainter& painter, const QRectF& area) const {
        QRectF place(area.left(), 0, area.width(), area.top() - 2);
        const auto write = [&](const QString& text, const QColor& color) {
            painter.setPen(color);
            painter.drawText(place, Qt::AlignVCenter, text);
            place.adjust(painter.fontMetrics().horizontalAdvance(text) + 16, 0, 0, 0);
        };
        if (!heading.isEmpty())
            write(heading, mParentPlot->palette().color(QPalette::Text));
        for (const Curve& curve : curves) {
            if (curve.name.isEmpty())
                continue;
            painter.fillRect(QRectF(place.left(), place.center().y() - 4, 9, 9), curve.ink());
            place.adjust(14, 0, 0, 0);
            write(curve.name, theme::muted());
        }
        if (limit && *limit > mParentPlot->yAxis->range().upper)
            painter.drawText(
                place, Qt::AlignVCenter | Qt::AlignRight,
                painter.fontMetrics().elidedText("↑ " + limitLabel, Qt::ElideRight, qRound(place.width())));
    }

    void drawBars(QPainter& painter, const Curve& curve, const QRectF& area) const {
        for (qsizetype bar = 0; bar < curve.y.size() && bar + 1 < curve.x.size(); ++bar) {
            if (curve.y[bar] <= 0)
                continue;
            const int left = qRound(xOf(curve.x[bar]));
            const int width = qRound(xOf(curve.x[bar + 1])) - left;
            // One outlier beside a million ordinary values must still show.
            const double top = std::min(mParentPlot->yAxis->coordToPixel(curve.y[bar]), area.bottom() - 3);
            painter.fillRect(QRectF(left, top, std::max(1, width - (width > 3)), area.bottom() - top),
                             curve.ink());
        }
    }

    void drawLabels(QPainter& painter, const QRectF& area) const {
        constexpr double gap = 7;
        QRegion taken;
        painter.setPen(mParentPlot->palette().color(QPalette::Text));
        for (const Curve& curve : curves) {
            for (qsizetype point = 0; point < std::min({curve.labels.size(), curve.x.size(), curve.y.size()});
                 ++point) {
                const QPointF at(xOf(curve.x[point]), mParentPlot->yAxis->coordToPixel(curve.y[point]));
                const QSizeF size = painter.fontMetrics().size(0, curve.labels[point]);
                const double width = size.width(), height = size.height();
                for (const QPointF corner : {QPointF(gap, -height / 2),
                                             {-gap - width, -height / 2},
                                             {-width / 2, -gap - height},
                                             {-width / 2, gap}}) {
                    const QRectF place(at + corner, size);
                    if (!area.contains(place) || taken.intersects(place.toRect()))
                        continue;
                    painter.drawText(place, Qt::AlignCenter, curve.labels[point]);
                    taken += place.toRect();
                    break;
                }
            }
        }
    }

    void drawLimit(QPainter& painter, const QRectF& area) const {
        const double y = mParentPlot->yAxis->coordToPixel(*limit);
        if (y < area.top())
            return;
        painter.setPen(QPen(theme::colorOf(findings::Severity::Error), 1, Qt::DashLine));
        painter.drawLine(QLineF(area.left(), y, area.right(), y));
        painter.drawText(QRectF(area.left(), y + 2, area.width() - 4, 20), Qt::AlignRight, limitLabel);
    }
};

} // namespace clscope::ui
