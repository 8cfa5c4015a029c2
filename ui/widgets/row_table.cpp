#include "ui/widgets/row_table.h"

#include "ui/state/theme.h"
#include "ui/widgets/cell_delegate.h"
#include "ui/widgets/links.h"

#include <QApplication>
#include <QBoxLayout>
#include <QClipboard>
#include <QHeaderView>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QScopedValueRollback>
#include <QScrollBar>

namespace clscope::ui {

namespace {

/// A spreadsheet would run pasted text that starts like a formula, and split it at a tab.
QString asPastedField(const QString& text) {
    QString field = text.simplified();
    return !field.isEmpty() && QStringLiteral("=+-@\"").contains(field.front()) ? '\'' + field : field;
}

int usualWidth(const TableColumn& column, const QFontMetrics& metrics) {
    constexpr int padding = 13;
    constexpr int sortArrow = 11;
    return padding + std::max(column.characters * metrics.horizontalAdvance('0'),
                              metrics.horizontalAdvance(column.title) + sortArrow);
}

} // namespace

RowTable::RowTable(Workspace& workspace, std::vector<TableColumn> columns, RowModel::CellOf cellOf,
                   QWidget* parent)
    : QTableView(parent), m_workspace(workspace),
      m_model(new RowModel(std::move(columns), std::move(cellOf), this)),
      m_delegate(new CellDelegate(*this, *m_model)),
      m_scrollBar(new QScrollBar(Qt::Vertical, verticalScrollBar())) {
    setModel(m_model);
    setItemDelegate(m_delegate);
    setFrameShape(QFrame::NoFrame);
    setShowGrid(false);
    setAlternatingRowColors(true);
    setSelectionBehavior(SelectRows);
    setTabKeyNavigation(false);
    setMouseTracking(true);
    setHorizontalScrollMode(ScrollPerPixel);
    setVerticalScrollMode(ScrollPerItem);
    // Our scroll bar is a child of the view's own and covers it, so the two show and hide together.
    auto* cover = new QHBoxLayout(verticalScrollBar());
    cover->setContentsMargins({});
    cover->addWidget(m_scrollBar);
    m_scrollBar->setAutoFillBackground(true);
    verticalHeader()->hide();
    verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);

    QHeaderView* header = horizontalHeader();
    header->setHighlightSections(false);
    header->setSectionsMovable(true);
    header->setStretchLastSection(true);
    header->setSortIndicatorShown(true);
    header->setSortIndicator(0, Qt::AscendingOrder);
    for (int column = 0; const TableColumn& described : m_model->columns())
        setColumnWidth(column++, usualWidth(described, fontMetrics()));
    m_widthOfLast = usualWidth(m_model->columns().back(), fontMetrics());
    connect(m_delegate, &CellDelegate::numberNeedsRoom, this, &RowTable::widen, Qt::QueuedConnection);
    connect(m_delegate, &CellDelegate::textIsCut, this, &RowTable::lendRoom, Qt::QueuedConnection);
    connect(header, &QHeaderView::sortIndicatorChanged, this, &RowTable::sortRequested);

    connect(m_scrollBar, &QScrollBar::valueChanged, this, &RowTable::scrolledTo);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, [this] { scrolledTo(topRow()); });
    connect(&workspace, &Workspace::sessionLeaving, this, [this] {
        m_marked.reset();
        m_smallCount.reset();
        setRows({});
        m_leftAtEnd = true;
        m_listedLive = false;
    });
}

query::Query RowTable::query() const {
    return {m_workspace.navigation().filter(), m_workspace.navigation().range(),
            m_model->columns()[m_sortColumn].key.value_or(query::SortKey::Time), m_descending};
}

void RowTable::sortBy(int column, Qt::SortOrder order) {
    const QScopedValueRollback adjusting(m_adjusting, true);
    m_sortColumn = column;
    m_descending = order == Qt::DescendingOrder;
    horizontalHeader()->setSortIndicator(column, order);
}

void RowTable::sortRequested(int column, Qt::SortOrder order) {
    if (m_adjusting)
        return;
    const TableColumn& described = m_model->columns()[column];
    if (!described.key)
        return sortBy(m_sortColumn, m_descending ? Qt::DescendingOrder : Qt::AscendingOrder);
    // Whoever sorts by a quantity looks for the largest.
    const bool largestFirst =
        column != m_sortColumn && column > 0 && described.kind == TableColumn::Kind::Number;
    sortBy(column, largestFirst ? Qt::DescendingOrder : order);
    scrollToRow(0);
    if (m_smallCount)
        setSmallRows(*m_smallCount);
    emit orderChanged();
}

void RowTable::setRows(query::Rows rows) {
    const bool inTimeOrder = m_sortColumn == 0 && !m_descending && !m_smallCount;
    const bool growing =
        std::exchange(m_listedLive, m_workspace.session().isLive()) || m_workspace.session().isLive();
    const bool followsEnd = growing && inTimeOrder && m_leftAtEnd && !m_marked;
    const bool narrowed = rows.size() < this->rows().size() || this->rows().size() == 0;
    const std::size_t top = topRow();
    {
        const QScopedValueRollback adjusting(m_adjusting, true);
        m_model->setRows(std::move(rows));
        updateGeometries();
    }
    scrollToRow(followsEnd ? this->rows().size() : narrowed ? 0 : top);
    showMark();
    if (narrowed)
        revealMark();
}

void RowTable::setSmallRows(std::size_t count) {
    m_smallCount = count;
    setRows(m_model->sortedByCells(count, m_sortColumn, m_descending));
}

std::size_t RowTable::topRow() const {
    return m_model->firstRow() + verticalScrollBar()->value();
}

std::size_t RowTable::pageRows() const {
    return std::max(1, viewport()->height() / verticalHeader()->defaultSectionSize());
}

void RowTable::scrollToRow(std::size_t row) {
    const QScopedValueRollback adjusting(m_adjusting, true);
    row = std::min<std::size_t>(row, m_scrollBar->maximum());
    if (m_model->reach(row))
        showMark();
    verticalScrollBar()->setValue(static_cast<int>(row - m_model->firstRow()));
    m_scrollBar->setValue(static_cast<int>(row));
}

void RowTable::scrolledTo(std::size_t row) {
    if (m_adjusting)
        return;
    m_leftAtEnd = row >= static_cast<std::size_t>(m_scrollBar->maximum());
    scrollToRow(row);
}

void RowTable::mark(std::optional<std::uint32_t> index) {
    if (std::exchange(m_marked, index) == index)
        return;
    revealMark();
    showMark();
}

void RowTable::revealMark() {
    const std::optional<std::size_t> row = m_marked ? rows().find(*m_marked) : std::nullopt;
    if (row && (*row < topRow() || *row >= topRow() + pageRows()))
        scrollToRow(*row - std::min(*row, pageRows() / 2));
}

void RowTable::showMark() {
    const QScopedValueRollback adjusting(m_adjusting, true);
    const QModelIndex current = currentIndex();
    if (current.isValid() && m_model->indexAt(current.row()) == m_marked)
        return;
    const std::optional<std::size_t> row = m_marked ? rows().find(*m_marked) : std::nullopt;
    if (!row || *row - m_model->firstRow() >= static_cast<std::size_t>(m_model->rowCount()))
        return selectionModel()->clear();
    selectionModel()->setCurrentIndex(m_model->index(static_cast<int>(*row - m_model->firstRow()), 0),
                                      QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

void RowTable::currentChanged(const QModelIndex& current, const QModelIndex& previous) {
    if (m_adjusting || !current.isValid())
        return viewport()->update();
    const std::uint32_t index = m_model->indexAt(current.row());
    m_marked = index;
    QTableView::currentChanged(current, previous);
    emit chosen(index);
}

void RowTable::choose(std::size_t row) {
    if (row >= rows().size())
        return;
    mark(rows()[row]);
    revealMark();
    emit chosen(rows()[row]);
}

void RowTable::setEmptyText(const QString& text) {
    m_emptyText = text;
    viewport()->update();
}

QString RowTable::selectionAsText() const {
    std::vector<int> selected;
    for (const QItemSelectionRange& range : selectionModel()->selection())
        for (int row = range.top(); row <= range.bottom(); ++row)
            selected.push_back(row);
    std::ranges::sort(selected);

    QStringList fields;
    for (const TableColumn& column : m_model->columns())
        fields << column.title;
    QString text = fields.join('\t') + '\n';
    for (const int row : selected) {
        for (int column = 0; column < fields.size(); ++column)
            fields[column] = asPastedField(m_model->cell(m_model->index(row, column)).text);
        text += fields.join('\t') + '\n';
    }
    return text;
}

void RowTable::updateGeometries() {
    const QScopedValueRollback adjusting(m_adjusting, true);
    QTableView::updateGeometries();
    const std::size_t hidden = rows().size() - std::min(rows().size(), pageRows());
    m_scrollBar->setRange(0,
                          static_cast<int>(std::min<std::size_t>(hidden, std::numeric_limits<int>::max())));
    m_scrollBar->setPageStep(static_cast<int>(pageRows()));
    m_scrollBar->setValue(static_cast<int>(topRow()));
}

void RowTable::resizeEvent(QResizeEvent* event) {
    QTableView::resizeEvent(event);
    for (const auto& [column, width] : std::exchange(m_lent, {}))
        setColumnWidth(column, columnWidth(column) - width);
    fitStretchingColumn();
}

void RowTable::widen(int column, int width) {
    if (width <= columnWidth(column))
        return;
    if (column == m_model->columnCount() - 1)
        m_widthOfLast = width;
    setColumnWidth(column, width);
    if (!m_model->columns()[column].stretches)
        fitStretchingColumn();
}

/// Text is not cut while the stretching column has room to spare.
void RowTable::lendRoom(int column, int wantedWidth) {
    const int ample = 40 * fontMetrics().horizontalAdvance('0');
    const auto& columns = m_model->columns();
    const auto stretching = std::ranges::find_if(columns, &TableColumn::stretches);
    if (stretching == columns.end() || column == m_model->columnCount() - 1)
        return;
    const int spare = columnWidth(static_cast<int>(stretching - columns.begin())) -
                      std::max(ample, usualWidth(*stretching, fontMetrics()));
    if (const int more = std::min(std::min(wantedWidth, ample) - columnWidth(column), spare); more > 0) {
        m_lent[column] += more;
        widen(column, columnWidth(column) + more);
    }
}

/// It takes what the others leave.
void RowTable::fitStretchingColumn() {
    const auto& columns = m_model->columns();
    const auto stretching = std::ranges::find_if(columns, &TableColumn::stretches);
    if (stretching == columns.end())
        return;
    const int column = static_cast<int>(stretching - columns.begin());
    int room = viewport()->width() - m_widthOfLast;
    for (int other = 0; other + 1 < m_model->columnCount(); ++other)
        room -= other == column ? 0 : columnWidth(other);
    setColumnWidth(column, std::max(room, usualWidth(*stretching, fontMetrics())));
}

void RowTable::paintEvent(QPaintEvent* event) {
    QTableView::paintEvent(event);
    if (rows().size() > 0)
        return;
    QPainter painter(viewport());
    painter.setPen(theme::muted());
    painter.drawText(viewport()->rect().adjusted(24, 0, -24, 0), Qt::AlignCenter | Qt::TextWordWrap,
                     m_emptyText);
}

/// Opens the source of the selected call, or of the selected object's creation.
void RowTable::openSource() {
    const model::Model& model = m_workspace.model();
    const model::ObjectId object = m_workspace.navigation().selectedObject();
    follow(m_workspace,
           linkToSite(model, object ? model[object].createdBy : m_workspace.navigation().selectedCall()));
}

/// Qt's views make their first row current when they get the focus, which here would choose it.
void RowTable::focusInEvent(QFocusEvent* event) {
    const QScopedValueRollback adjusting(m_adjusting, true);
    const bool hadCurrent = currentIndex().isValid();
    QTableView::focusInEvent(event);
    if (!hadCurrent)
        selectionModel()->clearCurrentIndex();
}

void RowTable::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy))
        QApplication::clipboard()->setText(selectionAsText());
    else if (event->key() == Qt::Key_Home)
        choose(0);
    else if (event->key() == Qt::Key_End)
        choose(rows().size() - 1);
    else if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        openSource();
    else if (!currentIndex().isValid() && (event->key() == Qt::Key_Down || event->key() == Qt::Key_Up))
        choose(topRow());
    else
        QTableView::keyPressEvent(event);
}

void RowTable::mousePressEvent(QMouseEvent* event) {
    const bool plainClick = event->button() == Qt::LeftButton && event->modifiers() == Qt::NoModifier;
    const QString link = plainClick ? m_delegate->linkAt(event->pos()) : QString();
    const QModelIndex before = currentIndex();
    QTableView::mousePressEvent(event);
    if (plainClick && before.isValid() && indexAt(event->pos()) == before)
        emit chosen(m_model->indexAt(before.row()));
    if (!link.isEmpty())
        follow(m_workspace, link);
}

void RowTable::mouseMoveEvent(QMouseEvent* event) {
    m_delegate->hover(event->pos());
    QTableView::mouseMoveEvent(event);
}

void RowTable::mouseDoubleClickEvent(QMouseEvent* event) {
    if (indexAt(event->pos()).isValid() && m_delegate->linkAt(event->pos()).isEmpty())
        openSource();
}

void RowTable::leaveEvent(QEvent* event) {
    m_delegate->hover({-1, -1});
    QTableView::leaveEvent(event);
}

void RowTable::contextMenuEvent(QContextMenuEvent* event) {
    if (!currentIndex().isValid())
        return;
    emit chosen(m_model->indexAt(currentIndex().row()));
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (!m_smallCount)
        addActionsFor(*menu, m_workspace, m_workspace.navigation().selection());
    menu->addSeparator();
    menu->addAction("Copy", QKeySequence::Copy, this,
                    [this] { QApplication::clipboard()->setText(selectionAsText()); });
    menu->popup(event->globalPos());
}

} // namespace clscope::ui
