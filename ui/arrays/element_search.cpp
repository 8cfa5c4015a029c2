#include "ui/arrays/element_search.h"

#include "ui/state/text.h"
#include "ui/widgets/fields.h"

#include <QHBoxLayout>
#include <QLineEdit>

#include <algorithm>
#include <cmath>

namespace clscope::ui {
namespace {

constexpr std::size_t mostPlottedElements = 100'000;

void dropNotFinite(ChosenElements& elements) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < elements.x.size(); ++i) {
        if (!std::isfinite(elements.x[i]) || !std::isfinite(elements.y[i]))
            continue;
        elements.x[kept] = elements.x[i];
        elements.y[kept] = elements.y[i];
        elements.plottedRows[kept++] = elements.plottedRows[i];
    }
    elements.x.resize(kept);
    elements.y.resize(kept);
    elements.plottedRows.resize(kept);
}

} // namespace

ElementSearch::ElementSearch(QWidget* parent)
    : QWidget(parent), m_filter(textField("Filter", "Filter, such as value > 20")),
      m_order(textField("Sort by", "Sort by")), m_x(textField("Across", {})), m_y(textField("Up", {})) {
    const QString help = "C's arithmetic over the names of the columns, index, row and column";
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(6, 0, 6, 5);
    for (QLineEdit* field : {m_filter, m_order, m_x, m_y}) {
        field->setToolTip(field->accessibleName() + ". " + help);
        row->addWidget(field, field == m_filter ? 2 : 1);
        whenEntered(*field, this, [this] {
            emit asked();
            start();
        });
    }
    m_thread.setMaxThreadCount(1);
}

ElementSearch::~ElementSearch() {
    m_stop.request_stop();
}

void ElementSearch::clear() {
    for (QLineEdit* field : {m_filter, m_order, m_x, m_y})
        field->clear();
}

void ElementSearch::focusFilter() {
    m_filter->setFocus(Qt::ShortcutFocusReason);
    m_filter->selectAll();
}

QString ElementSearch::axis(Qt::Orientation orientation) const {
    const QLineEdit* field = orientation == Qt::Horizontal ? m_x : m_y;
    return field->text().trimmed().isEmpty() ? field->property("usual").toString() : field->text();
}

void ElementSearch::search(std::shared_ptr<const data::ElementTable> table, bool plots) {
    m_table = std::move(table);
    m_plots = plots;
    m_order->setVisible(!plots);
    m_x->setVisible(plots);
    m_y->setVisible(plots);
    if (m_table) {
        const std::vector<data::ElementTable::Column>& columns = m_table->columns();
        m_filter->setPlaceholderText(qt("Filter, such as " + columns.back().name + " > 20"));
        m_x->setProperty("usual", columns.size() > 1 ? qt(columns[0].name) : "index");
        m_y->setProperty("usual", qt(columns[columns.size() > 1 ? 1 : 0].name));
        for (QLineEdit* field : {m_x, m_y})
            field->setPlaceholderText(field->accessibleName() + ": " + field->property("usual").toString());
    }
    start();
}

void ElementSearch::sortBy(const QString& column) {
    m_order->setText(m_order->text() == '-' + column ? column : '-' + column);
    start();
}

void ElementSearch::start() {
    std::exchange(m_stop, {}).request_stop();
    m_isBusy = m_table != nullptr;
    if (!m_table)
        return;
    const data::RowChoice choice{m_filter->text().toStdString(),
                                 (m_plots ? axis(Qt::Horizontal) : m_order->text()).toStdString()};
    m_thread.start([this, table = m_table, choice, plots = m_plots, x = axis(Qt::Horizontal).toStdString(),
                    y = axis(Qt::Vertical).toStdString(), stop = m_stop.get_token()] {
        auto elements = std::make_shared<ChosenElements>(table);
        QString problem;
        try {
            elements->rows = chooseRows(*table, choice, stop);
            const std::size_t count = elements->rows.size(),
                              plotted = plots ? std::min(count, mostPlottedElements) : 0;
            for (std::size_t i = 0; i < plotted; ++i)
                elements->plottedRows.push_back(elements->rows[i * count / plotted]);
            if (plots) {
                elements->x = evaluate(*table, x, elements->plottedRows, stop);
                elements->y = evaluate(*table, y, elements->plottedRows, stop);
                dropNotFinite(*elements);
            }
        } catch (const std::exception& error) {
            elements.reset();
            problem = sentence(error.what());
        }
        QMetaObject::invokeMethod(this, [this, stop, elements, problem] {
            if (stop.stop_requested())
                return;
            m_isBusy = false;
            emit chosen(elements, problem);
        });
    });
}

} // namespace clscope::ui
