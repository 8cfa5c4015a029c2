#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace clscope::lab {

struct Example {
    std::string title;
    std::string description;
    std::filesystem::path path; ///< Of its experiment.toml.
    bool lesson = false;        ///< About how OpenCL's objects behave, rather than about a kernel.
};

/// The experiments that come with clscope, in the order to try them.
std::vector<Example> examples();

} // namespace clscope::lab
