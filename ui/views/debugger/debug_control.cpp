#include "ui/views/debugger/debug_control.h"

#include "ui/state/text.h"

namespace clscope::ui {

DebugControl::DebugControl() {
    m_thread.setMaxThreadCount(1);
}

DebugControl::~DebugControl() {
    stop();
    m_thread.waitForDone();
}

void DebugControl::stop() {
    ++m_stops;
    m_stop = m_jobs > 0;
}

void DebugControl::close() {
    stop();
    ++m_openings;
    m_history.clear();
    m_thread.start([this] {
        m_debugger.reset();
        m_makeSubject = {};
        m_latest = {};
    });
    show({});
}

void DebugControl::open(const DebugRequest& request, MakeSubject subject) {
    if (subject) {
        close();
        m_thread.start([this, subject = std::move(subject)] { m_makeSubject = subject; });
    }
    jump([request](Travel& travel) { travel.open(request); });
}

void DebugControl::run(Job job, std::function<void(const DebugScene&)> done,
                       std::function<void(const QString&)> failed) {
    ++m_jobs;
    emit busyChanged();
    m_thread.start([this, job = std::move(job), done = std::move(done), failed = std::move(failed),
                    stops = m_stops.load(), opening = m_openings] {
        std::optional<QString> failure;
        twin::Line refused;
        // A stop that comes after this line is seen by the job, and one before it by the next.
        m_stop = false;
        try {
            if (stops != m_stops)
                throw Error("stopped");
            if (!m_debugger && !m_makeSubject)
                throw Error("choose a launch first");
            if (!m_debugger)
                m_debugger = std::make_unique<debug::Debugger>(m_makeSubject(m_stop), m_stop);
            DebugScene scene = m_latest;
            Travel travel(*m_debugger, scene);
            job(travel);
            m_latest = std::move(scene);
        } catch (const lab::WorkerLost& loss) {
            failure = sentence(m_stop ? "stopped" : std::string("the replay failed: ") + loss.what());
        } catch (const debug::RefusedSource& refusal) {
            failure = sentence(refusal.what());
            refused = refusal.line;
        } catch (const std::exception& error) {
            failure = sentence(error.what());
        }
        QMetaObject::invokeMethod(this, [this, done, failed, failure, refused, opening, scene = m_latest] {
            if (opening == m_openings && failure)
                failed(*failure);
            else if (opening == m_openings)
                done(scene);
            if (opening == m_openings && failure && refused.number > 0)
                emit lineRefused(refused, *failure);
            --m_jobs;
            emit busyChanged();
        });
    });
}

void DebugControl::show(const DebugScene& scene) {
    m_scene = scene;
    emit sceneChanged();
}

void DebugControl::step(Job job) {
    run(
        std::move(job), [this](const DebugScene& scene) { show(scene); },
        [this](const QString& why) { emit failed(why); });
}

void DebugControl::jump(Job job) {
    constexpr std::size_t longestHistory = 100;
    const auto remember = [this](const DebugScene& scene) {
        if (m_scene.position.trace && m_scene.position != scene.position)
            m_history.push_back(m_scene);
        if (m_history.size() > longestHistory)
            m_history.erase(m_history.begin());
        show(scene);
    };
    run(std::move(job), remember, [this](const QString& why) { emit failed(why); });
}

void DebugControl::goBack() {
    if (m_history.empty())
        return;
    step([earlier = m_history.back()](Travel& travel) {
        travel.goTo(earlier.launch->command, earlier.position.trace->item(), earlier.position.step);
        DebugScene& scene = travel.scene();
        scene.focus = scene.position.trace == earlier.position.trace ? earlier.focus : std::nullopt;
        scene.headline = earlier.headline;
        scene.unchanged = earlier.unchanged;
        scene.deeds = earlier.deeds;
        scene.rival = earlier.rival;
    });
    m_history.pop_back();
}

void DebugControl::slide(Job job) {
    step([this, job = std::move(job), number = ++m_slides](Travel& travel) {
        if (number == m_slides)
            job(travel);
    });
}

} // namespace clscope::ui
