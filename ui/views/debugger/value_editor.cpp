#include "ui/views/debugger/value_editor.h"

#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QHelpEvent>
#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

namespace clscope::ui {
namespace {

constexpr int gapAfterCode = 18, leastRoom = 40;

} // namespace

void ValueEditor::showValues(std::map<int, LineValues> values, int current) {
    m_values = std::move(values);
    m_current = current;
    placeCurrentValues();
    viewport()->update();
}

QRect ValueEditor::roomBeside(int line) {
    const long end = SendScintilla(SCI_GETLINEENDPOSITION, line - 1);
    const int left = static_cast<int>(SendScintilla(SCI_POINTXFROMPOSITION, 0UL, end)) + gapAfterCode;
    return {left, static_cast<int>(SendScintilla(SCI_POINTYFROMPOSITION, 0UL, end)),
            viewport()->width() - left - 4, textHeight(line - 1)};
}

void ValueEditor::placeCurrentValues() {
    const auto own = m_values.find(m_current);
    const bool wasBelow = std::exchange(
        m_isCurrentBelow, own != m_values.end() && fontMetrics().horizontalAdvance(own->second.text) >
                                                       roomBeside(m_current).width());
    if (!m_isCurrentBelow && !wasBelow)
        return;
    clearAnnotations();
    if (!m_isCurrentBelow)
        return;
    const int indent = static_cast<int>(
        SendScintilla(SCI_POINTXFROMPOSITION, 0UL, SendScintilla(SCI_GETLINEINDENTPOSITION, m_current - 1)));
    noteUnder(m_current,
              fontMetrics().elidedText(own->second.text, Qt::ElideRight,
                                       viewport()->width() - indent - gapAfterCode),
              own->second.isFault ? findings::Severity::Error : findings::Severity::Note);
}

void ValueEditor::paintEvent(QPaintEvent* event) {
    CodeEditor::paintEvent(event);
    QPainter painter(viewport());
    painter.setFont(font());
    const int first = static_cast<int>(SendScintilla(SCI_DOCLINEFROMVISIBLE, firstVisibleLine())) + 1;
    for (auto each = m_values.lower_bound(first); each != m_values.end() && each->first <= lines(); ++each) {
        const auto& [line, values] = *each;
        const QRect room = roomBeside(line);
        if (room.top() > viewport()->height())
            break;
        if (room.width() < leastRoom || room.left() < marginWidth(0) ||
            (line == m_current && m_isCurrentBelow))
            continue;
        painter.setPen(values.isFault      ? theme::colorOf(findings::Severity::Error)
                       : line == m_current ? theme::colorOf(findings::Severity::Note)
                                           : theme::muted());
        painter.drawText(room, Qt::AlignVCenter,
                         fontMetrics().elidedText(values.text, Qt::ElideRight, room.width()));
    }
}

const ValueEditor::LineValues* ValueEditor::valuesAt(QPoint point) {
    const auto position = SendScintilla(SCI_POSITIONFROMPOINT, point.x(), point.y());
    const auto found = m_values.find(static_cast<int>(SendScintilla(SCI_LINEFROMPOSITION, position)) + 1);
    return found == m_values.end() ? nullptr : &found->second;
}

void ValueEditor::mousePressEvent(QMouseEvent* event) {
    CodeEditor::mousePressEvent(event);
    int line = 0, column = 0;
    getCursorPosition(&line, &column);
    const LineValues* values = valuesAt(event->pos());
    QRect room = roomBeside(line + 1);
    room.setWidth(values ? fontMetrics().horizontalAdvance(values->text) : 0);
    if (event->button() == Qt::LeftButton && room.contains(event->pos()) && onValueClick)
        onValueClick(values->step);
}

void ValueEditor::resizeEvent(QResizeEvent* event) {
    CodeEditor::resizeEvent(event);
    placeCurrentValues();
}

void ValueEditor::scrollContentsBy(int across, int down) {
    CodeEditor::scrollContentsBy(across, down);
    viewport()->update();
}

bool ValueEditor::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return CodeEditor::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const LineValues* values = valuesAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       values ? plainTooltip(QString(values->text).replace(";  ", "\n")) : "", this);
    return true;
}

} // namespace clscope::ui
