#include "ui/views/compare/comparison_pane.h"

#include "core/base/words.h"
#include "core/report/table.h"
#include "ui/charts/chart.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/widgets/links.h"
#include "ui/widgets/panels.h"
#include "ui/widgets/row_table.h"

#include <QBoxLayout>
#include <QGridLayout>
#include <QSplitter>
#include <QTabWidget>

namespace clscope::ui {
using namespace compare;

namespace {

enum class KernelChangeColumn : std::uint8_t { Name, Verdict, Changed, Before, After, Launches, TotalChange };
enum class CallChangeColumn : std::uint8_t { Name, Before, After, Difference, Change };
enum class FindingChangeColumn : std::uint8_t { Fate, Rule, Site, Message };

QString fromTo(const std::string& before, const std::string& after) {
    return qt(before == after ? after : before + " → " + after);
}

QString withMinusSign(const std::string& change) {
    return qt(change).replace('-', "−");
}

QColor worseColor() {
    return theme::colorOf(findings::Severity::Error);
}

Cell spreadCell(const model::DeviceTimes& times) {
    return times.count == 0
               ? cells::muted("–")
               : Cell{.text = qt(describeSpread(times)), .value = static_cast<double>(times.median)};
}

Cell kernelChangeCell(const KernelChange& kernel, KernelChangeColumn column) {
    const auto& [name, before, after, verdict, build, lines] = kernel;
    switch (column) {
    case KernelChangeColumn::Name:
        return {.text = qt(name), .icon = theme::swatch(theme::colorOf(api::CommandKind::Kernel))};
    case KernelChangeColumn::Verdict:
        return {.text = withMinusSign(describeVerdict(kernel)),
                .color = verdict == Verdict::Slower   ? worseColor()
                         : verdict == Verdict::Faster ? theme::good()
                                                      : theme::muted(),
                .value = static_cast<double>(after.median) / static_cast<double>(before.median + 1)};
    case KernelChangeColumn::Changed:
        return build.lines.empty()
                   ? cells::muted("–")
                   : Cell{.text = qt(build.summary()), .tooltip = qt(joined(build.lines, "\n"))};
    case KernelChangeColumn::Before: return spreadCell(before);
    case KernelChangeColumn::After: return spreadCell(after);
    case KernelChangeColumn::Launches:
        return {.text = fromTo(formatCount(before.count), formatCount(after.count)),
                .value = static_cast<double>(after.count)};
    case KernelChangeColumn::TotalChange: break;
    }
    const auto total = [](const model::DeviceTimes& times) {
        return times.count == 0 ? "none" : report::totalTimeCell(times).text;
    };
    return {.text = fromTo(total(before), total(after)),
            .value = static_cast<double>(std::abs(after.total - before.total))};
}

Cell callChangeCell(const CallChange& call, CallChangeColumn column) {
    const auto before = static_cast<double>(call.before);
    const auto after = static_cast<double>(call.after);
    const double distance = std::abs(after - before);
    switch (column) {
    case CallChangeColumn::Name: return {.text = qt(call.name)};
    case CallChangeColumn::Before: return cells::count(call.before);
    case CallChangeColumn::After: return cells::count(call.after);
    case CallChangeColumn::Difference:
        return distance == 0 ? cells::muted("–")
                             : Cell{.text = (after > before ? "+" : "−") +
                                            qt(formatCount(static_cast<std::uint64_t>(distance))),
                                    .value = distance};
    case CallChangeColumn::Change: break;
    }
    return {.text = withMinusSign(describeChange(before, after)),
            .color = distance == 0 ? theme::muted() : QColor(),
            .value = after / std::max(before, 0.5)};
}

Cell cellIn(const report::Table& table, std::uint32_t row, std::size_t column) {
    const report::Table::Row& cells = table.rows[row];
    if (column >= cells.size() || cells[column].text.empty())
        return {};
    Cell cell = cells::of(cells[column], theme::accent());
    cell.text = qt(cells[column].text);
    cell.value = cell.value.value_or(row);
    return cell;
}

} // namespace

ComparisonPane::ComparisonPane(Workspace& workspace, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_tabs(new QTabWidget) {
    m_tabs->setDocumentMode(true);
    m_tabs->addTab(makeKernels(), "Kernels");
    m_tabs->addTab(makeCalls(), "Calls");
    m_tabs->addTab(makeFindings(), "Findings");
    m_tabs->addTab(makeIteration(), "One iteration");
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(makeTotals());
    layout->addWidget(m_tabs, 1);
}

QLayout* ComparisonPane::makeTotals() {
    constexpr int rows = 3;
    auto* grid = new QGridLayout;
    grid->setHorizontalSpacing(12);
    grid->setVerticalSpacing(6);
    for (int index = 0; const TotalChange& total : describeTotals({})) {
        const Total& captions = m_totals.emplace_back(new Caption({}, Caption::Style::Heading), new Caption);
        const int row = index % rows, column = 3 * (index / rows);
        captions.change->setAccessibleName(qt(total.name));
        captions.change->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        grid->addWidget(new Caption(qt(total.name), Caption::Style::Muted), row, column);
        grid->addWidget(captions.change, row, column + 1);
        grid->addWidget(captions.values, row, column + 2);
        grid->setColumnStretch(column + 2, 1);
        ++index;
    }
    auto* card = new Card({});
    m_caveats = new Caption;
    m_caveats->setAccessibleName("Caveats");
    m_caveats->setWordWrap(true);
    card->contents().setSpacing(10);
    card->contents().addWidget(m_caveats);
    card->contents().addLayout(grid);
    auto* margins = new QHBoxLayout;
    margins->setContentsMargins(10, 0, 10, 6);
    margins->addWidget(card);
    return margins;
}

QWidget* ComparisonPane::makeKernels() {
    using enum TableColumn::Kind;
    m_kernelTable = new RowTable(m_workspace,
                                 {{"Kernel", 16, Text, query::SortKey::Name, true},
                                  {"Median's change", 21, Number},
                                  {"Changed", 12, Text},
                                  {"Before: median (quartiles)", 25, Number},
                                  {"After: median (quartiles)", 25, Number},
                                  {"Launches", 11, Number},
                                  {"Total", 19, Number}},
                                 [this](std::uint32_t row, int column) {
                                     return kernelChangeCell(m_comparison.kernels[row],
                                                             static_cast<KernelChangeColumn>(column));
                                 });
    m_kernelTable->setAccessibleName("Kernel changes");
    m_kernelTable->setEmptyText("Neither session launched a kernel.");
    m_kernelTable->sortBy(static_cast<int>(KernelChangeColumn::TotalChange), Qt::DescendingOrder);
    connect(m_kernelTable, &RowTable::chosen, this, [this](std::uint32_t row) {
        showLines(row);
        for (const model::KernelStatistics& kernel :
             (m_openIsAfter ? m_comparison.after : m_comparison.before).kernels)
            if (kernel.name == m_comparison.kernels[row].name)
                m_workspace.navigation().select(kernel.kernel);
    });

    m_spreads = new Chart("Kernel times", Unit::Number, Unit::TimeRatio);
    m_spreads->setYUnit(Unit::TimeRatio, true);
    m_spreads->setEmptyText("No kernel has device times of its own in both sessions.");
    m_lineTable = new RowTable(m_workspace,
                               {{"Line", 6, Number},
                                {"Before, in one launch", 22, Number},
                                {"After", 22, Number},
                                {"Source", 40, Text, query::SortKey::Name, true}},
                               [this](std::uint32_t row, int column) {
                                   Cell cell = cellIn(m_lines, row, column);
                                   if (cell.text.startsWith("+ ") || cell.text.startsWith("- "))
                                       cell.color = cell.text.startsWith('+') ? theme::good() : worseColor();
                                   return cell;
                               });
    m_lineTable->setAccessibleName("Line changes");
    auto* splitter = new QSplitter(Qt::Vertical);
    splitter->addWidget(m_kernelTable);
    splitter->addWidget(m_spreads);
    splitter->addWidget(m_lineTable);
    splitter->setSizes({400, 500, 500});
    return splitter;
}

/// The lines of a kernel that both runs profiled take the place of the chart.
void ComparisonPane::showLines(std::size_t kernel) {
    m_lineTable->setSmallRows(0);
    m_lines = kernel < m_comparison.kernels.size() ? lineChangeTable(m_comparison.kernels[kernel].lines)
                                                   : report::Table();
    m_lineTable->setSmallRows(m_lines.rows.size());
    m_lineTable->setVisible(!m_lines.rows.empty());
    m_spreads->setVisible(m_lines.rows.empty());
    if (!m_lines.rows.empty())
        m_kernelTable->mark(static_cast<std::uint32_t>(kernel));
}

QWidget* ComparisonPane::makeIteration() {
    using enum TableColumn::Kind;
    m_iterationTable = new RowTable(m_workspace,
                                    {{"Of one iteration", 34, Text, query::SortKey::Name, true},
                                     {"Before", 14, Number},
                                     {"After", 14, Number},
                                     {"Change", 24, Number}},
                                    [this](std::uint32_t row, int column) {
                                        Cell cell = cellIn(m_iteration, row, column);
                                        cell.value = row;
                                        if (column > 0)
                                            cell.text = withMinusSign(cell.text.toStdString());
                                        return cell;
                                    });
    m_iterationTable->setAccessibleName("Iteration changes");
    m_iterationTable->setEmptyText("This needs a loop in both sessions.");
    return m_iterationTable;
}

QWidget* ComparisonPane::makeCalls() {
    using enum TableColumn::Kind;
    m_callTable = new RowTable(m_workspace,
                               {{"Function", 34, Text, query::SortKey::Name, true},
                                {"Before", 14, Number},
                                {"After", 14, Number},
                                {"Difference", 14, Number},
                                {"Change", 12, Number}},
                               [this](std::uint32_t row, int column) {
                                   return callChangeCell(m_comparison.calls[row],
                                                         static_cast<CallChangeColumn>(column));
                               });
    m_callTable->setAccessibleName("Call changes");
    m_callTable->setEmptyText("Neither session has a call.");
    m_callTable->sortBy(static_cast<int>(CallChangeColumn::Difference), Qt::DescendingOrder);
    return m_callTable;
}

QWidget* ComparisonPane::makeFindings() {
    using enum TableColumn::Kind;
    const auto cellOf = [this](std::uint32_t row, int column) -> Cell {
        const auto& [fate, finding, isOfAfter, reason] = m_findings[row];
        const auto index = static_cast<std::size_t>(fate);
        const bool inOpenSession = isOfAfter == m_openIsAfter;
        switch (static_cast<FindingChangeColumn>(column)) {
        case FindingChangeColumn::Fate:
            return {.text = std::array{"new", "fixed", "remaining", "not known"}[index],
                    .color = std::array{worseColor(), theme::good(), theme::muted(),
                                        theme::colorOf(findings::Severity::Warning)}[index],
                    .value = row};
        case FindingChangeColumn::Rule:
            return {.text = qt(nameOf(finding.rule)),
                    .icon = theme::iconOf(finding.severity),
                    .link = inOpenSession ? linkTo(FindingId{finding.rule, finding.callId, finding.object})
                                          : QString()};
        case FindingChangeColumn::Site: return {.text = qt(describePlace(finding)), .elide = Qt::ElideMiddle};
        case FindingChangeColumn::Message: break;
        }
        return {.text = qt((reason.empty()
                                ? ""
                                : (isOfAfter ? "Only after, but " : "Only before, but ") + reason + ". ") +
                           finding.message)};
    };
    m_findingTable = new RowTable(m_workspace,
                                  {{"Status", 10, Text},
                                   {"Rule", 20, Text},
                                   {"Site", 38, Text},
                                   {"Message", 40, Text, query::SortKey::Name, true}},
                                  cellOf);
    m_findingTable->setAccessibleName("Finding changes");
    m_findingTable->setEmptyText("Neither session has a finding.");
    return m_findingTable;
}

void ComparisonPane::setComparison(Comparison comparison, bool openIsAfter) {
    m_comparison = std::move(comparison);
    m_openIsAfter = openIsAfter;
    m_findings.clear();
    for (const auto& [fate, list] : {std::pair(Fate::New, &m_comparison.newFindings),
                                     {Fate::Fixed, &m_comparison.fixedFindings},
                                     {Fate::Remaining, &m_comparison.remainingFindings}})
        for (const PlacedFinding& finding : *list)
            m_findings.push_back({fate, finding, fate != Fate::Fixed});
    for (const auto& [finding, isOfAfter, reason] : m_comparison.openFindings)
        m_findings.push_back({Fate::Open, finding, isOfAfter, reason});
    m_caveats->setText(qt(joined(caveatsOf(m_comparison), " ")));
    m_caveats->setVisible(!m_caveats->text().isEmpty());
    m_kernelTable->setSmallRows(m_comparison.kernels.size());
    m_callTable->setSmallRows(m_comparison.calls.size());
    m_findingTable->setSmallRows(m_findings.size());
    m_iteration = iterationTable(m_comparison);
    m_iterationTable->setSmallRows(m_iteration.rows.size());
    m_tabs->setTabText(3, m_iteration.rows.empty()
                              ? "One iteration"
                              : "One iteration: " +
                                    fromTo(formatDuration(m_comparison.before.iteration->median),
                                           formatDuration(m_comparison.after.iteration->median)));
    showLines(0);

    for (std::size_t index = 0; const TotalChange& total : describeTotals(m_comparison)) {
        m_totals[index].change->setText(withMinusSign(total.change));
        m_totals[index++].values->setText(fromTo(total.before, total.after));
    }
    const auto kernels = [&](Verdict verdict) {
        return std::ranges::count(m_comparison.kernels, verdict, &KernelChange::verdict);
    };
    const auto notKnown = [](std::size_t count) {
        return count == 0 ? QString() : QString(", %1 not known").arg(count);
    };
    m_tabs->setTabText(
        0,
        QString("Kernels: %1 slower, %2 faster").arg(kernels(Verdict::Slower)).arg(kernels(Verdict::Faster)) +
            notKnown(kernels(Verdict::Instrumented) + kernels(Verdict::NotSeen) + kernels(Verdict::NotTimed) +
                     kernels(Verdict::TooFewLaunches)));
    m_tabs->setTabText(1, QString("Calls: %1 changed")
                              .arg(std::ranges::count_if(m_comparison.calls, [](const CallChange& call) {
                                  return call.before != call.after;
                              })));
    m_tabs->setTabText(2, QString("Findings: %1 new, %2 fixed")
                                  .arg(m_comparison.newFindings.size())
                                  .arg(m_comparison.fixedFindings.size()) +
                              notKnown(m_comparison.openFindings.size()));
    drawSpreads();
}

/// Kernels differ by orders of magnitude, so each is drawn relative to its own earlier median. One that has
/// changed beyond the axis sits at its end, so that the others can still be read.
void ComparisonPane::drawSpreads() {
    constexpr qsizetype mostKernels = 16;
    constexpr double farthest = 16;
    Curve before{"before: median and quartiles", theme::muted, Curve::Style::Points};
    Curve after{"after", theme::accent, Curve::Style::Points};
    QStringList names;
    for (const KernelChange& kernel : m_comparison.kernels) {
        if (kernel.before.median == 0 || kernel.after.measured == 0 ||
            kernel.verdict == Verdict::Instrumented || names.size() == mostKernels)
            continue;
        const auto ratioOf = [&](Nanoseconds time) {
            return static_cast<double>(std::max<Nanoseconds>(time, 1)) /
                   static_cast<double>(kernel.before.median);
        };
        const auto placeOf = [&](Nanoseconds time) {
            return std::clamp(ratioOf(time), 1 / farthest, farthest);
        };
        const auto add = [&](Curve& curve, const model::DeviceTimes& times, double offset) {
            curve.x.append(static_cast<double>(names.size()) + offset);
            curve.y.append(placeOf(times.median));
            curve.low.append(placeOf(times.lowerQuartile));
            curve.high.append(placeOf(times.upperQuartile));
        };
        add(before, kernel.before, -0.1);
        add(after, kernel.after, 0.1);
        const double ratio = ratioOf(kernel.after.median);
        const QString beyond = ratio > farthest ? "↑ " : ratio < 1 / farthest ? "↓ " : "";
        const bool differs = kernel.verdict == Verdict::Slower || kernel.verdict == Verdict::Faster;
        after.labels << (differs || !beyond.isEmpty() ? beyond + describeTimeRatio(ratio) : "");
        names.append(fontMetrics().elidedText(qt(kernel.name), Qt::ElideMiddle, 140));
    }
    m_spreads->setCurves(names.empty() ? std::vector<Curve>() : std::vector{before, after});
    m_spreads->setCategories(names);
}

} // namespace clscope::ui
