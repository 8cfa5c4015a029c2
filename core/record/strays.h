#pragma once

#include "core/record/layer_environment.h"
#include "core/record/process_watch.h"
#include "core/record/side_door.h"

#include <set>

namespace clscope::record {

/// Finds the program's processes that use OpenCL, or may yet, without being recorded. Each is a gap.
class Strays {
public:
    Strays(const Program& program, const ProcessWatch& recorded, SideDoor& door, Output& output)
        : m_program(program), m_recorded(recorded), m_door(door), m_output(output) {}

    void look(Nanoseconds time);
    /// For when everything recorded has ended: whether to wait for a process that the program left running,
    /// which may be a daemon that has yet to make its first call.
    bool worthWaitingFor(Nanoseconds time);
    /// Adds the gaps that can be told only at the end.
    void finish(Nanoseconds time);
    /// Why no call was captured.
    std::string explainSilence() const;

private:
    void lookAtDescendants(Nanoseconds time);
    void addGap(session::GapKind kind, std::string_view detail, Nanoseconds time);

    const Program& m_program;
    const ProcessWatch& m_recorded;
    SideDoor& m_door;
    Output& m_output;
    LoaderSighting m_sighting;
    std::set<pid_t> m_reported;
    /// Those that had a driver before they had the layer, with the advice if their own loader explains that.
    std::map<pid_t, std::string> m_withOwnLoaders;
    std::string m_leftRunning;
    Nanoseconds m_nextLook = 0;
    std::optional<Nanoseconds> m_waitingSince;
};

} // namespace clscope::record
