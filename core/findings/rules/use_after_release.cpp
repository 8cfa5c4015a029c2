#include "core/findings/endings.h"
#include "core/findings/inspection.h"
#include "core/model/arguments.h"

namespace clscope::findings {
namespace {

/// The driver keeps an event for the callback that it is passed to.
bool inCallbackOf(const Model& model, const model::StaleUse& use) {
    const model::Call& call = model[use.call];
    const auto& lanes = model[call.thread].lanes;
    for (std::size_t depth = 0; depth < call.depth && depth < lanes.size(); ++depth) {
        const std::size_t after = lanes[depth].partitionPoint([&](CallId id) { return id < use.call; });
        if (after == 0)
            continue;
        const model::Call& outer = model[lanes[depth][after - 1]];
        if (outer.function == Function::eventCallback && outer.subject == use.object)
            return true;
    }
    return false;
}

std::string describeUse(const Model& model, const model::StaleUse& use) {
    const model::Call& call = model[use.call];
    const std::string object = nameOf(model, use.object);
    if (use.kernelArgument >= 0) {
        return fmt::format("Kernel '{}' is {} with {} still set to {}",
                           model[model[launchOf(model, use.call)].kernel].name,
                           call.role() == api::Role::Record ? "recorded" : "launched",
                           argumentOf(model, call.subject, use.kernelArgument), object);
    }
    const api::Parameter& parameter = call.signature().declared[use.parameter];
    if (parameter.meaning == Meaning::ArgumentValue) {
        const std::uint64_t index = model::Arguments(model, use.call).number(Meaning::ArgumentIndex);
        return fmt::format("{} sets {} of kernel '{}' to {}", call.signature().name,
                           argumentOf(model, call.subject, index), kernelOf(model, call.subject).name,
                           object);
    }
    if (parameter.type == api::Type::WaitList)
        return fmt::format("The wait list of {} holds {}", call.signature().name, object);
    return fmt::format("{} is given {}", call.signature().name, object);
}

std::string adviseOnUse(const model::StaleUse& use) {
    if (!use.destroyed)
        return "Keep a reference for as long as the handle is used: it goes stale as soon as what keeps the "
               "object lets go.";
    if (use.kernelArgument >= 0)
        return "A kernel holds no reference to its arguments. Release the object after the last launch, or "
               "set the argument again.";
    return "Release it after its last use, or retain it for each owner. A released handle can't be tested "
           "for validity: set it to NULL when you release it.";
}

} // namespace

void findUsesAfterRelease(Inspection& inspection) {
    const Model& model = inspection.model;
    CallId previous;
    for (const model::StaleUse& use : model.staleUses) {
        if (use.releases || use.call == previous || model[use.call].role() == api::Role::Callback ||
            inCallbackOf(model, use))
            continue;
        if (use.destroyed)
            previous = use.call;
        Finding* finding = use.destroyed ? inspection.claim(Rule::UseAfterRelease, Severity::Error, use.call)
                                         : inspection.add(Rule::UseAfterRelease, Severity::Note, use.call);
        if (!finding)
            continue;
        finding->message = fmt::format(
            "{}, which {}{}.", describeUse(model, use),
            use.destroyed
                ? "was already released"
                : "the program has released and only another object or a pending command keeps alive",
            use.destroyed ? fatalOutcome(model, use.call) : "");
        finding->advice = adviseOnUse(use);
        finding->object = use.object;
        finding->related = lifeOf(model, use.object);
    }
}

} // namespace clscope::findings
