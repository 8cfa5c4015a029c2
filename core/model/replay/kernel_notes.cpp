#include "core/model/replay/kernel_notes.h"

#include "core/model/replay/skip_notes.h"
#include "core/session/fields.h"

namespace clscope::model {
namespace {

template <typename... Values>
void takeWords(session::WordReader& reader, Values&... values) {
    ((values = static_cast<Values>(reader.next())), ...);
}

void takeSite(session::WordReader& reader, twin::Site& site) {
    takeWords(reader, site.kind, site.bytes, site.alignment, site.line.number, site.line.inProgram);
    for (std::string* text : {&site.line.file, &site.line.text, &site.function, &site.type})
        *text = reader.blob();
}

} // namespace

void applyCheckedLaunch(Model& model, CallReplay& replay, session::Words words) {
    session::WordReader reader(words);
    const session::Word token = reader.next();
    CheckedLaunch launch;
    takeWords(reader, launch.limits, launch.mayRead, launch.mayWrite, launch.didRead, launch.didWrite);
    const CommandId command = replay.commands().byToken(token, reader.next());
    if (!reader.atEnd())
        launch.inspectedItems = reader.next();
    if (command && model[command].launch)
        model.checkedLaunches[command] = launch;
}

void applyKernelFault(Model& model, CallReplay& replay, session::Words words) {
    session::WordReader reader(words);
    KernelFault fault;
    const session::Word token = reader.next();
    twin::Object& object = fault.object;
    takeWords(reader, fault.kind, fault.argument, fault.item, fault.otherItem, fault.value, fault.furthest,
              fault.raceTraits, fault.pixel[0], fault.pixel[1], fault.pixel[2]);
    takeWords(reader, object.kind, object.space, object.bytes, object.isArray, object.element.bytes,
              object.element.padding);
    object.name = reader.blob();
    object.element.name = reader.blob();
    takeSite(reader, fault.site);
    takeSite(reader, fault.other);
    fault.command = replay.commands().byToken(token, reader.next());
    fault.stretch = reader.next();
    session::readFields(reader, fault.callers);
    session::readFields(reader, fault.otherCallers);
    if (fault.command && model[fault.command].launch)
        model.kernelFaults.push_back(std::move(fault));
    else if (twin::isMistake(fault.kind))
        countLateMistake(model);
}

void applyCountedLaunch(Model& model, CallReplay& replay, session::Words words) {
    session::WordReader reader(words);
    CountedLaunch launch;
    launch.command = replay.commands().byToken(reader.next());
    session::readFields(reader, launch);
    const auto lacksLine = [&launch](const auto& part) { return part.line >= launch.lines.size(); };
    std::erase_if(launch.patterns, lacksLine);
    std::erase_if(launch.divergentBranches, lacksLine);
    if (launch.command && model[launch.command].launch)
        model.countedLaunches.push_back(std::move(launch));
}

} // namespace clscope::model
