#include "ui/state/feed.h"

namespace clscope::ui {

namespace {
constexpr std::chrono::seconds longestSilence{10};
}

Feed::Feed(std::shared_ptr<model::Loader> loader) : m_loader(std::move(loader)), m_silence(longestSilence) {}

Feed::Progress Feed::advance() {
    constexpr int sliceMilliseconds = 15;
    if (!m_loader) {
        if (!std::filesystem::exists(m_file))
            return m_recorderEnded ? Progress::Ended : Progress::Waiting;
        m_loader = std::make_shared<model::Loader>(m_file);
    }
    const QDeadlineTimer slice(sliceMilliseconds, Qt::PreciseTimer);
    bool grew = false;
    while (m_loader->step()) {
        grew = true;
        if (m_silence)
            m_silence->setRemainingTime(longestSilence);
        if (slice.hasExpired())
            return Progress::Behind;
    }
    if (m_silence)
        m_recorderEnded = m_loader->model().ending || m_silence->hasExpired();
    if (!m_recorderEnded)
        return grew ? Progress::CaughtUp : Progress::Waiting;
    m_loader->finish();
    return Progress::Ended;
}

std::shared_ptr<const model::Model> Feed::model() const {
    return m_loader ? std::shared_ptr<const model::Model>(m_loader, &m_loader->model()) : nullptr;
}

} // namespace clscope::ui
