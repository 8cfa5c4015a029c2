#include "core/findings/inspection.h"
#include "core/findings/ordering.h"

namespace clscope::findings {

void findEarlyUsesOfResults(Inspection& inspection) {
    const Model& model = inspection.model;
    std::unordered_set<CommandId> seen;
    for (const model::Violation& violation : model.violations) {
        if (violation.kind != model::Violation::Kind::ResultTouched)
            continue;
        const CommandId command = violation.command;
        const CallId call = model[command].call, touch = violation.noticedIn;
        if (inspection.ordering().knownOverAt(command) <= model[touch].start ||
            inspection.hasUnseenCommands(model.processOf(call)) || !seen.insert(command).second)
            continue;
        Finding* finding = inspection.claim(Rule::ResultNotReady, Severity::Error, call);
        if (!finding)
            continue;
        const std::string_view noun = model[command].kind == api::CommandKind::Map    ? "map"
                                      : model[command].kind == api::CommandKind::Read ? "read"
                                                                                      : "copy";
        finding->message = fmt::format(
            "The host touched the result of a non-blocking {} of {} before it knew that the {} had finished.",
            functionOf(model, call), nameOf(model, violation.object), noun);
        finding->advice = fmt::format("Until then the memory is the driver's, and it holds the right data "
                                      "only by luck. Wait for the {0}'s event or call clFinish first, or "
                                      "make the {0} blocking. Neither clFlush nor a pause is a wait.",
                                      noun);
        finding->related.push_back({"touched here", touch});
    }
}

} // namespace clscope::findings
