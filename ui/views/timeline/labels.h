#pragma once

#include <QHash>
#include <QPainter>
#include <QStaticText>

namespace clscope::ui::timeline {

/// Draws short texts in one font. Shaping text costs more than all else in a frame, so it is done once for
/// each text, and widths come from a table.
class Labels {
public:
    explicit Labels(const QFont& font);

    const QFont& font() const { return m_font; }
    double widthOf(const QString& text) const;

    /// Draws the first of `texts` that fits `place`, centred vertically. If none does, the last is cut short.
    void draw(QPainter& painter, const QRectF& place, const QColor& color,
              std::initializer_list<QString> texts, Qt::Alignment alignment = Qt::AlignLeft);

private:
    double advanceOf(QChar letter) const;
    QString shortened(const QString& text, double width) const;

    QFont m_font;
    QFontMetricsF m_metrics;
    std::array<double, 256> m_advances{};
    QHash<QString, QStaticText> m_shaped;
};

} // namespace clscope::ui::timeline
