#pragma once

#include "ui/charts/ticks.h"

#include <QWidget>

#include <functional>
#include <optional>

class QCustomPlot;

namespace clscope::ui {

/// A colour that is asked for anew when the window turns light or dark: `theme::accent`, or a lambda.
using Ink = std::function<QColor()>;

struct Interval {
    double from = 0;
    double to = 0;

    bool operator==(const Interval&) const = default;
};

struct Curve {
    enum class Style : std::uint8_t {
        Line,
        Points, ///< With whiskers from `low` to `high`, when those are given.
        Dots,   ///< Small points, for many.
        Steps,  ///< Each value holds until the next x.
        Area,   ///< Steps, filled.
        Bars    ///< Bar i reaches from x[i] to x[i + 1], so there is one more x than y.
    };

    QString name; ///< Curves with a name are in the legend.
    Ink ink;      ///< By default, the theme's series in turn.
    Style style = Style::Line;
    QList<double> x, y, low, high;
    QStringList labels; ///< Written beside the points, as far as there is room.
};

/// A themed QCustomPlot of data that is already cut down to about its width in pixels. Its context menu
/// saves it. The setters only schedule a repaint.
class Chart : public QWidget {
    Q_OBJECT
public:
    Chart(const QString& name, Unit x, Unit y, QWidget* parent = nullptr);
    ~Chart() override;

    /// Also fits the axes to them; y starts at zero unless it is a plain Number.
    void setCurves(std::vector<Curve> curves);
    const std::vector<Curve>& curves() const;
    void setXRange(Interval range);
    void setYRange(Interval range);
    Interval xRange() const;
    void setAxisTitles(const QString& x, const QString& y);
    void setXUnit(Unit unit, bool logarithmic = false);
    void setYUnit(Unit unit, bool logarithmic = false);
    /// Names x = 0, 1, 2, ...
    void setCategories(const QStringList& names);
    /// Makes the plots of two charts, one above the other, start and end at the same pixel.
    void alignWith(Chart& other);

    /// Shown before the legend.
    void setHeading(const QString& text);
    /// Shown in the middle while there are no curves.
    void setEmptyText(const QString& text);
    /// A dashed line. One above the y range is named in the corner.
    void setLimit(std::optional<double> y, const QString& label = {});
    /// Failures, as triangles on the top edge.
    void setMarks(std::vector<double> xs);
    /// Ranges of x of which little is known, as hatching.
    void setSkips(std::vector<Interval> ranges);
    void setCursorAt(std::optional<double> x);
    void setSelection(std::optional<Interval> range);
    std::optional<Interval> selection() const;
    /// Lets a drag select a range of x.
    void setSelectable(bool selectable);
    /// Lets Ctrl+wheel zoom, and Shift+wheel or a drag with the middle button pan, within `bounds`.
    void setZoomBounds(std::optional<Interval> bounds);
    /// Gives the rich-text tooltip for an x.
    void setDescriber(std::function<QString(double)> describe);

    /// Where an x is, half way up the plot, in the coordinates of canvas().
    QPoint positionOf(double x) const;
    /// How many pixels a point is from where the pointer last moved or clicked.
    double distanceFromPointer(double x, double y) const;
    QWidget& canvas() const;
    /// For what this class does not cover, such as a colour map. Include <qcustomplot.h> to use it.
    QCustomPlot& plot() const;

    /// As PDF when `path` ends in .pdf, else as PNG. Throws Error.
    void save(const QString& path);

    QSize sizeHint() const override { return {480, 220}; }
    QSize minimumSizeHint() const override { return {160, 90}; }

signals:
    void clicked(double x);
    void selected(double from, double to);
    void selectionCleared(); ///< By Esc.
    void zoomed();           ///< The user changed xRange().

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void changeEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    struct Private;

    void restyle();
    void repaintSoon();
    void draw(QPaintDevice& device);
    void moveView(Interval range);
    bool turnWheel(const QWheelEvent& event);
    void movePointer(const QMouseEvent& event);
    void releasePointer(const QMouseEvent& event);

    std::unique_ptr<Private> m_private;
};

} // namespace clscope::ui
