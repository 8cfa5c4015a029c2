#pragma once

#include "core/data/element_table.h"

#include <QThreadPool>
#include <QWidget>

#include <memory>
#include <stop_token>
#include <vector>

class QLineEdit;

namespace clscope::ui {

/// The elements that a filter leaves, in their order.
struct ChosenElements {
    std::shared_ptr<const data::ElementTable> table;
    std::vector<std::uint32_t> rows;
    /// For a plot: two expressions in some of those rows.
    std::vector<std::uint32_t> plottedRows;
    std::vector<double> x, y;
};

/// The fields in which the user asks an array for some of its elements. They are chosen on another thread.
class ElementSearch : public QWidget {
    Q_OBJECT

public:
    explicit ElementSearch(QWidget* parent = nullptr);
    ~ElementSearch() override;

    /// With no table, it only takes what is typed. `plots` asks for two axes in the place of an order.
    void search(std::shared_ptr<const data::ElementTable> table, bool plots);
    /// Sorts by a column, the greatest first, or the other way round if it did already.
    void sortBy(const QString& column);
    void clear();
    void focusFilter();
    QString axis(Qt::Orientation orientation) const;
    bool isBusy() const { return m_isBusy; }

signals:
    void asked(); ///< The user has typed something.
    /// Null, with the reason, if an expression is wrong.
    void chosen(std::shared_ptr<const clscope::ui::ChosenElements> elements, const QString& problem);

private:
    void start();

    std::shared_ptr<const data::ElementTable> m_table;
    bool m_plots = false;
    bool m_isBusy = false;
    QLineEdit* m_filter;
    QLineEdit* m_order;
    QLineEdit* m_x;
    QLineEdit* m_y;
    std::stop_source m_stop;
    QThreadPool m_thread;
};

} // namespace clscope::ui
