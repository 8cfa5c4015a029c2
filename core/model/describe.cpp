#include "core/model/describe.h"

#include "core/api/names.h"
#include "core/api/opencl.h"
#include "core/model/details.h"
#include "core/model/object_names.h"
#include "core/model/program_files.h"

#include <fmt/core.h>

namespace clscope::model {

std::string nameOf(const Model& model, ObjectId id) {
    using api::ObjectKind;
    if (!id)
        return "null";
    const Object& object = model[id];
    const char* prefix = "";
    if (object.origin == Origin::Unknown)
        prefix = "unknown ";
    else if (object.parent && (object.kind == ObjectKind::Buffer || object.kind == ObjectKind::Device))
        prefix = "sub-";
    else if (object.kind == ObjectKind::Event &&
             model[object.createdBy].function == api::Function::clCreateUserEvent)
        prefix = "user ";
    const std::string note = object.size != 0                     ? formatBytes(object.size)
                             : object.kind == ObjectKind::Kernel  ? kernelOf(model, id).name
                             : object.kind == ObjectKind::Program ? fileNamesOf(model, id)
                                                                  : deviceOf(model, id).text(CL_DEVICE_NAME);
    const std::string_view kind =
        object.kind == ObjectKind::Svm ? "SVM allocation" : api::kindName(object.kind);
    if (const auto given = model.objectNames.find(id); given != model.objectNames.end())
        return fmt::format("{}{} '{}'{}", prefix, kind, given->second, note.empty() ? "" : " (" + note + ")");
    const std::string_view variable = programsNameFor(model, id);
    const std::string notes =
        fmt::format("{}{}{}", variable, variable.empty() || note.empty() ? "" : ", ", note);
    return fmt::format("{}{} {}{}", prefix, kind, object.number, notes.empty() ? "" : " (" + notes + ")");
}

std::string nameOf(const Model& model, ThreadId id) {
    // A thread has its program's name until it is given one.
    const Thread& thread = model[id];
    const Process& process = model[thread.process];
    const bool named =
        thread.systemId != process.systemId && process.command.find(thread.name) == std::string::npos;
    return fmt::format("thread {}{}", id.index() + 1, named ? " (" + thread.name + ")" : "");
}

std::string nameOf(const Model& model, CommandId id) {
    const Command& command = model[id];
    return command.launch ? model[model[command.launch].kernel].name
                          : std::string(api::kindName(command.kind));
}

std::string_view nameOf(State state) {
    constexpr std::array names{"not created yet", "held", "lingering", "destroyed"};
    return names[static_cast<std::size_t>(state)];
}

std::string argumentName(const Kernel& kernel, std::size_t index) {
    const bool named = index < kernel.parameters.size() && !kernel.parameters[index].name.empty();
    return fmt::format("argument {}{}", index, named ? " (" + kernel.parameters[index].name + ")" : "");
}

std::string signalName(int signal) {
    // Linux's numbers, whatever system reads the session.
    constexpr std::array names{"HUP",  "INT",    "QUIT", "ILL",   "TRAP", "ABRT", "BUS",  "FPE",
                               "KILL", "USR1",   "SEGV", "USR2",  "PIPE", "ALRM", "TERM", "STKFLT",
                               "CHLD", "CONT",   "STOP", "TSTP",  "TTIN", "TTOU", "URG",  "XCPU",
                               "XFSZ", "VTALRM", "PROF", "WINCH", "IO",   "PWR",  "SYS"};
    return signal >= 1 && signal <= static_cast<int>(names.size()) ? fmt::format("SIG{}", names[signal - 1])
                                                                   : fmt::format("signal {}", signal);
}

std::string describeEnding(const Model& model) {
    if (!model.ending)
        return model.truncated ? "was still running when the recording stopped" : "is still running";
    const session::Ending& ending = *model.ending;
    if (ending.stopCause == session::StopCause::Timeout)
        return "was stopped by --timeout";
    if (ending.stopCause == session::StopCause::Interrupt && (ending.signal || ending.exitCode > 128))
        return "was stopped by the user";
    return (ending.signal ? "was killed by " + signalName(*ending.signal)
                          : fmt::format("exited with status {}", *ending.exitCode)) +
           (model.recording.replacedSource.empty() ? "" : " under --replace-source") +
           (model.recording.asDevice.empty() ? "" : " under --as-device " + model.recording.asDevice);
}

} // namespace clscope::model
