#pragma once

#include "core/data/formats.h"
#include "core/data/statistics.h"
#include "ui/arrays/colour_range.h"
#include "ui/arrays/pixel_choice.h"

#include <QWidget>
#include <functional>
#include <optional>

namespace clscope::ui {

/// A buffer as a heat map or as an image. It reads one element for each pixel on the screen, whatever the
/// buffer's size. The wheel zooms, a drag pans, and a double click fits.
class ValuePicture : public QWidget {
public:
    explicit ValuePicture(QWidget* parent = nullptr);

    void show(data::Samples samples, data::Extremes range, bool asHeatMap, const ColourScale& scale = {},
              const PixelFormat& format = {});
    /// The values of the lowest and the highest colour.
    data::Extremes range() const { return m_range; }
    /// The first value of the pixel that was clicked.
    std::optional<std::size_t> current() const { return m_current; }
    int channels() const { return m_layout.channels; }
    /// Chooses the pixel of a value, and brings it into view.
    void goTo(std::size_t value);

    std::function<void()> onChoice; ///< May be unset.

protected:
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

private:
    void draw(QPaintDevice& device) const;
    void drawLegend(QPainter& painter) const;
    void arrange(const PixelFormat& format);
    QPoint pixelOf(std::size_t value) const;
    QRect pictureArea() const;
    double scale() const;
    /// The column and row under a point, which may be outside the array.
    QPointF elementAt(QPointF point) const;
    std::optional<std::size_t> firstValueOf(QPointF element) const;
    double shareOf(double value) const;
    QString describe(std::size_t value) const;
    void drawChoice(QPainter& painter) const;
    QRgb colorAt(std::size_t value) const;

    data::Samples m_samples;
    data::PictureLayout m_layout;
    std::uint64_t m_rowValues = 1; ///< A row may end in values that make no whole pixel.
    QString m_order;
    bool m_isPacked = false; ///< One 32-bit value holds the four channels.
    data::Extremes m_range;
    bool m_isLogarithmic = false;
    std::optional<std::size_t> m_current;
    bool m_asHeatMap = true;
    double m_zoom = 1;
    QPointF m_centre; ///< In elements.
    QPointF m_dragged;
};

} // namespace clscope::ui
