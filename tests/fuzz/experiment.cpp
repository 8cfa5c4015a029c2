#include "core/base/error.h"
#include "core/lab/experiment/file.h"

#include <cstdlib>

using namespace clscope;

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    lab::Experiment experiment;
    try {
        experiment = lab::parseExperiment({data, size}, "/experiment.toml");
    } catch (const Error&) {
        return 0; // A refusal is a right answer.
    }
    // Whatever opens can be saved and opened again.
    const lab::Experiment again = lab::parseExperiment(lab::formatExperiment(experiment), "/experiment.toml");
    if (again.code != experiment.code || again.steps.size() != experiment.steps.size())
        std::abort();
    return 0;
}
