#include "ui/views/findings/finding_delegate.h"

#include "ui/state/theme.h"

#include <QAbstractScrollArea>
#include <QPainter>

namespace clscope::ui {

namespace {

constexpr QMargins findingMargins(40, 10, 14, 10);
constexpr int findingLineGap = 4;

} // namespace

void FindingDelegate::paint(QPainter* painter, const QStyleOptionViewItem& option,
                            const QModelIndex& index) const {
    const auto severity = static_cast<findings::Severity>(index.data(SeverityRole).toInt());
    const QRect area = option.rect.marginsRemoved(findingMargins);
    const int lineHeight = option.fontMetrics.height();
    painter->save();
    if (option.state & QStyle::State_Selected)
        painter->fillRect(option.rect, theme::selection());
    painter->fillRect(option.rect.left(), option.rect.bottom(), option.rect.width(), 1, theme::line());
    theme::iconOf(severity).paint(painter, option.rect.left() + 14, area.top() + lineHeight / 2 - 8, 16, 16);

    painter->setPen(option.palette.color(QPalette::Text));
    QRect message = area.adjusted(0, lineHeight + findingLineGap, 0, 0);
    painter->drawText(message, Qt::TextWordWrap, index.data().toString(), &message);
    painter->setPen(theme::muted());
    painter->drawText(QRect(QPoint(area.left(), message.bottom() + findingLineGap), area.bottomRight()),
                      Qt::TextWordWrap, index.data(AdviceRole).toString());

    QFont bold = option.font;
    bold.setWeight(QFont::DemiBold);
    const QString rule = index.data(RuleRole).toString();
    const QRect details = area.adjusted(QFontMetrics(bold).horizontalAdvance(rule) + 12, 0, 0, 0);
    painter->drawText(
        details, Qt::TextSingleLine,
        option.fontMetrics.elidedText(index.data(DetailsRole).toString(), Qt::ElideRight, details.width()));
    painter->setFont(bold);
    painter->setPen(theme::colorOf(severity));
    painter->drawText(area, Qt::TextSingleLine, rule);
    painter->restore();
}

QSize FindingDelegate::sizeHint(const QStyleOptionViewItem& option, const QModelIndex& index) const {
    const int width = qobject_cast<const QAbstractScrollArea*>(option.widget)->viewport()->width();
    const QRect area = QRect(0, 0, width, QWIDGETSIZE_MAX).marginsRemoved(findingMargins);
    const auto heightOf = [&](int role) {
        return findingLineGap +
               option.fontMetrics.boundingRect(area, Qt::TextWordWrap, index.data(role).toString()).height();
    };
    return QSize(area.width(), option.fontMetrics.height() + heightOf(Qt::DisplayRole) + heightOf(AdviceRole))
        .grownBy(findingMargins);
}

} // namespace clscope::ui
