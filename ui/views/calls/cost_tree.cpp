#include "ui/views/calls/cost_tree.h"

#include "ui/charts/marks.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"

#include <QContextMenuEvent>
#include <QHeaderView>
#include <QPainter>
#include <QScrollBar>
#include <QStyledItemDelegate>

namespace clscope::ui {
using query::CallNode;
using query::Cost;

namespace {

constexpr int nodeRole = Qt::UserRole;
constexpr int shareRole = Qt::UserRole + 1;
constexpr int placeRole = Qt::UserRole + 2;

std::uint32_t nodeOf(const QTreeWidgetItem& item) {
    return item.data(0, nodeRole).toUInt();
}

/// Draws a name with its line in grey, or a cost over a bar for its share.
class CostDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex&) const override {
        return {0, option.fontMetrics.height() + 8};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        painter->save();
        painter->setPen(option.palette.color(QPalette::Text));
        if (option.state & QStyle::State_Selected)
            painter->fillRect(option.rect, theme::selection());
        QRect area = option.rect.adjusted(2, 0, -6, 0);
        const QString text = index.data().toString();
        if (index.column() > 0) {
            QRectF bar = option.rect.adjusted(2, 4, -2, -4);
            bar.setLeft(bar.right() - bar.width() * index.data(shareRole).toDouble());
            painter->fillRect(bar, theme::tint(theme::accent(), 0.22));
            painter->drawText(area, Qt::AlignRight | Qt::AlignVCenter, text);
        } else {
            index.data(Qt::DecorationRole)
                .value<QIcon>()
                .paint(painter, area.left(), area.center().y() - 7, 16, 16);
            area.adjust(19, 0, 0, 0);
            painter->drawText(area, Qt::AlignVCenter,
                              option.fontMetrics.elidedText(text, Qt::ElideRight, area.width()));
            area.adjust(option.fontMetrics.horizontalAdvance(text) + 10, 0, 0, 0);
            painter->setPen(theme::muted());
            painter->drawText(
                area, Qt::AlignVCenter,
                option.fontMetrics.elidedText(index.data(placeRole).toString(), Qt::ElideLeft, area.width()));
        }
        painter->restore();
    }
};

} // namespace

QString formatCost(Cost cost, std::uint64_t value, bool estimated) {
    const bool isTime = query::costs[static_cast<std::size_t>(cost)].isTime;
    return (estimated && cost == Cost::DeviceTime ? "≈ " : "") +
           qt(isTime ? formatDuration(static_cast<Nanoseconds>(value)) : formatBytes(value));
}

QColor colorOf(const CallNode& node) {
    if (node.kind == CallNode::Kind::Function)
        return theme::colorOf(api::Role::Change);
    if (node.kind == CallNode::Kind::Kernel)
        return colorOfKernel(node.kernel);
    const api::Effect& effect = std::ranges::find(api::signatures, node.name, &api::Signature::name)->effect;
    return effect.role == api::Role::Enqueue ? theme::colorOf(effect.command) : theme::colorOf(effect.role);
}

std::vector<std::uint32_t> costlyChildren(const query::CallTree& tree, std::uint32_t node, Cost cost) {
    std::vector<std::uint32_t> children = tree[node].children;
    std::erase_if(children, [&](std::uint32_t child) { return tree[child].costs[cost] == 0; });
    std::ranges::stable_sort(children, std::greater(),
                             [&](std::uint32_t child) { return tree[child].costs[cost]; });
    return children;
}

QString pathOf(const query::CallTree& tree, std::uint32_t node) {
    std::string path;
    for (; node != 0; node = tree[node].parent)
        path += tree[node].name + tree[node].place + '\n';
    return qt(path);
}

CostTree::CostTree(const QString& name) {
    setAccessibleName(name);
    setFrameShape(QFrame::NoFrame);
    setUniformRowHeights(true);
    setExpandsOnDoubleClick(false);
    setIndentation(14);
    setItemDelegate(new CostDelegate(this));
    setColumnCount(1 + static_cast<int>(query::costs.size()));
    headerItem()->setText(0, "Function");
    header()->setStretchLastSection(false);
    header()->setSectionsClickable(true);
    header()->setSortIndicatorShown(true);
    connect(header(), &QHeaderView::sectionClicked, this, [this](int column) {
        header()->setSortIndicator(1 + static_cast<int>(m_cost), Qt::DescendingOrder);
        if (column > 0)
            emit costChosen(static_cast<Cost>(column - 1));
    });
    header()->setSectionResizeMode(0, QHeaderView::Stretch);
    for (int column = 1; const query::CostInfo& cost : query::costs) {
        headerItem()->setText(column, qt(cost.title));
        headerItem()->setToolTip(column, qt(cost.explanation));
        headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
        setColumnWidth(column++, std::max(fontMetrics().horizontalAdvance(qt(cost.title)),
                                          fontMetrics().horizontalAdvance("1000 MiB")) +
                                     25);
    }
    connect(this, &QTreeWidget::itemExpanded, this, [this](QTreeWidgetItem* item) {
        m_open << pathOf(*m_tree, nodeOf(*item));
        if (item->childCount() == 0)
            addChildren(*item, nodeOf(*item));
    });
    connect(this, &QTreeWidget::itemCollapsed, this,
            [this](QTreeWidgetItem* item) { m_open.remove(pathOf(*m_tree, nodeOf(*item))); });
    connect(this, &QTreeWidget::itemActivated, this,
            [this](QTreeWidgetItem* item) { emit opened((*m_tree)[nodeOf(*item)]); });
}

void CostTree::present(SharedCallTree tree, Cost cost, bool estimated) {
    if (tree == m_tree && cost == m_cost)
        return;
    const int position = verticalScrollBar()->value();
    const bool fresh = !m_tree || cost != m_cost;
    clear();
    m_tree = std::move(tree);
    m_cost = cost;
    m_estimated = estimated;
    header()->setSortIndicator(1 + static_cast<int>(cost), Qt::DescendingOrder);
    if (!m_tree)
        return m_open.clear();
    for (int column = 1; const query::CostInfo& info : query::costs)
        setColumnHidden(column++, m_tree->front().costs[info.cost] == 0);
    addChildren(*invisibleRootItem(), 0);
    if (fresh)
        openCostliestPath();
    doItemsLayout();
    verticalScrollBar()->setValue(position);
}

void CostTree::addChildren(QTreeWidgetItem& parent, std::uint32_t node) {
    const query::CallTree& tree = *m_tree;
    for (const std::uint32_t child : costlyChildren(tree, node, m_cost)) {
        auto* item = new QTreeWidgetItem({qt(tree[child].name)});
        item->setIcon(0, theme::swatch(colorOf(tree[child])));
        item->setData(0, nodeRole, child);
        item->setData(0, placeRole, qt(tree[child].place));
        item->setToolTip(0, plainTooltip(qt(tree[child].name + ' ' + tree[child].place)));
        for (int column = 1; const query::CostInfo& cost : query::costs) {
            if (const std::uint64_t value = tree[child].costs[cost.cost]) {
                item->setText(column, formatCost(cost.cost, value, m_estimated));
                item->setData(column, shareRole,
                              static_cast<double>(value) / static_cast<double>(tree[0].costs[cost.cost]));
            }
            ++column;
        }
        if (!tree[child].children.empty())
            item->setChildIndicatorPolicy(QTreeWidgetItem::ShowIndicator);
        parent.addChild(item);
        if (!m_open.isEmpty() && m_open.contains(pathOf(tree, child))) {
            addChildren(*item, child);
            item->setExpanded(true);
        }
    }
}

void CostTree::openCostliestPath() {
    for (QTreeWidgetItem* item = topLevelItem(0); item; item = item->child(0)) {
        if (item->childCount() == 0)
            addChildren(*item, nodeOf(*item));
        m_open << pathOf(*m_tree, nodeOf(*item));
        item->setExpanded(true);
    }
}

void CostTree::contextMenuEvent(QContextMenuEvent* event) {
    if (const QTreeWidgetItem* item = currentItem())
        emit menuRequested((*m_tree)[nodeOf(*item)], event->globalPos());
}

} // namespace clscope::ui
