#include "core/findings/launch_facts.h"

#include "core/api/device_language.h"
#include "core/base/installation.h"
#include "core/base/wire.h"
#include "core/model/arguments.h"
#include "core/model/details.h"
#include "core/model/program_facts.h"
#include "core/twin/compiler.h"
#include "core/twin/macro_probe.h"

#include <mutex>
#include <set>
#include <sstream>

namespace clscope::findings {
namespace {

/// A live session is analysed again and again, so the latest answers are kept for the whole process.
template <typename Answer, typename Ask>
std::shared_ptr<const Answer> askOrRecall(twin::Source source, std::uint32_t addressBits, Ask ask) {
    constexpr std::size_t mostKept = 256;
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const Answer>> kept;
    std::string question;
    wire::put(question, source);
    wire::put(question, addressBits);
    if (const std::lock_guard lock(mutex); kept.contains(question))
        return kept[question];

    const auto answer =
        std::make_shared<const Answer>(ask(twin::Compiler(installation::compiler()), std::move(source)));
    const std::lock_guard lock(mutex);
    if (kept.size() >= mostKept)
        kept.clear();
    return kept[question] = answer;
}

twin::Source sourceOfBuild(const model::Model& model, const std::string& text, const model::Build& build,
                           model::ObjectId device) {
    twin::Source source{.text = text,
                        .options = build.options,
                        .folder = model.recording.folder,
                        .language = api::extensionsIn(deviceOf(model, device).text(CL_DEVICE_EXTENSIONS))};
    const model::Arguments arguments(model, build.call);
    std::istringstream names{std::string(arguments.bytes(api::Meaning::Name))};
    for (const model::ObjectId header : arguments.objects(api::Meaning::Objects))
        if (std::string name; std::getline(names, name) && programOf(model, header).source)
            source.headers.push_back({name, *programOf(model, header).source});
    for (const std::string& name : source.language)
        if (model.recording.otherDevice.lacks(name))
            source.macros.push_back({name});
    return source;
}

std::vector<model::ObjectId> devicesOfBuild(const model::Model& model, model::ObjectId program,
                                            const model::Build& build) {
    std::vector<model::ObjectId> named = model::Arguments(model, build.call).objects(api::Meaning::Devices);
    return named.empty() ? contextOf(model, model[program].context).devices : named;
}

std::vector<std::uint32_t> recordedDeadLines(const model::Model& model, model::ObjectId program,
                                             std::size_t build, model::ObjectId device) {
    std::vector<std::uint32_t> lines;
    if (const auto answers = model.programFacts.find(program); answers != model.programFacts.end())
        for (const model::ProgramFacts& answer : answers->second)
            if (answer.buildsBefore == build + 1 && answer.device == device && lines.empty())
                for (const twin::Warning& mark : answer.facts.markedLines)
                    if (mark.message.empty())
                        lines.push_back(mark.line.inProgram);
    return lines;
}

/// After an error, such as an included file that is gone, the branches may not be those that the driver took.
std::vector<std::uint32_t> askForDeadLines(const twin::Compiler& compiler, twin::Source source) {
    twin::Expanded expanded = compiler.expand(std::move(source), twin::answersFromLanguage);
    return expanded.problem.empty() ? std::move(expanded.deadLines) : std::vector<std::uint32_t>();
}

} // namespace

std::shared_ptr<const twin::Facts> askAboutBuild(const model::Model& model, model::ObjectId program,
                                                 const model::Build& build, model::ObjectId device) {
    const std::string* text = programOf(model, program).source;
    if (!text)
        return nullptr;
    const auto addressBits =
        static_cast<std::uint32_t>(deviceOf(model, device).number(CL_DEVICE_ADDRESS_BITS));
    return askOrRecall<twin::Facts>(
        sourceOfBuild(model, *text, build, device), addressBits,
        [&](const twin::Compiler& compiler, twin::Source source) {
            return compiler.describe(
                {{compiler.expand(std::move(source), twin::answersFromLanguage)}, addressBits});
        });
}

std::shared_ptr<const twin::Review> reviewBuild(const model::Model& model, model::ObjectId program,
                                                const model::Build& build, model::ObjectId device) {
    const std::string* text = programOf(model, program).source;
    if (!text)
        return nullptr;
    twin::Source source = sourceOfBuild(model, *text, build, device);
    source.searchFolders = model::sourceFoldersOf(model.recording);
    return askOrRecall<twin::Review>(std::move(source), 0,
                                     [](const twin::Compiler& compiler, twin::Source asked) {
                                         return compiler.review({std::move(asked)});
                                     });
}

std::vector<std::uint32_t> deadLinesOf(const model::Model& model, model::ObjectId program) {
    constexpr std::size_t mostQuestions = 8;
    using Lines = std::vector<std::uint32_t>;
    const model::ProgramDetails& details = programOf(model, program);
    if (!details.source)
        return {};
    std::optional<Lines> common;
    const auto keepOnly = [&](const Lines& lines) {
        if (!common)
            common = lines;
        std::erase_if(*common, [&](std::uint32_t line) { return !std::ranges::binary_search(lines, line); });
    };
    std::set<std::pair<std::string_view, model::ObjectId>> seen;
    for (std::size_t index = 0; index < details.builds.size(); ++index) {
        const model::Build& build = details.builds[index];
        for (const model::ObjectId device : devicesOfBuild(model, program, build)) {
            if (!seen.emplace(build.options, device).second)
                continue;
            if (seen.size() > mostQuestions || (common && common->empty()))
                return {};
            const Lines recorded = recordedDeadLines(model, program, index, device);
            keepOnly(!recorded.empty()
                         ? recorded
                         : *askOrRecall<Lines>(sourceOfBuild(model, *details.source, build, device), 0,
                                               askForDeadLines));
        }
    }
    return common.value_or(Lines());
}

const twin::Facts* LaunchFacts::asked(model::ObjectId kernel, model::ObjectId device) {
    const model::Build* build = buildOf(m_model, kernel);
    if (!build)
        return nullptr;
    std::shared_ptr<const twin::Facts>& facts = m_asked[{build, device}];
    if (!facts)
        facts = askAboutBuild(m_model, m_model[kernel].parent, *build, device);
    return facts.get();
}

/// Null unless it has the launch's kernel in full.
const twin::Facts* LaunchFacts::ofProgram(model::ObjectId kernelObject, model::ObjectId device) {
    const model::Kernel& kernel = kernelOf(m_model, kernelObject);
    const auto usable = [&](const twin::Facts* facts) -> const twin::Facts* {
        const twin::KernelFacts* found = facts ? facts->kernel(kernel.name) : nullptr;
        return found && found->problem.empty() && found->parameters.size() == kernel.parameters.size()
                   ? facts
                   : nullptr;
    };
    const twin::Facts* recorded = usable(recordedFactsOf(m_model, kernelObject, device));
    return recorded ? recorded : usable(asked(kernelObject, device));
}

const twin::Facts* LaunchFacts::ofProgram(model::CommandId launch) {
    return ofProgram(m_model[m_model[launch].launch].kernelObject,
                     queueOf(m_model, m_model[launch].queue).device);
}

const twin::KernelFacts* LaunchFacts::of(model::ObjectId kernel, model::ObjectId device) {
    const twin::Facts* facts = ofProgram(kernel, device);
    return facts ? facts->kernel(kernelOf(m_model, kernel).name) : nullptr;
}

const twin::KernelFacts* LaunchFacts::of(model::CommandId launch) {
    const twin::Facts* facts = ofProgram(launch);
    return facts ? facts->kernel(m_model[m_model[m_model[launch].launch].kernel].name) : nullptr;
}

bool LaunchFacts::alwaysReads(model::CommandId launch, std::uint32_t argument) {
    const twin::KernelFacts* kernel = of(launch);
    return kernel && argument < kernel->parameters.size() && kernel->parameters[argument].mayRead &&
           std::ranges::count(ofProgram(launch)->optionalInputs,
                              twin::OptionalInput{kernel->name, argument}) == 0;
}

} // namespace clscope::findings
