#pragma once

#include "core/debug/replay.h"
#include "core/lab/experiment/experiment.h"
#include "core/model/model.h"

#include <atomic>
#include <filesystem>
#include <list>
#include <map>
#include <memory>

namespace clscope::debug {

/// A session with contents, to ask questions of. An experiment becomes one by being run.
struct Subject {
    std::shared_ptr<const model::Model> model;
    std::string device;       ///< As --device takes it. Empty for each launch's own.
    double seconds = 0;       ///< After which a launch counts as endless. Zero for the usual.
    std::string sourceFolder; ///< Where to look first for the files of kernels.
    std::map<std::string, data::Shape> shapes; ///< Of an experiment's buffers, by name.
};

/// These throw Error or lab::Failure.
Subject subjectOf(lab::Experiment experiment, const std::atomic<bool>& stop);
/// A session, or an experiment if the name ends in .toml. `device` and `seconds` replace its own, unless they
/// are empty.
Subject loadSubject(const std::filesystem::path& file, const std::string& device, double seconds,
                    const std::atomic<bool>& stop);

/// Keeps the replays of a subject's launches, and the workers that run them. One thread may use it at a time.
class Debugger {
public:
    /// Setting `stop` ends the run in progress.
    Debugger(Subject subject, const std::atomic<bool>& stop) : m_subject(std::move(subject)), m_stop(stop) {}

    const Subject& subject() const { return m_subject; }
    const model::Model& model() const { return *m_subject.model; }

    /// With its edit, if it has one. Throws InputsNotKept, or Error.
    std::shared_ptr<Replay> replayOf(model::CommandId launch);
    /// The same launch, as recorded or with a change. `device` is as in Subject, and `source` need not have
    /// its documents.
    std::shared_ptr<Replay> variantOf(model::CommandId launch, Replay::Kind kind,
                                      const std::string& device = {},
                                      const std::optional<KernelSource>& source = {});
    /// Puts a replay in the place of the launch's own. Null takes it away again.
    void setEdit(model::CommandId launch, std::shared_ptr<Replay> edited);
    /// The devices of this machine, once a launch has been replayed.
    std::vector<devices::Device> devices() const;

private:
    KernelSource withDocuments(KernelSource source, ReplayDevice& device) const;
    std::shared_ptr<Replay> recordedReplayOf(model::CommandId launch);
    std::shared_ptr<ReplayDevice> deviceFor(const KeptLaunch& launch, const std::string& choice);

    Subject m_subject;
    const std::atomic<bool>& m_stop;
    std::map<std::pair<std::string, std::string>, std::shared_ptr<ReplayDevice>> m_devices;
    std::list<std::shared_ptr<Replay>> m_replays; ///< The one that was last used comes first.
    std::map<model::CommandId, std::shared_ptr<Replay>> m_edits;
};

} // namespace clscope::debug
