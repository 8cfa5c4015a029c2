#include "core/findings/inspection.h"
#include "core/model/statistics.h"

namespace clscope::findings {

void findLongLaunches(Inspection& inspection) {
    constexpr Nanoseconds watchdog = 2'000'000'000;
    const Model& model = inspection.model;
    for (const CommandId id : model.commands.ids()) {
        const model::Command& command = model[id];
        if (!command.launch || !command.hasTimes() || command.duration.ns() <= watchdog ||
            isInstrumented(model, id))
            continue;
        Finding* finding = inspection.add(Rule::LongLaunch, Severity::Note, id);
        if (!finding)
            continue;
        finding->message =
            fmt::format("One launch of kernel '{}' took {}{}. On a GPU that drives a display, a watchdog "
                        "ends a launch after as little as 2 s.",
                        model[model[command.launch].kernel].name, command.estimated() ? "an estimated " : "",
                        formatDuration(command.duration.ns()));
        finding->advice =
            "Split the work into launches of well under a second, by a global offset or by fewer rounds in "
            "each. "
            "The screen freezes for as long as one runs, and the context is lost when the watchdog ends it.";
    }
}

} // namespace clscope::findings
