#include "core/capture/instrument/counted_launches.h"

#include "core/capture/instrument/checked_launch.h"
#include "core/capture/instrument/copies.h"
#include "core/capture/instrument/peaks.h"
#include "core/capture/instrument/records.h"
#include "core/capture/instrument/verbose_builds.h"
#include "core/capture/instrument/waiting.h"
#include "core/capture/switches.h"
#include "core/capture/thread_log.h"
#include "core/twin/counted.h"
#include "core/twin/stretches.h"

namespace clscope::capture {
namespace {

class CountedLaunch : public LaunchSetting {
public:
    using LaunchSetting::LaunchSetting;

    /// False if it is like launches that have been counted.
    bool isDue() {
        Word shape = launch.shape;
        for (const Word size : grid.local)
            shape = shape * 1'000'003 + size;
        return build->schedule.isDue({checks->device, launch.kernel->kernel->name}, shape,
                                     grid.workItems()) ||
               countingInForce == Counting::All;
    }

    Problem findTwin() {
        askForLocalSize();
        if (checks->traits.hasClock) // The two are built side by side.
            build->twinIfReady(orderFor(twin::Purpose::Time));
        m_twin = build->twinFor(orderFor(twin::Purpose::Count));
        if (Problem problem = problemOf(m_twin))
            return problem;
        return m_twin->tables().behaviour.usesVariables
                   ? "it uses program-scope variables that kernels can change"
                   : Problem();
    }

    Problem enqueue(SideCommands& side) {
        const twin::Counters& counters = m_twin->tables().counters;
        const twin::Peaks peaks = peaksOf(checks->context, checks->device);
        Copies copies(*this, m_twin->tables());
        if (Problem problem = copies.allocate())
            return problem;
        twin::Setup setup = twin::planCountingLog(counters, grid.workItems());
        setup.serial = nextLogSerial();
        setup.report = twin::firstReport;
        setup.mode = twin::Setup::Beside;
        const SharedBuffer state = makeState(checks->context, twin::bytesOfSums(counters));
        cl_mem log = borrow(setup.events() * sizeof(twin::Event));
        side.keepInOrder();
        const bool mayWait = checks->traits.hasClock && awaitTurn(side, log);
        if (!state || !log || !copies.fill(side))
            return "the device has no memory left for the counters";
        const std::vector<ArgumentExtent> extents = copies.moved(extentsFor(*m_twin));
        if (!addRun(side, *m_twin, {copies.values(), extents, state.get(), log, setup}))
            return "the driver refuses to launch the copy of it that counts";
        const SideCommands::Bytes sums = side.read({state.get(), setup.report}, twin::bytesOfSums(counters));
        const SideCommands::Bytes events = side.read({log, 0}, setup.events() * sizeof(twin::Event));
        const auto profileOfCounts = [twin = m_twin, setup, sums, events, peaks, memory = memoryOf(extents),
                                      code = GeneratedCode(*this),
                                      filling =
                                          twin::Filling{grid.workItems(), 0, checks->traits.computeUnits,
                                                        checks->traits.target != twin::Target::Cpu}] {
            const twin::Log fetched{setup,
                                    {reinterpret_cast<const twin::Event*>(events->data()), setup.events()}};
            twin::Profile profile = twin::profileOf(twin->tables().counters, *sums, fetched, memory);
            profile.peaks = peaks;
            profile.filling = {filling.workItems, profile.filling.groupItems, filling.computeUnits,
                               filling.isGpu};
            code.addTo(profile);
            return profile;
        };
        if (sums->empty() || events->empty())
            return "the driver refuses to read its counters";
        std::optional<twin::Profile> timed;
        if (mayWait && awaitSideCommands(side)) {
            timed = profileOfCounts();
            timed->whyNotTimed = twin::metFaults(*sums)
                                     ? "it makes bad accesses or operations, which --check-kernels names"
                                     : timeLines(*timed, side, copies, state.get()).value_or("");
        }
        const char* why = checks->traits.hasClock ? "the launch was held up by commands in front of it"
                                                  : "clscope knows of no clock on this device";
        side.conclude([&side, timed, profileOfCounts, why] {
            twin::Profile profile = timed ? *timed : profileOfCounts();
            if (!timed)
                profile.whyNotTimed = why;
            recordCountedLaunch(side.token(), std::move(profile));
        });
        return {};
    }

private:
    /// Runs the timing twin and waits for it. On a CPU it runs twice, to tell interruptions from work.
    Problem timeLines(twin::Profile& profile, SideCommands& side, const Copies& copies, cl_mem state) {
        const std::shared_ptr<TwinKernel> twin = build->twinFor(orderFor(twin::Purpose::Time));
        if (Problem problem = problemOf(twin))
            return problem;
        const twin::Setup setup = twin::planTiming(twin->tables().counters, profile.filling);
        const Word bytes = setup.events() * sizeof(Word);
        const std::vector<ArgumentExtent> extents = copies.moved(extentsFor(*twin));
        cl_mem rows = borrow(bytes);
        std::vector<std::string> runs(profile.filling.isGpu ? 1 : 2);
        for (std::string& run : runs) {
            if (!rows || !side.fill({rows, 0}, bytes, 0) || !copies.fill(side) ||
                !addRun(side, *twin, {copies.values(), extents, state, rows, setup}))
                return "the driver refuses to launch the copy that times them";
            const SideCommands::Bytes read = side.read({rows, 0}, bytes);
            if (read->empty() || !awaitSideCommands(side))
                return "the copy that times them did not run to its end";
            run = *read;
        }
        return twin::addTicks(profile, twin->tables().counters, setup, runs)
                   ? Problem()
                   : "none of them computes anything";
    }

    std::vector<twin::ArgumentMemory> memoryOf(std::span<const ArgumentExtent> extents) const {
        std::vector<twin::ArgumentMemory> memory;
        for (std::size_t i = 0; i < extents.size(); ++i) {
            const twin::Parameter& parameter = m_twin->tables().parameters[i];
            const auto image = fromWord<cl_mem>(handleOf(i));
            if (parameter.kind == twin::Parameter::Kind::Image)
                memory.push_back({valueAnswer<Word>(driver.clGetMemObjectInfo, image, CL_MEM_SIZE),
                                  valueAnswer<Word>(driver.clGetImageInfo, image, CL_IMAGE_ELEMENT_SIZE)});
            else
                memory.push_back({parameter.space == twin::Space::Local ? 0 : extents[i].bytes});
        }
        return memory;
    }

    std::shared_ptr<TwinKernel> m_twin;
};

} // namespace

void countLaunch(Invocation& call) {
    if (call.tracked->command->work.launches.empty() || countingInForce == Counting::None ||
        shared->isSkipping())
        return call.proceed();
    PendingCommand& command = *call.tracked->command;
    CountedLaunch counted(call, command.work.launches.front(), command.queue);
    if (!counted.isWellFormed())
        return call.proceed();
    SideCommands* side = nullptr;
    Problem problem = counted.findBuild();
    if (!problem && counted.isDue()) {
        problem = ThreadLog::current().callbackDepth > 0
                      ? "it is launched in a callback, where clscope may not build or wait"
                      : counted.findTwin();
        side = problem ? nullptr : command.addSideCommands(call);
    }
    if (side) {
        problem = counted.enqueue(*side);
        side->proceed(call);
    } else {
        call.proceed();
    }
    if (problem && call.succeeded())
        counted.reportGap(session::GapKind::KernelNotProfiled, *problem);
}

} // namespace clscope::capture
