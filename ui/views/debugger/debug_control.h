#pragma once

#include "ui/views/debugger/debug_scene.h"

#include <QObject>
#include <QThreadPool>

#include <atomic>
#include <functional>
#include <memory>
#include <vector>

namespace clscope::ui {

/// Runs the debugger on a thread of its own, one job after another, and keeps the scene that its panes show.
class DebugControl : public QObject {
    Q_OBJECT

public:
    using Job = std::function<void(Travel&)>;
    using MakeSubject = std::function<debug::Subject(const std::atomic<bool>& stop)>;

    DebugControl();
    ~DebugControl() override;

    const DebugScene& scene() const { return m_scene; }
    bool isBusy() const { return m_jobs > 0; }

    /// Begins anew, and drops what is waiting. Without `subject` it keeps the one that it has.
    void open(const DebugRequest& request, MakeSubject subject = {});
    /// Ends the workers, and shows nothing.
    void close();
    /// Ends the job in progress, and drops those that wait.
    void stop();

    /// A job changes the scene, or fails and leaves it as it was.
    void step(Job job);
    /// The same for one that goBack() can undo.
    void jump(Job job);
    bool canGoBack() const { return !m_history.empty(); }
    void goBack();
    /// Of several such jobs that wait, only the last is done.
    void slide(Job job);

    /// Asks something that leaves the scene as it is. `failed` gets a sentence.
    template <typename Work, typename Done>
    void ask(const Work& work, const Done& done, std::function<void(const QString&)> failed) {
        const auto answer = std::make_shared<std::optional<std::invoke_result_t<Work, Travel&>>>();
        run([=](Travel& travel) { answer->emplace(work(travel)); },
            [=](const DebugScene&) { done(std::move(**answer)); }, std::move(failed));
    }

signals:
    void sceneChanged();
    void busyChanged();
    void failed(const QString& sentence);
    /// Comes after a failure that is due to a line of the source.
    void lineRefused(const twin::Line& line, const QString& sentence);

private:
    void run(Job job, std::function<void(const DebugScene&)> done,
             std::function<void(const QString&)> failed);
    void show(const DebugScene& scene);

    DebugScene m_scene;
    std::vector<DebugScene> m_history;
    int m_jobs = 0;
    std::atomic<int> m_stops = 0;
    int m_openings = 0;
    std::atomic<int> m_slides = 0;
    std::atomic<bool> m_stop = false;
    // Of the debugger's thread.
    MakeSubject m_makeSubject;
    std::unique_ptr<debug::Debugger> m_debugger;
    DebugScene m_latest;
    QThreadPool m_thread;
};

} // namespace clscope::ui
