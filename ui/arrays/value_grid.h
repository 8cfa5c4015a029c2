#pragma once

#include "core/data/statistics.h"

#include <QAbstractScrollArea>

namespace clscope::ui {

/// A buffer's values, or its bytes, as a table. It paints only the cells in view, so any size scrolls alike.
class ValueGrid : public QAbstractScrollArea {
public:
    explicit ValueGrid(QWidget* parent = nullptr);

    void show(data::Samples samples, bool asBytes);
    /// Selects a value, and scrolls to it.
    void goTo(std::size_t value);
    std::optional<std::size_t> current() const { return m_current; }
    QString textAt(std::size_t cell) const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void arrange();
    void widenForCellsInView();
    void select(std::size_t cell);
    std::size_t cellCount() const;
    std::optional<std::size_t> cellAt(QPoint point) const;
    QString rowLabel(std::size_t row) const;

    data::Samples m_samples;
    bool m_asBytes = false;
    bool m_matrix = false; ///< The rows are the array's own.
    std::size_t m_columns = 1;
    qsizetype m_longestSeen = 0; ///< In letters.
    QSize m_cell{1, 1};
    int m_margin = 0; ///< The width of the rows' labels.
    std::optional<std::size_t> m_current;
};

} // namespace clscope::ui
