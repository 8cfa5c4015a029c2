#include "core/lab/examples.h"

#include "core/base/error.h"
#include "core/base/installation.h"
#include "core/lab/experiment/file.h"

#include <algorithm>

namespace clscope::lab {

std::vector<Example> examples() {
    std::vector<Example> found;
    std::error_code noExamples;
    for (const auto& folder : std::filesystem::directory_iterator(installation::examples(), noExamples)) {
        try {
            const Experiment experiment = loadExperiment(folder.path() / "experiment.toml");
            found.push_back(
                {experiment.title, experiment.description, experiment.file, isLesson(experiment)});
        } catch (const Error&) {
            continue; // Not everything in the folder is an example.
        }
    }
    std::ranges::sort(found, {}, &Example::path);
    return found;
}

bool isExample(const Experiment& experiment) {
    std::error_code missing;
    return equivalent(experiment.folder.parent_path(), installation::examples(), missing);
}

bool isLesson(const Experiment& experiment) {
    return isExample(experiment) && experiment.folder.filename().string().starts_with("lesson");
}

} // namespace clscope::lab
