#include "ui/views/lab/runs.h"

#include "core/data/formats.h"
#include "core/lab/arguments.h"
#include "core/lab/defaults.h"
#include "core/lab/printing.h"
#include "ui/state/sessions.h"
#include "ui/state/text.h"
#include "ui/state/workspace.h"
#include "ui/views/lab/run_log.h"

#include <QPointer>

namespace clscope::ui {

using lab::Runner;
using lab::RunResult;
using Tone = RunLog::Tone;

namespace {

constexpr int typingPauseMilliseconds = 700;

QString asSentence(const std::string& text) {
    const QString words = qt(text);
    return words.left(1).toUpper() + words.mid(1);
}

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
        m_log.add(qt(m_document.experiment().description), Tone::Quiet);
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
    connect(&m_bench, &Bench::sweepProgressed, this, [this](const lab::SweepResult& sweep) {
        if (!sweep.variants.empty() && !sweep.variants.back().failure.empty())
            m_log.add(qt(lab::describeVariant(sweep.variants.back())),
                      sweep.variants.back().skipped ? Tone::Quiet : Tone::Bad);
        if (sweep.variants.size() == sweep.total)
            m_log.add(asSentence(lab::describeSweep(sweep)), Tone::Good);
    });
}

LabRuns::BuildInputs LabRuns::buildInputs() const {
    const lab::Experiment& experiment = m_document.experiment();
    return {experiment.code, experiment.options, experiment.device};
}

void LabRuns::noteEdit() {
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

void LabRuns::runAll() {
    if (!m_bench.isBusy())
        m_log.add(m_log.document()->isEmpty() ? "" : " ");
    afterBuild(Bench::Asker::User, [this] { run({}); });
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
        return m_log.add(asSentence(error.what()), Tone::Bad);
    }
    if (experiment.buffers.size() != m_document.experiment().buffers.size() && m_document.isModified())
        m_document.restructure([&](lab::Experiment& edited) { edited = experiment; });
    if (m_document.isModified())
        experiment.file.clear(); // Its lines are no longer those of the file.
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
                      emit ran();
                  });
}

void LabRuns::sweep() {
    if (m_bench.isBusy())
        return;
    showSession();
    m_sweeping = true;
    m_bench.sweep(m_document.experiment(), [this](const RunResult& result) {
        m_sweeping = false;
        setNextStep(0);
        report(result);
    });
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
    afterBuild(Bench::Asker::User, [this] {
        m_bench.start([experiment = m_document.experiment()](
                          Runner& runner) { return runner.run(experiment, {.stepCount = 0}); },
                      [this](const RunResult& result) { report(result); });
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
    m_document.restructure([&](lab::Experiment& experiment) {
        if (!experiment.buffer(buffer))
            experiment.buffers.push_back({buffer});
        lab::BufferSpec& spec = *experiment.buffer(buffer);
        spec.fill = fill;
        spec.shape = spec.type = "";
    });
    afterBuild(Bench::Asker::User, [=, this] {
        m_bench.start([experiment = m_document.experiment()](
                          Runner& runner) { return runner.run(experiment, {.stepCount = 0}); },
                      [=, this](const RunResult& result) {
                          report(result);
                          if (const lab::BufferStatus* filled = result.memory.find(buffer);
                              filled && result.passed())
                              m_document.restructure([&](lab::Experiment& experiment) {
                                  lab::followShape(experiment, buffer, filled->shape);
                              });
                      });
    });
}

void LabRuns::saveBuffer(const data::SharedArray& contents, const QString& path) {
    m_bench.start(
        [contents, file = path.toStdString()](Runner& runner) {
            data::writeArray(file, *contents);
            return RunResult{.saved = {file}, .memory = runner.memory()};
        },
        [this](const RunResult& result) { report(result); });
}

void LabRuns::reportStep(const lab::StepResult& step) {
    m_log.add(qt(lab::describeOutcome(step)), step.failure.empty() ? Tone::Plain : Tone::Bad);
    for (const lab::Remark& remark : step.findings) {
        m_log.add(qt(remark.severity + " [" + remark.rule + "]: " + remark.message),
                  remark.severity == "note" ? Tone::Plain : Tone::Bad);
        m_log.add(qt(remark.advice), Tone::Quiet);
    }
}

void LabRuns::report(const RunResult& result) {
    for (const lab::Check& check : result.checks)
        m_log.add(qt(lab::describeCheck(check)), check.agreement.equal ? Tone::Good : Tone::Bad);
    for (const std::string& file : result.saved)
        m_log.add(qt("Saved " + file), Tone::Quiet);
    const bool told =
        (!result.steps.empty() && !result.steps.back().failure.empty()) || !result.checks.empty();
    if (!result.passed() && !told)
        m_log.add(asSentence(result.failure), Tone::Bad);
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
