// The part of ArrayViewer that deals in whole elements: choosing, finding, plotting and explaining them.

#include "core/base/error.h"
#include "core/base/units.h"
#include "ui/arrays/array_viewer.h"
#include "ui/arrays/element_search.h"
#include "ui/arrays/value_grid.h"
#include "ui/arrays/value_picture.h"
#include "ui/charts/chart.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/fields.h"
#include "ui/widgets/panels.h"

#include <QAction>
#include <QComboBox>
#include <QStackedWidget>
#include <QToolButton>

#include <algorithm>

namespace clscope::ui {

void ArrayViewer::connectElements() {
    m_explain->setObjectName("explainValue");
    connect(m_explain, &QAction::triggered, this, [this] {
        if (const std::optional<ChosenBytes> bytes = chosenBytes(); bytes && m_viewed.explain)
            m_viewed.explain(*bytes);
    });
    m_grid->addAction(m_explain);
    m_grid->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_picture->insertAction(m_picture->actions().value(0), m_explain);
    m_picture->onChoice = [this] { offerExplanation(); };
    m_grid->onChoice = [this] {
        offerExplanation();
        if (const std::optional<ChosenBytes> bytes = chosenBytes();
            bytes && onField && !m_viewed.layout.fields.empty())
            onField(bytes->offset % m_viewed.layout.bytes);
    };
    m_grid->onActivation = [this] { m_explain->trigger(); };
    m_grid->onTitleClick = [this](const QString& column) { m_search->sortBy(column); };

    connect(m_search, &ElementSearch::asked, this, [this] {
        if (mode() != Mode::Scatter)
            setMode(Mode::Elements);
    });
    connect(m_search, &ElementSearch::chosen, this, &ArrayViewer::showElements);
    connect(m_scatter, &Chart::clicked, this, &ArrayViewer::choosePlotted);
    m_goTo->setToolTip("An element's index, such as 57 or 3, 4");
    m_goTo->setMaximumWidth(90);
    connect(m_goTo, &QLineEdit::returnPressed, this, [this] {
        try {
            goTo(data::ElementTable(m_viewed.array, m_viewed.layout).rowNamed(m_goTo->text().toStdString()));
        } catch (const Error& error) {
            m_summary->setText(sentence(error.what()));
        }
    });
}

void ArrayViewer::startFinding() {
    if (m_search->isHidden() && m_samples.array)
        setMode(Mode::Elements);
    m_search->focusFilter();
}

void ArrayViewer::tellPart() const {
    const int part = m_part->currentIndex() - 1;
    if (!onField || !m_viewed.array)
        return;
    if (part < 0)
        onField(std::nullopt);
    else
        onField(m_viewed.layout.fields.empty() ? part * bytesOf(m_viewed.array->type.scalar)
                                               : m_viewed.layout.fields[part].offset);
}

void ArrayViewer::offerExplanation() {
    m_explain->setText(m_viewed.explainText);
    m_explain->setToolTip(m_viewed.explainText + ". Choose a cell or a pixel first.");
    m_explain->setEnabled(m_viewed.explain && chosenBytes());
    m_explain->setVisible(bool(m_viewed.explain));
    m_explainButton->setVisible(m_viewed.explain && m_viewed.array);
}

std::optional<ChosenBytes> ArrayViewer::chosenBytes() const {
    if (!m_samples.array)
        return std::nullopt;
    const std::optional<std::size_t> value = m_pages->currentWidget() == m_picture ? m_picture->current()
                                             : m_pages->currentWidget() == m_grid  ? m_grid->current()
                                                                                   : std::nullopt;
    if (!value)
        return std::nullopt;
    if (mode() == Mode::Elements) {
        const data::ElementTable& table = *m_elements->table;
        const data::ElementTable::Column& column = table.columns()[*value % table.columns().size()];
        return ChosenBytes{m_elements->rows[*value / table.columns().size()] * table.rowBytes() +
                               column.offset,
                           bytesOf(column.scalar)};
    }
    // First in the part that is shown, and then in the whole array.
    const data::Array& part = *m_samples.array;
    const std::uint64_t each = bytesOf(part.type.scalar);
    ChosenBytes bytes{mode() == Mode::Hex ? *value / each * each : part.offsetOf(*value), each};
    if (m_pages->currentWidget() == m_picture)
        bytes.count *= m_picture->channels();
    if (const int index = m_part->currentIndex() - 1; index >= 0) {
        const bool isField = !m_viewed.layout.fields.empty();
        const std::uint64_t partBytes = isField ? m_viewed.layout.fields[index].bytes() : each;
        bytes.offset =
            bytes.offset / partBytes * (isField ? m_viewed.layout.bytes : m_viewed.array->type.bytes()) +
            (isField ? m_viewed.layout.fields[index].offset : index * each) + bytes.offset % partBytes;
    }
    return bytes;
}

void ArrayViewer::goTo(std::size_t element) {
    const std::size_t value = element * (m_samples.array ? m_samples.size() : 0) /
                              data::ElementTable(m_viewed.array, m_viewed.layout).rows();
    if (mode() == Mode::HeatMap || mode() == Mode::Image)
        return m_picture->goTo(value);
    if (mode() == Mode::Scatter) {
        m_soughtElement = element;
        return setMode(Mode::Elements);
    }
    if (mode() != Mode::Elements) {
        setMode(mode() == Mode::Hex ? Mode::Hex : Mode::Table);
        return m_samples.array ? m_grid->goTo(value) : void();
    }
    if (!m_elements)
        return;
    const auto row = std::ranges::find(m_elements->rows, element);
    if (row == m_elements->rows.end())
        return m_summary->setText("The filter leaves that element out.");
    m_grid->goTo((row - m_elements->rows.begin()) * m_elements->table->columns().size());
}

void ArrayViewer::searchElements() {
    std::shared_ptr<const data::ElementTable> table;
    try {
        const int against = m_against->currentIndex() - 1;
        data::SharedArray reference = against >= 0 ? m_viewed.references[against].array : nullptr;
        if (reference && m_viewed.layout.fields.empty() && reference->type != m_viewed.array->type)
            reference = std::make_shared<data::Array>(convert(*reference, m_viewed.array->type));
        table = std::make_shared<data::ElementTable>(m_viewed.array, m_viewed.layout, reference);
    } catch (const Error& error) {
        showElements(nullptr, sentence(error.what()));
    }
    m_search->search(table, mode() == Mode::Scatter);
}

void ArrayViewer::showElements(std::shared_ptr<const ChosenElements> elements, const QString& problem) {
    m_elements = std::move(elements);
    if (!m_elements || m_elements->rows.empty()) {
        m_empty->setText(m_elements ? "No element passes the filter." : problem);
        m_summary->clear();
        m_pages->setCurrentWidget(m_empty);
        return offerExplanation();
    }
    const std::size_t count = m_elements->rows.size(), all = m_elements->table->rows();
    std::string summary =
        count == all ? counted(all, "element") : formatCount(count) + " of " + counted(all, "element");
    if (mode() == Mode::Scatter) {
        if (m_elements->plottedRows.size() < count)
            summary += ", of which " + formatCount(m_elements->plottedRows.size()) + " are plotted";
        summary += ". Click a point to see its element.";
        m_scatter->setAxisTitles(m_search->axis(Qt::Horizontal), m_search->axis(Qt::Vertical));
        m_scatter->setCurves({{.ink = theme::accent,
                               .style = Curve::Style::Dots,
                               .x = {m_elements->x.begin(), m_elements->x.end()},
                               .y = {m_elements->y.begin(), m_elements->y.end()}}});
        m_pages->setCurrentWidget(m_scatter);
    } else {
        m_grid->show(m_elements);
        m_pages->setCurrentWidget(m_grid);
    }
    m_summary->setText(m_viewed.name + ": " + qt(summary));
    if (const std::optional<std::size_t> sought = std::exchange(m_soughtElement, std::nullopt))
        goTo(*sought);
    offerExplanation();
}

void ArrayViewer::choosePlotted() {
    constexpr double reach = 12; // Pixels
    std::pair<double, std::size_t> nearest{reach, 0};
    for (std::size_t i = 0; m_elements && i < m_elements->x.size(); ++i)
        if (const double distance = m_scatter->distanceFromPointer(m_elements->x[i], m_elements->y[i]);
            distance < nearest.first)
            nearest = {distance, m_elements->plottedRows[i]};
    if (nearest.first < reach)
        goTo(nearest.second);
}

} // namespace clscope::ui
