#pragma once

#include "core/report/table.h"
#include "ui/state/background_task.h"
#include "ui/state/view.h"

namespace clscope::ui {

class Histogram;
class ListingPane;
class RowTable;

/// Each kernel's device times; below, one kernel's histogram and its launches.
class KernelsView : public View {
public:
    explicit KernelsView(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh(Changes changes) override;
    void forget() override;

    void summarize(BackgroundTask::Pace pace);
    void showKernel(BackgroundTask::Pace pace);
    bool followSelection();
    void narrowTo(std::optional<model::TimeRange> deviceTime);

    std::vector<model::KernelStatistics> m_kernels;
    std::map<std::string, std::uint64_t> m_localBytes;
    report::Table m_figures; ///< A row for each of the kernels.
    std::string m_shown;     ///< The kernel of the histogram and the launches.
    RowTable* m_table;
    Histogram* m_histogram;
    ListingPane* m_launches;
    BackgroundTask m_statisticsTask;
    BackgroundTask m_histogramTask;
};

} // namespace clscope::ui
