#pragma once

#include "core/model/ids.h"

#include <filesystem>
#include <map>
#include <vector>

namespace clscope::model {
struct Model;
}

namespace clscope::lab {

struct ExtractTarget {
    std::filesystem::path folder;
    std::filesystem::perms allowed = std::filesystem::perms::owner_all;
    /// What parameters are to hold afterwards, by name, in the place of what was recorded.
    std::map<std::string, std::string> expected;
};

/// Writes the launch that --capture-launch kept as FOLDER/experiment.toml with its source and data, and gives
/// that path. The experiment expects the recorded output. Throws Error.
std::filesystem::path extractLaunch(const model::Model& model, const ExtractTarget& target);
/// The same for any launch whose inputs the session has. With `devices`, the experiment is a sweep over
/// those.
std::filesystem::path extractLaunch(const model::Model& model, model::CommandId launch,
                                    const ExtractTarget& target,
                                    const std::vector<std::string>& devices = {});

} // namespace clscope::lab
