#include "core/findings/launch_facts.h"

#include "core/api/device_language.h"
#include "core/base/installation.h"
#include "core/base/wire.h"
#include "core/model/details.h"
#include "core/model/program_facts.h"
#include "core/twin/compiler.h"
#include "core/twin/macro_probe.h"

#include <mutex>

namespace clscope::findings {
namespace {

/// A live session is analysed again and again, so the latest answers are kept for the whole process.
std::shared_ptr<const twin::Facts> askOrRecall(twin::Source source, std::uint32_t addressBits) {
    constexpr std::size_t mostKept = 256;
    static std::mutex mutex;
    static std::map<std::string, std::shared_ptr<const twin::Facts>> kept;
    std::string question;
    wire::put(question, source);
    wire::put(question, addressBits);
    if (const std::lock_guard lock(mutex); kept.contains(question))
        return kept[question];

    const twin::Compiler compiler(installation::compiler());
    const auto facts = std::make_shared<const twin::Facts>(
        compiler.describe({{compiler.expand(std::move(source), twin::answersFromLanguage)}, addressBits}));
    const std::lock_guard lock(mutex);
    if (kept.size() >= mostKept)
        kept.clear();
    return kept[question] = facts;
}

} // namespace

std::shared_ptr<const twin::Facts> askAboutBuild(const model::Model& model, model::ObjectId program,
                                                 const model::Build& build, model::ObjectId device) {
    const std::string* text = programOf(model, program).source;
    if (!text)
        return nullptr;
    const model::DeviceDetails& details = deviceOf(model, device);
    return askOrRecall({.text = *text,
                        .options = build.options,
                        .folder = model.recording.folder,
                        .language = api::extensionsIn(details.text(CL_DEVICE_EXTENSIONS))},
                       details.number(CL_DEVICE_ADDRESS_BITS));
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
const twin::Facts* LaunchFacts::ofProgram(model::CommandId launch) {
    const model::Launch& launched = m_model[m_model[launch].launch];
    const model::Kernel& kernel = m_model[launched.kernel];
    const model::ObjectId device = queueOf(m_model, m_model[launch].queue).device;
    const auto usable = [&](const twin::Facts* facts) -> const twin::Facts* {
        const twin::KernelFacts* found = facts ? facts->kernel(kernel.name) : nullptr;
        return found && found->problem.empty() && found->parameters.size() == kernel.parameters.size()
                   ? facts
                   : nullptr;
    };
    const twin::Facts* recorded = usable(recordedFactsOf(m_model, launched.kernelObject, device));
    return recorded ? recorded : usable(asked(launched.kernelObject, device));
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
