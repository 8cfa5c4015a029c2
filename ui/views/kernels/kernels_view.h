#pragma once

#include "core/report/table.h"
#include "ui/state/background_task.h"
#include "ui/state/view.h"
#include "ui/views/kernels/profiles.h"

namespace clscope::ui {

class KernelLaunches;
class KernelSource;
class PageTabs;
class RichText;
class RooflineChart;
class RowTable;
struct Cell;

/// Each kernel's device times, and below them all about one kernel. The times are of the run that is shown.
/// The profiles and the findings may be of other runs of its group.
class KernelsView : public View {
public:
    explicit KernelsView(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refresh(Changes changes) override;
    void forget() override;

    void makeTable();
    void layOut();
    Cell cellOf(std::uint32_t row, int column) const;
    void summarize(BackgroundTask::Pace pace);
    void readProfiles(Changes changes);
    void followSelection();
    model::KernelId shownKernel() const;
    model::CommandId shownLaunch() const;
    void choose(model::KernelId kernel);
    void showKernel(BackgroundTask::Pace pace);
    void showFindings();
    void showProfile();

    std::vector<model::KernelStatistics> m_kernels;
    std::map<std::string, std::uint64_t> m_localBytes;
    std::map<std::string, findings::Severity> m_worstFinding;
    report::Table m_figures; ///< A row for each of the kernels.
    Profiles m_profiles;
    std::string m_shown;  ///< The name of the kernel that the tabs are about.
    std::string m_chosen; ///< The last that was selected. Without it, the longest is shown.
    std::optional<model::KernelId> m_listed; ///< The kernel whose launches are listed.
    std::vector<findings::Finding> m_found;  ///< Those of the shown kernel.
    RowTable* m_table = nullptr;
    PageTabs* m_tabs;
    RichText* m_links;
    KernelLaunches* m_launches;
    KernelSource* m_source;
    RooflineChart* m_roofline;
    RichText* m_findings;
    BackgroundTask m_statisticsTask;
    std::unique_ptr<BackgroundTask> m_profilesTask;
};

} // namespace clscope::ui
