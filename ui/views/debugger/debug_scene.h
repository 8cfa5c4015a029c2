#pragma once

#include "core/debug/differences.h"
#include "core/debug/moves.h"
#include "core/debug/writers.h"
#include "ui/state/debug_request.h"

#include <QString>

#include <memory>
#include <optional>
#include <vector>

namespace clscope::ui {

/// Where the debugger is. It holds nothing that changes, so each thread can have a copy.
struct DebugScene {
    std::shared_ptr<const model::Model> model;
    std::shared_ptr<const debug::KeptLaunch> launch;
    debug::Position position;        ///< It has no trace while there is nothing to step through.
    std::optional<debug::Use> focus; ///< The value that led here.
    std::shared_ptr<const debug::KernelSource> source;
    std::shared_ptr<const debug::KernelSource> recordedSource;
    bool isEdited = false;
    bool isOfExperiment = false;

    QString headline;                     ///< Rich text on how the user came here.
    QString remark;                       ///< Rich text on the replay.
    std::optional<debug::Cell> unchanged; ///< A value that was only written again.
    std::vector<DebugRequest::Deed> deeds;
    std::optional<DebugRequest::Rival> rival;
    std::optional<DebugRequest> needsTracing; ///< What can be done once the program has been traced again.
    std::vector<devices::Device> otherDevices;
    std::string device;
};

/// Changes a scene, on the debugger's thread. Every function throws Error or lab::Failure.
class Travel {
public:
    Travel(debug::Debugger& debugger, DebugScene& scene) : m_debugger(debugger), m_scene(scene) {}

    debug::Debugger& debugger() const { return m_debugger; }
    DebugScene& scene() const { return m_scene; }
    /// Of the scene's launch.
    std::shared_ptr<debug::Replay> replay() const;

    void open(const DebugRequest& request);
    /// Within the launch.
    void goTo(const debug::Position& position, std::optional<debug::Use> focus = {});
    void goTo(model::CommandId launch, const debug::Triple& item, std::uint64_t step);
    void goToDeed(std::size_t index);
    /// Goes to whoever wrote a value, through any copies, and says so.
    void goToWriter(const debug::Value& value, debug::Writer writer);
    /// The same for a value that the work-item has used.
    void follow(const debug::Use& use);
    void goToLastChange();
    /// Goes to the first value that differs from another run's, and says so.
    void compareWith(debug::Replay& other, const QString& otherRun, std::optional<debug::Triple> item);
    void compareWithRival(std::optional<debug::Triple> item);
    /// Replays the launch with this source, or with none as it was recorded, and stays at the same line.
    void edit(const std::optional<debug::KernelSource>& source);

private:
    void enter(model::CommandId launch);
    void openLaunch(const DebugRequest& request);

    debug::Debugger& m_debugger;
    DebugScene& m_scene;
};

/// The addresses of the debugger's own links. They lead to a work-item, at a step or at the present moment.
QString linkToItem(const debug::Triple& item, std::optional<std::uint64_t> step = {});

} // namespace clscope::ui
