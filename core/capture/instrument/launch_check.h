#pragma once

#include "core/capture/instrument/program_twins.h"
#include "core/capture/tracking/side_commands.h"
#include "core/judges/inspection.h"

namespace clscope::capture {

/// The check of one launch, from its plan to its records.
struct LaunchCheck {
    Word token = 0;
    Word step = 0; ///< In a command buffer.
    std::shared_ptr<TwinKernel> twin;
    std::shared_ptr<KernelHistory> history;
    std::vector<judges::ArgumentMemory> arguments;
    std::vector<std::shared_ptr<class WrittenMap>> maps;
    Word items = 0;
    std::vector<twin::Fault> mismatches; ///< Of the launch's dimensions and the kernel's.
    twin::Setup setup;
    bool wasRehearsed = false;
    bool isSample = false;
    bool standsForAll = false; ///< The groups that are left out have no other faults.
    bool onlyWatchesFloats = false;
    Nanoseconds paid = 0;

    judges::FaultList faults;

    /// Adds a command that fetches so many rows of the log. False if the driver refuses.
    bool fetchLog(SideCommands& side, cl_mem log, Word rows);
    twin::Log log() const { return {setup, {m_events.get(), m_eventCount}}; }
    void addReport(const twin::Report& report);
    /// Whether the twin has changed what the kernel does, to keep it from harm. On a GPU, the kernel itself
    /// may get a
    /// local argument at a worse address than its twin did.
    bool hasStoppedSomething() const;

    /// Once the log has come. It may run on any thread.
    void judge();
    /// Writes a CheckedLaunch record, and a KernelFault record for each fault.
    void record() const;

private:
    Word limits() const;

    std::shared_ptr<twin::Event[]> m_events;
    std::size_t m_eventCount = 0;
    std::uint32_t m_flags = 0, m_read = 0, m_written = 0;
    judges::Reach m_reach;
};

} // namespace clscope::capture
