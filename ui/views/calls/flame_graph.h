#pragma once

#include "ui/views/calls/cost_tree.h"

namespace clscope::ui {

/// A call tree as rows of boxes, callers above what they call, each as wide as its cost.
class FlameGraph : public QWidget {
    Q_OBJECT
public:
    struct Flame {
        QRectF area;
        std::uint32_t node = 0;
    };

    FlameGraph();

    /// Stays zoomed to the same function, if the tree has it.
    void present(SharedCallTree tree, query::Cost cost, bool estimated);
    /// Where the box of that name is drawn; the widest, if there are several.
    QRectF areaOf(const QString& name) const;

signals:
    void chosen(const clscope::query::CallNode& call); ///< A click on an OpenCL call or a kernel.
    void menuRequested(const clscope::query::CallNode& node, QPoint position);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void leaveEvent(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    void layOut();
    void place(std::uint32_t node, QRectF area);
    void zoomTo(std::uint32_t node);
    void draw(QPaintDevice& device) const;
    const Flame* flameAt(QPointF position) const;
    QString amountOf(std::uint32_t node) const;

    SharedCallTree m_tree;
    query::Cost m_cost{};
    bool m_estimated = false;
    std::uint32_t m_zoomed = 0;
    std::optional<std::uint32_t> m_hovered;
    std::vector<Flame> m_flames;
};

} // namespace clscope::ui
