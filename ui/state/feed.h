#pragma once

#include "core/model/loader.h"

#include <QDeadlineTimer>

namespace clscope::ui {

/// Reads a session that a recorder is still writing, in slices short enough for the GUI thread.
class Feed {
public:
    enum class Progress : std::uint8_t { Waiting, CaughtUp, Behind, Ended };

    /// For a recorder that this window started. The file need not exist yet; recorderEnded() ends the feed.
    explicit Feed(std::filesystem::path file) : m_file(std::move(file)) {}
    /// Goes on with a file that someone else is recording. The feed ends with the session, or once the file
    /// has not grown for some seconds: a recorder writes several times a second, even while its program
    /// hangs.
    explicit Feed(std::shared_ptr<model::Loader> loader);

    /// Throws Error when the file is not a session.
    Progress advance();
    void recorderEnded() { m_recorderEnded = true; }
    /// Null until the file has appeared.
    std::shared_ptr<const model::Model> model() const;

private:
    std::filesystem::path m_file;
    std::shared_ptr<model::Loader> m_loader;
    bool m_recorderEnded = false;
    std::optional<QDeadlineTimer> m_silence; ///< Only for a recorder outside the window.
};

} // namespace clscope::ui
