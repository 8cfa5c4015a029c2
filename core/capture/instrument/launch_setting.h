#pragma once

#include "core/capture/instrument/instrumented.h"
#include "core/capture/instrument/queue_checks.h"
#include "core/capture/tracking/pending_commands.h"

namespace clscope::capture {

/// Why a twin can't be launched, as the end of a sentence about its kernel.
using Problem = std::optional<std::string>;

/// What a twin of any purpose needs to know about one of the program's launches.
class LaunchSetting {
public:
    LaunchSetting(Invocation& launching, Launch& described, cl_command_queue on);
    LaunchSetting(const LaunchSetting&) = delete;
    LaunchSetting& operator=(const LaunchSetting&) = delete;
    ~LaunchSetting();

    /// False for a launch that the driver will refuse, or that does nothing. Otherwise it sets `checks`.
    bool isWellFormed();
    /// Sets `build`.
    Problem findBuild();
    ProgramTwins::Order orderFor(twin::Purpose purpose) const;
    /// The twin may be null.
    Problem problemOf(const std::shared_ptr<TwinKernel>& twin) const;
    /// Gives twins the groups that the driver would give the kernel, if it tells.
    void askForLocalSize();
    void setLocalSize(std::vector<Word> size);

    /// The memory object or SVM allocation of an argument, as the driver knows it. Zero for null.
    Word handleOf(std::size_t index) const;
    /// The bounds of each argument, with no map and nothing logged.
    std::vector<ArgumentExtent> extentsFor(const TwinKernel& twin) const;
    /// Whether the launch may write an argument's memory, through that one or another.
    bool isWritten(const twin::Twin& twin, std::size_t index) const;

    /// Working memory that no later command uses before this launch's are over. Null if there is none.
    cl_mem borrow(Word bytes);
    /// Adds a launch of a kernel of the layer's own over the same work-items.
    bool addRun(SideCommands& side, cl_kernel own) const;
    bool addRun(SideCommands& side, TwinKernel& twin, const TwinArguments& arguments) const;
    /// Passes the call on with the twin in the kernel's place.
    Problem proceedWith(TwinKernel& twin, const TwinArguments& arguments, SideCommands* side);
    /// Says that the launch went without its twin.
    void reportGap(session::GapKind kind, const std::string& problem) const;

    Invocation& call;
    Launch& launch;
    const cl_command_queue queue;
    api::Grid grid;
    InstrumentedKernel kernel;
    std::shared_ptr<QueueChecks> checks;
    std::shared_ptr<ProgramTwins> build;

private:
    ArgumentExtent extentOf(const TwinKernel& twin, std::size_t index) const;
    void applySettings(cl_kernel own) const;

    std::vector<Word> m_localSize;
    std::vector<SharedBuffer> m_borrowed;
};

} // namespace clscope::capture
