#include "ui/arrays/value_grid.h"

#include "ui/arrays/element_search.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>
#include <QToolTip>

#include <bit>

namespace clscope::ui {
namespace {

constexpr int cellPadding = 6;
constexpr std::size_t maxScrollSteps = std::numeric_limits<int>::max() / 2;

} // namespace

ValueGrid::ValueGrid(QWidget* parent) : QAbstractScrollArea(parent) {
    setFont(theme::monospace());
    setFrameShape(QFrame::NoFrame);
}

void ValueGrid::show(data::Samples samples, bool asBytes) {
    const bool alike = m_samples.array && samples.array && samples.array->shape == m_samples.array->shape &&
                       samples.array->type == m_samples.array->type && asBytes == m_asBytes;
    m_samples = std::move(samples);
    m_elements.reset();
    m_asBytes = asBytes;
    if (!alike) {
        m_current.reset();
        m_longestSeen = 0;
        verticalScrollBar()->setValue(0);
    }
    arrange();
}

void ValueGrid::show(std::shared_ptr<const ChosenElements> elements) {
    if (!m_elements || m_elements->rows != elements->rows || m_columns != elements->table->columns().size())
        show({}, false);
    m_elements = std::move(elements);
    arrange();
}

std::size_t ValueGrid::cellCount() const {
    if (m_elements)
        return m_elements->rows.size() * m_elements->table->columns().size();
    return !m_samples.array ? 0 : m_asBytes ? m_samples.array->bytes.size() : m_samples.size();
}

QString ValueGrid::textAt(std::size_t cell) const {
    if (m_elements) {
        const std::size_t columns = m_elements->table->columns().size();
        return qt(m_elements->table->textAt(m_elements->rows[cell / columns], cell % columns));
    }
    const data::Array& array = *m_samples.array;
    if (m_asBytes)
        return QString::asprintf("%02x", static_cast<unsigned char>(array.bytes[cell]));
    return m_samples.reference ? numberText(m_samples[cell], 6)
                               : qt(data::formatNumber(array.type.scalar, array[cell]));
}

QString ValueGrid::titleOf(std::size_t column) const {
    if (m_elements)
        return qt(m_elements->table->columns()[column].name);
    if (m_asBytes)
        return QString::number(column, 16);
    const std::size_t width = m_samples.array->type.width;
    const QString element = m_matrix    ? QString::number(column / width)
                            : width > 1 ? ""
                                        : '+' + QString::number(column);
    return element + (width > 1 ? ".s" + QString::number(column % width, 16) : "");
}

bool ValueGrid::isAlarming(std::size_t cell) const {
    if (m_elements)
        return !std::isfinite(m_elements->table->at(m_elements->rows[cell / m_columns], cell % m_columns));
    return !m_asBytes && (!std::isfinite(m_samples[cell]) || (m_samples.reference && m_samples[cell] != 0));
}

QString ValueGrid::rowLabel(std::size_t row) const {
    if (m_elements)
        return qt(m_elements->table->nameOfRow(m_elements->rows[row]));
    if (m_asBytes)
        return QString::asprintf("%08zx", row * m_columns);
    return QString::number(m_matrix ? row : row * m_columns / m_samples.array->type.width);
}

void ValueGrid::arrange() {
    viewport()->update();
    if (cellCount() == 0)
        return;
    const data::Array* array = m_samples.array.get();
    const int letter = fontMetrics().horizontalAdvance('0');
    qsizetype longest = std::max<qsizetype>(m_longestSeen, m_asBytes ? 2 : 5);
    for (std::size_t probe = 0; probe <= 256; ++probe)
        longest = std::max(longest, textAt((cellCount() - 1) * probe / 256).size());
    // A column's title may be longer than its values.
    for (std::size_t column = 0; m_elements && column < m_elements->table->columns().size(); ++column)
        longest = std::max(longest, titleOf(column).size());
    if (array && !m_asBytes && array->shape.size() > 1)
        longest =
            std::max(longest, QString::number(array->shape.back()).size() + (array->type.width > 1 ? 3 : 0));
    m_longestSeen = longest;
    m_cell = {fontMetrics().horizontalAdvance(QString(longest, '0')) + (m_asBytes ? 1 : 2) * cellPadding,
              fontMetrics().height() + 6};
    const std::size_t labelLetters = m_elements
                                         ? m_elements->table->nameOfRow(m_elements->table->rows() - 1).size()
                                     : m_asBytes ? 8
                                                 : std::to_string(array->elements()).size();
    m_margin = static_cast<int>(labelLetters) * letter + 2 * cellPadding;

    const std::size_t fitting = std::max(1, (viewport()->width() - m_margin) / m_cell.width());
    const std::size_t width = m_asBytes || !array ? 1 : array->type.width;
    m_matrix = m_elements || (!m_asBytes && array->shape.size() > 1);
    m_columns = m_elements  ? m_elements->table->columns().size()
                : m_matrix  ? array->shape.back() * width
                : width > 1 ? width
                            : std::bit_floor(std::min<std::size_t>(fitting, 32));
    while (!m_matrix && cellCount() / m_columns > maxScrollSteps)
        m_columns *= 2;
    const auto setRange = [](QScrollBar* bar, std::size_t total, std::size_t inView) {
        bar->setPageStep(static_cast<int>(inView));
        bar->setMaximum(static_cast<int>(std::min(total - std::min(total, inView), maxScrollSteps)));
    };
    setRange(verticalScrollBar(), (cellCount() + m_columns - 1) / m_columns,
             std::max(1, viewport()->height() / m_cell.height() - 1));
    setRange(horizontalScrollBar(), m_columns, fitting);
}

void ValueGrid::goTo(std::size_t value) {
    select(m_asBytes ? m_samples.array->offsetOf(value) : value);
}

void ValueGrid::select(std::size_t cell) {
    m_current = cell;
    for (const auto& [bar, place] : {std::pair(verticalScrollBar(), cell / m_columns),
                                     std::pair(horizontalScrollBar(), cell % m_columns)}) {
        const int step = static_cast<int>(std::min(place, maxScrollSteps));
        if (step < bar->value() || step >= bar->value() + bar->pageStep())
            bar->setValue(step - bar->pageStep() / 2);
    }
    if (onChoice)
        onChoice();
    viewport()->update();
}

std::optional<std::size_t> ValueGrid::cellAt(QPoint point) const {
    if (point.x() < m_margin || point.y() < m_cell.height())
        return std::nullopt;
    const std::size_t column = horizontalScrollBar()->value() + (point.x() - m_margin) / m_cell.width();
    const std::size_t cell =
        (verticalScrollBar()->value() + point.y() / m_cell.height() - 1) * m_columns + column;
    return column < m_columns && cell < cellCount() ? std::optional(cell) : std::nullopt;
}

/// The width of the cells comes from a sample of the values, and a number is never cut short.
void ValueGrid::widenForCellsInView() {
    const qsizetype before = m_longestSeen;
    const std::size_t firstRow = verticalScrollBar()->value();
    const std::size_t firstColumn = horizontalScrollBar()->value();
    const std::size_t endColumn = std::min(m_columns, firstColumn + horizontalScrollBar()->pageStep() + 1);
    for (std::size_t row = firstRow; row <= firstRow + verticalScrollBar()->pageStep(); ++row)
        for (std::size_t cell = row * m_columns + firstColumn;
             cell < std::min(cellCount(), row * m_columns + endColumn); ++cell)
            m_longestSeen = std::max(m_longestSeen, textAt(cell).size());
    if (m_longestSeen == before)
        return;
    const std::size_t firstCell = firstRow * m_columns;
    const bool currentWasInView = m_current && *m_current / m_columns - firstRow <=
                                                   static_cast<std::size_t>(verticalScrollBar()->pageStep());
    arrange();
    verticalScrollBar()->setValue(static_cast<int>(firstCell / m_columns));
    if (currentWasInView)
        select(*m_current);
}

void ValueGrid::paintEvent(QPaintEvent* /*event*/) {
    if (cellCount() == 0)
        return;
    widenForCellsInView();
    QPainter painter(viewport());
    const auto write = [&](const QRect& area, const QString& text, const QColor& color) {
        painter.setPen(color);
        painter.drawText(area.adjusted(0, 0, -cellPadding, 0), Qt::AlignRight | Qt::AlignVCenter, text);
    };
    const std::size_t firstColumn = horizontalScrollBar()->value();
    const std::size_t endColumn = std::min(m_columns, firstColumn + horizontalScrollBar()->pageStep() + 1);
    const auto areaOf = [&](std::size_t column, int y) {
        return QRect({m_margin + static_cast<int>(column - firstColumn) * m_cell.width(), y}, m_cell);
    };
    for (std::size_t column = firstColumn; column < endColumn; ++column)
        write(areaOf(column, 0), titleOf(column), theme::muted());
    painter.setPen(theme::line());
    painter.drawLine(0, m_cell.height() - 1, viewport()->width(), m_cell.height() - 1);

    std::size_t row = verticalScrollBar()->value();
    for (int y = m_cell.height(); y < viewport()->height() && row * m_columns < cellCount();
         y += m_cell.height(), ++row) {
        write({0, y, m_margin, m_cell.height()}, rowLabel(row), theme::muted());
        for (std::size_t column = firstColumn; column < endColumn && row * m_columns + column < cellCount();
             ++column) {
            const std::size_t cell = row * m_columns + column;
            if (cell == m_current || isAlarming(cell))
                painter.fillRect(areaOf(column, y),
                                 cell == m_current
                                     ? theme::selection()
                                     : theme::tint(theme::colorOf(findings::Severity::Error), 0.2));
            write(areaOf(column, y), textAt(cell), palette().color(QPalette::Text));
        }
    }
}

void ValueGrid::resizeEvent(QResizeEvent* /*event*/) {
    arrange();
}

void ValueGrid::mousePressEvent(QMouseEvent* event) {
    m_current = cellAt(event->pos());
    viewport()->update();
    if (onChoice)
        onChoice();
    const std::optional<std::size_t> below = cellAt({event->pos().x(), m_cell.height()});
    if (m_elements && event->pos().y() < m_cell.height() && below && onTitleClick)
        onTitleClick(titleOf(*below % m_columns));
}

void ValueGrid::mouseDoubleClickEvent(QMouseEvent* event) {
    mousePressEvent(event);
    if (m_current && onActivation)
        onActivation();
}

void ValueGrid::keyPressEvent(QKeyEvent* event) {
    const auto columns = static_cast<std::int64_t>(m_columns);
    const auto count = static_cast<std::int64_t>(cellCount());
    const std::map<int, std::int64_t> moves{{Qt::Key_Left, -1},     {Qt::Key_Right, 1},
                                            {Qt::Key_Up, -columns}, {Qt::Key_Down, columns},
                                            {Qt::Key_Home, -count}, {Qt::Key_End, count}};
    if (m_current && event->matches(QKeySequence::Copy))
        QApplication::clipboard()->setText(textAt(*m_current));
    else if (m_current && onActivation && (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter))
        onActivation();
    else if (count > 0 && moves.contains(event->key()))
        select(std::clamp<std::int64_t>(
            static_cast<std::int64_t>(m_current.value_or(0)) + moves.at(event->key()), 0, count - 1));
    else
        QAbstractScrollArea::keyPressEvent(event);
}

bool ValueGrid::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip)
        return QAbstractScrollArea::viewportEvent(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    const std::optional<std::size_t> cell = m_asBytes || m_elements ? std::nullopt : cellAt(help->pos());
    QToolTip::showText(help->globalPos(),
                       cell ? qt(m_samples.array->positionOf(*cell)) + " = " + textAt(*cell) : "", this);
    return true;
}

} // namespace clscope::ui
