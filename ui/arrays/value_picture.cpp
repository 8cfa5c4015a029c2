#include "ui/arrays/value_picture.h"

#include "ui/charts/picture.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include <bit>

namespace clscope::ui {
namespace {

constexpr QRgb notFiniteColor = 0xffff00ff;

/// From dark blue through green to yellow, rising steadily in lightness.
QRgb heatColor(double share) {
    static const std::array<QRgb, 256> colors = [] {
        constexpr std::array<std::array<double, 3>, 5> stops{
            {{68, 1, 84}, {59, 82, 139}, {33, 145, 140}, {94, 201, 98}, {253, 231, 37}}};
        std::array<QRgb, 256> blended{};
        for (std::size_t index = 0; index < blended.size(); ++index) {
            const auto channel = [&](int which) {
                return static_cast<int>(
                    std::lerp(stops[index / 64][which], stops[index / 64 + 1][which], index % 64 / 64.0));
            };
            blended[index] = qRgb(channel(0), channel(1), channel(2));
        }
        return blended;
    }();
    return colors[static_cast<std::size_t>(share * 255)];
}

/// Elements without rows of their own are folded into a square.
data::PictureLayout foldedLayoutOf(const data::Array& array) {
    if (const std::optional<data::PictureLayout> layout = data::pictureLayoutOf(array))
        return *layout;
    const std::uint64_t width = array.shape.size() > 1
                                    ? array.shape.back()
                                    : std::bit_ceil(static_cast<std::uint64_t>(std::sqrt(array.elements())));
    return {width, (array.elements() + width - 1) / width, array.type.width};
}

/// An image's black and white are those of its type, as long as its values keep to them.
data::Extremes imageRangeOf(data::Scalar scalar, data::Extremes range) {
    const double white = scalar == data::Scalar::UChar                  ? 255
                         : scalar == data::Scalar::UShort               ? 65535
                         : data::isFloating(scalar) && range.high < 1.5 ? 1
                                                                        : 255;
    return range.low >= 0 && range.high <= white * 1.5 ? data::Extremes{0, white} : range;
}

} // namespace

ValuePicture::ValuePicture(QWidget* parent) : QWidget(parent) {
    setMouseTracking(true);
    setAccessibleName("Buffer picture");
    addAction(addSaveAction(*this, [this](QPaintDevice& device) { draw(device); }));
    setContextMenuPolicy(Qt::ActionsContextMenu);
}

void ValuePicture::show(data::Samples samples, data::Extremes range, bool asHeatMap, const ColourScale& scale,
                        const PixelFormat& format) {
    m_samples = std::move(samples);
    m_asHeatMap = asHeatMap;
    update();
    if (!m_samples.array)
        return;
    arrange(format);
    m_range = m_isPacked                         ? data::Extremes{0, 255}
              : asHeatMap || m_samples.reference ? range
                                                 : imageRangeOf(m_samples.array->type.scalar, range);
    m_range = {scale.low.value_or(m_range.low), scale.high.value_or(m_range.high)};
    m_isLogarithmic = scale.isLogarithmic && m_range.high > 0;
    if (m_isLogarithmic && m_range.low <= 0) // No whole number lies between zero and one.
        m_range.low = data::isFloating(m_samples.array->type.scalar) ? m_range.high * 1e-6 : 0.5;
}

void ValuePicture::arrange(const PixelFormat& format) {
    const data::Array& array = *m_samples.array;
    const data::PictureLayout before = std::exchange(m_layout, foldedLayoutOf(array));
    m_rowValues = m_layout.width * m_layout.channels;
    m_order = format.order.isEmpty() && m_layout.channels > 4 && !m_asHeatMap ? "RGB" : format.order;
    m_isPacked = m_layout.channels == 1 && m_order.size() == 4 && !m_samples.reference &&
                 bytesOf(array.type.scalar) == 4 && !data::isFloating(array.type.scalar);
    if (m_layout.channels == 1 && !m_order.isEmpty() && !m_isPacked)
        m_layout.channels = static_cast<int>(m_order.size());
    if (format.width > 0)
        m_rowValues = std::min<std::uint64_t>(format.width * m_layout.channels, array.values());
    m_rowValues = std::max<std::uint64_t>(m_rowValues, m_layout.channels);
    m_layout.width = m_rowValues / m_layout.channels;
    m_layout.height = (array.values() + m_rowValues - 1) / m_rowValues;
    if (before.width != m_layout.width || before.height != m_layout.height ||
        before.channels != m_layout.channels) {
        m_current.reset();
        mouseDoubleClickEvent(nullptr);
    }
}

QPoint ValuePicture::pixelOf(std::size_t value) const {
    return {static_cast<int>(value % m_rowValues / m_layout.channels), static_cast<int>(value / m_rowValues)};
}

void ValuePicture::goTo(std::size_t value) {
    if (!m_samples.array)
        return;
    const QPointF centre = pixelOf(value) + QPointF(0.5, 0.5);
    m_current = firstValueOf(centre);
    if (m_zoom > 1)
        m_centre = centre;
    update();
    if (onChoice)
        onChoice();
}

double ValuePicture::shareOf(double value) const {
    const double share = m_isLogarithmic
                             ? std::log(value / m_range.low) / std::log(m_range.high / m_range.low)
                             : (value - m_range.low) / (m_range.high - m_range.low);
    return share > 0 ? std::min(share, 1.0) : 0;
}

QString ValuePicture::describe(std::size_t value) const {
    QStringList channels;
    for (int channel = 0; channel < m_layout.channels; ++channel)
        channels << (m_samples.reference ? numberText(m_samples[value + channel], 7)
                                         : qt(data::formatNumber(m_samples.array->type.scalar,
                                                                 (*m_samples.array)[value + channel])));
    if (m_order.size() == channels.size())
        for (qsizetype channel = 0; channel < channels.size(); ++channel)
            channels[channel].prepend(m_order[channel] + ' ');
    return qt(m_samples.array->positionOf(value)).section('.', 0, 0) + " = " + channels.join(", ");
}

void ValuePicture::drawChoice(QPainter& painter) const {
    if (!m_current || *m_current >= m_samples.size())
        return;
    const QPointF centre =
        (pixelOf(*m_current) + QPointF(0.5, 0.5) - m_centre) * scale() + QRectF(pictureArea()).center();
    const double reach = std::max(scale() / 2, 4.0);
    painter.setClipRect(pictureArea());
    for (const auto& [colour, width] : {std::pair(Qt::black, 4), {Qt::white, 2}}) {
        painter.setPen(QPen(colour, width));
        painter.drawRect(QRectF(centre - QPointF(reach, reach), centre + QPointF(reach, reach)));
    }
    const QString text = describe(*m_current);
    const QRect label = fontMetrics().boundingRect(text).adjusted(-6, -2, 6, 2);
    const QRect place({4, 4}, label.size());
    painter.fillRect(place, palette().color(QPalette::Base));
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(place, Qt::AlignCenter, text);
}

QRect ValuePicture::pictureArea() const {
    return rect().adjusted(0, 0, 0, m_asHeatMap ? -fontMetrics().height() - 8 : 0);
}

double ValuePicture::scale() const {
    const QRect area = pictureArea();
    return m_zoom * std::min(area.width() / static_cast<double>(m_layout.width),
                             area.height() / static_cast<double>(m_layout.height));
}

QPointF ValuePicture::elementAt(QPointF point) const {
    return m_centre + (point - QRectF(pictureArea()).center()) / scale();
}

std::optional<std::size_t> ValuePicture::firstValueOf(QPointF element) const {
    if (!(element.x() >= 0 && element.y() >= 0 && element.x() < m_layout.width &&
          element.y() < m_layout.height))
        return std::nullopt;
    const std::size_t value = static_cast<std::size_t>(element.y()) * m_rowValues +
                              static_cast<std::size_t>(element.x()) * m_layout.channels;
    return value + m_layout.channels <= m_samples.size() ? std::optional(value) : std::nullopt;
}

QRgb ValuePicture::colorAt(std::size_t value) const {
    std::array<double, 16> storage{};
    const std::span channels(storage.data(), m_layout.channels);
    m_samples.read(value, channels);
    if (!std::ranges::all_of(channels, [](double channel) { return std::isfinite(channel); }))
        return notFiniteColor;
    if (m_asHeatMap) // Any channel's difference counts; of plain values, the first stands for the element.
        return heatColor(
            shareOf(m_samples.reference
                        ? std::ranges::max(channels, {}, [](double channel) { return std::abs(channel); })
                        : channels[0]));
    const auto level = [&](char colour) {
        const qsizetype index = std::max<qsizetype>(m_order.indexOf(QLatin1Char(colour)), 0);
        return qRound(
            255 * shareOf(m_isPacked
                              ? static_cast<double>(static_cast<std::int64_t>(channels[0]) >> 8 * index & 255)
                              : channels[std::min<std::size_t>(index, channels.size() - 1)]));
    };
    return qRgb(level('R'), level('G'), level('B'));
}

void ValuePicture::draw(QPaintDevice& device) const {
    QPainter painter(&device);
    const QColor paper = palette().color(QPalette::Base);
    painter.fillRect(rect(), paper);
    if (!m_samples.array || pictureArea().isEmpty())
        return;
    const double density = devicePixelRatioF();
    QImage image(pictureArea().size() * density, QImage::Format_RGB32);
    image.setDevicePixelRatio(density);
    const QPointF corner = elementAt({0, 0});
    const double elementsPerPixel = 1 / (scale() * density);
    for (int y = 0; y < image.height(); ++y) {
        auto* pixels = reinterpret_cast<QRgb*>(image.scanLine(y));
        for (int x = 0; x < image.width(); ++x) {
            const std::optional<std::size_t> value =
                firstValueOf(corner + QPointF(x + 0.5, y + 0.5) * elementsPerPixel);
            pixels[x] = value ? colorAt(*value) : paper.rgb();
        }
    }
    painter.drawImage(0, 0, image);
    if (m_asHeatMap && !m_range.empty())
        drawLegend(painter);
}

void ValuePicture::drawLegend(QPainter& painter) const {
    const QRect strip(6, pictureArea().bottom() + 5, width() - 12, fontMetrics().height());
    const QRect bar(strip.left() + strip.width() / 4, strip.center().y() - 4, strip.width() / 2, 9);
    for (int x = 0; x < bar.width(); ++x)
        painter.fillRect(bar.left() + x, bar.top(), 1, bar.height(),
                         QColor(heatColor(x / static_cast<double>(bar.width()))));
    painter.setPen(theme::muted());
    painter.setFont(font());
    painter.drawText(QRect(strip.topLeft(), QPoint(bar.left() - 6, strip.bottom())), Qt::AlignRight,
                     numberText(m_range.low, 5));
    painter.drawText(QRect(QPoint(bar.right() + 6, strip.top()), strip.bottomRight()), Qt::AlignLeft,
                     numberText(m_range.high, 5) + (m_isLogarithmic ? ", logarithmic" : "") +
                         (m_layout.channels > 1 && !m_samples.reference ? " in .s0" : ""));
}

void ValuePicture::paintEvent(QPaintEvent* /*event*/) {
    draw(*this);
    QPainter painter(this);
    if (m_samples.array)
        drawChoice(painter);
}

void ValuePicture::wheelEvent(QWheelEvent* event) {
    const QPointF fromCentre = event->position() - QRectF(pictureArea()).center();
    const double before = scale();
    m_zoom = std::clamp(m_zoom * std::pow(1.002, event->angleDelta().y()), 1.0,
                        std::max(1.0, 64 * m_zoom / before));
    m_centre += fromCentre / before - fromCentre / scale();
    update();
}

void ValuePicture::mousePressEvent(QMouseEvent* event) {
    m_dragged = event->position();
    m_current = m_samples.array ? firstValueOf(elementAt(m_dragged)) : std::nullopt;
    update();
    if (onChoice)
        onChoice();
}

void ValuePicture::mouseMoveEvent(QMouseEvent* event) {
    if (!m_samples.array)
        return;
    if (event->buttons() & Qt::LeftButton) {
        m_centre -= (event->position() - std::exchange(m_dragged, event->position())) / scale();
        return update();
    }
    const std::optional<std::size_t> value = firstValueOf(elementAt(event->position()));
    QToolTip::showText(event->globalPosition().toPoint(), value ? describe(*value) : "", this);
}

void ValuePicture::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    m_zoom = 1;
    m_centre = QPointF(m_layout.width, m_layout.height) / 2;
    update();
}

} // namespace clscope::ui
