#include "ui/views/lab/runs.h"

#include "core/base/error.h"
#include "core/data/formats.h"
#include "core/lab/arguments.h"
#include "core/lab/defaults.h"
#include "core/lab/destinations.h"
#include "core/lab/printing/printing.h"
#include "core/lab/tuning/trial.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/state/workspace.h"
#include "ui/views/lab/outcomes.h"
#include "ui/views/lab/run_log.h"
#include "ui/widgets/panes.h"

#include <QFileInfo>
#include <QPointer>

namespace clscope::ui {

using lab::Runner;
using lab::RunResult;
using Tone = RunLog::Tone;

namespace {

constexpr int typingPauseMilliseconds = 700;

constexpr std::size_t maxLoggedFailures = 20;

} // namespace

LabRuns::LabRuns(LabDocument& document, Workspace& workspace, RunLog& log)
    : m_document(document), m_workspace(workspace), m_log(log) {
    m_buildDue.setSingleShot(true);
    connect(&m_buildDue, &QTimer::timeout, this, [this] { afterBuild(Bench::Asker::Editor, {}); });
    connect(&document, &LabDocument::edited, this, &LabRuns::noteEdit);
    connect(&document, &LabDocument::opened, this, [this] {
        m_bench.reset();
        m_sweeping = false;
        m_built.reset();
        m_edited = buildInputs();
        m_log.clear();
        m_verdict.reset();
        emit outcomeChanged(outcomeOfOpening(m_document.experiment(), m_document.results()));
        setNextStep(0);
        // An experiment waits for the user. A bare source has no form until it has been compiled.
        if (m_document.experiment().file.empty() && m_document.experiment().steps.empty())
            m_buildDue.start(0);
        else
            m_buildDue.stop();
    });
    connect(&m_bench, &Bench::sessionStarted, this, [this] {
        if (m_bench.isBusy())
            showSession();
    });
    connect(&m_bench, &Bench::sessionEnded, this,
            [this](const QString& file) { m_workspace.sessions().recorderEnded(file); });
    connect(&m_bench, &Bench::noticed, this, [this](const QString& text) { m_log.add(text, Tone::Quiet); });
    connect(&m_bench, &Bench::printed, this,
            [this](const QString& text) { m_log.add(m_sweeping ? "" : text, Tone::Verbatim); });
    connect(&m_bench, &Bench::stepDone, this,
            [this](const lab::StepResult& step, const lab::MemoryStatus& memory) {
                if (m_sweeping)
                    return;
                reportStep(step);
                emit stepDone(step);
                emit memoryChanged(memory);
            });
    connect(&m_bench, &Bench::sweepProgressed, this, &LabRuns::reportSweep);
}

LabRuns::BuildInputs LabRuns::buildInputs() const {
    const lab::Experiment& experiment = m_document.experiment();
    return {experiment.code, experiment.options, experiment.device};
}

std::string LabRuns::runInputs() const {
    const lab::Experiment& experiment = m_document.experiment();
    try {
        return lab::fingerprintOf(experiment) + experiment.options + experiment.device;
    } catch (const Error& error) {
        return error.what();
    }
}

void LabRuns::showVerdict(RunOutcome outcome) {
    const bool current = m_ran == runInputs();
    m_verdict.reset();
    if (current && outcome.mood != RunOutcome::Mood::Working) {
        m_verdict = outcome;
    } else if (outcome.mood != RunOutcome::Mood::Working) {
        outcome.mood = RunOutcome::Mood::Neutral;
        outcome.headline.prepend("Before your changes: ");
    }
    emit outcomeChanged(outcome);
}

void LabRuns::noteEdit() {
    if (m_verdict && m_ran != runInputs() && !m_bench.isBusy())
        showVerdict(*m_verdict);
    if (const BuildInputs now = buildInputs();
        std::exchange(m_edited, now) != now || (!m_built && m_document.isModified() && m_bench.isIdle()))
        m_buildDue.start(typingPauseMilliseconds);
}

void LabRuns::afterBuild(Bench::Asker asker, const std::function<void()>& next) {
    m_buildDue.stop();
    if (asker == Bench::Asker::User) {
        if (m_bench.isBusy())
            return;
        showSession();
    }
    if (next && m_built == buildInputs() && m_document.program().built) {
        m_document.setProgram(
            m_document.program()); // Edits since the build may have left arguments to fill in.
        return next();
    }
    m_bench.start([experiment = m_document.experiment()](Runner& runner) { return runner.build(experiment); },
                  [this, inputs = buildInputs(), next](const RunResult& result) {
                      emit built(result.program.log);
                      if (result.passed()) {
                          m_built = inputs;
                          m_document.setProgram(result.program);
                      }
                      // While the user types, the marks in the editor are enough.
                      if (next)
                          m_log.add(
                              qt(lab::describeBuildLog(result.program.log, m_document.experiment().source)),
                              Tone::Verbatim);
                      if (!result.passed() && (next || result.program.log.empty()))
                          report(result);
                      else if (result.passed() && next)
                          next();
                  },
                  asker);
}

void LabRuns::runAll(bool profiles) {
    if (m_bench.isBusy())
        return;
    m_log.add(m_log.document()->isEmpty() ? "" : " ");
    emit outcomeChanged({RunOutcome::Mood::Working, "Running…"});
    afterBuild(Bench::Asker::User, [this, profiles] { run({.profiles = profiles}); });
}

void LabRuns::runNextStep() {
    afterBuild(Bench::Asker::User,
               [this] { run({m_nextStep < m_document.experiment().steps.size() ? m_nextStep : 0, 1}); });
}

void LabRuns::run(const lab::RunOptions& options) {
    // Buffers that were typed into an argument join the list.
    lab::Experiment experiment = m_document.experiment();
    try {
        lab::declareInlineBuffers(experiment, m_document.program());
    } catch (const std::exception& error) {
        return report({.failure = error.what()});
    }
    if (experiment.buffers.size() != m_document.experiment().buffers.size() && m_document.isModified())
        m_document.restructure([&](lab::Experiment& edited) { edited = experiment; });
    if (m_document.isModified())
        experiment.file.clear(); // Its lines are no longer those of the file.
    // A launch with checks is no match for the tuned times that it is shown beside.
    if (experiment.measure.repeat == 0 && options.stepCount >= experiment.steps.size() &&
        (experiment.baseline.time > 0 || m_document.results().fastest()))
        experiment.measure.repeat = lab::defaultRepeats;
    m_ran = runInputs();
    if (options.firstStep == 0)
        emit started();
    m_bench.start([=](Runner& runner) { return runner.run(experiment, options); },
                  [this, count = experiment.steps.size()](const RunResult& result) {
                      report(result);
                      if (!result.program.log.empty())
                          emit built(result.program.log);
                      setNextStep(result.passed() && !result.steps.empty()
                                      ? (result.steps.back().index + 1) % count
                                      : 0);
                      emit ran(result);
                  });
}

void LabRuns::sweep() {
    if (m_bench.isBusy())
        return;
    showSession();
    m_sweeping = true;
    m_ran = runInputs();
    emit outcomeChanged({RunOutcome::Mood::Working, "Tuning…", {"The first variant is being built."}});
    m_bench.sweep(m_document.experiment(), m_document.results(), [this](const RunResult& result) {
        m_sweeping = false;
        setNextStep(0);
        report(result);
    });
}

void LabRuns::reportSweep(const lab::SweepResult& sweep) {
    m_document.setResults(sweep);
    showVerdict(outcomeOfSweep(m_document.experiment(), sweep));
    if (sweep.state == lab::SweepResult::State::Running)
        return;
    std::size_t logged = 0;
    for (const lab::Variant& variant : sweep.variants)
        if (!variant.isUsable() && variant.verdict != lab::Verdict::Skipped &&
            variant.kernelChecks != lab::KernelChecks::Failed && logged++ < maxLoggedFailures)
            m_log.add(qt(lab::describeVariant(variant)), Tone::Bad);
    m_log.add(asSentence(lab::describeSweep(m_document.experiment(), sweep)));
}

void LabRuns::perform(lab::Action action, const std::string& buffer) {
    afterBuild(Bench::Asker::User, [=, this] {
        m_bench.start(
            [=, experiment = m_document.experiment()](Runner& runner) {
                return runner.perform(experiment, {.action = action, .buffer = buffer});
            },
            [this](const RunResult& result) { report(result); });
    });
}

void LabRuns::provide() {
    afterBuild(Bench::Asker::User, [this] { startProviding(); });
}

void LabRuns::startProviding() {
    m_bench.start([experiment = m_document.experiment()](
                      Runner& runner) { return runner.run(experiment, {.stepCount = 0}); },
                  [this](const RunResult& result) {
                      RunOutcome outcome{RunOutcome::Mood::Neutral, "The buffers are ready"};
                      for (const std::string& note : result.notes)
                          outcome.details << asSentence(note);
                      emit outcomeChanged(outcome);
                      report(result);
                  });
}

void LabRuns::refill() {
    afterBuild(Bench::Asker::User, [this] {
        m_bench.start(
            [experiment = m_document.experiment()](Runner& runner) {
                runner.discardBuffers();
                return runner.run(experiment, {.stepCount = 0});
            },
            [this](const RunResult& result) {
                m_log.add(result.passed() ? "The buffers have been made and filled anew." : "", Tone::Quiet);
                setNextStep(0);
                report(result);
            });
    });
}

void LabRuns::fillFromFile(const std::string& buffer, const std::string& fill) {
    afterBuild(Bench::Asker::User, [=, this] {
        const auto shape = std::make_shared<data::Shape>();
        const auto read = [=, experiment = m_document.experiment(),
                           program = m_document.program()](Runner& runner) {
            *shape = lab::shapeOfFill(experiment, program, buffer, fill);
            return RunResult{.memory = runner.memory()};
        };
        m_bench.start(read, [=, this](const RunResult& result) {
            // A file that cannot be read goes into the field all the same, where ":NAME" can be added to it.
            m_document.restructure([&](lab::Experiment& experiment) {
                if (result.passed())
                    lab::fillFromFile(experiment, buffer, fill, *shape);
                else if (lab::BufferSpec* spec = experiment.buffer(buffer))
                    spec->fill = fill;
            });
            if (result.passed())
                startProviding();
            else
                report(result);
        });
    });
}

void LabRuns::exportProgram(lab::Language language, const QString& path) {
    afterBuild(Bench::Asker::User, [=, this] {
        const auto write = [=, experiment = m_document.experiment()](Runner& runner) {
            RunResult result = runner.build(experiment);
            if (result.passed())
                lab::emitProgram(experiment, result, language, path.toStdString());
            return result;
        };
        m_bench.start(write, [=, this](const RunResult& result) {
            report(result);
            if (!result.passed())
                return;
            const QString name = QFileInfo(path).fileName();
            emit outcomeChanged(
                {RunOutcome::Mood::Neutral,
                 "Wrote " + name,
                 {language == lab::Language::C ? "Build it with: cc " + name + " -lOpenCL"
                                               : "Run it with: python3 " + name,
                  result.saved.size() > 1
                      ? "Keep its " + qt(counted(result.saved.size() - 1, "data file")) + " beside it."
                      : ""}});
        });
    });
}

void LabRuns::saveBuffer(const data::SharedArray& contents, const QString& path) {
    m_bench.start(
        [contents, file = path.toStdString(), experiment = m_document.experiment(),
         program = m_document.program()](Runner& runner) {
            lab::requireNoInput(file, experiment, program);
            data::writeArray(file, *contents);
            return RunResult{.saved = {file}, .memory = runner.memory()};
        },
        [this](const RunResult& result) { report(result); });
}

void LabRuns::reportStep(const lab::StepResult& step) {
    m_log.add(qt(lab::describeOutcome(step)), step.failure.empty() ? Tone::Plain : Tone::Bad);
    for (const lab::Remark& remark : step.findings) {
        m_log.add(qt(nameOf(remark.severity)) + " [" + qt(nameOf(remark.rule)) + "]: " + qt(remark.message),
                  remark.severity == findings::Severity::Note ? Tone::Plain : Tone::Bad);
        m_log.add(qt(remark.advice), Tone::Quiet);
    }
}

void LabRuns::report(const RunResult& result) {
    const lab::Experiment& experiment = m_document.experiment();
    if (!result.steps.empty() && result.steps.back().index < experiment.steps.size()) {
        showVerdict(outcomeOfRun(experiment, result));
    } else if (!result.passed() || !result.steps.empty()) {
        m_verdict.reset();
        emit outcomeChanged(outcomeOfRun(experiment, result));
    }
    for (const std::string& note : result.notes)
        m_log.add(asSentence(note), Tone::Quiet);
    for (const lab::Check& check : result.checks)
        m_log.add(qt(lab::describeCheck(check)), check.agreement.equal ? Tone::Good : Tone::Bad);
    for (const std::string& file : result.saved)
        m_log.add(qt("Saved " + file), Tone::Quiet);
    const bool told =
        (!result.steps.empty() && !result.steps.back().failure.empty()) || !result.checks.empty();
    if (!result.passed() && !told)
        m_log.add(asSentence(result.failure), Tone::Bad);
    if (!result.memory.buffers.empty() || m_bench.session().isEmpty() || result.passed())
        emit memoryChanged(result.memory);
}

void LabRuns::setNextStep(std::size_t index) {
    m_nextStep = index;
    emit nextStepChanged(index);
}

void LabRuns::showSession() {
    const QString session = m_bench.session();
    if (session.isEmpty())
        return;
    if (OpenSession* open = m_workspace.sessions().find(session))
        return m_workspace.sessions().show(*open);
    m_workspace.sessions().follow(session, SessionKind::Lab, [self = QPointer(this)] {
        if (self && self->m_bench.isBusy())
            return self->m_bench.stop();
        if (self) {
            self->m_bench.reset();
            emit self->memoryChanged({});
        }
    });
    if (m_bench.session() != session)
        m_workspace.sessions().recorderEnded(session);
}

} // namespace clscope::ui
