#include "core/capture/sanitizer/host_memory.h"

#include "core/capture/command_list.h"
#include "core/capture/process_state.h"
#include "core/capture/sanitizer/host_regions.h"
#include "core/capture/sanitizer/host_view.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/pending_commands.h"
#include "core/capture/tracking/registry.h"

namespace clscope::capture {
namespace {

using api::CommandKind;
using api::Region;

constexpr std::size_t mostWatched = 1024;

/// A write or a launch that the program can't know to be over.
struct WatchedWrite {
    std::weak_ptr<_cl_event> event; ///< Gone once the command has been seen to be over.
    Region source;
    Word token = 0;
    Word sequence = 0;
    Word hash = 0;
    session::Violation ofLaunch; ///< What to report for a launch. It has no token for a write.
    std::weak_ptr<Tracked> kernel;
    std::atomic<Word> checkedIn = 0;
};
using WritePointer = std::shared_ptr<WatchedWrite>;

/// The arguments through which a kernel may itself have changed host memory, as bits. Those are not watched
/// again.
struct ChangingArguments {
    std::atomic<Word> bits = 0;
};

struct HostTransfers {
    std::mutex mutex;
    ByAddress<WritePointer> writes;
    ByAddress<bool> filling; ///< What pending commands may change, which is none of the program's doing.
    std::atomic<Word> checks = 0;

    std::vector<WritePointer> snapshot() {
        std::vector<WritePointer> all;
        const std::lock_guard lock(mutex);
        for (const auto& [start, entry] : writes.entries)
            all.push_back(entry.value);
        return all;
    }

    /// False when another thread has done so, having learnt that the write is over.
    bool forget(const WritePointer& write) {
        const std::lock_guard lock(mutex);
        const auto [first, end] = writes.entries.equal_range(write->source.offset);
        const auto found =
            std::find_if(first, end, [&](const auto& entry) { return entry.second.value == write; });
        if (found == end)
            return false;
        writes.entries.erase(found);
        return true;
    }
};

void checkWrite(const WritePointer& write, Word check) {
    using Kind = session::ViolationKind;
    write->checkedIn = check;
    const std::optional<Word> hash = hashOf(write->source);
    if (hash == write->hash || !processState<HostTransfers>().forget(write))
        return;
    if (write->ofLaunch.token == 0)
        return ThreadLog::current().record(
            session::Violation{hash ? Kind::HostMemoryChanged : Kind::HostMemoryUnmapped, write->token});
    session::Violation violation = write->ofLaunch;
    violation.kind = hash ? violation.kind : Kind::ChangedDuringLaunch;
    if (const TrackedPointer kernel = write->kernel.lock();
        kernel && violation.kind == Kind::ChangedIfNotByLaunch)
        kernel->parts.made<ChangingArguments>()->bits |= Word{1} << violation.argument % 64;
    ThreadLog::current().record(violation);
}

void watchSource(const Invocation& call, const Region& source) {
    auto& transfers = processState<HostTransfers>();
    PendingCommand& command = *call.tracked->command;
    if (source.bytes() == 0 || registry().isDeviceVisible(source.offset, source.end() - source.offset))
        return;
    std::unique_lock lock(transfers.mutex);
    if (transfers.filling.find(source) != transfers.filling.entries.end())
        return;
    const bool full = transfers.writes.entries.size() >= mostWatched;
    lock.unlock();
    if (full)
        return ThreadLog::current().reportGap(session::GapKind::HostMemoryNotWatched);
    if (const std::optional<Word> hash = hashOf(source)) {
        auto write = std::make_shared<WatchedWrite>(command.event(call), source, command.token,
                                                    command.sequence, *hash);
        lock.lock();
        transfers.writes.add(source, std::move(write));
    }
}

void watchTarget(PendingCommand& command, const Region& target) {
    auto& transfers = processState<HostTransfers>();
    const std::lock_guard lock(transfers.mutex);
    for (auto write = transfers.writes.find(target); write != transfers.writes.entries.end();
         write = transfers.writes.find(target))
        transfers.writes.entries.erase(write);
    command.whenOver([&transfers, entry = transfers.filling.add(target, true)] {
        const std::lock_guard whenOver(transfers.mutex);
        transfers.filling.entries.erase(entry);
    });
}

/// Empty unless it has CL_MEM_USE_HOST_PTR.
Region hostMemoryOf(const TrackedPointer& object) {
    if (!object || !api::isMemory(object->kind) || object->root().hostPointer == 0)
        return {};
    if (object->kind == ObjectKind::Buffer)
        return {object->root().hostPointer + object->origin, object->size};
    const auto view = object->parent ? nullptr : object->parts.find<HostView>();
    return view ? view->memory() : hostMemoryOf(object->parent);
}

bool overlap(const Region& one, const Region& other) {
    return one.bytes() != 0 && other.bytes() != 0 && one.offset < other.end() && other.offset < one.end();
}

/// Null unless nothing but the host, or this very argument, can change its memory.
WritePointer watchOf(const Invocation& call, const Launch& launch, std::size_t index) {
    auto& transfers = processState<HostTransfers>();
    PendingCommand& command = *call.tracked->command;
    const KernelArgument& argument = launch.arguments[index];
    const Region memory = hostMemoryOf(argument.object);
    if (memory.bytes() == 0 || registry().find(memory.offset, ObjectKind::Svm) ||
        registry().untraced().enqueues())
        return nullptr;
    if (const std::lock_guard lock(registry().mutex); argument.object->root().mappings > 0)
        return nullptr;
    const auto changing = launch.kernel->parts.find<ChangingArguments>();
    if (argument.writable &&
        ((argument.object->flags & CL_MEM_WRITE_ONLY) || (changing && changing->bits >> index % 64 & 1)))
        return nullptr;
    for (const KernelArgument& other : launch.arguments)
        if (&other != &argument && other.writable && overlap(memory, hostMemoryOf(other.object)))
            return nullptr;

    std::unique_lock lock(transfers.mutex);
    if (transfers.filling.find(memory) != transfers.filling.entries.end())
        return nullptr;
    // In a loop of launches that only read, one hash serves them all, until the last is over.
    WritePointer earlier;
    if (const auto found = transfers.writes.find(memory); found != transfers.writes.entries.end() &&
                                                          found->second.value->source == memory &&
                                                          found->second.value->ofLaunch.token != 0) {
        if (found->second.value->ofLaunch.kind == session::ViolationKind::ChangedDuringLaunch)
            earlier = found->second.value;
        transfers.writes.entries.erase(found);
    }
    const bool full = transfers.writes.entries.size() >= mostWatched;
    lock.unlock();
    if (full) {
        ThreadLog::current().reportGap(session::GapKind::HostMemoryNotWatched);
        return nullptr;
    }
    using Kind = session::ViolationKind;
    const std::optional<Word> hash = earlier                             ? earlier->hash
                                     : HostView::affords(memory.bytes()) ? hashOf(memory)
                                                                         : std::nullopt;
    const session::Violation violation{.kind = argument.writable ? Kind::ChangedIfNotByLaunch
                                                                 : Kind::ChangedDuringLaunch,
                                       .token = command.token,
                                       .argument = index};
    return hash ? std::make_shared<WatchedWrite>(
                      command.event(call), memory, command.token, command.sequence, *hash,
                      earlier && !argument.writable ? earlier->ofLaunch : violation, launch.kernel)
                : nullptr;
}

void watchHostPointers(const Invocation& call) {
    PendingCommand& command = *call.tracked->command;
    if (call.signature().effect.command != CommandKind::Kernel || command.work.launches.empty()) {
        // A driver may bring the host's copy up to date for any transfer, also one that only reads.
        for (const TrackedPointer& object : command.work.used)
            if (const Region memory = hostMemoryOf(object); memory.bytes() != 0)
                watchTarget(command, memory);
        return;
    }
    const Launch& launch = command.work.launches.front();
    std::vector<WritePointer> watches;
    for (std::size_t i = 0; i < launch.arguments.size(); ++i)
        if (WritePointer watch = watchOf(call, launch, i))
            watches.push_back(std::move(watch));
    for (const KernelArgument& argument : launch.arguments)
        if (const Region memory = argument.writable ? hostMemoryOf(argument.object) : Region();
            memory.bytes() != 0)
            watchTarget(command, memory);
    auto& transfers = processState<HostTransfers>();
    const std::lock_guard lock(transfers.mutex);
    for (const WritePointer& watch : watches)
        transfers.writes.add(watch->source, watch);
}

} // namespace

/// A source is checked before the first such call, since the driver may be about to crash on it, and once
/// more when its write is seen to be over.
HostMemoryWatch::HostMemoryWatch(Invocation& call) : m_call(call) {
    auto& transfers = processState<HostTransfers>();
    if (!mayRevealAnEnd(call) || ThreadLog::current().callbackDepth > 0)
        return;
    m_check = ++transfers.checks;
    for (const WritePointer& write : transfers.snapshot())
        if (write->checkedIn == 0)
            checkWrite(write, m_check);
}

HostMemoryWatch::~HostMemoryWatch() {
    auto& transfers = processState<HostTransfers>();
    try {
        if (m_call.tracked->command && m_call.tracked->command->event(m_call))
            watchTransfer();
        if (m_check == 0 && mayRevealAnEnd(m_call))
            forgetWritesKnownIn(m_call);
        for (const WritePointer& write : m_check != 0 ? transfers.snapshot() : std::vector<WritePointer>()) {
            if (const SharedEvent event = write->event.lock(); event && stateOf(event.get()) > CL_COMPLETE)
                continue;
            if (write->checkedIn != m_check)
                checkWrite(write, m_check);
            transfers.forget(write);
        }
    } catch (const std::exception& failure) {
        ThreadLog::reportFailure(failure);
    }
}

void HostMemoryWatch::watchTransfer() {
    const Invocation& call = m_call;
    PendingCommand& command = *call.tracked->command;
    if (isHostEnd(call, api::sourceEnd) && !call.blocks() && !call.has(Meaning::MapFlags))
        watchSource(call, hostRegionOf(call, api::sourceEnd));
    if (isHostEnd(call, api::targetEnd))
        watchTarget(command, hostRegionOf(call, api::targetEnd));

    watchHostPointers(call);

    // These may change any host memory.
    const CommandKind kind = call.signature().effect.command;
    if (kind == CommandKind::NativeKernel || kind == CommandKind::CommandBuffer)
        watchTarget(command, {1, ~Word{0} - 1});
    if (const Word pointer = kind == CommandKind::Map ? call.result : call.number(Meaning::MappedPointer))
        for (const TrackedPointer& mapped : command.work.written)
            watchTarget(command, {pointer, mapped->size});
}

/// The driver may hold its locks in a callback, and can't be asked what has ended. So all that the event's
/// command can have waited for counts as over.
void forgetWritesKnownIn(const Invocation& callback) {
    if (callback.function == Function::buildCallback || callback.function == Function::contextErrorCallback)
        return;
    const TrackedPointer& event = callback.tracked->subject;
    const bool ofCommand = callback.function == Function::eventCallback && event && event->sequence != 0 &&
                           callback.get<cl_int>(Meaning::ExecutionStatus) <= CL_COMPLETE;
    auto& transfers = processState<HostTransfers>();
    const std::lock_guard lock(transfers.mutex);
    std::erase_if(transfers.writes.entries, [&](const auto& entry) {
        return !ofCommand || entry.second.value->sequence <= event->sequence;
    });
}

} // namespace clscope::capture
