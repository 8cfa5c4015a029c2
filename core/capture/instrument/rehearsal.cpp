#include "core/capture/instrument/rehearsal.h"

#include "core/capture/instrument/copies.h"
#include "core/capture/instrument/fingerprints.h"
#include "core/capture/instrument/launches.h"
#include "core/capture/instrument/value_masks.h"
#include "core/capture/instrument/waiting.h"
#include "core/capture/spare_memory.h"

#include <bit>

// A twin is rehearsed because the rewriter and the driver's compiler can both be wrong. It runs on copies
// first. If it had to stop a fault, it then runs in the kernel's place. Otherwise the kernel runs, and hashes
// of both results are compared. If they differ, the kernel runs once more on the copies, to see whether it
// agrees with itself.
//
// A twin must get its kernel's groups. For a launch with no local size, the layer asks for them through
// cl_khr_suggested_local_work_size. Without that extension, a kernel that can tell its groups is rehearsed at
// each new size, up to 256 sizes.

namespace clscope::capture {
namespace {

enum class Difference : std::uint8_t { None, Rounding, Unexplained };

class Rehearsal {
public:
    Rehearsal(CheckedLaunch& launch, SideCommands& side)
        : m_launch(launch), m_side(side), m_check(*launch.check), m_twin(*launch.twin),
          m_behaviour(launch.tables().behaviour), m_copies(launch, launch.tables()) {}

    Rehearsed run() {
        if (isMisaligned() || m_copies.allocate() || !awaitTurn(m_side, m_launch.borrow(1)))
            return Rehearsed::Not;
        const auto variablesLock = m_behaviour.usesVariables ? lockForLaunch(m_launch.build->variables.moving)
                                                             : std::unique_lock<LaunchMutex>();
        if (!runTwinAndFetchLog() || !moveVariables(false))
            return Rehearsed::Not;
        m_check.wasRehearsed = true;
        const auto judging = std::make_shared<Job>([check = m_launch.check] { check->judge(); });
        bool isHarmful = m_check.hasStoppedSomething();
        const bool readsUnwritten = m_check.faults.has({twin::FaultKind::Unwritten});
        startJob(judging, Urgency::Soon);
        // Only the judges can tell of a divergent barrier, at which the kernel itself could hang.
        if (m_behaviour.mayDiverge || readsUnwritten) {
            judging->finish();
            isHarmful = m_check.hasStoppedSomething();
        }
        if (isHarmful && !m_behaviour.usesVariables) {
            concludeCheck(m_launch.check, judging);
            return Rehearsed::TwinMustRun;
        }

        // What the kernel itself finds there may crash it, and no comparison would drop these findings.
        const bool recordsFirst = readsUnwritten || isHarmful;
        if (recordsFirst) {
            judging->finish();
            m_check.record();
        }
        const bool compares = !isHarmful && m_twin.trust == Trust::InPlace;
        const SideCommands::Bytes ofTwin = compares ? fingerprintOf(m_copies.values()) : nullptr;
        const bool hasInputs = ofTwin && m_copies.fill(m_side);
        if (!isHarmful)
            m_launch.spareSanitizer();
        m_side.proceed(m_launch.call);
        if (!m_launch.call.succeeded())
            return Rehearsed::Launched;
        if (const Difference difference = hasInputs ? differenceFrom(*ofTwin) : Difference::None;
            difference != Difference::None) {
            judging->finish();
            const bool isExplained = difference == Difference::Rounding || m_behaviour.mayVary ||
                                     m_check.history->hasUndefinedResults;
            m_twin.trust = isExplained ? Trust::Beside : Trust::None;
        }
        if (const Problem problem = m_launch.problemOf(m_launch.twin))
            leaveUnchecked(m_launch, *problem, m_behaviour.usesVariables);
        else if (!recordsFirst)
            concludeCheck(m_launch.check, judging);
        return Rehearsed::Launched;
    }

private:
    /// A copy would be aligned, and hide that.
    bool isMisaligned() const {
        for (std::size_t i = 0; i < m_launch.launch.arguments.size(); ++i) {
            const TrackedPointer& object = m_launch.launch.arguments[i].object;
            const twin::Type& type = m_launch.tables().parameters[i].type;
            const Word alignment = type.members.empty() ? std::max<Word>(type.bytes, 16) : 16;
            if (object && m_launch.isWritten(m_launch.tables(), i) &&
                object->root().hostPointer % alignment != 0)
                return true;
        }
        return false;
    }

    SideCommands::Bytes fingerprintOf(std::span<const ArgumentValue> values) {
        return takeFingerprint(m_launch, m_launch.tables(), values, m_side);
    }

    bool moveVariables(bool inwards) {
        if (!m_behaviour.usesVariables || m_launch.tables().variableBytes == 0)
            return true;
        Owned<cl_mem>& kept = m_launch.build->variables.kept;
        if (!kept) { // This twin has their first values.
            kept.reset(driver.clCreateBuffer(m_launch.checks->context, 0, m_launch.tables().variableBytes,
                                             nullptr, nullptr));
            return kept && moveVariables(false);
        }
        const Owned<cl_kernel> mover = m_twin.variablesKernel();
        const std::size_t items = 64;
        const auto launch = [&](cl_command_queue on, auto... events) {
            return driver.clEnqueueNDRangeKernel(on, mover.get(), 1, nullptr, &items, nullptr, events...);
        };
        return mover && setOwnArguments(mover.get(), 0, kept.get(), cl_uint{inwards}) && m_side.add(launch) &&
               (inwards || awaitSideCommands(m_side));
    }

    /// Leaves the report in the check, and the first row of the log.
    bool runTwin(twin::Setup plan) {
        plan.mode |= twin::Setup::Beside;
        if (!m_launch.prepareRun(plan) || !m_copies.fill(m_side) || !moveVariables(true))
            return false;
        TwinArguments arguments = m_launch.arguments();
        const std::vector<ArgumentExtent> extents = m_copies.moved(m_launch.extents);
        arguments.values = m_copies.values();
        arguments.extents = extents;
        if (!m_launch.addRun(m_side, m_twin, arguments) ||
            (plan.columns != 0 && !m_check.fetchLog(m_side, m_launch.log, 1)))
            return false;
        const SideCommands::Bytes report =
            m_side.read({arguments.state, m_launch.report.offset}, sizeof(twin::Report));
        if (report->empty() || !awaitSideCommands(m_side))
            return false;
        m_check.addReport(api::valueIn<twin::Report>(*report));
        return true;
    }

    /// A first run tells how long the log must be. If it fell short, and a whole one can be had, a second
    /// follows.
    bool runTwinAndFetchLog() {
        if (!runTwin(m_launch.plan))
            return false;
        if (m_launch.plan.columns == 0)
            return true;
        const Word steps = m_check.log().mostSteps();
        m_check.history->noteSteps(steps);
        const bool fellShort = m_launch.plan.edge < m_launch.grid.workItems() ||
                               steps + twin::Event::rowsBesideSteps > m_launch.plan.rows;
        if (const auto whole =
                fellShort && !(m_launch.plan.mode & twin::Setup::ListsGroups) && !m_behaviour.usesVariables
                    ? m_launch.planWholeLog()
                    : std::nullopt) {
            m_launch.isLogWhole = true;
            if (!runTwin(*whole))
                return false;
        }
        return m_check.fetchLog(m_side, m_launch.log, m_check.log().mostSteps() + Word{1}) &&
               awaitSideCommands(m_side);
    }

    /// How the launch's results differ from the twin's. It is not at all if the kernel does not agree with
    /// itself. The copies hold the launch's inputs again.
    Difference differenceFrom(const std::string& ofTwin) {
        const SideCommands::Bytes ofKernel = fingerprintOf(m_launch.kernel.arguments);
        if (!ofKernel || ofKernel->empty() || ofTwin.empty() || !awaitSideCommands(m_side))
            return Difference::None;
        m_twin.wasCompared = true;
        if (*ofKernel == ofTwin)
            return Difference::None;
        // The program would notice a second run of such a kernel.
        if (m_behaviour.prints || m_behaviour.usesVariables || m_behaviour.writesAnywhere)
            return Difference::Unexplained;
        Copies inputs(m_launch, m_launch.tables());
        const bool keepsInputs = !inputs.allocate() && inputs.fill(m_side, &m_copies);
        if (!agreesWithItself(*ofKernel))
            return Difference::None;
        return keepsInputs && twinOnlyRoundsOtherwise(inputs) ? Difference::Rounding
                                                              : Difference::Unexplained;
    }

    /// Runs the twin once more, since a fingerprint can't tell how far apart two results are.
    bool twinOnlyRoundsOtherwise(const Copies& inputs) {
        const std::vector<ArgumentExtent> extents = inputs.moved(m_launch.extents);
        const twin::Setup withoutLog{.report = m_launch.report.offset, .mode = twin::Setup::Beside};
        if (!m_launch.addRun(m_side, m_twin,
                             {inputs.values(), extents, m_launch.report.state.get(), nullptr, withoutLog}))
            return false;
        for (std::size_t i = 0; i < inputs.values().size(); ++i) {
            if (!m_launch.isWritten(m_launch.tables(), i))
                continue;
            Tracked& object = *m_launch.launch.arguments[i].object;
            if (object.kind != ObjectKind::Buffer || 2 * object.size > spareMemory())
                return false;
            const SideCommands::Bytes ofKernel = m_side.read(object.storage(), object.size,
                                                             object.root().hostMayRead()),
                                      ofTwin = m_side.read(
                                          {api::valueIn<cl_mem>(inputs.values()[i].bytes), 0}, object.size);
            if (!awaitSideCommands(m_side) || ofKernel->empty() ||
                !differOnlyByRounding(*ofKernel, *ofTwin, masksOf(m_launch.tables().parameters[i].type)))
                return false;
        }
        return true;
    }

    bool agreesWithItself(const std::string& ofKernel) {
        const auto program = valueAnswer<cl_program>(
            driver.clGetKernelInfo, fromWord<cl_kernel>(m_launch.launch.kernel->handle), CL_KERNEL_PROGRAM);
        const Owned<cl_kernel> again(
            driver.clCreateKernel(program, m_launch.launch.kernel->kernel->name.c_str(), nullptr));
        bool isSet = again != nullptr;
        for (cl_uint i = 0; isSet && i < m_copies.values().size(); ++i)
            isSet = m_copies.values()[i].giveTo(again.get(), i);
        const SideCommands::Bytes repeated =
            isSet && m_launch.addRun(m_side, again.get()) ? fingerprintOf(m_copies.values()) : nullptr;
        return !repeated || !awaitSideCommands(m_side) || *repeated == ofKernel;
    }

    CheckedLaunch& m_launch;
    SideCommands& m_side;
    LaunchCheck& m_check;
    TwinKernel& m_twin;
    const twin::Behaviour& m_behaviour;
    Copies m_copies;
};

} // namespace

bool needsRehearsal(CheckedLaunch& launch) {
    TwinKernel& twin = *launch.twin;
    const twin::Behaviour& behaviour = twin.tables().behaviour;
    const Word earlier = twin.launches++;
    // The driver may give a twin other groups than its kernel.
    const bool hasNewGroups = launch.grid.local.empty() && behaviour.observesGroups &&
                              launch.check->history->isNewShape(launch.launch.shape + toWord(&twin));
    return twin.trust == Trust::Beside || behaviour.usesVariables || hasNewGroups || isMilestone(earlier) ||
           (!twin.wasCompared && std::has_single_bit(earlier + 1));
}

Rehearsed rehearse(CheckedLaunch& launch, SideCommands& side) {
    return Rehearsal(launch, side).run();
}

} // namespace clscope::capture
