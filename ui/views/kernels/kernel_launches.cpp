#include "ui/views/kernels/kernel_launches.h"

#include "ui/charts/histogram.h"
#include "ui/charts/marks.h"
#include "ui/state/text.h"
#include "ui/tables/command_table.h"
#include "ui/tables/listing_pane.h"

#include <cmath>

namespace clscope::ui {
using namespace model;

namespace {

Bins deviceTimeBins(const Model& model, const query::Query& query, const std::stop_token& stop) {
    const query::Rows launches = query::listLaunches(model, query, stop);
    std::vector<std::int64_t> times;
    for (std::size_t row = 0; row < launches.size(); ++row)
        if (const Command& command = model[CommandId(launches[row])]; command.measured())
            times.push_back(command.duration.ns());
    return binsOf(times);
}

} // namespace

query::Filter withoutBins(query::Filter filter) {
    filter.kernel.clear();
    filter.deviceTime.reset();
    return filter;
}

KernelLaunches::KernelLaunches(Workspace& workspace)
    : m_workspace(workspace), m_histogram(new Histogram("Device times", Unit::Duration, "launch")),
      m_launches(new ListingPane(workspace, "launch", {}, makeLaunchTable(workspace))), m_task(workspace) {
    connect(m_histogram, &Histogram::binsSelected, this, [this](double from, double to) {
        pick(TimeRange{static_cast<Nanoseconds>(std::ceil(from)), static_cast<Nanoseconds>(std::floor(to))});
    });
    connect(m_histogram, &Histogram::selectionCleared, this, [this] { pick({}); });
    connect(&workspace, &Workspace::sessionLeaving, this, [this] { m_histogram->setBins({}); });
    stack(*this, m_histogram, 210, m_launches);
}

void KernelLaunches::pick(std::optional<TimeRange> deviceTime) {
    query::Filter filter = withoutBins(m_workspace.navigation().filter());
    if (deviceTime) {
        filter.kernel = m_kernel;
        filter.deviceTime = deviceTime;
    }
    m_workspace.navigation().setFilter(filter);
}

void KernelLaunches::markSelection() {
    m_launches->markSelectedCommand();
}

void KernelLaunches::showKernel(KernelId kernel, BackgroundTask::Pace pace) {
    m_kernel = kernel ? m_workspace.model()[kernel].name : "";
    const query::Filter& chosen = m_workspace.navigation().filter();
    query::Filter filter = withoutBins(chosen);
    filter.kernel = m_kernel;
    const std::optional<TimeRange> picked = chosen.kernel == m_kernel ? chosen.deviceTime : std::nullopt;

    m_task.start(
        [query = query::Query{filter, m_workspace.navigation().range()}](
            const Model& model, const std::stop_token& stop) { return deviceTimeBins(model, query, stop); },
        [this, picked, kernel](Bins bins) {
            m_histogram->setEmptyText(kernel ? "No launch of this kernel has a device time." : "");
            m_histogram->setBins(std::move(bins), [kernel] { return colorOfKernel(kernel); });
            m_histogram->setSelection(picked ? std::optional(Interval{static_cast<double>(picked->from) - 0.5,
                                                                      static_cast<double>(picked->to) + 0.5})
                                             : std::nullopt);
        },
        pace);

    filter.deviceTime = picked;
    const std::string narrowing =
        !kernel  ? ""
        : picked ? " of " + m_kernel + " that took " + formatDuration(picked->from) + " to " +
                       formatDuration(picked->to)
                 : " of " + m_kernel +
                       (m_workspace.model().checkedLaunches.empty() ? ". " : ", slowed by the checks. ") +
                       "Click or drag in the histogram to pick some.";
    m_launches->list(
        [filter](const Model& model, query::Query query, const std::stop_token& stop) {
            query.filter = filter;
            return query::listLaunches(model, query, stop);
        },
        pace, qt(narrowing));
}

} // namespace clscope::ui
