#include "ui/state/theme.h"

#include <QApplication>
#include <QFontDatabase>
#include <QPainter>
#include <QPalette>

namespace clscope::ui::theme {
using findings::Severity;

namespace {

struct Hue {
    QRgb light;
    QRgb dark;

    operator QColor() const { return isDark() ? dark : light; }
};

constexpr Hue blue{0x0072b2, 0x4c9fe0}, sky{0x56b4e9, 0x8fd0f5}, green{0x009e73, 0x2fbf94},
    orange{0xe69f00, 0xe8ab2e}, pink{0xcc79a7, 0xdb92bb}, indigo{0x5544aa, 0x9488e8},
    olive{0x999933, 0xb8b84d}, wine{0x882255, 0xc2568c}, teal{0x44aa99, 0x7ad1c3}, sand{0xc9b458, 0xddcc77},
    slate{0x66758a, 0x93a1b5}, grey{0xa3a9b1, 0x6f7680};

struct Shades {
    QRgb window, base, alternate, button, text, faint, highlight, link;
};

QPalette paletteOf(const Shades& shades) {
    QPalette palette(QColor(shades.button), QColor(shades.window));
    for (const auto role :
         {QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}) {
        palette.setColor(role, shades.text);
        palette.setColor(QPalette::Disabled, role, shades.faint);
    }
    palette.setColor(QPalette::Base, shades.base);
    palette.setColor(QPalette::ToolTipBase, shades.base);
    palette.setColor(QPalette::AlternateBase, shades.alternate);
    palette.setColor(QPalette::PlaceholderText, shades.faint);
    palette.setColor(QPalette::Highlight, shades.highlight);
    palette.setColor(QPalette::HighlightedText, Qt::white);
    palette.setColor(QPalette::Link, shades.link);
    palette.setColor(QPalette::LinkVisited, shades.link);
    return palette;
}

/// Drawn on a 16-unit square, at enough pixels for any screen. Tables ask for the same few over and over.
QIcon drawnIcon(const QColor& color, int shape, void (*draw)(QPainter&, int shape)) {
    static QHash<std::pair<QRgb, int>, QIcon> icons;
    QIcon& icon = icons[{color.rgba(), shape}];
    if (!icon.isNull())
        return icon;
    for (const int scale : {1, 2, 4}) {
        QPixmap pixmap(16 * scale, 16 * scale);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.scale(scale, scale);
        painter.setPen(Qt::NoPen);
        painter.setBrush(color);
        draw(painter, shape);
        painter.end();
        icon.addPixmap(pixmap);
        icon.addPixmap(pixmap, QIcon::Selected);
    }
    return icon;
}

void drawSeverity(QPainter& painter, int shape) {
    const auto severity = static_cast<Severity>(shape);
    if (severity == Severity::Warning)
        painter.drawPolygon(QPolygonF({{8, 0.8}, {15.6, 14.6}, {0.4, 14.6}}));
    else
        painter.drawEllipse(QRectF(1, 1, 14, 14));
    painter.setPen(QPen(textOn(painter.brush().color()), 1.8, Qt::SolidLine, Qt::RoundCap));
    if (severity == Severity::Error)
        painter.drawLines(QList<QLineF>{{5.4, 5.4, 10.6, 10.6}, {10.6, 5.4, 5.4, 10.6}});
    else if (severity == Severity::Warning)
        painter.drawLines(QList<QLineF>{{8, 5.8, 8, 9.4}, {8, 12.2, 8, 12.3}});
    else
        painter.drawLines(QList<QLineF>{{8, 4.6, 8, 4.7}, {8, 7.6, 8, 11.4}});
}

} // namespace

void apply(Scheme scheme) {
    constexpr Shades light{0xf3f4f6, 0xffffff, 0xf7f8fa, 0xf6f7f9, 0x1c2128, 0x8c939d, 0x2b6fc4, 0x0b62c4};
    constexpr Shades dark{0x26292e, 0x1b1d21, 0x212328, 0x34383f, 0xe2e5e9, 0x7b828c, 0x2f65ad, 0x74b4f8};
    static const QPalette system = QApplication::palette();
    QApplication::setPalette(scheme == Scheme::System ? system
                                                      : paletteOf(scheme == Scheme::Dark ? dark : light));
}

bool isDark() {
    return QApplication::palette().color(QPalette::Base).lightness() < 128;
}

// These switches have no default, so that the compiler asks for the colour of a new kind.

QColor colorOf(api::ObjectKind kind) {
    using enum api::ObjectKind;
    switch (kind) {
    case Platform: break;
    case Device: return slate;
    case Context: return indigo;
    case Queue: return olive;
    case Buffer: return blue;
    case Image: return sky;
    case Pipe: return teal;
    case Svm: return wine;
    case Sampler: return sand;
    case Program: return pink;
    case Kernel: return green;
    case Event: return orange;
    case CommandBuffer: return teal;
    case Semaphore: return sand;
    }
    return grey;
}

QColor colorOf(api::CommandKind kind) {
    using enum api::CommandKind;
    switch (kind) {
    case Kernel:
    case NativeKernel: return green;
    case Read: return sky;
    case Write: return blue;
    case Copy: return indigo;
    case Fill: return sand;
    case Map:
    case Unmap: return pink;
    case Migrate: return olive;
    case CommandBuffer: return teal;
    case None:
    case Marker:
    case Barrier:
    case Free:
    case Acquire:
    case Signal:
    case Wait:
    case Release: break;
    }
    return grey;
}

QColor colorOf(api::Role role) {
    using enum api::Role;
    switch (role) {
    case Query: break;
    case Create: return blue;
    case Retain: return sky;
    case Release: return indigo;
    case Record:
    case Enqueue: return teal;
    case Wait: return sand;
    case Build: return pink;
    case Change: return slate;
    case Callback: return olive;
    }
    return grey;
}

QColor colorOf(Severity severity) {
    switch (severity) {
    case Severity::Note: break;
    case Severity::Warning: return Hue{0xa66a00, 0xf0b53d};
    case Severity::Error: return Hue{0xc9331c, 0xff7a63};
    }
    return Hue{0x3b6fb0, 0x7fb0ea};
}

QColor series(std::size_t index) {
    constexpr std::array hues{blue, orange, green, pink, sky, indigo, olive, wine};
    return hues[index % hues.size()];
}

QColor good() {
    return Hue{0x007a59, 0x3fcfa3};
}

QColor accent() {
    return Hue{0x0b62c4, 0x74b4f8};
}

QColor selection() {
    return tint(QApplication::palette().color(QPalette::Highlight), isDark() ? 0.45 : 0.2);
}

QColor muted() {
    return tint(QApplication::palette().color(QPalette::Text), 0.62);
}

QColor line() {
    return tint(QApplication::palette().color(QPalette::Text), 0.16);
}

QColor textOn(const QColor& background) {
    return qGray(background.rgb()) > 140 ? QColor(0x15181c) : QColor(Qt::white);
}

QColor tint(const QColor& color, double amount) {
    const QColor base = QApplication::palette().color(QPalette::Base);
    const auto mix = [amount](int from, int to) { return qRound(from + (to - from) * amount); };
    return {mix(base.red(), color.red()), mix(base.green(), color.green()), mix(base.blue(), color.blue())};
}

QFont monospace() {
    QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
    font.setStyleHint(QFont::Monospace);
    font.setPointSizeF(QApplication::font().pointSizeF());
    return font;
}

QIcon swatch(const QColor& color) {
    return drawnIcon(color, -1,
                     [](QPainter& painter, int) { painter.drawRoundedRect(QRectF(3, 3, 10, 10), 2, 2); });
}

QIcon iconOf(Severity severity) {
    return drawnIcon(colorOf(severity), static_cast<int>(severity), drawSeverity);
}

} // namespace clscope::ui::theme
