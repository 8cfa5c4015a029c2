#pragma once

#include "core/query/call_tree.h"

#include <QTreeWidget>

#include <memory>

namespace clscope::ui {

using SharedCallTree = std::shared_ptr<const query::CallTree>;

/// "1.25 ms" or "4 MiB", with "≈" before an estimated device time.
QString formatCost(query::Cost cost, std::uint64_t value, bool estimated);
QColor colorOf(const query::CallNode& node);
/// A node's children that have some of a cost, the largest first.
std::vector<std::uint32_t> costlyChildren(const query::CallTree& tree, std::uint32_t node, query::Cost cost);
/// Names a node in a way that outlasts a new tree.
QString pathOf(const query::CallTree& tree, std::uint32_t node);

/// A call tree as a table with a column for each cost. Rows are made when their parent is first opened.
class CostTree : public QTreeWidget {
    Q_OBJECT
public:
    explicit CostTree(const QString& name);

    /// Lists the rows that have some of `cost`, the largest first. Those that were open stay open.
    void present(SharedCallTree tree, query::Cost cost, bool estimated);

signals:
    void costChosen(clscope::query::Cost cost); ///< By a click on its heading.
    void opened(const clscope::query::CallNode& node);
    void menuRequested(const clscope::query::CallNode& node, QPoint position);

protected:
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void addChildren(QTreeWidgetItem& parent, std::uint32_t node);
    void openCostliestPath();

    SharedCallTree m_tree;
    query::Cost m_cost{};
    bool m_estimated = false;
    QSet<QString> m_open;
};

} // namespace clscope::ui
