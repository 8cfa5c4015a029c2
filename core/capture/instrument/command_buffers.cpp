#include "core/capture/instrument/command_buffers.h"

#include "core/capture/instrument/budget.h"
#include "core/capture/instrument/checked_launch.h"
#include "core/capture/instrument/launches.h"
#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

struct RecordedCheck {
    LaunchCheck planned;
    SharedBuffer state;
    SharedBuffer log;
    std::string problem; ///< If there is no twin.
};

struct RecordedChecks {
    std::mutex mutex;
    std::map<std::uint32_t, RecordedCheck> bySteps;
};

Problem recordInPlace(CheckedLaunch& checked, RecordedCheck& recorded) {
    const Invocation& call = checked.call;
    if (call.number(std::size_t{call.signature().count} - 1) != 0)
        return "it is in a command buffer, and its arguments can be changed there";
    checked.isRecorded = true;
    if (Problem problem = checked.chooseTwin())
        return problem;
    if (checked.twin->trust != Trust::InPlace || checked.tables().behaviour.usesVariables)
        return "it is in a command buffer, where its checked copy can't run beside it";
    recorded = {*checked.check, makeState(checked.checks->context, sizeof(twin::Report))};
    twin::Setup& setup = recorded.planned.setup = checked.plan;
    setup.serial = nextLogSerial();
    setup.report = twin::firstReport;
    if (setup.columns != 0)
        recorded.log = checked.checks->pool.take(setup.events() * sizeof(twin::Event));
    if (!recorded.state || (setup.columns != 0 && !recorded.log))
        return "the device has no memory left for the checks";
    Problem problem = checked.proceedWith(
        *checked.twin,
        {checked.kernel.arguments, checked.extents, recorded.state.get(), recorded.log.get(), setup},
        nullptr);
    if (problem)
        return problem;
    checked.spareSanitizer();
    for (std::size_t i = 0; i < checked.launch.arguments.size(); ++i)
        if (const auto map = writtenMapOf(checked.launch.arguments[i].object);
            map && checked.tables().uses[i].reads && !map->isWhole())
            ThreadLog::current().reportGap(session::GapKind::WritesNotFollowed);
    return {};
}

void fetchAfterRun(const RecordedCheck& recorded, std::uint32_t step, SideCommands& side) {
    const auto check = std::make_shared<LaunchCheck>(recorded.planned);
    check->token = side.token();
    check->step = step;
    const Word events = check->setup.events();
    check->isSample = isMilestone(check->history->countLaunch() - 1) && events > affordableEvents();
    if (recorded.log &&
        (check->isSample || settings.inspectedGroups == twin::Groups::All || events <= affordableEvents())) {
        check->paid = payForEvents(events, check->isSample);
        check->fetchLog(side, recorded.log.get(), check->setup.rows);
    }
    const SideCommands::Bytes report =
        side.read({recorded.state.get(), twin::firstReport}, sizeof(twin::Report));
    side.keepAlive(recorded.state);
    side.keepAlive(recorded.log);
    side.conclude([check, report] {
        if (report->empty())
            return;
        check->addReport(api::valueIn<twin::Report>(*report));
        check->judge();
        check->record();
    });
}

} // namespace

void recordTwin(Invocation& call) {
    const TrackedPointer buffer = call.tracked->subject;
    if (!buffer || !buffer->commands || call.tracked->recorded->launches.empty())
        return call.proceed();
    std::unique_lock lock(registry().mutex);
    const std::uint32_t step = buffer->commands->steps + 1;
    const std::vector<cl_command_queue> queues = buffer->commands->queues;
    lock.unlock();
    const auto given = call.get<cl_command_queue>(Meaning::Queue);
    CheckedLaunch checked(call, call.tracked->recorded->launches.front(),
                          given || queues.empty() ? given : queues.front());
    RecordedCheck recorded;
    if (const Problem problem =
            checked.isWellFormed() ? recordInPlace(checked, recorded) : "its command buffer has no queue") {
        recorded = {.problem = *problem};
        call.proceed();
    }
    if (checked.build && !recorded.problem.empty())
        checked.build->variables.areLost = true;
    const auto all = buffer->parts.made<RecordedChecks>();
    if (const std::lock_guard adding(all->mutex); call.succeeded())
        all->bySteps.insert_or_assign(step, std::move(recorded));
}

void proceedWithRecordedChecks(Invocation& call) {
    PendingCommand& command = *call.tracked->command;
    if (command.work.launches.empty() || !call.tracked->subject)
        return call.proceed();
    const auto all = call.tracked->subject->parts.made<RecordedChecks>();
    std::unique_lock lock(all->mutex);
    const auto checks = all->bySteps;
    lock.unlock();
    SideCommands* side = command.addSideCommands(call);
    if (!side)
        return call.proceed();
    for (const auto& [step, recorded] : checks)
        if (recorded.state)
            side->fill({recorded.state.get(), twin::firstReport}, sizeof(twin::Report), 0);
    side->proceed(call);
    for (const Launch& launch : call.succeeded() ? command.work.launches : std::vector<Launch>()) {
        assumeKernelWritesAll(launch);
        const auto recorded = checks.find(launch.step);
        if (recorded != checks.end() && recorded->second.state)
            fetchAfterRun(recorded->second, launch.step, *side);
        else
            ThreadLog::current().reportGap(session::GapKind::KernelNotChecked,
                                           "'" + launch.kernel->kernel->name + "', because " +
                                               (recorded == checks.end()
                                                    ? "it is in a copy of a command buffer"
                                                    : recorded->second.problem));
    }
}

} // namespace clscope::capture
