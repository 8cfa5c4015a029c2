#include "core/model/program_facts.h"

#include "core/model/details.h"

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

const twin::Facts* recordedFactsOf(const Model& model, ObjectId kernel, ObjectId device) {
    const ProgramFacts* answer = answerFor(model, kernel, device);
    return answer ? &answer->facts : nullptr;
}

std::vector<twin::GivenSource> sourcesOf(const Model& model, ObjectId kernel) {
    if (const ProgramFacts* answer = answerFor(model, kernel, {}); answer && !answer->units.empty())
        return answer->units;
    const std::string* text = kernel ? programOf(model, model[kernel].parent).source : nullptr;
    const Build* build = buildOf(model, kernel);
    return text ? std::vector<twin::GivenSource>{{*text, build ? build->options : ""}}
                : std::vector<twin::GivenSource>();
}

} // namespace clscope::model
