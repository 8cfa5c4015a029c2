#include "core/model/replay/kernel_notes.h"

#include "core/model/replay/skip_notes.h"
#include "core/session/kernel_notes.h"

namespace clscope::model {

void applyCheckedLaunch(Model& model, CallReplay& replay, session::Words words) {
    const auto [token, step, launch] = session::fieldsIn<session::CheckedLaunch>(words);
    const CommandId command = replay.commands().byToken(token, step);
    if (command && model[command].launch)
        model.checkedLaunches[command] = launch;
}

void applyKernelFault(Model& model, CallReplay& replay, session::Words words) {
    auto note = session::fieldsIn<session::KernelFault>(words);
    KernelFault fault{std::move(note.fault), replay.commands().byToken(note.token, note.step)};
    if (fault.command && model[fault.command].launch)
        model.kernelFaults.push_back(std::move(fault));
    else if (twin::isMistake(fault.kind))
        countLateMistake(model);
}

void applyUnwrittenRead(Model& model, CallReplay& replay, session::Words words) {
    const auto note = session::fieldsIn<session::UnwrittenRead>(words);
    const CommandId command = replay.commands().byToken(note.token),
                    writer = replay.commands().byToken(note.launch);
    if (command && model[model[command].call].subject && note.elementBytes != 0)
        model.unwrittenReads.push_back(
            {note, command, writer && model[writer].launch ? writer : CommandId()});
    else
        countLateMistake(model);
}

void applyCountedLaunch(Model& model, CallReplay& replay, session::Words words) {
    auto note = session::fieldsIn<session::CountedLaunch>(words);
    CountedLaunch launch{std::move(note.profile), replay.commands().byToken(note.token)};
    const auto lacksLine = [&launch](const auto& part) { return part.line >= launch.lines.size(); };
    std::erase_if(launch.patterns, lacksLine);
    std::erase_if(launch.divergentBranches, lacksLine);
    std::erase_if(launch.atomics, lacksLine);
    if (launch.work.size() != launch.lines.size()) {
        launch.whyNotTimed = "the session is from an earlier clscope";
        launch.work.clear();
        for (const twin::LineCounts& line : launch.lines)
            launch.work.push_back({.weight = line.flops + line.executions});
    }
    if (launch.command && model[launch.command].launch)
        model.countedLaunches.push_back(std::move(launch));
}

} // namespace clscope::model
