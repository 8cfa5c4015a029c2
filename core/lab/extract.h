#pragma once

#include <filesystem>

namespace clscope::model {
struct Model;
}

namespace clscope::lab {

/// Writes the launch that --capture-launch kept as FOLDER/experiment.toml with its source and data, and gives
/// that path. The experiment expects the recorded output. Throws Error.
std::filesystem::path extractLaunch(const model::Model& model, const std::filesystem::path& folder);

} // namespace clscope::lab
