#include "ui/views/objects/objects_view.h"

#include "core/api/names.h"
#include "core/model/describe.h"

#include "core/query/call_tree.h"
#include "ui/state/page.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/tables/listing_pane.h"
#include "ui/views/objects/memory_charts.h"
#include "ui/views/objects/object_list.h"
#include "ui/widgets/page_tabs.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/panes.h"
#include "ui/widgets/row_table.h"
#include "ui/widgets/wording.h"

#include <QComboBox>
#include <QScopedValueRollback>

#include <QStackedWidget>

namespace clscope::ui {
using namespace model;

namespace {

enum class HoldingColumn : std::uint8_t { Requested, Untouched, Alive, Created, Particular, Name };

ObjectId contextAround(const Model& model, ObjectId object) {
    return model[object].kind == api::ObjectKind::Context ? object : model[object].context;
}

Cell kindCell(api::ObjectKind kind) {
    return {.text = qt(api::kindName(kind)), .icon = theme::swatch(theme::colorOf(kind))};
}

Cell holdingName(const Model& model, Grouping grouping, const Holding& holding) {
    const ObjectId example = holding.example;
    if (grouping == Grouping::Kind)
        return kindCell(model[example].kind);
    Cell cell = grouping == Grouping::Line ? cells::site(model, model[example].createdBy)
                                           : cells::object(model, contextAround(model, example));
    if (!holding.caller.empty())
        cell.text += ", from " + qt(holding.caller);
    if (!cell.text.isEmpty())
        return cell;
    return cells::muted(grouping == Grouping::Line ? "no stack" : "no context");
}

Cell sharedBytes(std::uint64_t bytes, std::uint64_t whole) {
    Cell cell = bytes > 0 ? cells::bytes(bytes) : cells::muted("–");
    cell.bar = whole > 0 ? static_cast<double>(bytes) / static_cast<double>(whole) : 0;
    cell.barColor = theme::colorOf(api::ObjectKind::Buffer);
    return cell;
}

Cell holdingCell(const Model& model, const Census& census, Grouping grouping, std::size_t row,
                 HoldingColumn column) {
    const Holding& holding = census.holdings[static_cast<std::size_t>(grouping)][row];
    const api::ObjectKind kind = model[holding.example].kind;
    switch (column) {
    case HoldingColumn::Requested: {
        // Leaked events have no bytes, so equal sizes keep the census's order, which is by count.
        Cell cell = sharedBytes(holding.bytes, census.total.bytes);
        cell.value = static_cast<double>(holding.bytes) + 1 / static_cast<double>(row + 2);
        return cell;
    }
    case HoldingColumn::Alive: return cells::count(holding.alive);
    case HoldingColumn::Name: return holdingName(model, grouping, holding);
    case HoldingColumn::Untouched: return sharedBytes(holding.untouchedBytes, 0);
    case HoldingColumn::Created: return cells::count(holding.created);
    case HoldingColumn::Particular: break;
    }
    if (grouping == Grouping::Context)
        return sharedBytes(limitOf(model, contextAround(model, holding.example)), 0);
    return grouping == Grouping::Line ? kindCell(kind) : cells::count(model[kind].alive.peak().value);
}

} // namespace

ObjectsView::ObjectsView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_charts(new MemoryCharts(workspace)), m_moment(new QComboBox),
      m_summary(new Caption({}, Caption::Style::Muted)), m_grouping(new QComboBox),
      m_pages(new QStackedWidget), m_list(new ObjectList(workspace)), m_counting(workspace),
      m_tracing(workspace) {
    m_moment->setAccessibleName("Moment");
    m_moment->addItems({"Mark the peak", "Mark the cursor", "Mark the end"});
    connect(m_moment, &QComboBox::activated, this, [this] { count(BackgroundTask::Pace::Now); });
    connect(m_charts, &MemoryCharts::momentChosen, this, [this] {
        m_moment->setCurrentIndex(static_cast<int>(Moment::Cursor));
        m_list->showOnlyAliveThen();
        count(BackgroundTask::Pace::Now);
    });

    auto* parts = new QStackedWidget;
    parts->addWidget(m_list);
    parts->addWidget(makeHoldings());
    auto* tabs =
        new PageTabs(workspace, {{Page::Objects, "Objects"}, {Page::Memory, "Who holds the memory"}});
    parts->setCurrentIndex(tabs->currentIndex());
    connect(tabs, &QTabBar::currentChanged, parts, &QStackedWidget::setCurrentIndex);
    auto* below = new QWidget;
    stack(*below, {tabStrip(tabs, {m_summary, m_moment}), parts}, parts);
    stack(*this, m_charts, 250, below);
    setFocusProxy(m_list);
}

QWidget* ObjectsView::makeHoldings() {
    m_grouping->setAccessibleName("Grouping");
    m_grouping->addItems({"By line", "By context", "By kind"});
    connect(m_grouping, &QComboBox::currentIndexChanged, m_pages, &QStackedWidget::setCurrentIndex);
    for (const Grouping grouping : {Grouping::Line, Grouping::Context, Grouping::Kind})
        addHoldingTable(grouping);
    auto* pane = new QWidget;
    stack(
        *pane,
        {titleStrip(new Caption("What was alive at the marked moment", Caption::Style::Muted), {m_grouping}),
         m_pages},
        m_pages);
    return pane;
}

void ObjectsView::addHoldingTable(Grouping grouping) {
    using enum TableColumn::Kind;
    const auto index = static_cast<std::size_t>(grouping);
    const std::array names{"Created at", "Context", "Kind"};
    const std::array<TableColumn, 3> particulars{
        {{"Kind", 10, Text}, {"Device memory", 14, Number}, {"Most at once", 14, Number}}};
    auto* table = new RowTable(workspace(),
                               {{"Requested", 16, Number},
                                {"Never touched", 14, Number},
                                {"Alive", 11, Number},
                                {"Ever created", 13, Number},
                                particulars[index],
                                {names[index], 24, Text}},
                               [this, grouping](std::uint32_t row, int column) {
                                   return holdingCell(model(), m_census, grouping, row,
                                                      static_cast<HoldingColumn>(column));
                               });
    table->setAccessibleName(m_grouping->itemText(static_cast<int>(index)));
    table->sortBy(static_cast<int>(HoldingColumn::Requested), Qt::DescendingOrder);
    connect(table, &RowTable::chosen, this, [this, grouping, index](std::uint32_t row) {
        const ObjectId example = m_census.holdings[index][row].example;
        m_chosen = Kinship{grouping, example};
        tracePart(BackgroundTask::Pace::Now);
        const QScopedValueRollback choosing(m_choosing, true);
        const ObjectId context = contextAround(model(), example);
        selectAtMoment(grouping == Grouping::Context && context ? context : example);
    });
    m_holdingTables[index] = table;
    m_pages->addWidget(table);
}

/// The inspector shows an object as it was at the cursor, which should be what the table shows.
void ObjectsView::selectAtMoment(ObjectId object) {
    navigation().select(object);
    navigation().setCursor(m_census.time);
}

void ObjectsView::forget() {
    m_census = {};
    m_chosen.reset();
    m_charts->setPart({}, std::nullopt);
    m_moment->setCurrentIndex(static_cast<int>(Moment::Peak));
}

void ObjectsView::refresh(Changes changes) {
    m_charts->refresh(changes);
    const bool atCursor = m_moment->currentIndex() == static_cast<int>(Moment::Cursor);
    if (changes.testAnyFlags(Change::Growth | Change::Range | Change::Filtered) ||
        (atCursor && changes & Change::Cursor))
        count(changes & Change::Cursor ? BackgroundTask::Pace::Now : paceFor(changes));

    const bool unchosen = changes & Change::Selected && !m_choosing && std::exchange(m_chosen, std::nullopt);
    if (unchosen)
        for (RowTable* table : m_holdingTables)
            table->mark(std::nullopt);
    if (unchosen || changes.testAnyFlags(Change::Growth | Change::Filtered))
        tracePart(paceFor(changes));
}

void ObjectsView::count(BackgroundTask::Pace pace) {
    const auto moment = static_cast<Moment>(m_moment->currentIndex());
    const TimeRange range = navigation().range();
    const Nanoseconds time = moment == Moment::Cursor ? navigation().cursor().value_or(range.to) : range.to;
    m_counting.start(
        [moment, range, time, filter = navigation().filter()](const Model& model,
                                                              const std::stop_token& stop) {
            return takeCensus(
                model, moment == Moment::Peak ? query::peakWithin(model, range) : std::min(time, model.end),
                filter, stop);
        },
        [this](Census census) { showCensus(std::move(census)); }, pace);
}

void ObjectsView::showCensus(Census census) {
    m_census = std::move(census);
    const QString empty =
        navigation().filter().empty() ? "No object has been created." : "No object passes the filter.";
    for (std::size_t grouping = 0; grouping < m_holdingTables.size(); ++grouping) {
        m_holdingTables[grouping]->setEmptyText(empty);
        m_holdingTables[grouping]->setSmallRows(m_census.holdings[grouping].size());
    }
    m_list->setMoment(m_census.time);
    m_charts->setMoment(m_census.time);
    m_summary->setText(model().calls.empty() ? QString()
                                             : qt(formatBytes(m_census.total.bytes) + " in " +
                                                  counted(m_census.total.alive, "object") + " at ") +
                                                   formatMoment(m_census.time));
}

void ObjectsView::tracePart(BackgroundTask::Pace pace) {
    const query::Filter& filter = navigation().filter();
    if (!m_chosen && filter.empty()) {
        m_tracing.cancel();
        return m_charts->setPart({}, std::nullopt);
    }
    const QString name =
        m_chosen ? holdingName(model(), m_chosen->grouping, {m_chosen->example}).text : "passing the filter";
    m_tracing.start(
        [filter, kinship = m_chosen](const Model& model, const std::stop_token& stop) {
            return requestedBy(model, filter, kinship, stop);
        },
        [this, name](Series series) {
            const bool any = !series.steps().empty();
            m_charts->setPart(name, any ? std::optional(std::move(series)) : std::nullopt);
        },
        pace);
}

} // namespace clscope::ui
