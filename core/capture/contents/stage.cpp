// --contents measures every command that the session keeps. --capture-launch picks one launch to measure.
#include "core/capture/chain.h"
#include "core/capture/contents/chosen_launch.h"
#include "core/capture/contents/command_contents.h"
#include "core/capture/contents/program_facts.h"
#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

using api::CommandKind;

CommandContents::Depth depthFor(const Invocation& call, const PendingCommand& command) {
    using enum CommandContents::Depth;
    if (hasChosenLaunch(command))
        return Chosen;
    // What the host writes to a mapping is measured at the unmap.
    const bool maps = call.signature().effect.command == CommandKind::Map;
    return settings.contents && !maps && !shared->isSkipping() ? Measured : Missed;
}

/// The inputs of a launch that crashes are the ones worth having, so they are recorded first if they come
/// soon.
void recordInputsFirst(CommandContents& contents, SideCommands& side) {
    constexpr Nanoseconds second = 1'000'000'000;
    if (ThreadLog::current().callbackDepth == 0 &&
        side.ends((programCanHoldCommandsUp() ? 2 : 20) * second) && side.endedWell())
        contents.conclude();
}

void measureAroundCommand(Invocation& call) {
    PendingCommand* command =
        call.tracked && call.tracked->staleHandle == CL_SUCCESS ? call.tracked->command : nullptr;
    if (!command || call.number(Meaning::MapFlags) == CL_MAP_READ)
        return call.proceed();
    const CommandContents::Depth depth = depthFor(call, *command);
    SideCommands* side = command->addSideCommands(call);
    if (!side)
        return call.proceed();
    const auto contents = std::make_shared<CommandContents>(call, *command, *side, depth);
    contents->measureInputs(call);
    // Most kernels that crash or hang do so at their first launch, which waits for a build in any case.
    if (depth == CommandContents::Depth::Chosen ||
        (contents->keepsFirstLaunch() && !programCanHoldCommandsUp()))
        recordInputsFirst(*contents, *side);
    side->afterLaunch([contents, command, &call] { contents->measureOutputs(command->event(call)); });
    side->conclude([contents] { contents->conclude(); });
    side->proceed(call);
}

} // namespace

Handler lastContentsStage(Function function) {
    return settings.contents && function == Function::clReleaseMemObject ? ifTracked<readBeforeLastRelease>
                                                                         : nullptr;
}

Handler contentsStage(Function function) {
    const api::Effect& effect = api::signature(function).effect;
    if (!settings.contents && settings.captureNth == 0)
        return nullptr;
    if (effect.role == Role::Build)
        return beginProgramContents;
    if (function == Function::clSetKernelExecInfo)
        return noteStoredAddresses;
    constexpr std::array usingMemory{
        CommandKind::Kernel,  CommandKind::NativeKernel, CommandKind::Read, CommandKind::Write,
        CommandKind::Copy,    CommandKind::Fill,         CommandKind::Map,  CommandKind::Unmap,
        CommandKind::Acquire, CommandKind::CommandBuffer};
    return effect.role == Role::Enqueue && std::ranges::count(usingMemory, effect.command) > 0
               ? measureAroundCommand
               : nullptr;
}

} // namespace clscope::capture
