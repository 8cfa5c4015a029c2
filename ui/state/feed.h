#pragma once

#include "core/model/loader.h"

namespace clscope::ui {

/// Reads a session that a recorder is still writing, in slices short enough for the GUI thread.
class Feed {
public:
    enum class Progress : std::uint8_t { Waiting, CaughtUp, Behind, Ended };

    explicit Feed(std::filesystem::path file) : m_file(std::move(file)) {}

    /// Throws Error when the file is not a session.
    Progress advance();
    void recorderEnded() { m_recorderEnded = true; }
    /// Null until the file has appeared.
    std::shared_ptr<const model::Model> model() const;

private:
    std::filesystem::path m_file;
    std::shared_ptr<model::Loader> m_loader;
    bool m_recorderEnded = false;
};

} // namespace clscope::ui
