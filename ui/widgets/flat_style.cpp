#include "ui/widgets/flat_style.h"

#include "ui/state/theme.h"
#include "ui/widgets/panels.h"

#include <QPainter>
#include <QScrollArea>
#include <QStyleOption>

namespace clscope::ui {

namespace {

void drawDivider(const QStyleOption& option, QPainter& painter) {
    const QRect area = option.rect;
    const QColor color = option.state & QStyle::State_MouseOver ? theme::accent() : theme::line();
    painter.fillRect(area.width() > area.height() ? QRect(area.left(), area.center().y(), area.width(), 1)
                                                  : QRect(area.center().x(), area.top(), 1, area.height()),
                     color);
}

void drawHeaderSection(const QStyleOption& option, QPainter& painter) {
    const QRect area = option.rect;
    painter.fillRect(area, option.palette.window());
    painter.fillRect(area.left(), area.bottom(), area.width(), 1, theme::line());
    painter.fillRect(area.right(), area.top() + 5, 1, area.height() - 10, theme::line());
}

/// The arrow points up when the smallest comes first, an order that Qt calls SortDown.
void drawSortArrow(const QStyleOptionHeader& option, QPainter& painter) {
    const double up = option.sortIndicator == QStyleOptionHeader::SortDown ? 1 : -1;
    const QPointF centre = QRectF(option.rect).center();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(theme::accent(), 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
    painter.drawPolyline(QPolygonF({{-3, 1.5 * up}, {0, -1.5 * up}, {3, 1.5 * up}}).translated(centre));
}

void drawTabShape(const QStyleOption& option, QPainter& painter) {
    const QRect area = option.rect;
    if (option.state & QStyle::State_Selected)
        painter.fillRect(area, option.palette.base());
    if (option.state & (QStyle::State_Selected | QStyle::State_MouseOver))
        painter.fillRect(area.left(), area.bottom() - 1, area.width(), 2,
                         option.state & QStyle::State_Selected ? theme::accent() : theme::line());
}

/// A selected row is only tinted, as in the app's own tables.
QStyleOptionViewItem withTintedSelection(QStyleOptionViewItem item) {
    item.palette.setColor(QPalette::Highlight, theme::selection());
    item.palette.setColor(QPalette::HighlightedText, item.palette.color(QPalette::Text));
    item.state &= ~QStyle::State_HasFocus;
    return item;
}

QRect scrollBarPart(const QStyleOptionSlider& bar, QStyle::SubControl part) {
    constexpr qint64 shortestThumb = 28;
    const bool horizontal = bar.orientation == Qt::Horizontal;
    const int length = horizontal ? bar.rect.width() : bar.rect.height();
    const qint64 whole = qint64{bar.maximum} - bar.minimum + bar.pageStep;
    const auto thumb = static_cast<int>(std::min<qint64>(
        length, std::max(shortestThumb, qint64{length} * bar.pageStep / std::max<qint64>(whole, 1))));
    const int start = QStyle::sliderPositionFromValue(bar.minimum, bar.maximum, bar.sliderPosition,
                                                      length - thumb, bar.upsideDown);
    const auto along = [&](int from, int size) {
        return horizontal ? QRect(from, 0, size, bar.rect.height()) : QRect(0, from, bar.rect.width(), size);
    };
    switch (part) {
    case QStyle::SC_ScrollBarGroove: return along(0, length);
    case QStyle::SC_ScrollBarSlider: return along(start, thumb);
    case QStyle::SC_ScrollBarSubPage: return along(0, start);
    case QStyle::SC_ScrollBarAddPage: return along(start + thumb, length - start - thumb);
    default: return {};
    }
}

} // namespace

int FlatStyle::pixelMetric(PixelMetric metric, const QStyleOption* option, const QWidget* widget) const {
    switch (metric) {
    case PM_ScrollBarExtent: return 12;

    case PM_HeaderMargin: return 6;
    case PM_MenuPanelWidth:
    case PM_SplitterWidth: // Qt widens the grip of so thin a handle.
    case PM_DockWidgetSeparatorExtent: return 1;
    default: return QProxyStyle::pixelMetric(metric, option, widget);
    }
}

QSize FlatStyle::sizeFromContents(ContentsType type, const QStyleOption* option, const QSize& size,
                                  const QWidget* widget) const {
    const int taller = type == CT_HeaderSection ? -4 : type == CT_ItemViewItem ? 6 : 0;
    return QProxyStyle::sizeFromContents(type, option, size, widget) + QSize(0, taller);
}

QRect FlatStyle::subControlRect(ComplexControl control, const QStyleOptionComplex* option, SubControl part,
                                const QWidget* widget) const {
    const auto* bar =
        control == CC_ScrollBar ? qstyleoption_cast<const QStyleOptionSlider*>(option) : nullptr;
    return bar ? scrollBarPart(*bar, part) : QProxyStyle::subControlRect(control, option, part, widget);
}

QRect FlatStyle::subElementRect(SubElement element, const QStyleOption* option, const QWidget* widget) const {
    constexpr int margin = 6;
    constexpr int arrowWidth = 11;
    const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
    if (header && element == SE_HeaderArrow)
        return {header->rect.right() - margin - arrowWidth + 3, header->rect.top(), arrowWidth,
                header->rect.height()};
    if (header && element == SE_HeaderLabel)
        return header->rect.adjusted(
            margin, 0, -margin - (header->sortIndicator == QStyleOptionHeader::None ? 0 : arrowWidth), 0);
    return QProxyStyle::subElementRect(element, option, widget);
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* answer) const {
    if (hint == SH_EtchDisabledText || hint == SH_DialogButtonBox_ButtonsHaveIcons)
        return 0;
    return QProxyStyle::styleHint(hint, option, widget, answer);
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    if (const auto* item = qstyleoption_cast<const QStyleOptionViewItem*>(option);
        item && element == PE_PanelItemViewRow) {
        const QStyleOptionViewItem tinted = withTintedSelection(*item);
        return QProxyStyle::drawPrimitive(element, &tinted, painter, widget);
    }
    painter->save();
    const auto* header = qstyleoption_cast<const QStyleOptionHeader*>(option);
    if (element == PE_IndicatorDockWidgetResizeHandle)
        drawDivider(*option, *painter);
    else if (element == PE_IndicatorToolBarSeparator)
        painter->fillRect(option->rect.center().x(), option->rect.top() + 5, 1, option->rect.height() - 10,
                          theme::line());
    else if (element == PE_PanelStatusBar)
        painter->fillRect(0, 0, option->rect.width(), 1, theme::line());
    else if (element == PE_FrameTabBarBase)
        painter->fillRect(option->rect.left(), option->rect.bottom(), option->rect.width(), 1, theme::line());
    else if (element == PE_PanelScrollAreaCorner)
        painter->fillRect(option->rect, option->palette.base());
    else if (element == PE_IndicatorHeaderArrow && header)
        drawSortArrow(*header, *painter);
    else if (element == PE_PanelButtonTool && option->state & State_AutoRaise)
        paintSheet(*painter, option->rect,
                   option->state & (State_On | State_Sunken) && option->state & State_Enabled
                       ? theme::selection()
                       : theme::line(),
                   {});
    else
        QProxyStyle::drawPrimitive(element, option, painter, widget);
    // Fusion's outlines are lost on a dark window.
    if (theme::isDark()) {
        painter->setPen(theme::tint(theme::muted(), 0.5));
        painter->setBrush(Qt::NoBrush);
        if (element == PE_IndicatorCheckBox || element == PE_FrameMenu || element == PE_PanelMenu)
            painter->drawRect(option->rect.adjusted(0, 0, -1, -1));
        painter->setRenderHint(QPainter::Antialiasing);
        if (element == PE_IndicatorRadioButton)
            painter->drawEllipse(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5));
    }
    painter->restore();
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
    const QRect area = option->rect;
    if (const auto* item = qstyleoption_cast<const QStyleOptionViewItem*>(option);
        item && element == CE_ItemViewItem) {
        const QStyleOptionViewItem tinted = withTintedSelection(*item);
        return QProxyStyle::drawControl(element, &tinted, painter, widget);
    }
    if (element == CE_Splitter)
        drawDivider(*option, *painter);
    else if (element == CE_Header) // Fusion would lay it out by its own subElementRect().
        QCommonStyle::drawControl(element, option, painter, widget); // NOLINT(bugprone-parent-virtual-call)
    else if (element == CE_HeaderSection || element == CE_HeaderEmptyArea)
        drawHeaderSection(*option, *painter);
    else if (element == CE_TabBarTabShape)
        drawTabShape(*option, *painter);
    else if (element == CE_ToolBar)
        painter->fillRect(option->state & State_Horizontal ? QRect(0, area.bottom(), area.width(), 1)
                                                           : QRect(area.right(), 0, 1, area.height()),
                          theme::line());
    else
        QProxyStyle::drawControl(element, option, painter, widget);
}

void FlatStyle::drawComplexControl(ComplexControl control, const QStyleOptionComplex* option,
                                   QPainter* painter, const QWidget* widget) const {
    const auto* bar =
        control == CC_ScrollBar ? qstyleoption_cast<const QStyleOptionSlider*>(option) : nullptr;
    if (!bar)
        return QProxyStyle::drawComplexControl(control, option, painter, widget);
    painter->save();
    const QWidget* area = widget && widget->parentWidget() ? widget->parentWidget()->parentWidget() : nullptr;
    painter->fillRect(bar->rect,
                      qobject_cast<const QScrollArea*>(area) ? bar->palette.window() : bar->palette.base());
    painter->setRenderHint(QPainter::Antialiasing);
    painter->setPen(Qt::NoPen);
    painter->setBrush(
        theme::tint(theme::muted(), bar->state & (State_MouseOver | State_Sunken) ? 0.8 : 0.42));
    if (bar->maximum > bar->minimum)
        painter->drawRoundedRect(scrollBarPart(*bar, SC_ScrollBarSlider).adjusted(3, 3, -3, -3), 3, 3);
    painter->restore();
}

} // namespace clscope::ui
