#include "ui/state/open_session.h"

#include "core/model/marks.h"
#include "ui/state/background_task.h"
#include "ui/state/feed.h"

#include <QCryptographicHash>
#include <QFileInfo>
#include <QSettings>
#include <QThreadPool>
#include <QTimer>

namespace clscope::ui {

namespace {

constexpr int feedMilliseconds = 20;
constexpr int growthMilliseconds = 100;

/// Where the settings keep the user's names for a recording's objects. Its copies share them.
QString namesGroupOf(const model::Model& model) {
    QCryptographicHash identity(QCryptographicHash::Sha1);
    identity.addData(QByteArray::number(static_cast<qlonglong>(model.recording.startedAt)));
    identity.addData(QByteArray::number(model.processes.empty() ? 0 : model[model::ProcessId(0)].systemId));
    identity.addData(
        QByteArray::number(model.calls.empty() ? 0 : static_cast<qlonglong>(model[model::CallId(0)].start)));
    // A trimmed copy numbers its objects differently.
    if (std::ranges::any_of(model.skips,
                            [](const model::Skip& skip) { return skip.causes & session::Trimmed; }))
        identity.addData(QByteArray::number(static_cast<qulonglong>(model.callCount)));
    return "objectNames/" + identity.result().toHex();
}

bool isResting(const model::Model& model) {
    constexpr Nanoseconds settled = 500'000'000;
    const auto isBusy = [&](model::ThreadId thread) { return !model[thread].inProgress.empty(); };
    return !model.calls.empty() && std::ranges::none_of(model.threads.ids(), isBusy) &&
           model.end > model.endOf(model::CallId(model.calls.size() - 1)) + settled;
}

} // namespace

struct OpenSession::Live {
    Live(Feed source, std::function<void()> stopProgram)
        : feed(std::move(source)), stop(std::move(stopProgram)) {}

    Feed feed;
    std::function<void()> stop;
    QDeadlineTimer nextGrowth;
    bool grew = false;
    std::size_t callsSeen = 0;
};

OpenSession::OpenSession()
    : m_model(std::make_shared<model::Model>()), m_analysis(std::make_unique<BackgroundTask>(*this)) {}

OpenSession::OpenSession(std::shared_ptr<const model::Model> model, QString file) : OpenSession() {
    m_model = std::move(model);
    m_kind = SessionKind::File;
    m_file = std::move(file);
    takeAttachments();
    restoreNames();
    analyze();
}

OpenSession::OpenSession(QString file, Feed feed, SessionKind kind, std::function<void()> stop)
    : OpenSession() {
    m_kind = kind;
    m_file = std::move(file);
    if (auto model = feed.model())
        m_model = std::move(model);
    m_live = std::make_unique<Live>(std::move(feed), std::move(stop));
    QTimer::singleShot(feedMilliseconds, this, &OpenSession::advance);
    analyze();
}

OpenSession::~OpenSession() {
    m_analysis.reset();
    m_live.reset();
    dropModel();
}

/// Freeing gigabytes takes long enough to be felt, so another thread does it.
void OpenSession::dropModel() {
    auto old = std::exchange(m_model, std::make_shared<model::Model>());
    if (!old->calls.empty())
        QThreadPool::globalInstance()->start([model = std::move(old)]() mutable { model.reset(); });
}

void OpenSession::unload() {
    m_loaded = m_analyzed = false;
    m_results = {};
    dropModel();
}

void OpenSession::reload(std::shared_ptr<const model::Model> model) {
    m_loaded = true;
    m_model = std::move(model);
    restoreNames();
    analyze();
}

/// Only while no task reads the model. Names are all that the window ever writes in one.
void OpenSession::applyName(model::ObjectId object, const QString& name) {
    auto& names = const_cast<model::Model&>(*m_model).objectNames;
    if (name.isEmpty()) {
        names.erase(object);
        m_attachments.names.erase(object);
    } else if (object.index() < m_model->objects.size()) {
        names[object] = m_attachments.names[object] = name.toStdString();
    }
}

/// A file's attachments come at its end, so a live session may have gained some of its own by then.
void OpenSession::takeAttachments() {
    const model::Attachments& stored = m_model->attachments;
    m_attachments.names.insert(stored.names.begin(), stored.names.end());
    m_attachments.notes.insert(m_attachments.notes.begin(), stored.notes.begin(), stored.notes.end());
    m_attachments.bookmarks.insert(m_attachments.bookmarks.begin(), stored.bookmarks.begin(),
                                   stored.bookmarks.end());
    m_attachments.source = stored.source;
    if (m_attachments.output.pieces.empty())
        m_attachments.output = stored.output;
}

void OpenSession::setNotes(std::vector<model::UserNote> notes) {
    m_attachments.notes = std::move(notes);
    m_hasNewNotes = true;
    emit changed(Change::Notes);
}

void OpenSession::setBookmarks(std::vector<model::Bookmark> bookmarks) {
    m_attachments.bookmarks = std::move(bookmarks);
    m_hasNewNotes = true;
    emit changed(Change::Notes);
}

bool OpenSession::hasStored(session::Part part) const {
    return m_savedParts ? m_savedParts->contains(part) : hasPart(m_model->attachments, part);
}

void OpenSession::markSaved(const QString& path, const model::Attachments& carried) {
    m_savedParts.emplace();
    for (const session::Part part : session::allParts)
        if (hasPart(carried, part))
            m_savedParts->insert(part);
    m_hasNewNotes = false;
    m_title = QFileInfo(path).fileName();
}

void OpenSession::restoreNames() {
    QSettings settings;
    settings.beginGroup(namesGroupOf(*m_model));
    for (const QString& object : settings.childKeys())
        applyName(model::ObjectId(object.toUInt()), settings.value(object).toString());
}

void OpenSession::rename(model::ObjectId object, const QString& name) {
    if (m_runningTasks > 0)
        return QTimer::singleShot(feedMilliseconds, this, [this, object, name] { rename(object, name); });
    applyName(object, name);
    QSettings().setValue(namesGroupOf(*m_model) + '/' + QString::number(object.index()), name);
    analyze();
    emit changed(Change::Growth | Change::Filtered);
}

bool OpenSession::canStop() const {
    return m_live && m_live->stop;
}

const findings::Finding* OpenSession::finding(const FindingId& id) const {
    const auto found = std::ranges::find(findings(), id, FindingId::of);
    return found == findings().end() ? nullptr : &*found;
}

bool OpenSession::isUnsaved() const {
    return m_hasNewNotes ||
           (m_kind == SessionKind::Trace && !m_savedParts && (!m_loaded || m_model->callCount > 0));
}

void OpenSession::stop() {
    if (canStop())
        m_live->stop();
}

void OpenSession::recorderEnded() {
    if (m_live)
        m_live->feed.recorderEnded();
}

void OpenSession::close() {
    m_live.reset();
    m_analysis->cancel();
    emit closing();
}

void OpenSession::advance() {
    using enum Feed::Progress;
    if (!m_live)
        return;
    if (m_runningTasks > 0)
        return QTimer::singleShot(feedMilliseconds / 4, this, &OpenSession::advance);

    Feed::Progress progress = Ended;
    try {
        progress = m_live->feed.advance();
    } catch (const std::exception& error) {
        emit failed(QString::fromUtf8(error.what()));
    }
    // Until the file appears the model is an empty one, of which no view can hold an id.
    if (auto model = m_live->feed.model())
        m_model = std::move(model);
    if (progress == Ended) {
        m_live.reset();
        takeAttachments();
        analyze();
        emit changed(Change::Growth | Change::Notes);
        emit liveEnded();
        return;
    }

    QTimer::singleShot(progress == Behind ? 0 : feedMilliseconds, this, &OpenSession::advance);
    const bool newCalls = std::exchange(m_live->callsSeen, model().calls.size()) != model().calls.size();
    // The lab's worker waits for the user for hours, and that is not worth redrawing.
    m_live->grew |= progress != Waiting && (m_kind != SessionKind::Lab || newCalls || !isResting(model()));
    if (!m_live->grew || !m_live->nextGrowth.hasExpired())
        return;
    m_live->grew = false;
    analyze();
    emit changed(Change::Growth);
    if (m_live) // A listener may have closed the session.
        m_live->nextGrowth.setRemainingTime(growthMilliseconds);
}

void OpenSession::analyze() {
    m_analysis->start(
        [](const model::Model& model, const std::stop_token&) { return findings::analyze(model); },
        [this](findings::Analysis found) {
            m_results = std::move(found);
            m_analyzed = true;
            emit changed(Change::Findings);
        },
        BackgroundTask::Pace::Relaxed);
}

} // namespace clscope::ui
