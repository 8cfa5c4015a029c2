#pragma once

#include "core/model/model.h"

#include <filesystem>

/// The lines of host code that a session can carry: a few around each place that its calls came from.
namespace clscope::share {

inline constexpr int linesAround = 6;

struct HostSource {
    std::map<std::string, model::SourceLines> files; ///< By Frame::file.
    std::vector<std::string> omissions;              ///< A sentence on each file that is left out.
};

/// Where a frame's file is now, or an empty path.
using Locate = std::function<std::filesystem::path(const model::Frame&)>;

/// Reads them, by default from where the program was built. What the session carries already is taken as it
/// is, and a file that has changed since the run is left out.
HostSource gatherHostSource(const model::Model& model, const Locate& locate = {});

/// Drops the lines that are near none of this model's calls.
void narrowHostSource(const model::Model& model, std::map<std::string, model::SourceLines>& files);

} // namespace clscope::share
