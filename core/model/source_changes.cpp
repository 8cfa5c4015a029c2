#include "core/model/source_changes.h"

#include "core/session/text_hash.h"

#include <chrono>

namespace clscope::model {

bool hasChangedSinceRun(const Model& model, const Frame& frame, const std::filesystem::path& path,
                        std::string_view text) {
    if (frame.fileHash != 0)
        return frame.fileHash != session::hashOfText(text);
    std::error_code unknown;
    const auto saved = std::chrono::file_clock::to_sys(std::filesystem::last_write_time(path, unknown));
    return std::chrono::floor<std::chrono::seconds>(saved).time_since_epoch().count() >
           model.recording.startedAt;
}

} // namespace clscope::model
