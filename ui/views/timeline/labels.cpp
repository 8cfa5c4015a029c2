#include "ui/views/timeline/labels.h"

namespace clscope::ui::timeline {

Labels::Labels(const QFont& font) : m_font(font), m_metrics(font) {
    for (std::size_t code = ' '; code < m_advances.size(); ++code)
        m_advances[code] = m_metrics.horizontalAdvance(QChar(static_cast<char16_t>(code)));
}

double Labels::advanceOf(QChar letter) const {
    return letter.unicode() < m_advances.size() ? m_advances[letter.unicode()]
                                                : m_metrics.horizontalAdvance(letter);
}

double Labels::widthOf(const QString& text) const {
    double width = 0;
    for (const QChar letter : text)
        width += advanceOf(letter);
    return width;
}

/// Empty when too little of it would be left to read.
QString Labels::shortened(const QString& text, double width) const {
    constexpr qsizetype fewestLetters = 3;
    width -= advanceOf(u'…');
    qsizetype kept = 0;
    for (; kept < text.size() && width >= advanceOf(text[kept]); ++kept)
        width -= advanceOf(text[kept]);
    return kept < fewestLetters ? QString() : text.left(kept) + u'…';
}

void Labels::draw(QPainter& painter, const QRectF& place, const QColor& color,
                  std::initializer_list<QString> texts, Qt::Alignment alignment) {
    constexpr qsizetype mostShaped = 4000;
    const auto* fitting =
        std::ranges::find_if(texts, [&](const QString& text) { return widthOf(text) <= place.width(); });
    const QString text = fitting != texts.end() ? *fitting : shortened(*std::rbegin(texts), place.width());
    if (text.isEmpty())
        return;
    if (m_shaped.size() > mostShaped)
        m_shaped.clear();
    QStaticText& shaped = m_shaped[text];
    if (shaped.text().isEmpty()) {
        shaped.setTextFormat(Qt::PlainText);
        shaped.setText(text);
    }
    const double room = place.width() - widthOf(text);
    const double indent = alignment & Qt::AlignRight ? room : alignment & Qt::AlignHCenter ? room / 2 : 0;
    if (painter.font() != m_font)
        painter.setFont(m_font);
    painter.setPen(color);
    painter.drawStaticText(qRound(place.left() + indent), qRound(place.center().y() - m_metrics.height() / 2),
                           shaped);
}

} // namespace clscope::ui::timeline
