#include "core/capture/instrument/launches.h"

#include "core/capture/instrument/fingerprints.h"
#include "core/capture/instrument/rehearsal.h"
#include "core/capture/instrument/side_runs.h"
#include "core/capture/switches.h"
#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

constexpr const char* noMemoryProblem = "the device has no memory left for the checks";

/// `isChecked` is false if a rehearsal has done that.
Problem launchInPlace(CheckedLaunch& checked, SideCommands& side, bool isChecked) {
    const std::shared_ptr<LaunchCheck> check = checked.check;
    if (isChecked && !checked.prepareRun(checked.plan))
        return noMemoryProblem;
    const TwinArguments arguments{checked.kernel.arguments, checked.extents, checked.report.state.get(),
                                  checked.log,
                                  isChecked ? check->setup : twin::Setup{.report = checked.report.offset}};
    const std::vector<KernelArgument> given = checked.launch.arguments;
    checked.spareSanitizer();
    if (Problem problem = checked.proceedWith(*checked.twin, arguments, &side)) {
        checked.launch.arguments = given;
        return problem;
    }
    if (!isChecked || !checked.call.tracked->command->event(checked.call))
        return {};
    if (check->setup.columns != 0)
        check->fetchLog(side, checked.log, check->setup.rows);
    QueueChecks::add(checked.checks, check, checked.report, side.latest());
    return {};
}

/// Unless there is a problem, the call has been passed on.
Problem launchTwin(CheckedLaunch& checked, SideCommands& side) {
    const bool usesVariables = checked.tables().behaviour.usesVariables;
    if (usesVariables && checked.build->variables.areLost)
        return "an earlier launch that was not checked may have changed its program-scope variables";
    side.keepInOrder();
    checked.addMaps(side);
    if (settings.contents && !watchesFloatsInPlace(checked.checks->traits))
        watchFloatsBeside(checked, side);
    if (settings.inspectedGroups == twin::Groups::All && checked.plan.columns != 0)
        chooseGroupsBySummary(checked, side);
    const Rehearsed rehearsed = needsRehearsal(checked) ? rehearse(checked, side) : Rehearsed::Not;
    if (rehearsed == Rehearsed::Launched)
        return {};
    if (rehearsed == Rehearsed::Not && (usesVariables || checked.twin->trust == Trust::Beside))
        return "the checks need copies of its memory, and those could not be made or waited for";
    return launchInPlace(checked, side, rehearsed == Rehearsed::Not);
}

} // namespace

void assumeKernelWritesAll(const Launch& launch) {
    for (const KernelArgument& argument : launch.arguments)
        if (const auto map = argument.writable ? writtenMapOf(argument.object) : nullptr)
            map->addAll();
}

void leaveUnchecked(const LaunchSetting& setting, const std::string& problem, bool mayUseVariables) {
    assumeKernelWritesAll(setting.launch);
    if (setting.build && mayUseVariables)
        setting.build->variables.areLost = true;
    if (!problem.empty())
        setting.reportGap(session::GapKind::KernelNotChecked, problem);
}

void checkLaunch(Invocation& call) {
    PendingCommand& command = *call.tracked->command;
    if (command.work.launches.empty())
        return call.proceed();
    CheckedLaunch checked(call, command.work.launches.front(), command.queue);
    Problem problem;
    SideCommands* side = nullptr;
    const bool isWellFormed = checked.isWellFormed();
    if (isWellFormed && checksInForce != Checks::InsideKernels) {
        std::ignore = checked.findBuild();
    } else if (isWellFormed) {
        problem = checked.chooseTwin();
        side = problem ? nullptr : command.addSideCommands(call);
    }
    if (side) {
        problem = launchTwin(checked, *side);
        if (!problem)
            return;
        side->proceed(call);
    } else {
        call.proceed();
    }
    if (call.succeeded())
        leaveUnchecked(checked, problem.value_or(""),
                       !checked.twin || checked.tables().parameters.empty() ||
                           checked.tables().behaviour.usesVariables);
}

void buildTwinsAhead(Invocation& call) {
    call.proceed();
    const TrackedPointer program = call.tracked->subject ? call.tracked->subject->parent : nullptr;
    if (!call.succeeded() || checksInForce != Checks::InsideKernels || !program || !program->context ||
        ThreadLog::current().callbackDepth > 0)
        return;
    const auto devices = listAnswer<cl_device_id>(driver.clGetProgramInfo,
                                                  fromWord<cl_program>(program->handle), CL_PROGRAM_DEVICES);
    const std::shared_ptr<ProgramTwins> build =
        devices.size() == 1 ? twinsOf(program, devices.front()) : nullptr;
    if (!build)
        return;
    // The twin that only checks is fitted to the local size, and so waits for the launch.
    for (const Word kernel :
         settings.inspectedGroups == twin::Groups::None ? api::Sizes() : call.handlesReturned())
        build->twinIfReady(
            {fromWord<cl_context>(program->context->handle), devices.front(),
             textAnswer(driver.clGetKernelInfo, fromWord<cl_kernel>(kernel), CL_KERNEL_FUNCTION_NAME)},
            Urgency::Ahead);
    prepareFingerprints(program->context, devices.front());
}

} // namespace clscope::capture
