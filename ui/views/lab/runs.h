#pragma once

#include "core/lab/emit/emit.h"
#include "ui/views/lab/bench.h"
#include "ui/views/lab/document.h"
#include "ui/views/lab/outcome_strip.h"

#include <QTimer>

namespace clscope::ui {

class RunLog;
class Workspace;

/// What the lab's buttons do: builds and runs the document, writes the log, and hands the worker's session to
/// the workspace.
class LabRuns : public QObject {
    Q_OBJECT
public:
    LabRuns(LabDocument& document, Workspace& workspace, RunLog& log);

    Bench& bench() { return m_bench; }
    bool isIdle() const { return m_bench.isIdle() && !m_buildDue.isActive(); }

    /// Whether the document's program is that of its code and options as they are now.
    bool isBuilt() const { return m_built == buildInputs(); }

    void whenBuilt(const std::function<void()>& next) { afterBuild(Bench::Asker::User, next); }
    void runAll(bool profiles = false);
    void runNextStep();
    void sweep();
    void perform(lab::Action action, const std::string& buffer);
    /// Makes the buffers that are new or changed, without running a step.
    void provide();
    void refill();
    void fillFromFile(const std::string& buffer, const std::string& fill);
    void saveBuffer(const data::SharedArray& contents, const QString& path);
    void exportProgram(lab::Language language, const QString& path);

signals:
    void built(const std::string& log);
    void started(); ///< A run begins at its first step.
    void stepDone(const clscope::lab::StepResult& step);
    void nextStepChanged(std::size_t index);
    void memoryChanged(const clscope::lab::MemoryStatus& memory);
    void ran(const clscope::lab::RunResult& result);
    void outcomeChanged(const clscope::ui::RunOutcome& outcome);

private:
    /// What decides whether a build is still current.
    using BuildInputs = std::array<std::string, 3>;
    BuildInputs buildInputs() const;

    /// Differs when a run would.
    std::string runInputs() const;
    /// The outcome of a run or sweep, which holds only as long as the experiment stays as it ran.
    void showVerdict(RunOutcome outcome);
    void noteEdit();
    /// Builds if need be, and then goes on unless that failed.
    void afterBuild(Bench::Asker asker, const std::function<void()>& next);
    void run(const lab::RunOptions& options);
    void report(const lab::RunResult& result);
    void startProviding();
    void reportSweep(const lab::SweepResult& sweep);
    void reportStep(const lab::StepResult& step);
    void setNextStep(std::size_t index);
    void showSession();

    LabDocument& m_document;
    Workspace& m_workspace;
    RunLog& m_log;
    BuildInputs m_edited;
    std::optional<BuildInputs> m_built;
    std::string m_ran; ///< The runInputs() of the last run or sweep.
    std::optional<RunOutcome> m_verdict;
    QTimer m_buildDue;
    std::size_t m_nextStep = 0;
    bool m_sweeping = false;
    Bench m_bench;
};

} // namespace clscope::ui
