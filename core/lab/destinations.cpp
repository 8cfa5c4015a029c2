#include "core/lab/destinations.h"

#include "core/base/files.h"
#include "core/data/formats.h"
#include "core/lab/errors.h"

#include <fmt/core.h>

#include <algorithm>

namespace clscope::lab {
namespace fs = std::filesystem;

namespace {

/// With every link followed. The file need not exist.
fs::path resolved(const fs::path& file) {
    std::error_code problem;
    const fs::path real = fs::weakly_canonical(fs::absolute(file), problem);
    if (problem)
        throw Error(fmt::format("cannot write {}: {}", file.string(), problem.message()));
    return real;
}

std::vector<fs::path> inputsOf(const Experiment& experiment) {
    std::vector<fs::path> inputs{experiment.file, experiment.folder / experiment.source};
    const auto add = [&](const std::string& text) {
        if (const std::optional<fs::path> file = fileOf(text, experiment.folder))
            inputs.push_back(data::fileOnDisk(*file));
    };
    for (const BufferSpec& spec : experiment.buffers) {
        add(spec.fill);
        add(spec.expect);
    }
    for (const Step& step : experiment.steps) {
        add(step.fill);
        for (const auto& [name, value] : step.arguments)
            add(value);
    }
    return inputs;
}

/// The compiler gives included files by their names in the directives, so they are known by name and text.
bool isIncluded(const fs::path& file, const Program& program) {
    return std::ranges::any_of(program.source.includes, [&](const twin::Header& header) {
        std::error_code missing;
        return fs::path(header.name).filename() == resolved(file).filename() &&
               fs::file_size(file, missing) == header.text.size() &&
               readFile(file, header.text.size()) == header.text;
    });
}

} // namespace

fs::path savedFileOf(const Experiment& experiment, const BufferSpec& spec) {
    return (experiment.folder / spec.save).lexically_normal();
}

void requireNoInput(const fs::path& file, const Experiment& experiment, const Program& program) {
    const auto isSame = [&](const fs::path& input) {
        std::error_code missing;
        return fs::is_regular_file(input, missing) && fs::equivalent(file, input, missing);
    };
    if (std::ranges::any_of(inputsOf(experiment), isSame) || isIncluded(file, program))
        throw Error(file.string() + " is an input of this run, so it is left alone; choose another name");
}

void requireBelowFolder(const fs::path& file, const Experiment& experiment) {
    const fs::path relative = resolved(file).lexically_relative(resolved(experiment.folder));
    std::error_code missing;
    if (fs::is_symlink(file, missing) && !fs::exists(file, missing))
        throw Error(file.string() + " is a link to no file; remove it, or choose another name");
    if (relative.empty() || *relative.begin() == "..")
        throw Error(fmt::format("{} is outside {}, and an experiment writes only below its own folder",
                                resolved(file).string(), experiment.folder.string()));
}

void checkSaves(const Experiment& experiment, const Program& program, std::vector<fs::path> others) {
    std::erase(others, fs::path());
    std::ranges::transform(others, others.begin(), resolved);
    for (const BufferSpec& spec : experiment.buffers) {
        if (spec.save.empty())
            continue;
        concerning(fmt::format("{}saving buffer '{}'", experiment.placeOf(spec.line), spec.name), [&] {
            const fs::path file = savedFileOf(experiment, spec);
            if (!spec.savesAnywhere)
                requireBelowFolder(file, experiment);
            requireNoInput(file, experiment, program);
            data::requireArrayOrNothing(file);
            if (std::ranges::count(others, resolved(file)) > 0)
                throw Error(file.string() + " would be written twice; give each output a name of its own");
            others.push_back(resolved(file));
        });
    }
}

} // namespace clscope::lab
