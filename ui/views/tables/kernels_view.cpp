#include "ui/views/tables/kernels_view.h"

#include "core/model/details.h"
#include "core/query/commands.h"
#include "core/query/matcher.h"
#include "core/report/session_tables.h"
#include "ui/charts/histogram.h"
#include "ui/charts/marks.h"
#include "ui/state/text.h"
#include "ui/state/theme.h"
#include "ui/views/tables/command_table.h"
#include "ui/views/tables/listing_pane.h"
#include "ui/widgets/wording.h"

#include <QSplitter>

#include <cmath>

namespace clscope::ui {
using namespace model;

namespace {

enum class KernelColumn : std::uint8_t { Name, Launches, Total, Median, P99, Max, Local, Private };

/// The columns in front of the sizes of memory are the report's.
Cell kernelCell(const Model& model, KernelId kernel, const report::Table::Row& figures,
                std::uint64_t localBytes, KernelColumn column) {
    switch (column) {
    case KernelColumn::Name:
        return {.text = qt(figures.front().text), .icon = theme::swatch(colorOfKernel(kernel))};
    case KernelColumn::Local: return cells::bytes(localBytes);
    case KernelColumn::Private: return cells::bytes(model[kernel].privateBytes);
    default: return cells::of(figures[static_cast<std::size_t>(column)], colorOfKernel(kernel));
    }
}

/// Picking bins sets a kernel filter. The histogram and the list of kernels ignore it, or only the picked
/// bins would be left to pick from.
query::Filter withoutBins(query::Filter filter) {
    filter.kernel.clear();
    filter.deviceTime.reset();
    return filter;
}

Bins deviceTimeBins(const Model& model, const query::Query& query, const std::stop_token& stop) {
    const query::Rows launches = query::listLaunches(model, query, stop);
    std::vector<std::int64_t> times;
    for (std::size_t row = 0; row < launches.size(); ++row)
        if (const Command& command = model[CommandId(launches[row])]; command.measured())
            times.push_back(command.duration.ns());
    return binsOf(times);
}

} // namespace

KernelsView::KernelsView(Workspace& workspace, QWidget* parent)
    : View(workspace, parent), m_histogram(new Histogram("Device times", Unit::Duration, "launch")),
      m_launches(new ListingPane(workspace, "launch", {}, makeLaunchTable(workspace))),
      m_statisticsTask(workspace), m_histogramTask(workspace) {
    using enum TableColumn::Kind;
    m_table = new RowTable(workspace,
                           {{"Kernel", 16, Text, query::SortKey::Name, true},
                            {"Launches", 11, Number},
                            {"Total", 22, Number},
                            {"Median", 9, Number},
                            {"p99", 9, Number},
                            {"Max", 9, Number},
                            {"Local mem", 11, Number},
                            {"Private mem", 12, Number}},
                           [this](std::uint32_t index, int column) {
                               return kernelCell(model(), m_kernels[index].kernel, m_figures.rows[index],
                                                 m_localBytes[m_kernels[index].name],
                                                 static_cast<KernelColumn>(column));
                           });
    m_table->setAccessibleName("Kernels");
    m_table->sortBy(static_cast<int>(KernelColumn::Total), Qt::DescendingOrder);
    connect(m_table, &RowTable::chosen, this, [this, &workspace](std::uint32_t index) {
        const KernelStatistics kernel = m_kernels[index];
        workspace.navigation().select(kernel.kernel);
        if (workspace.navigation().filter().kernel != kernel.name)
            narrowTo({});
    });
    connect(m_histogram, &Histogram::binsSelected, this, [this](double from, double to) {
        narrowTo(
            TimeRange{static_cast<Nanoseconds>(std::ceil(from)), static_cast<Nanoseconds>(std::floor(to))});
    });
    connect(m_histogram, &Histogram::selectionCleared, this, [this] { narrowTo({}); });

    auto* below = new QWidget;
    stack(*below, m_histogram, 260, m_launches);
    stack(*this, m_table, 190, below);
}

void KernelsView::forget() {
    m_shown.clear();
    m_histogram->setBins({});
}

void KernelsView::narrowTo(std::optional<TimeRange> deviceTime) {
    query::Filter filter = withoutBins(navigation().filter());
    if (deviceTime) {
        filter.kernel = m_shown;
        filter.deviceTime = deviceTime;
    }
    navigation().setFilter(filter);
}

void KernelsView::refresh(Changes changes) {
    if (changes & rowChanges)
        summarize(paceFor(changes));
    if (changes & Change::Selected) {
        if (followSelection())
            showKernel(BackgroundTask::Pace::Now);
        m_launches->markSelectedCommand();
    }
}

/// True when the selection is another kernel, or a launch or an object of another.
bool KernelsView::followSelection() {
    const auto* kernel = std::get_if<KernelId>(&navigation().selection());
    const CallId call = navigation().selectedCall();
    const std::string& name =
        kernel ? model()[*kernel].name
               : kernelOf(model(), call ? model()[call].subject : navigation().selectedObject()).name;
    return !name.empty() && std::exchange(m_shown, name) != name;
}

void KernelsView::summarize(BackgroundTask::Pace pace) {
    m_statisticsTask.start(
        [range = navigation().range(), filter = withoutBins(navigation().filter())](const Model& model,
                                                                                    const std::stop_token&) {
            std::vector<KernelStatistics> kernels =
                kernelStatistics(model, range, query::Matcher(model, filter));
            report::Table figures = report::kernelTable(model, kernels);
            return std::tuple(std::move(kernels), std::move(figures), query::localMemoryByKernel(model));
        },
        [this, pace](auto found) {
            std::tie(m_kernels, m_figures, m_localBytes) = std::move(found);
            if (!navigation().filter().kernel.empty())
                m_shown = navigation().filter().kernel;
            if (!m_kernels.empty() && std::ranges::count(m_kernels, m_shown, &KernelStatistics::name) == 0)
                m_shown = m_kernels.front().name;
            m_table->setEmptyText(emptyTextFor(workspace(), "The program has launched no kernel."));
            m_table->setSmallRows(m_kernels.size());
            showKernel(pace);
        },
        pace);
}

void KernelsView::showKernel(BackgroundTask::Pace pace) {
    const auto row = std::ranges::find(m_kernels, m_shown, &KernelStatistics::name);
    m_table->mark(static_cast<std::uint32_t>(row - m_kernels.begin()));
    const query::Filter& chosen = navigation().filter();
    query::Filter filter = withoutBins(chosen);
    filter.kernel = m_shown;
    const std::optional<TimeRange> picked = chosen.kernel == m_shown ? chosen.deviceTime : std::nullopt;

    m_histogramTask.start(
        [query = query::Query{filter, navigation().range()}](
            const Model& model, const std::stop_token& stop) { return deviceTimeBins(model, query, stop); },
        [this, picked, kernel = row == m_kernels.end() ? KernelId() : row->kernel](Bins bins) {
            m_histogram->setEmptyText(m_kernels.empty() ? "" : "No launch of this kernel has a device time.");
            m_histogram->setBins(std::move(bins), [kernel] { return colorOfKernel(kernel); });
            m_histogram->setSelection(picked ? std::optional(Interval{static_cast<double>(picked->from) - 0.5,
                                                                      static_cast<double>(picked->to) + 0.5})
                                             : std::nullopt);
        },
        pace);

    filter.deviceTime = picked;
    const std::string narrowing =
        m_kernels.empty() ? ""
        : picked          ? " of " + m_shown + " that took " + formatDuration(picked->from) + " to " +
                       formatDuration(picked->to)
                 : " of " + m_shown +
                       (model().checkedLaunches.empty() ? ". " : ", with times of instrumented kernels. ") +
                       "Click or drag in the histogram to pick some.";
    m_launches->list(
        [filter](const Model& model, query::Query query, const std::stop_token& stop) {
            query.filter = filter;
            return query::listLaunches(model, query, stop);
        },
        pace, qt(narrowing));
}

} // namespace clscope::ui
