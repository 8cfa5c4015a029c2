#include "ui/state/workspace.h"

#include "ui/state/feed.h"
#include "ui/state/job.h"

#include <QCoreApplication>
#include <QDir>
#include <QTemporaryDir>
#include <QThreadPool>

namespace clscope::ui {

namespace {

constexpr int pollMilliseconds = 20;
constexpr int growthMilliseconds = 100;
constexpr int sameGestureMilliseconds = 700;
constexpr std::size_t historyLength = 200;
constexpr Changes everything = Change::Session | Change::Growth | Change::Findings | Change::Selected |
                               Change::Cursor | Change::Range | Change::Filtered;

/// Null when stopped. Throws Error.
std::shared_ptr<const model::Model> readSession(const QString& file, const std::stop_token& stop,
                                                std::atomic<double>& progress) {
    const auto loader = std::make_shared<model::Loader>(file.toStdString());
    while (loader->step()) {
        if (stop.stop_requested())
            return nullptr;
        progress = loader->progress();
    }
    loader->finish();
    return std::make_shared<const model::Model>(std::move(*loader).take());
}

bool isResting(const model::Model& model) {
    constexpr Nanoseconds settled = 500'000'000;
    const auto isBusy = [&](model::ThreadId thread) { return !model[thread].inProgress.empty(); };
    return !model.calls.empty() && std::ranges::none_of(model.threads.ids(), isBusy) &&
           model.end > model.endOf(model::CallId(model.calls.size() - 1)) + settled;
}

} // namespace

struct Workspace::Private {
    explicit Private(Workspace& workspace) : analysis(workspace) {}

    Job analysis;
    QTimer poll;
    QDeadlineTimer nextGrowth;
    bool grew = false;
    std::size_t callsSeen = 0;

    std::stop_source opening{std::nostopstate};
    QString openingFile;
    std::shared_ptr<std::atomic<double>> progress;
    QTimer progressPoll;

    std::optional<QTemporaryDir> scratch;
    int sessionCount = 0;

    Change lastMove = Change::Session;
    QDeadlineTimer gesture;
    bool inOneStep = false;
};

Workspace::Workspace(QObject* parent)
    : QObject(parent), m_model(std::make_shared<model::Model>()),
      m_private(std::make_unique<Private>(*this)) {
    // A filter must not queue behind a long analysis or export, however few cores there are.
    QThreadPool::globalInstance()->setMaxThreadCount(std::max(4, QThread::idealThreadCount()));
    connect(&m_private->poll, &QTimer::timeout, this, &Workspace::advance);
    connect(&m_private->progressPoll, &QTimer::timeout, this,
            [this] { emit opening(m_private->openingFile, *m_private->progress); });
}

Workspace::~Workspace() {
    m_private->opening.request_stop();
    m_private->analysis.cancel();
    QThreadPool::globalInstance()->waitForDone();
}

const findings::Finding* Workspace::finding(const FindingId& id) const {
    const auto found = std::ranges::find(m_findings, id, FindingId::of);
    return found == m_findings.end() ? nullptr : &*found;
}

bool Workspace::isBusy() const {
    return m_readers + m_dueJobs > 0 || m_private->progressPoll.isActive();
}

void Workspace::open(const QString& file) {
    cancelOpening();
    Private& state = *m_private;
    state.opening = {};
    state.openingFile = file;
    state.progress = std::make_shared<std::atomic<double>>(0);
    state.progressPoll.start(growthMilliseconds);
    QThreadPool::globalInstance()->start(
        [this, file, stop = state.opening.get_token(), progress = state.progress] {
            std::shared_ptr<const model::Model> loaded;
            QString failure;
            try {
                loaded = readSession(file, stop, *progress);
            } catch (const std::exception& error) {
                failure = QString::fromUtf8(error.what());
            }
            QMetaObject::invokeMethod(this, [this, file, stop, loaded, failure] {
                if (stop.stop_requested())
                    return;
                m_private->progressPoll.stop();
                if (loaded)
                    adopt(loaded, file);
                else
                    emit notice(findings::Severity::Error, failure);
                emit openingEnded(file, loaded != nullptr);
            });
        });
}

void Workspace::cancelOpening() {
    m_private->opening.request_stop();
    if (m_private->progressPoll.isActive()) {
        m_private->progressPoll.stop();
        emit openingEnded(m_private->openingFile, false);
    }
}

void Workspace::adopt(std::shared_ptr<const model::Model> model, const QString& file) {
    m_feed.reset();
    replaceSession(std::move(model), file, Origin::File);
}

void Workspace::close() {
    cancelOpening();
    m_feed.reset();
    replaceSession(std::make_shared<model::Model>(), {}, Origin::None);
}

void Workspace::replaceSession(std::shared_ptr<const model::Model> model, const QString& file,
                               Origin origin) {
    emit sessionEnding();
    // Freeing gigabytes takes long enough to be felt.
    QThreadPool::globalInstance()->start(
        [old = std::exchange(m_model, std::move(model))]() mutable { old.reset(); });
    m_file = file;
    m_origin = origin;
    m_findings.clear();
    m_analyzed = false;
    m_place = {.page = m_place.page};
    m_past.clear();
    m_future.clear();
    emit changed(everything);
    analyze();
}

QString Workspace::newSessionPath() {
    if (!m_private->scratch)
        m_private->scratch.emplace(QDir::temp().filePath("clscope-XXXXXX"));
    return m_private->scratch->filePath(QString("session-%1.clscope").arg(++m_private->sessionCount));
}

void Workspace::follow(const QString& file, Origin origin, std::function<void()> stop) {
    cancelOpening();
    m_feed = std::make_unique<Feed>(file.toStdString());
    m_stop = std::move(stop);
    m_private->callsSeen = 0;
    m_private->poll.start(pollMilliseconds);
    replaceSession(std::make_shared<model::Model>(), file, origin);
}

void Workspace::recorderEnded(const QString& file) {
    if (m_feed && file == m_file)
        m_feed->recorderEnded();
}

void Workspace::stop() {
    if (m_feed && m_stop)
        m_stop();
}

void Workspace::advance() {
    using enum Feed::Progress;
    Private& state = *m_private;
    if (!m_feed)
        return state.poll.stop();
    if (m_readers > 0)
        return state.poll.setInterval(pollMilliseconds / 4);

    Feed::Progress progress = Ended;
    try {
        progress = m_feed->advance();
    } catch (const std::exception& error) {
        emit notice(findings::Severity::Error, QString::fromUtf8(error.what()));
    }
    // The stand-in model was empty, so no view holds an id of it.
    if (auto model = m_feed->model())
        m_model = std::move(model);
    state.poll.setInterval(progress == Behind ? 0 : pollMilliseconds);
    const bool newCalls = std::exchange(state.callsSeen, model().calls.size()) != model().calls.size();
    // The lab's worker waits for the user for hours, and that is not worth redrawing.
    state.grew |= progress != Waiting && (m_origin != Origin::Lab || newCalls || !isResting(model()));

    if (progress == Ended)
        m_feed.reset();
    if (progress == Ended || (state.grew && state.nextGrowth.hasExpired())) {
        state.grew = false;
        analyze();
        emit changed(Change::Growth);
        state.nextGrowth.setRemainingTime(growthMilliseconds);
    }
    if (progress == Ended)
        emit liveEnded();
}

void Workspace::analyze() {
    m_private->analysis.start(
        [](const model::Model& model, const std::stop_token&) { return findings::analyze(model); },
        [this](std::vector<findings::Finding> found) {
            m_findings = std::move(found);
            m_analyzed = true;
            emit changed(Change::Findings);
        },
        Job::Pace::Relaxed);
}

model::CallId Workspace::selectedCall() const {
    if (const auto* finding = std::get_if<FindingId>(&selection()))
        return finding->call;
    const auto* call = std::get_if<model::CallId>(&selection());
    return call ? *call : model::CallId();
}

model::ObjectId Workspace::selectedObject() const {
    if (const auto* finding = std::get_if<FindingId>(&selection()))
        return finding->object;
    const auto* object = std::get_if<model::ObjectId>(&selection());
    return object ? *object : model::ObjectId();
}

/// Typing a filter or dragging a range is one step of the history, however many changes it makes.
void Workspace::remember(Change kind) {
    Private& state = *m_private;
    if (state.inOneStep)
        return;
    const bool continuous = kind == Change::Range || kind == Change::Filtered;
    if (!continuous || kind != state.lastMove || state.gesture.hasExpired())
        m_past.push_back(m_place);
    if (m_past.size() > historyLength)
        m_past.erase(m_past.begin());
    m_future.clear();
    state.lastMove = kind;
    state.gesture.setRemainingTime(sameGestureMilliseconds);
}

void Workspace::inOneStep(const std::function<void()>& moves) {
    remember(Change::Selected);
    const bool outer = std::exchange(m_private->inOneStep, true);
    moves();
    m_private->inOneStep = outer;
}

void Workspace::moveTo(const Place& place) {
    const Place old = std::exchange(m_place, place);
    Changes changes;
    changes.setFlag(Change::Selected, old.selection != place.selection);
    changes.setFlag(Change::Cursor, old.cursor != place.cursor);
    changes.setFlag(Change::Range, old.range != place.range);
    changes.setFlag(Change::Filtered, old.filter != place.filter);
    if (changes)
        emit changed(changes);
    if (old.page != place.page)
        emit pageChanged(place.page);
}

void Workspace::showPage(Page page) {
    if (page == m_place.page)
        return;
    remember(Change::Selected);
    m_place.page = page;
    emit pageChanged(page);
}

void Workspace::startAt(Page page) {
    m_past.clear();
    m_future.clear();
    m_place.page = page;
    emit pageChanged(page);
}

void Workspace::select(const Selection& selection) {
    if (selection == m_place.selection)
        return;
    remember(Change::Selected);
    m_place.selection = selection;
    const model::CallId call = selectedCall();
    // What a call creates exists only once it has returned.
    if (call)
        m_place.cursor =
            model()[call].role() == api::Role::Create ? model().endOf(call) : model()[call].start;
    emit changed(call ? Change::Selected | Change::Cursor : Change::Selected);
}

void Workspace::setCursor(std::optional<Nanoseconds> time) {
    if (std::exchange(m_place.cursor, time) != time)
        emit changed(Change::Cursor);
}

void Workspace::setRange(model::TimeRange range) {
    if (range == m_place.range)
        return;
    remember(Change::Range);
    m_place.range = range;
    emit changed(Change::Range);
}

void Workspace::setFilter(const Filter& filter) {
    if (filter == m_place.filter)
        return;
    remember(Change::Filtered);
    m_place.filter = filter;
    emit changed(Change::Filtered);
}

void Workspace::travel(std::vector<Place>& from, std::vector<Place>& to) {
    if (from.empty())
        return;
    to.push_back(m_place);
    const Place place = std::move(from.back());
    from.pop_back();
    m_private->gesture = {};
    moveTo(place);
}

void Workspace::goBack() {
    travel(m_past, m_future);
}

void Workspace::goForward() {
    travel(m_future, m_past);
}

} // namespace clscope::ui
