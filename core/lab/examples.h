#pragma once

#include "core/lab/experiment/experiment.h"

namespace clscope::lab {

struct Example {
    std::string title;
    std::string description;
    std::filesystem::path path; ///< Of its experiment.toml.
    bool lesson = false;        ///< About how OpenCL's objects behave, rather than about a kernel.
};

/// The experiments that come with clscope, in the order to try them.
std::vector<Example> examples();
/// Whether it lies among those, where nothing of the user's is to be kept.
bool isExample(const Experiment& experiment);
bool isLesson(const Experiment& experiment);

} // namespace clscope::lab
