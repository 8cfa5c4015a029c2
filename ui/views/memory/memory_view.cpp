#include "ui/views/memory/memory_view.h"

#include "core/api/names.h"
#include "core/model/describe.h"
#include "core/model/lifetimes.h"
#include "core/query/call_tree.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/memory/memory_charts.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/row_table.h"
#include "ui/widgets/wording.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QScopedValueRollback>
#include <QSplitter>
#include <QStackedWidget>
#include <QTabBar>

namespace clscope::ui {
using namespace model;

namespace {

enum class HoldingColumn : std::uint8_t { Requested, Untouched, Alive, Created, Particular, Name };
enum class LivingColumn : std::uint8_t { Size, Name, State, Used, Created, Site };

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

Cell livingCell(const Model& model, const Census& census, ObjectId id, LivingColumn column) {
    const Object& object = model[id];
    switch (column) {
    case LivingColumn::Size:
        return object.ownsMemory() || object.size == 0
                   ? sharedBytes(object.size, census.total.bytes)
                   : cells::muted(qt("(" + formatBytes(object.size) + ")"));
    case LivingColumn::Name: return cells::object(model, id);
    case LivingColumn::State: return {.text = qt(nameOf(stateAt(model, id, census.time)))};
    case LivingColumn::Used:
        return {.text = !api::isMemory(object.kind) ? "" : object.touched ? "yes" : "never"};
    case LivingColumn::Created: return cells::moment(createdAt(model, id));
    case LivingColumn::Site: return cells::site(model, object.createdBy);
    }
    return {};
}

} // namespace

MemoryView::MemoryView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_charts(new MemoryCharts(workspace)), m_moment(new QComboBox),
      m_summary(new Caption), m_tabs(new QTabBar), m_pages(new QStackedWidget), m_counting(workspace),
      m_sorting(workspace), m_tracing(workspace) {
    connect(m_charts, &MemoryCharts::momentChosen, this, [this] {
        m_moment->setCurrentIndex(static_cast<int>(Moment::Cursor));
        count(BackgroundTask::Pace::Now);
    });
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(m_charts);
    splitter->addWidget(makeTables());
    splitter->setSizes({600, 400});
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(splitter);
}

QWidget* MemoryView::makeTables() {
    m_moment->setAccessibleName("Moment");
    m_moment->addItems({"Alive at the peak", "Alive at the cursor", "Alive at the end"});
    connect(m_moment, &QComboBox::activated, this, [this] { count(BackgroundTask::Pace::Now); });
    m_tabs->setDrawBase(false);
    m_tabs->setUsesScrollButtons(false);
    for (const char* title : {"By line", "By context", "By kind", "Objects"})
        m_tabs->addTab(title);
    connect(m_tabs, &QTabBar::currentChanged, m_pages, &QStackedWidget::setCurrentIndex);
    for (const Grouping grouping : {Grouping::Line, Grouping::Context, Grouping::Kind})
        addHoldingTable(grouping);
    addObjectTable();

    auto* strip = new QHBoxLayout;
    strip->setContentsMargins(8, 2, 8, 0);
    strip->setSpacing(10);
    strip->addWidget(m_moment);
    strip->addWidget(m_summary, 1);
    strip->addWidget(m_tabs, 0, Qt::AlignBottom);
    auto* pane = new QWidget;
    auto* layout = new QVBoxLayout(pane);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    layout->addLayout(strip);
    layout->addWidget(m_pages, 1);
    return pane;
}

void MemoryView::addHoldingTable(Grouping grouping) {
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
    table->setAccessibleName(m_tabs->tabText(static_cast<int>(index)));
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

void MemoryView::addObjectTable() {
    using enum TableColumn::Kind;
    m_objectTable = new RowTable(workspace(),
                                 {{"Size", 16, Number, query::SortKey::Size},
                                  {"Object", 26, Text, std::nullopt},
                                  {"State", 10, Text, std::nullopt},
                                  {"Touched", 9, Text, std::nullopt},
                                  {"Created", 12, Number, query::SortKey::Time},
                                  {"Created at", 20, Text, std::nullopt}},
                                 [this](std::uint32_t index, int column) {
                                     return livingCell(model(), m_census, ObjectId(index),
                                                       static_cast<LivingColumn>(column));
                                 });
    m_objectTable->setAccessibleName("Live objects");
    m_objectTable->sortBy(static_cast<int>(LivingColumn::Size), Qt::DescendingOrder);
    connect(m_objectTable, &RowTable::chosen, this,
            [this](std::uint32_t index) { selectAtMoment(ObjectId(index)); });
    connect(m_objectTable, &RowTable::orderChanged, this, &MemoryView::sortObjects);
    m_pages->addWidget(m_objectTable);
}

/// The inspector shows an object as it was at the cursor, which should be what the table shows.
void MemoryView::selectAtMoment(ObjectId object) {
    navigation().select(object);
    navigation().setCursor(m_census.time);
}

void MemoryView::forget() {
    m_census = {};
    m_chosen.reset();
    m_charts->setPart({}, std::nullopt);
    m_moment->setCurrentIndex(static_cast<int>(Moment::Peak));
}

void MemoryView::refresh(Changes changes) {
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
    if (changes & Change::Selected)
        m_objectTable->mark(navigation().selectedObject());
}

void MemoryView::count(BackgroundTask::Pace pace) {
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

void MemoryView::showCensus(Census census) {
    m_census = std::move(census);
    const QString empty =
        navigation().filter().empty() ? "No object has been created." : "No object passes the filter.";
    for (std::size_t grouping = 0; grouping < m_holdingTables.size(); ++grouping) {
        m_holdingTables[grouping]->setEmptyText(empty);
        m_holdingTables[grouping]->setSmallRows(m_census.holdings[grouping].size());
    }
    m_objectTable->setEmptyText("Nothing is alive at this moment.");
    sortObjects();
    m_charts->setMoment(m_census.time);
    m_summary->setText(model().calls.empty() ? QString()
                                             : qt(formatBytes(m_census.total.bytes) + " in " +
                                                  counted(m_census.total.alive, "object") + " at ") +
                                                   formatMoment(m_census.time));
}

void MemoryView::sortObjects() {
    m_sorting.start(
        [rows = m_census.objects, query = m_objectTable->query()](const Model&, const std::stop_token&) {
            query::Rows sorted = rows;
            if (query.key == query::SortKey::Time)
                sorted.sortBy([](std::uint32_t index) { return ~index; });
            if (!query.descending)
                sorted.reverse();
            return sorted;
        },
        [this](query::Rows rows) { m_objectTable->setRows(std::move(rows)); });
}

void MemoryView::tracePart(BackgroundTask::Pace pace) {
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
