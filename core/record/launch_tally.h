#pragma once

#include "core/record/held_call.h"
#include "core/session/outcome.h"
#include "core/session/skipped_launches.h"

#include <map>

namespace clscope::record {

/// Counts the launches of a skipped part, so that later ones keep their numbers.
class LaunchTally {
public:
    void enter(const HeldCall& call);
    void leave(const HeldCall& call, const session::CallOutcome& outcome);
    /// Learns a new kernel's name from a Facts record.
    void addFacts(std::uint32_t process, session::Words words);
    /// Those of a skip among the part's records.
    void add(const session::SkippedLaunches& inner);
    /// Call it once.
    session::SkippedLaunches total();

private:
    using Counts = std::map<session::Launched, session::Word>;
    /// A kernel or a command buffer.
    struct Launcher {
        Counts inEachRun;
        session::Word runs = 0;
    };

    Launcher& launcherAt(const session::Launched& handle);
    /// The address is a new object's from now on.
    void replace(const session::Launched& handle, Counts inEachRun);

    std::map<session::Launched, Launcher> m_launchers; ///< By handle.
    Counts m_total;
};

} // namespace clscope::record
