#pragma once

#include "core/model/model.h"

#include <filesystem>

namespace clscope::model {

/// Whether a frame's file, which now lies at `path` and holds `text`, is no longer what the run saw. The
/// file's hash holds for a copy or a checkout too. Its time is the evidence only where the session has no
/// hash.
bool hasChangedSinceRun(const Model& model, const Frame& frame, const std::filesystem::path& path,
                        std::string_view text);

} // namespace clscope::model
