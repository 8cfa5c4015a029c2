#pragma once

#include "ui/state/navigation.h"
#include "ui/state/open_session.h"
#include "ui/state/run_mode.h"

#include <map>

namespace clscope::ui {

/// Good until that run's findings change.
struct FindingInRun {
    OpenSession* run = nullptr;
    const findings::Finding* finding = nullptr;
};

/// The runs of one program in different modes, which share a tab. Each page shows the run that suits it.
struct RunGroup {
    std::vector<OpenSession*> runs;         ///< The first gives the tab its title.
    std::map<RunMode, OpenSession*> chosen; ///< Where the user has picked another run than the usual one.
    Navigation::Trail trail;                ///< While another group is shown.

    bool has(const OpenSession* run) const { return std::ranges::count(runs, run) > 0; }
    OpenSession* liveRun() const;
    /// Files stand in the order of their modes, whichever was opened first.
    void add(OpenSession* run);
    /// The run with the truest times. The group must have one.
    OpenSession* plainestRun() const;
    /// The run that was made in that mode, or null.
    OpenSession* runIn(RunMode mode) const;
    /// The run to show on a page that wants that mode, or null if any will do.
    OpenSession* runFor(RunMode mode) const;
    /// The run whose coverage says what was looked for: the checked one, or else `shown`.
    const OpenSession& judgedRun(const OpenSession& shown) const;
    /// Those of all runs, the most severe first. What several runs found is there once.
    std::vector<FindingInRun> findings() const;
    /// Why a new run would not belong here, as a clause. Empty if it would.
    QString objectionTo(const session::Recording& run) const;
};

/// Whether two finished runs built the same kernels with the same options.
bool builtTheSame(const model::Model& one, const model::Model& other);

} // namespace clscope::ui
