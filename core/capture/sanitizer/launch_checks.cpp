#include "core/capture/sanitizer/launch_checks.h"

#include "core/capture/process_state.h"
#include "core/capture/sanitizer/guard_scans.h"
#include "core/capture/sanitizer/guards.h"
#include "core/capture/sanitizer/zones.h"
#include "core/capture/spare_memory.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/pending_commands.h"
#include "core/capture/tracking/registry.h"

#include <algorithm>
#include <list>

namespace clscope::capture {
namespace {

using session::GapKind;
using session::ViolationKind;

constexpr Word laterCheckBytes = 64 << 10; ///< Of a rear guard, when a launch is like an earlier one.
constexpr Word neighbourBytes = 1 << 20;
constexpr Word readOnlyBytes = 64 << 20;
constexpr Word readWholeBytes =
    16 << 10; ///< Across less than this, one read of both guards is cheaper than two.
constexpr unsigned freshlyArmedLaunches = 8, freshlyArmedOfKernel = 64;

// What the copies of unfinished launches may take. Small ones have room of their own.
constexpr Word largeCopiesBudget = 256 << 20, smallCopiesBudget = largeCopiesBudget + (64 << 20);
constexpr std::string_view budgetSpent = "the copies for unfinished launches had reached clscope's limit of "
                                         "256 MiB. Wait for the queue more often.";
constexpr std::string_view othersAreWriting =
    "other commands, or the host, could have been writing the same buffer.";

bool hasRoomFor(Word bytes) {
    return SideCommands::heldBytes() + bytes <=
           (bytes <= 2 * laterCheckBytes ? smallCopiesBudget : std::min(largeCopiesBudget, spareMemory()));
}

Word roundUp(Word bytes, Word unit) {
    return (bytes + unit - 1) / unit * unit;
}

/// How often each kernel has been launched with each size and size of buffer. Guarded by the registry's
/// mutex.
class LaunchCounts {
public:
    unsigned countAndAdd(Word key) {
        constexpr std::size_t mostShapes = 1 << 16;
        if (m_counts.size() >= mostShapes)
            m_counts.clear();
        unsigned& count = m_counts[key];
        return std::exchange(count, std::min(count + 1, freshlyArmedOfKernel));
    }

private:
    std::unordered_map<Word, unsigned> m_counts;
};

/// The part of a buffer or allocation that launches have used.
struct GuardHistory {
    std::mutex mutex;
    std::shared_ptr<Arming> front, rear;
    /// Set once a launch that wrote both guards has ended.
    std::atomic<bool> holdsPattern = false;
    /// The latest launch gave the program no event. So whatever follows it on another queue follows its
    /// checks too.
    std::atomic<bool> isOpenToOtherQueues = false;
    std::atomic<bool> saidUnguarded = false;
};

/// One argument of one of a command's launches.
struct Checked : KernelArgument {
    Word shape;
    Word step;
    Word index;
    const KernelState* kernel;
};

/// The zones of one argument, from planning them to drawing conclusions.
class ArgumentCheck {
public:
    ArgumentCheck(SideCommands& side, const Checked& argument)
        : m_side(side), m_argument(argument), m_object(*argument.object),
          m_root(m_object.parent ? m_object.parent : argument.object), m_guards(guardsOf(*m_root)),
          m_history(m_root->parts.made<GuardHistory>()) {}

    void plan(const PendingCommand& command, const std::vector<Checked>& arguments, bool canScan) {
        std::unique_lock lock(registry().mutex);
        m_earlierLaunches = processState<LaunchCounts>().countAndAdd(
            (m_argument.shape * 1'000'003 + m_object.size) * 1'000'003 + m_argument.index);
        // A kernel whose size changes with every launch would otherwise never stop arming its own guards.
        m_armsAfresh =
            m_earlierLaunches < freshlyArmedLaunches &&
            processState<LaunchCounts>().countAndAdd(std::hash<std::string>()(m_argument.kernel->name) +
                                                     m_argument.index) < freshlyArmedOfKernel;
        m_epoch = m_root->writers.epoch;
        m_inOrderQueue = command.inOrder ? command.queue : nullptr;
        const bool alone =
            !m_root->writers.unordered &&
            std::ranges::none_of(command.work.transferTargets, [this](const TrackedPointer& target) {
                return &target->root() == m_root.get();
            });
        const bool hostKeepsOff = m_root->mappings == 0 && m_root->hostPointer == 0;
        lock.unlock();
        lock = std::unique_lock(m_history->mutex);
        m_front.arming = m_history->front;
        m_rear.arming = m_history->rear;
        lock.unlock();

        m_scans = canScan && !m_armsAfresh && m_root->placed.buffer && !m_object.parent;
        m_mayChangeQueue =
            m_history->isOpenToOtherQueues.exchange(command.isQuiet()) && m_scans && m_history->holdsPattern;

        const Word start = m_object.origin, end = start + m_object.size;
        if (m_object.flags & CL_MEM_READ_ONLY)
            planReadOnly(alone && !othersMayWrite(arguments, start, end));
        if (m_argument.isBoundsChecked)
            return;

        // Around a sub-buffer there is its parent's data instead of a guard.
        const auto planNeighbour = [&](Zone& zone, Word from, Word size) {
            zone.arming = nullptr;
            if (size == 0)
                return noteUnguarded();
            if (!alone || !hostKeepsOff || othersMayWrite(arguments, from, from + size))
                m_skipped = "a sub-buffer has its parent's data in place of guard zones, and something else "
                            "could have been writing that.";
            else if (!compare(zone, from, size))
                m_skipped = budgetSpent;
        };
        const bool guarded = m_guards.rear != 0;
        if (start == 0 && guarded)
            guard(m_front, m_root->storage() - m_guards.front, m_guards.front);
        else
            planNeighbour(m_front, start - std::min(start, usualFrontGuard),
                          std::min(start, usualFrontGuard));
        if (end == m_root->size && guarded)
            guard(m_rear, m_root->storage() + end, rearBytesToCheck());
        else
            planNeighbour(m_rear, end, std::min({m_root->size - end, m_object.size, neighbourBytes}));
    }

    /// Why a part of the bounds goes unchecked, if one does.
    std::string_view skipped() const { return m_skipped; }

    /// Adds its guards if they are for the kernel to scan.
    void offerGuards(std::vector<Zone*>& zones) {
        const auto isArmed = [](const Zone& zone) {
            return !zone.pattern.empty() && !zone.isArmedByThisLaunch;
        };
        if (m_scans && isArmed(m_front) && isArmed(m_rear))
            zones.insert(zones.end(), {&m_front, &m_rear});
    }

    void readAfterLaunch() {
        const auto read = [this](Zone& zone) {
            if (zone.size > 0 && !zone.scanned.sheet)
                zone.after = m_side.read(zone.where, zone.size, zone.arming || m_root->hostMayRead());
        };
        read(m_contents);
        if (!m_front.scanned.sheet && !m_front.pattern.empty() && !m_rear.pattern.empty() &&
            m_root->size <= readWholeBytes) {
            m_rear.offsetInAfter = m_front.size + m_root->size;
            m_front.after = m_rear.after = m_side.read(m_front.where, m_rear.offsetInAfter + m_rear.size);
        } else {
            read(m_front);
            read(m_rear);
        }
        const std::lock_guard lock(m_history->mutex);
        if (m_object.origin == 0)
            m_history->front = m_front.arming;
        if (m_object.origin + m_object.size == m_root->size)
            m_history->rear = m_rear.arming;
    }

    void conclude() const {
        const Word element = m_argument.elementBytes;
        if (m_front.isArmedByThisLaunch && m_rear.isArmedByThisLaunch)
            m_history->holdsPattern = true;
        session::Violation found{
            .token = m_side.token(), .argument = m_argument.index, .step = m_argument.step};
        if (const auto damage = damageOf(m_contents)) {
            session::Violation written = found;
            written.kind = ViolationKind::ReadOnlyWritten;
            written.offset = damage->first / element * element;
            ThreadLog::current().record(written);
        }
        if (const auto damage = damageOf(m_front)) {
            found.bytesBefore = roundUp(m_front.size - damage->first, element);
            found.beyondGuard = found.bytesBefore >= m_front.size;
        }
        if (const auto damage = damageOf(m_rear)) {
            // If the size is not a whole number of elements, these are the bytes of the last, partial one.
            const Word ragged = m_object.size % element;
            found.bytesAfter = roundUp(ragged + damage->end, element) - ragged;
            found.beyondGuard |= found.bytesAfter >= m_rear.size;
        }
        found.kind = ViolationKind::OutOfBoundsWrite;
        if (found.bytesBefore + found.bytesAfter > 0)
            ThreadLog::current().record(found);
    }

private:
    bool othersMayWrite(const std::vector<Checked>& arguments, Word from, Word to) const {
        return std::ranges::any_of(arguments, [&](const KernelArgument& other) {
            if (other.object.get() == &m_object || &other.object->root() != m_root.get())
                return false;
            return other.object->kind == ObjectKind::Image ||
                   (other.object->origin < to && other.object->origin + other.object->size > from);
        });
    }

    void planReadOnly(bool alone) {
        std::string_view reason;
        if (!alone)
            reason = othersAreWriting;
        else if (!compare(m_contents, m_object.origin, std::min(m_object.size, readOnlyBytes)))
            reason = budgetSpent;
        else if (m_object.size > readOnlyBytes)
            reason = "only its first 64 MiB are.";
        if (!reason.empty())
            ThreadLog::current().reportGap(GapKind::ReadOnlyNotCompared, reason);
    }

    void noteUnguarded() {
        if (m_history->saidUnguarded.exchange(true))
            return;
        ThreadLog::current().reportGap(
            GapKind::MemoryNotGuarded,
            m_root->hostPointer != 0
                ? "memory of CL_MEM_USE_HOST_PTR cannot be padded. Use CL_MEM_COPY_HOST_PTR in a run that is "
                  "to be checked."
                : "memory that is shared with another API, comes from an extension or is as large as the "
                  "device allows cannot be padded. Use a plain buffer in a run that is to be checked.");
    }

    Word rearBytesToCheck() const {
        const Word far = std::min(m_guards.rear, largestGuardCheck);
        return m_earlierLaunches == 0 && hasRoomFor(far) ? far : std::min(far, laterCheckBytes);
    }

    /// A guard that an earlier launch has armed tells whether this one changed it, but not whether it wrote
    /// the same wrong values again. So the first few launches of each kind arm their own.
    void guard(Zone& zone, Storage where, Word size) {
        const Arming* earlier = zone.arming.get();
        const bool isArmed = earlier && m_inOrderQueue &&
                             (earlier->queue == m_inOrderQueue || m_mayChangeQueue) &&
                             earlier->size >= size && !earlier->spoilt && !m_armsAfresh;
        const std::string_view pattern = patternFor(m_root->handle, size);
        if (!hasRoomFor(size) || (!isArmed && !m_side.write(where, pattern))) {
            m_skipped = budgetSpent;
            zone.arming = nullptr;
            return;
        }
        if (!isArmed) {
            zone.arming = std::make_shared<Arming>(m_inOrderQueue, std::min(size, laterCheckBytes));
            zone.isArmedByThisLaunch = true;
        }
        zone.pattern = pattern;
        zone.patternShift = patternShiftFor(m_root->handle);
        zone.where = where;
        zone.size = size;
    }

    bool compare(Zone& zone, Word from, Word size) {
        if (!hasRoomFor(2 * size))
            return false;
        zone.where = m_root->storage() + from;
        zone.copy = m_side.read(zone.where, size, m_root->hostMayRead());
        zone.size = zone.copy->size();
        return true;
    }

    /// What the launch did to a zone, and not what another command may have.
    std::optional<Damage> damageOf(const Zone& zone) const {
        const std::optional<Damage> damage = zone.scanned.sheet ? scannedDamage(zone) : zone.damage();
        if (!damage || !zone.copy)
            return damage;
        const std::lock_guard lock(registry().mutex);
        const bool hostReaches = m_root->hostPointer != 0 || m_root->kind == ObjectKind::Svm;
        const bool undisturbed =
            m_root->writers.epoch == m_epoch && (!hostReaches || sharedMemoryEpoch() == m_hostEpoch);
        return undisturbed ? damage : std::nullopt;
    }

    SideCommands& m_side;
    const Checked m_argument;
    const Tracked& m_object;
    const TrackedPointer m_root;
    const GuardSizes m_guards;
    const std::shared_ptr<GuardHistory> m_history;
    const unsigned m_hostEpoch = sharedMemoryEpoch();
    unsigned m_epoch = 0;
    unsigned m_earlierLaunches = 0;
    bool m_armsAfresh = false;
    bool m_scans = false;
    bool m_mayChangeQueue = false;
    cl_command_queue m_inOrderQueue = nullptr;
    Zone m_contents, m_front, m_rear;
    std::string_view m_skipped;
};

} // namespace

void proceedWithLaunchChecks(Invocation& call) {
    PendingCommand& command = *call.tracked->command;
    const api::CommandKind kind = call.signature().effect.command;
    if (kind == api::CommandKind::NativeKernel || kind == api::CommandKind::Migrate)
        return proceedUnchecked(call);
    std::vector<Checked> arguments;
    for (const Launch& launch : command.work.launches)
        for (Word i = 0; i < launch.arguments.size(); ++i)
            if (const KernelArgument& argument = launch.arguments[i]; argument.object && argument.writable)
                arguments.push_back({argument, launch.shape, launch.step, i, launch.kernel->kernel.get()});
    SideCommands* side = arguments.empty() ? nullptr : command.addSideCommands(call);
    if (!side)
        return call.proceed();

    const TrackedPointer& context = command.work.launches.front().kernel->context;
    std::shared_ptr<GuardScanner> scanner =
        context && command.sheets() && command.sheets()->isGpu && !settings.checkKernels
            ? context->parts.made<GuardScanner>(fromWord<cl_context>(context->handle))
            : nullptr;
    if (scanner && !scanner->isReadyOn(command.sheets()->device))
        scanner = nullptr;
    const auto checks = std::make_shared<std::list<ArgumentCheck>>();
    std::string_view skipped;
    for (const Checked& argument : arguments) {
        const bool isFirstUse =
            &*std::ranges::find(arguments, argument.object, &Checked::object) == &argument;
        if (!isFirstUse ||
            (argument.object->kind != ObjectKind::Buffer && argument.object->kind != ObjectKind::Svm))
            continue;
        checks->emplace_back(*side, argument).plan(command, arguments, scanner != nullptr);
        skipped = std::max(skipped, checks->back().skipped());
    }
    side->afterLaunch([&] {
        std::vector<Zone*> guards;
        for (ArgumentCheck& check : *checks)
            check.offerGuards(guards);
        if (!guards.empty())
            scanner->scan(*side, guards);
        std::ranges::for_each(*checks, &ArgumentCheck::readAfterLaunch);
    });
    side->conclude([checks] { std::ranges::for_each(*checks, &ArgumentCheck::conclude); });
    side->proceed(call);
    if (!skipped.empty() && call.succeeded())
        ThreadLog::current().reportGap(GapKind::LaunchNotGuarded, skipped);
}

void proceedUnchecked(Invocation& call) {
    call.proceed();
    for (const TrackedPointer& object : call.tracked->command->work.written)
        if (const auto history = object->root().parts.find<GuardHistory>()) {
            const std::lock_guard lock(history->mutex);
            history->front = history->rear = nullptr;
            history->holdsPattern = false;
        }
}

} // namespace clscope::capture
