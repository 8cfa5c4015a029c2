#pragma once

#include "core/data/statistics.h"

#include <QAbstractScrollArea>
#include <functional>
#include <memory>

namespace clscope::ui {

struct ChosenElements;

/// A buffer's values, or its bytes, as a table. It paints only the cells in view, so any size scrolls alike.
class ValueGrid : public QAbstractScrollArea {
public:
    explicit ValueGrid(QWidget* parent = nullptr);

    void show(data::Samples samples, bool asBytes);
    /// A row for each element, and a column for each of its numbers.
    void show(std::shared_ptr<const ChosenElements> elements);
    /// Selects a value, and scrolls to it.
    void goTo(std::size_t value);
    std::optional<std::size_t> current() const { return m_current; }
    QString textAt(std::size_t cell) const;

    // Any of these may be unset.
    std::function<void()> onChoice;
    std::function<void()> onActivation;
    std::function<void(const QString&)> onTitleClick;

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    bool viewportEvent(QEvent* event) override;

private:
    void arrange();
    void widenForCellsInView();
    void select(std::size_t cell);
    std::size_t cellCount() const;
    std::optional<std::size_t> cellAt(QPoint point) const;
    QString titleOf(std::size_t column) const;
    bool isAlarming(std::size_t cell) const;
    QString rowLabel(std::size_t row) const;

    data::Samples m_samples;
    std::shared_ptr<const ChosenElements> m_elements; ///< In the place of the samples.
    bool m_asBytes = false;
    bool m_matrix = false; ///< The rows are the array's own.
    std::size_t m_columns = 1;
    qsizetype m_longestSeen = 0; ///< In letters.
    QSize m_cell{1, 1};
    int m_margin = 0; ///< The width of the rows' labels.
    std::optional<std::size_t> m_current;
};

} // namespace clscope::ui
