#include "ui/views/start/choice.h"

#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/panels.h"

#include <QPainter>

namespace clscope::ui {

Choice::Choice(Size size, QString iconName, const QString& title, QString note, QWidget* parent)
    : QAbstractButton(parent), m_size(size), m_iconName(std::move(iconName)), m_title(title),
      m_note(std::move(note)) {
    setAccessibleName(title);
    setAccessibleDescription(m_note);
    setAttribute(Qt::WA_Hover);
    setCursor(Qt::PointingHandCursor);
    setFocusPolicy(Qt::TabFocus);
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    if (size == Size::Row)
        setToolTip(plainTooltip(m_note));
}

QSize Choice::sizeHint() const {
    const int line = fontMetrics().height();
    return {200, m_size == Size::Tile ? 3 * line + 34 : 2 * line + 6};
}

void Choice::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const bool tile = m_size == Size::Tile;
    const bool lit =
        underMouse() || isDown() || (hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange));
    paintSheet(painter, rect(),
               theme::tint(theme::accent(), isDown() ? 0.16
                                            : lit    ? 0.07
                                                     : 0),
               !tile ? QColor()
               : lit ? theme::accent()
                     : theme::line());

    const int margin = tile ? 16 : 6;
    const int iconSize = tile ? 32 : 16;
    ui::icon(m_iconName, tile ? theme::accent() : theme::muted())
        .paint(&painter, margin, (height() - iconSize) / 2, iconSize, iconSize);

    QRect text = rect().adjusted(margin + iconSize + (tile ? 14 : 10), tile ? 15 : 3, -margin, 0);
    QFont titleFont = font();
    titleFont.setWeight(tile ? QFont::DemiBold : QFont::Normal);
    titleFont.setPointSizeF(titleFont.pointSizeF() * (tile ? 1.15 : 1));
    const QFontMetrics title(titleFont);
    painter.setFont(titleFont);
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(text, Qt::TextSingleLine, title.elidedText(m_title, Qt::ElideRight, text.width()));

    text.setTop(text.top() + title.height() + (tile ? 3 : 0));
    painter.setFont(font());
    painter.setPen(theme::muted());
    painter.drawText(text, Qt::TextWordWrap,
                     tile ? m_note : fontMetrics().elidedText(m_note, Qt::ElideRight, text.width()));
}

} // namespace clscope::ui
