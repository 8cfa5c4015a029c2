#include "ui/views/lab/bench.h"

#include "ui/state/text.h"

#include <QDeadlineTimer>

namespace clscope::ui {

Bench::Bench() : m_runner(listener()) {
    m_thread.setMaxThreadCount(1);
}

Bench::~Bench() {
    disconnect();
    reset();
    m_thread.waitForDone();
}

lab::Listener Bench::listener() {
    return {
        .sessionStarted =
            [this](const std::filesystem::path& file) {
                post([this, file] {
                    m_session = file.c_str();
                    emit sessionStarted();
                });
            },
        .sessionEnded =
            [this](const std::filesystem::path&) {
                post([this] { emit sessionEnded(std::exchange(m_session, {})); });
            },
        .notice =
            [this](const std::string& text) { postUnlessReset([this, text] { emit noticed(qt(text)); }); },
        .printed =
            [this](const std::string& text) { postUnlessReset([this, text] { emit printed(qt(text)); }); },
        .stepDone =
            [this](const lab::StepResult& step, const lab::MemoryStatus& memory) {
                postUnlessReset([this, step, memory] { emit stepDone(step, memory); });
            }};
}

void Bench::post(std::function<void()> action) {
    QMetaObject::invokeMethod(this, std::move(action), Qt::QueuedConnection);
}

void Bench::postUnlessReset(std::function<void()> action) {
    post([this, resets = m_resetsAtJobStart, action = std::move(action)] {
        if (resets == m_resets)
            action();
    });
}

void Bench::start(Work work, Done done, Asker asker) {
    const int byUser = asker == Asker::User ? 1 : 0;
    ++m_jobs;
    m_userJobs += byUser;
    emit busyChanged();
    m_thread.start([this, work = std::move(work), done = std::move(done), byUser, stops = m_stops.load(),
                    resets = m_resets] {
        m_resetsAtJobStart = resets;
        lab::Runner& runner = byUser ? m_runner : m_editorRunner;
        // Resuming comes before the check of `m_stops`, so that a stop between the two is not lost.
        runner.resume();
        lab::RunResult result{.failure = "stopped"};
        try {
            if (stops == m_stops)
                result = work(runner);
        } catch (const std::exception& error) {
            result = {.memory = runner.memory(), .failure = error.what()};
        }
        postUnlessReset([done, result] {
            if (done)
                done(result);
        });
        post([this, byUser] {
            --m_jobs;
            m_userJobs -= byUser;
            emit busyChanged();
        });
    });
}

void Bench::sweep(const lab::Experiment& experiment, const lab::SweepResult& earlier, Done done) {
    const auto work = [=, this](lab::Runner& runner) {
        const auto tell = [this](const lab::SweepResult& sofar) {
            postUnlessReset([this, sofar] { emit sweepProgressed(sofar); });
        };
        // Each report copies, sorts and saves all results, so they come more rarely as those grow.
        QDeadlineTimer nextReport;
        const auto progress = [&](const lab::SweepResult& sofar) {
            if (!nextReport.hasExpired())
                return;
            nextReport.setRemainingTime(static_cast<qint64>(sofar.variants.size()));
            tell(sofar);
        };
        lab::SweepResult sweep = lab::runSweep(runner, experiment, progress, earlier);
        const bool onlyChecksWereLeft = earlier.state == lab::SweepResult::State::Stopped;
        if (sweep.resumed > 0 && sweep.resumed == sweep.variants.size() && !onlyChecksWereLeft &&
            !runner.stopped())
            sweep = lab::runSweep(runner, experiment, progress);
        if (!sweep.variants.empty())
            tell(sweep);
        return lab::RunResult{.memory = runner.memory(),
                              .failure = sweep.variants.empty() ? sweep.failure() : "",
                              .notes = sweep.notes};
    };
    start(work, std::move(done));
}

void Bench::stop() {
    ++m_stops;
    m_runner.stop();
    m_editorRunner.stop();
}

void Bench::reset() {
    if (!isIdle())
        stop();
    ++m_resets;
    start(
        [this](lab::Runner& /*editorRunner*/) {
            m_runner.resume();
            m_runner.close();
            return lab::RunResult();
        },
        {}, Asker::Editor);
}

} // namespace clscope::ui
