#include "core/lab/emit/emit.h"

#include "core/base/files.h"
#include "core/data/formats.h"
#include "core/lab/destinations.h"
#include "core/lab/emit/host_program.h"

#include <algorithm>

namespace clscope::lab {

void requireEmittedOrNothing(const std::filesystem::path& file, Language language) {
    if (language == Language::C)
        requireKindOrNothing(file, "a C program that clscope wrote", cOpening);
    else
        requireKindOrNothing(file, "a Python program that clscope wrote", pythonOpening);
}

void emitProgram(const Experiment& experiment, RunResult& build, Language language,
                 const std::filesystem::path& file) {
    const HostProgram program = describeHostProgram(experiment, build.program, build.deviceName, file);
    requireEmittedOrNothing(file, language);
    requireNoInput(file, experiment, build.program);
    checkSaves(experiment, build.program, {file}); // The program will save them too.
    for (const auto& [name, bytes] : program.dataFiles) {
        requireNoInput(file.parent_path() / name, experiment, build.program);
        // Beside a program of clscope's, a file of this name is that program's data, whatever it holds.
        if (std::error_code missing; !exists(file, missing) || is_empty(file, missing))
            data::requireArrayOrNothing(file.parent_path() / name);
    }
    writeFile(build.saved.emplace_back(file),
              language == Language::C ? writeC(program) : writePython(program));
    for (const auto& [name, bytes] : program.dataFiles)
        writeFile(build.saved.emplace_back(file.parent_path() / name), bytes);
    std::ranges::copy(program.notes, std::back_inserter(build.notes));
}

} // namespace clscope::lab
