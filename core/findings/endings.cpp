#include "core/findings/endings.h"

#include "core/findings/wording.h"

#include <csignal>

namespace clscope::findings {

int crashSignalOf(const Model& model, ProcessId process) {
    constexpr int shellOffset = 128;
    int signal = model[process].fate == model::Fate::Signalled ? model[process].signal : 0;
    // Only a child's parent learns its signal. A shell passes it on in its own exit status.
    if (model[process].fate == model::Fate::Vanished && model.ending && model.ending->exitCode)
        signal = *model.ending->exitCode - shellOffset;
    constexpr std::array faults{SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    return std::ranges::count(faults, signal) > 0 ? signal : 0;
}

std::optional<int> exitStatusOf(const Model& model, ProcessId process) {
    if (model[process].exitCode || !model.ending || model[process].fate != model::Fate::Exited)
        return model[process].exitCode;
    return model.ending->exitCode;
}

bool endedByItself(const Model& model, ProcessId process) {
    const bool stopped =
        model.ending && model.ending->stopCause != session::StopCause::None &&
        (model.ending->stopCause == session::StopCause::Timeout || model.ending->exitCode != 0);
    return model[process].fate == model::Fate::Exited && !stopped;
}

std::vector<CallId> unreturnedCalls(const Model& model, ProcessId process) {
    std::vector<CallId> calls;
    for (const model::ThreadId id : model.threads.ids()) {
        const std::vector<CallId>& nested = model[id].inProgress;
        const auto innermost = std::find_if(nested.rbegin(), nested.rend(), [&](CallId call) {
            return model[call].role() != api::Role::Callback;
        });
        if (model[id].process == process && innermost != nested.rend())
            calls.push_back(*innermost);
    }
    std::ranges::sort(calls, std::greater());
    return calls;
}

std::string fatalOutcome(const Model& model, CallId call) {
    const int signal = model[call].returned ? 0 : crashSignalOf(model, model.processOf(call));
    return signal == 0 ? "" : "; the program crashed there with " + model::signalName(signal);
}

} // namespace clscope::findings
