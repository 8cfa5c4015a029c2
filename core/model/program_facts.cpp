#include "core/model/program_facts.h"

#include "core/api/opencl.h"
#include "core/model/details.h"
#include "core/model/program_files.h"

#include <filesystem>

namespace clscope::model {

const Build* buildOf(const Model& model, ObjectId kernel) {
    const Build* latest = nullptr;
    if (kernel)
        for (const Build& build : programOf(model, model[kernel].parent).builds)
            if (build.call < model[kernel].createdBy && !build.failed)
                latest = &build;
    return latest;
}

namespace {

const ProgramFacts* answerFor(const Model& model, ObjectId kernel, ObjectId device) {
    const auto answers = kernel ? model.programFacts.find(model[kernel].parent) : model.programFacts.end();
    if (answers == model.programFacts.end())
        return nullptr;
    // A program can't be built again while it has kernels, so the first build after this one ends its
    // answers.
    const std::vector<Build>& builds = programOf(model, model[kernel].parent).builds;
    const auto before = static_cast<std::size_t>(std::ranges::count_if(
        builds, [&](const Build& build) { return build.call < model[kernel].createdBy; }));
    const ProgramFacts* found = nullptr;
    for (const ProgramFacts& answer : answers->second)
        if (answer.buildsBefore >= before &&
            (!found || (answer.buildsBefore == found->buildsBefore && answer.device == device)))
            found = &answer;
    return found;
}

} // namespace

std::vector<std::string> sourceFoldersOf(const session::Recording& recording) {
    std::vector<std::string> folders{recording.folder};
    for (const std::string& word : recording.command) {
        const std::filesystem::path file =
            (std::filesystem::path(recording.folder) / word).lexically_normal();
        if (std::error_code ignored; is_regular_file(file, ignored) && !file.string().starts_with("/usr/"))
            folders.push_back(file.parent_path());
    }
    return folders;
}

const twin::Facts* recordedFactsOf(const Model& model, ObjectId kernel, ObjectId device) {
    const ProgramFacts* answer = answerFor(model, kernel, device);
    return answer ? &answer->facts : nullptr;
}

std::vector<KernelParameter> parametersOf(const Model& model, ObjectId kernel) {
    const Kernel& described = kernelOf(model, kernel);
    std::vector<KernelParameter> parameters = described.parameters;
    const twin::Facts* facts = recordedFactsOf(model, kernel);
    const twin::KernelFacts* found = facts ? facts->kernel(described.name) : nullptr;
    for (std::size_t i = 0; found && i < std::min(parameters.size(), found->parameters.size()); ++i) {
        using Kind = twin::Parameter::Kind;
        const twin::Parameter& declared = found->parameters[i];
        if (parameters[i].kind() != KernelParameter::Kind::Unknown || declared.name.empty())
            continue;
        parameters[i].name = declared.name;
        if (declared.kind == Kind::Value || declared.kind == Kind::Pointer)
            parameters[i].addressSpace = declared.kind == Kind::Value ? CL_KERNEL_ARG_ADDRESS_PRIVATE
                                         : declared.space == twin::Space::Local ? CL_KERNEL_ARG_ADDRESS_LOCAL
                                         : declared.space == twin::Space::Constant
                                             ? CL_KERNEL_ARG_ADDRESS_CONSTANT
                                             : CL_KERNEL_ARG_ADDRESS_GLOBAL;
    }
    return parameters;
}

std::vector<twin::Source> sourcesOf(const Model& model, ObjectId kernel) {
    const ProgramFacts* answer = answerFor(model, kernel, {});
    std::vector<twin::GivenSource> given = answer ? answer->units : std::vector<twin::GivenSource>();
    const Build* build = buildOf(model, kernel);
    if (const std::string* text = kernel ? programOf(model, model[kernel].parent).source : nullptr;
        text && given.empty())
        given.push_back({*text, build ? build->options : ""});
    std::vector<twin::Source> units;
    units.reserve(given.size());
    for (twin::GivenSource& unit : given)
        units.push_back({.text = unit.text,
                         .options = std::move(unit.options),
                         .folder = model.recording.folder,
                         .headers = answer ? answer->facts.includes : std::vector<twin::Header>(),
                         .searchFolders = sourceFoldersOf(model.recording),
                         .files = filesOf(model, unit.text)});
    return units;
}

} // namespace clscope::model
