#include "core/lab/emit/emit.h"

#include "core/base/files.h"
#include "core/lab/emit/host_program.h"

namespace clscope::lab {

void requireEmittedOrNothing(const std::filesystem::path& file, Language language) {
    if (language == Language::C)
        requireKindOrNothing(file, "a C program that clscope wrote", cOpening);
    else
        requireKindOrNothing(file, "a Python program that clscope wrote", pythonOpening);
}

std::vector<std::filesystem::path> emitProgram(const Experiment& experiment, const RunResult& build,
                                               Language language, const std::filesystem::path& file) {
    const HostProgram program = describeHostProgram(experiment, build.program, build.deviceName, file);
    std::vector<std::filesystem::path> written{file};
    writeFile(file, language == Language::C ? writeC(program) : writePython(program));
    for (const auto& [name, bytes] : program.dataFiles)
        writeFile(written.emplace_back(file.parent_path() / name), bytes);
    return written;
}

} // namespace clscope::lab
