#pragma once

#include "core/capture/instrument/launch_setting.h"
#include "core/twin/plan.h"

namespace clscope::capture {

/// One launch under --check-kernels, with the twin that was chosen for it and all that the twin is given.
class CheckedLaunch : public LaunchSetting {
public:
    using LaunchSetting::LaunchSetting;

    /// Decides how much of it is inspected, and sets `twin` and `check`.
    Problem chooseTwin();
    /// A log for all of it by what is known now, if that can be afforded.
    std::optional<twin::Setup> planWholeLog() const;
    /// Gives the arguments their maps of written memory, and adds the commands that bring those up to date.
    void addMaps(SideCommands& side);
    /// Makes a plan the check's, with a new log and a report. False if the device has no memory for them.
    bool prepareRun(const twin::Setup& wanted);
    /// Tells the sanitizer that it need not guard what the twin checks, nor compare what the code can't
    /// write.
    void spareSanitizer();

    const twin::Twin& tables() const { return twin->tables(); }
    TwinArguments arguments() const {
        return {kernel.arguments, extents, report.state.get(), log, check->setup};
    }

    std::shared_ptr<TwinKernel> twin;
    std::shared_ptr<LaunchCheck> check;
    std::vector<ArgumentExtent> extents;
    twin::Setup plan;
    bool isRecorded = false; ///< In a command buffer.
    bool isLogWhole = false;
    ReportPlace report;
    cl_mem log = nullptr;

private:
    twin::LaunchShape shape() const;
    bool fillsGpu() const;
    Word mostEvents() const;
    void planLog();
    void describeArguments();

    std::shared_ptr<KernelHistory> m_history;
    std::shared_ptr<TwinKernel> m_inspecting;
    Word m_earlierLaunches = 0;
};

/// A number that no log in memory is likely to hold already.
std::uint32_t nextLogSerial();
/// Whether a launch with so many before it is one of the first two, or the 8th, 64th, 512th and so on.
bool isMilestone(Word earlierLaunches);

} // namespace clscope::capture
