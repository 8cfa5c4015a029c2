#include "ui/state/sessions.h"

#include "ui/state/feed.h"
#include "ui/state/workspace.h"

#include <QDateTime>
#include <QDir>
#include <QPointer>
#include <QThreadPool>

namespace clscope::ui {

namespace {

constexpr const char* tracesKind = "traces";
constexpr const char* tracePattern = "*.clscope";

/// Whether a file grows beyond `size`. One that was written a moment ago is given a moment more.
bool growsBeyond(const QString& file, qint64 size, const std::stop_token& stop) {
    constexpr int recentSeconds = 60; // Generous, since a file server's clock may differ from ours.
    constexpr int pollMilliseconds = 20;
    const bool recent = QFileInfo(file).lastModified().secsTo(QDateTime::currentDateTime()) < recentSeconds;
    const QDeadlineTimer patience(recent ? 1000 : 0);
    while (QFileInfo(file).size() <= size) {
        if (patience.hasExpired() || stop.stop_requested())
            return false;
        QThread::msleep(pollMilliseconds);
    }
    return true;
}

} // namespace

Sessions::Sessions(Workspace& workspace) : m_workspace(workspace) {
    connect(&m_progressPoll, &QTimer::timeout, this, [this] { emit opening(m_openingFile, *m_progress); });
}

Sessions::~Sessions() {
    m_opening.request_stop();
    qDeleteAll(findChildren<OpenSession*>());
    QThreadPool::globalInstance()->waitForDone();
}

OpenSession* Sessions::find(const QString& file) const {
    const auto found = std::ranges::find(m_all, file, &OpenSession::file);
    return found == m_all.end() ? nullptr : *found;
}

RunGroup& Sessions::groupOf(const OpenSession* session) {
    const auto found =
        std::ranges::find_if(m_groups, [&](const RunGroup& group) { return group.has(session); });
    return found == m_groups.end() ? m_noGroup : *found;
}

OpenSession* Sessions::previous(const OpenSession& session) const {
    const RunGroup* latest = nullptr;
    for (const RunGroup& group : m_groups) {
        if (group.has(&session))
            break;
        if (group.runs.front()->kind() != SessionKind::Lab)
            latest = &group;
    }
    if (!latest || session.kind() == SessionKind::None)
        return nullptr;
    for (OpenSession* run : latest->runs)
        if (titleOfRun(run->model().recording) == titleOfRun(session.model().recording))
            return run;
    return latest->runs.front();
}

void Sessions::join(const OpenSession& sibling) {
    OpenSession* run = &m_workspace.session();
    RunGroup& group = groupOf(&sibling);
    m_groups.remove_if([run](const RunGroup& own) { return own.has(run); });
    group.add(run);
    Navigation::Trail trail = std::exchange(group.trail, {});
    trail.past.push_back(trail.place);
    trail.future.clear();
    trail.place = m_workspace.navigation().place();
    m_workspace.exchange(std::move(trail));
    emit listChanged();
}

bool Sessions::isBusy() const {
    return isOpening() || std::ranges::any_of(m_all, &OpenSession::isBusy);
}

/// Gives nothing when stopped. Throws Error.
Sessions::Reading Sessions::readFile(const QString& file, const std::stop_token& stop,
                                     std::atomic<double>& progress) {
    const qint64 size = QFileInfo(file).size();
    const auto loader = std::make_shared<model::Loader>(file.toStdString());
    while (QFileInfo(file).size() <= size && loader->step()) {
        if (stop.stop_requested())
            return {};
        progress = loader->progress();
    }
    if (!loader->model().ending && growsBeyond(file, size, stop))
        return {.growing = loader};
    loader->finish();
    return {.model = std::make_shared<const model::Model>(std::move(*loader).take())};
}

void Sessions::read(const QString& file, std::function<bool(const Reading&)> use) {
    constexpr int progressMilliseconds = 100;
    cancelOpening();
    m_opening = {};
    m_openingFile = file;
    m_progress = std::make_shared<std::atomic<double>>(0);
    m_progressPoll.start(progressMilliseconds);
    QThreadPool::globalInstance()->start(
        [this, file, use = std::move(use), stop = m_opening.get_token(), progress = m_progress] {
            Reading reading;
            QString failure;
            try {
                reading = readFile(file, stop, *progress);
            } catch (const std::exception& error) {
                failure = QString::fromUtf8(error.what());
            }
            QMetaObject::invokeMethod(this, [this, file, use, stop, reading, failure] {
                if (stop.stop_requested())
                    return;
                m_progressPoll.stop();
                if (!failure.isNull())
                    emit m_workspace.notice(findings::Severity::Error, failure);
                emit openingEnded(file, failure.isNull() && use(reading));
            });
        });
}

bool Sessions::belongsToShown(const Reading& reading) const {
    return reading.model && m_workspace.session().kind() == SessionKind::File &&
           m_workspace.runs().objectionTo(reading.model->recording).isEmpty() &&
           builtTheSame(m_workspace.model(), *reading.model);
}

void Sessions::open(const QString& file, bool mayJoin) {
    read(file, [this, file, mayJoin](const Reading& reading) {
        OpenSession* earlier = find(file);
        // Read anew, it would leave its other runs.
        if (earlier && reading.model && groupOf(earlier).runs.size() > 1 && earlier->isLoaded() &&
            earlier->model().recording.startedAt == reading.model->recording.startedAt &&
            earlier->model().end == reading.model->end &&
            (earlier->isUnsaved() || earlier->attachments().notes == reading.model->attachments.notes)) {
            bringForward(earlier);
            return true;
        }
        auto* session = reading.growing ? new OpenSession(file, Feed(reading.growing), SessionKind::File, {})
                                        : new OpenSession(reading.model, file);
        const OpenSession& shown = m_workspace.session();
        const bool belongs = mayJoin && !earlier && belongsToShown(reading);
        const bool replaces = earlier && earlier->kind() == SessionKind::File && !earlier->isUnsaved();
        add(session, QFileInfo(file).fileName(), replaces ? earlier : nullptr);
        if (belongs)
            join(shown);
        return true;
    });
}

void Sessions::openBeside(const QString& file) {
    read(file, [this, file](const Reading& reading) {
        if (!find(file) && belongsToShown(reading)) {
            const Navigation::Place before = m_workspace.navigation().place();
            add(new OpenSession(reading.model, file), QFileInfo(file).fileName(), nullptr);
            join(*before.run);
            m_workspace.navigation().resume(before);
        }
        return false;
    });
}

void Sessions::cancelOpening() {
    m_opening.request_stop();
    if (isOpening()) {
        m_progressPoll.stop();
        emit openingEnded(m_openingFile, false);
    }
}

QString Sessions::newSessionPath() {
    if (!m_scratch)
        m_scratch.emplace(tracesKind);
    return m_scratch->filePath(QString("session-%1.clscope").arg(++m_pathCount));
}

void Sessions::keepUnsavedTraces() {
    if (!m_scratch)
        return;
    for (const OpenSession* session : m_all) {
        if (session->kind() != SessionKind::Trace ||
            QFileInfo(session->file()).path() != m_scratch->directory().path())
            continue;
        // A live session may hold calls that have not been read yet.
        if (session->isUnsaved() || session->isLive())
            m_scratch->setKept(true);
        else
            QFile::remove(session->file());
    }
}

std::size_t Sessions::findOrphanedTraces() {
    m_orphans.clear();
    m_orphans = WorkFolder::orphans(tracesKind, tracePattern);
    std::size_t count = 0;
    for (const std::unique_ptr<WorkFolder>& folder : m_orphans)
        count += folder->directory().entryList({tracePattern}, QDir::Files).size();
    return count;
}

void Sessions::recoverOrphanedTraces() {
    int number = 0;
    for (const std::unique_ptr<WorkFolder>& folder : std::exchange(m_orphans, {})) {
        folder->setKept(false);
        for (const QFileInfo& trace :
             folder->directory().entryInfoList({tracePattern}, QDir::Files, QDir::Time | QDir::Reversed)) {
            const QString file = newSessionPath();
            if (QFile::rename(trace.filePath(), file)) {
                follow(file, SessionKind::Trace, {}, QString("Recovered trace %1").arg(++number))
                    .recorderEnded();
            } else {
                folder->setKept(true);
                emit m_workspace.notice(findings::Severity::Error,
                                        "Cannot move the trace " + trace.filePath());
            }
        }
    }
}

void Sessions::discardOrphanedTraces() {
    for (const std::unique_ptr<WorkFolder>& folder : std::exchange(m_orphans, {}))
        folder->setKept(false);
}

OpenSession& Sessions::follow(const QString& file, SessionKind kind, std::function<void()> stop,
                              const QString& title) {
    cancelOpening();
    const auto lab = std::ranges::find(m_all, SessionKind::Lab, &OpenSession::kind);
    const bool isLab = kind == SessionKind::Lab;
    auto* session = new OpenSession(file, Feed(file.toStdString()), kind, std::move(stop));
    add(session, isLab ? "Lab" : title, isLab && lab != m_all.end() ? *lab : nullptr);
    return *session;
}

void Sessions::recorderEnded(const QString& file) {
    if (OpenSession* session = find(file))
        session->recorderEnded();
}

void Sessions::add(OpenSession* session, const QString& title, OpenSession* replaced) {
    session->setParent(this);
    session->setTitle(title);
    connect(session, &OpenSession::liveEnded, this, [this, session] { emit liveEnded(session); });
    connect(session, &OpenSession::failed, this,
            [this](const QString& reason) { emit m_workspace.notice(findings::Severity::Error, reason); });
    connect(session, &OpenSession::changed, this, [this, session](Changes changes) {
        const Changes pooled = changes & (Change::Findings | Change::Notes);
        if (pooled && session != &m_workspace.session() && m_workspace.runs().has(session))
            emit m_workspace.changed(pooled);
    });
    m_groups.insert(
        std::ranges::find_if(m_groups, [&](const RunGroup& group) { return group.has(replaced); }),
        {.runs = {session}});
    m_all.insert(std::ranges::find(m_all, replaced), session);
    std::erase(m_all, replaced);
    bringForward(session);
    if (replaced)
        discard(*replaced);
    emit listChanged();
}

void Sessions::show(OpenSession& session) {
    cancelOpening();
    const std::vector<OpenSession*>& runs = groupOf(&session).runs;
    const auto unloaded = std::ranges::find_if_not(runs, &OpenSession::isLoaded);
    if (unloaded == runs.end())
        return bringForward(&session);
    read((*unloaded)->file(),
         [this, wanted = QPointer(*unloaded), shown = QPointer(&session)](const Reading& reading) {
             if (!wanted || std::ranges::count(m_all, wanted.data()) == 0)
                 return false;
             if (!reading.model) { // The file is being recorded anew.
                 open(wanted->file());
                 return false;
             }
             wanted->reload(reading.model);
             show(shown ? *shown : *wanted);
             return false;
         });
}

void Sessions::bringForward(OpenSession* session) {
    RunGroup& left = m_workspace.runs();
    RunGroup& group = groupOf(session);
    if (session && &group == &left)
        return m_workspace.navigation().showRun(*session);
    Navigation::Trail trail = std::exchange(group.trail, {});
    if (!trail.place.run)
        trail.place.run = session;
    trail.place.page = m_workspace.navigation().page();
    left.trail = m_workspace.exchange(std::move(trail));
    m_noGroup = {};
    if (session)
        m_workspace.navigation().showRun(*session);
    unloadSurplus();
}

void Sessions::close(OpenSession& session) {
    const auto place = std::ranges::find(m_all, &session);
    if (place == m_all.end())
        return;
    const auto next = m_all.erase(place);
    if (&m_workspace.session() == &session) {
        const std::vector<OpenSession*>& runs = m_workspace.runs().runs;
        OpenSession* neighbour = runs.size() > 1       ? runs[runs.front() == &session ? 1 : 0]
                                 : next != m_all.end() ? *next
                                 : m_all.empty()       ? nullptr
                                                       : m_all.back();
        bringForward(neighbour && neighbour->isLoaded() ? neighbour : nullptr);
        if (neighbour && !neighbour->isLoaded())
            show(*neighbour);
    }
    discard(session);
    emit listChanged();
}

void Sessions::discard(OpenSession& session) {
    RunGroup& group = groupOf(&session);
    const bool wasBesideShown = group.has(&m_workspace.session());
    std::erase(group.runs, &session);
    group.chosen.clear();
    group.trail = {};
    m_groups.remove_if([](const RunGroup& one) { return one.runs.empty(); });
    m_workspace.navigation().forget(session);
    if (wasBesideShown)
        emit m_workspace.changed(Change::Findings | Change::Notes);
    session.close();
    if (m_scratch && session.kind() == SessionKind::Trace &&
        QFileInfo(session.file()).path() == m_scratch->directory().path())
        QFile::remove(session.file());
    // The session is deleted later, because this may be called from one of its own signals.
    session.deleteLater();
}

void Sessions::unloadSurplus() {
    std::size_t calls = 0;
    for (OpenSession* session : m_all | std::views::reverse) {
        if (m_workspace.runs().has(session) || !session->isLoaded())
            continue;
        calls += session->model().calls.size();
        if (calls <= m_hiddenCallLimit || session->isLive() || session->isBusy() ||
            session->kind() == SessionKind::Lab ||
            // Notes hold ids, which a file that is recorded anew would not keep.
            (session->kind() == SessionKind::File &&
             (!session->attachments().notes.empty() || !session->attachments().bookmarks.empty())))
            continue;
        session->unload();
        groupOf(session).trail = {}; // The file may have changed by the time it is read again.
    }
}

} // namespace clscope::ui
