#include "core/model/program_files.h"

#include "core/model/details.h"
#include "core/session/text_hash.h"
#include "core/twin/source_files.h"

#include <fmt/core.h>

namespace clscope::model {

const std::vector<twin::SourceFile>& filesOf(const Model& model, std::string_view source) {
    static const std::vector<twin::SourceFile> none;
    const auto found = model.programFiles.empty() ? model.programFiles.end()
                                                  : model.programFiles.find(session::hashOfText(source));
    return found == model.programFiles.end() ? none : found->second;
}

const std::vector<twin::SourceFile>& filesOf(const Model& model, ObjectId program) {
    const std::string* source = programOf(model, program).source;
    return filesOf(model, source ? *source : std::string_view());
}

std::string fileNamesOf(const Model& model, ObjectId program) {
    const std::vector<twin::SourceFile>& files = filesOf(model, program);
    if (files.empty())
        return {};
    const auto nameOf = [](const twin::SourceFile& file) {
        return file.path.substr(file.path.rfind('/') + 1);
    };
    // What several programs share comes first, and what tells them apart last.
    return files.size() == 1   ? nameOf(files.back())
           : files.size() == 2 ? nameOf(files.front()) + ", " + nameOf(files.back())
                               : fmt::format("{} and {} more files", nameOf(files.back()), files.size() - 1);
}

void placeKernelLines(Model& model) {
    if (model.programFiles.empty())
        return;
    std::unordered_map<ObjectId, const std::vector<twin::SourceFile>*> byProgram;
    const auto place = [&](twin::Line& line, CommandId command) {
        const LaunchId launch = command && line.file.empty() ? model[command].launch : LaunchId();
        if (!launch || !model[launch].kernelObject)
            return;
        const auto [known, isNew] = byProgram.try_emplace(model[model[launch].kernelObject].parent);
        if (isNew)
            known->second = &filesOf(model, known->first);
        placeInFile(line, *known->second);
    };
    for (CountedLaunch& launch : model.countedLaunches)
        for (twin::LineCounts& counts : launch.lines)
            place(counts.line, launch.command);
    for (KernelFault& fault : model.kernelFaults) {
        place(fault.site.line, fault.command);
        place(fault.other.line, fault.command);
        for (auto* callers : {&fault.callers, &fault.otherCallers})
            for (twin::Caller& caller : *callers)
                place(caller.line, fault.command);
    }
}

} // namespace clscope::model
