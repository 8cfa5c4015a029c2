#include "core/capture/recording/stage.h"

#include "core/capture/chain.h"
#include "core/capture/recording/call_records.h"
#include "core/capture/recording/callbacks.h"
#include "core/capture/recording/device_timing.h"
#include "core/capture/recording/extensions.h"
#include "core/capture/recording/facts.h"
#include "core/capture/stacks/stack_table.h"
#include "core/capture/watcher.h"

namespace clscope::capture {
namespace {

std::atomic<std::uint32_t> kernelReleases;

/// A value too small to be a handle or a struct needs none, on a kernel that this thread has used since any
/// kernel was last released.
[[gnu::always_inline]] inline bool argumentWantsStack(ThreadLog& log, Word handle, Word size) {
    if (settings.stacks != session::Stacks::Default)
        return settings.stacks == session::Stacks::All;
    const std::pair kernel{handle, kernelReleases.load(std::memory_order_relaxed)};
    return std::exchange(log.lastKernelSet, kernel) != kernel || size >= sizeof(cl_mem);
}

/// Any call that names an object may turn out to be a use after its release, and then needs a source line. So
/// by default only calls that can't be are spared: queries of platforms and devices, and most plain values.
[[gnu::always_inline]] inline bool wantsStack(const Invocation& call, ThreadLog& log) {
    if (call.function == Function::clSetKernelArg)
        return argumentWantsStack(log, call.number(Meaning::Kernel), call.number(Meaning::ArgumentSize));
    if (settings.stacks != session::Stacks::Default)
        return settings.stacks == session::Stacks::All;
    return call.function != Function::clGetDeviceInfo && call.function != Function::clGetPlatformInfo;
}

/// How many calls this one stands for when the layer's own work is timed, or zero. The first calls, which
/// meet new stacks, are all timed. After them a prime keeps the sample out of step with any loop.
std::uint32_t costWeightOf(std::uint32_t call) {
    constexpr std::uint32_t firstCalls = 2048, oneIn = 251;
    return call <= firstCalls ? 1 : call % oneIn == 0 ? oneIn : 0;
}

/// The records of one call: its entry at once, and its return when told.
class CallRecords {
public:
    [[gnu::always_inline]] CallRecords(Invocation& call, ThreadLog& log)
        : m_call(call), m_log(log), m_outer(std::exchange(log.inProgress, &call.signature())) {
        if (!log.recording()) [[unlikely]]
            shared->droppedCalls.fetch_add(1, std::memory_order_relaxed);
        const std::uint32_t weight = costWeightOf(++log.calls);
        const std::uint64_t began = weight != 0 ? ThreadLog::now() : 0;
        m_stack = wantsStack(call, log) ? log.stacks().take(log, call.entryFrame) : 0;
        putEntry(log, call);
        const std::uint64_t entered = log.publish(session::Kind::Enter, function(), m_stack);

        // A sample that was interrupted would count hundreds of times over. The return's side is not timed:
        // in a steady loop it costs about as much as the entry's.
        constexpr std::uint64_t interrupted = 100'000;
        if (weight == 1 || (weight != 0 && entered - began < interrupted)) [[unlikely]]
            log.addOverhead((entered - began) * (weight == 1 ? 1 : 2 * weight));
    }
    CallRecords(const CallRecords&) = delete;
    CallRecords& operator=(const CallRecords&) = delete;
    ~CallRecords() { m_log.inProgress = m_outer; }

    [[gnu::always_inline]] void recordReturn(bool timed = false, bool isSuspect = false) {
        const bool lateStack =
            (isSuspect || !m_call.succeeded()) && m_stack == 0 && settings.stacks != session::Stacks::Off;
        const std::uint32_t stack = lateStack ? m_log.stacks().take(m_log) : 0;
        // Missing words read as zeros, so a plain success needs none.
        if (!m_call.succeeded() || m_call.result != 0 || timed || m_call.signature().hasOutputs)
            putReturn(m_log, m_call, timed);
        m_log.publish(session::Kind::Return, function(), stack);
        reportStall(m_log);
    }

private:
    std::uint16_t function() const { return static_cast<std::uint16_t>(m_call.function); }

    Invocation& m_call;
    ThreadLog& m_log;
    const api::Signature* m_outer;
    std::uint32_t m_stack = 0;
};

/// The loader may answer a lookup by name with its own function, and that leads into the layer a second time.
template <void (*record)(Invocation&, ThreadLog&)>
void once(Invocation& call) {
    ThreadLog& log = ThreadLog::current();
    if (log.inProgress == &call.signature()) [[unlikely]]
        call.callTarget();
    else
        record(call, log);
}

void passOn(Invocation& call) {
    call.proceed();
}

template <Handler step>
void recordCall(Invocation& call, ThreadLog& log) {
    CallRecords records(call, log);
    step(call);
    records.recordReturn();
}

template <Handler step>
constexpr Handler recordedWith = once<recordCall<step>>;

/// An answer of four bytes leaves half of an eight-byte variable as it was.
template <Handler step>
void recordQuery(Invocation& call, ThreadLog& log) {
    CallRecords records(call, log);
    const auto* variable = call.get<const char*>(Meaning::Answer);
    const bool isOfEight = variable && call.number(Meaning::Room) == sizeof(Word);
    std::size_t own = 0;
    Word filled = 0, value = 0;
    {
        const Substitution asked(call, Meaning::ReturnedSize, &own,
                                 isOfEight && call.number(Meaning::ReturnedSize) == 0);
        step(call);
        filled = isOfEight && call.succeeded() ? call.storedNumber(Meaning::ReturnedSize) : 0;
    }
    // Three letters and their end are no number.
    const auto isLetter = [](char byte) { return byte >= ' '; };
    if (filled == sizeof(cl_uint) && !(variable[3] == '\0' && std::all_of(variable, variable + 3, isLetter)))
        std::memcpy(&value, variable, sizeof value);
    const bool isPart = value >> 32 != 0;
    records.recordReturn(false, isPart);
    if (isPart) [[unlikely]]
        log.record(session::PartAnswer{value});
}

void recordCommand(Invocation& call, ThreadLog& log) {
    CallRecords records(call, log);
    std::optional<HostWait> wait;
    if (call.blocks())
        wait.emplace();
    TimedCommand command(call, log);
    if (call.has(Meaning::Callback)) [[unlikely]]
        proceedWithCallback(call);
    else
        call.proceed();
    records.recordReturn(command.accept());
    command.watch();
    if (wait)
        pollAfterWait(call);
}

void recordWait(Invocation& call, ThreadLog& log) {
    CallRecords records(call, log);
    const HostWait wait;
    proceedOnCurrentQueue(call);
    records.recordReturn();
    pollAfterWait(call);
}

/// For calls that create, find or build.
void recordWithFacts(Invocation& call, ThreadLog& log) {
    CallRecords records(call, log);
    // How many handles came back is known only from the count, so it is asked for when the program doesn't.
    cl_uint count = 0;
    const Substitution counted(call, Meaning::ReturnedSize, &count,
                               call.number(Meaning::Found) != 0 && call.number(Meaning::ReturnedSize) == 0);
    const FactsToCome facts(call);
    const ObjectKind kind = call.signature().effect.kind;
    if (kind == ObjectKind::Event || kind == ObjectKind::CommandBuffer || kind == ObjectKind::Semaphore)
        giveUpStandIns();
    if (call.has(Meaning::Callback))
        proceedWithCallback(call);
    else
        call.proceed();
    records.recordReturn();
    facts.record();
}

void recordCallback(Invocation& call) {
    struct Scope {
        ThreadLog& log = ThreadLog::current();
        const api::Signature* outer = std::exchange(log.inProgress, nullptr);
        const int depth = log.callbackDepth++;
        ~Scope() {
            log.inProgress = outer;
            log.callbackDepth = depth;
        }
    } scope;
    const auto function = static_cast<std::uint16_t>(call.function);
    putEntry(scope.log, call);
    scope.log.publish(session::Kind::Enter, function);
    call.proceed();
    scope.log.publish(session::Kind::Return, function);
}

void releaseKernel(Invocation& call) {
    kernelReleases.fetch_add(1, std::memory_order_relaxed);
    call.proceed();
}

/// For calls that would notice the events that the layer holds, which keep their queue and context.
void letGoOfEventsFirst(Invocation& call) {
    if (call.role() == Role::Release || call.asks(CL_CONTEXT_REFERENCE_COUNT) ||
        call.asks(CL_QUEUE_REFERENCE_COUNT))
        pollEvents();
    call.proceed();
    hideStandInFromQueue(call);
}

void passOnPastStandIns(Invocation& call) {
    giveUpStandIns();
    call.proceed();
}

std::uint32_t stackOrNone(ThreadLog& log, const void* entryFrame) noexcept {
    try {
        return log.stacks().take(log, entryFrame);
    } catch (const std::exception& failure) {
        ThreadLog::reportFailure(failure);
        return 0;
    }
}

using SetKernelArg = decltype(driver.clSetKernelArg);
SetKernelArg fullSetKernelArg = nullptr;

cl_int setKernelArg(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    ThreadLog* const log = ThreadLog::ifAttached();
    if ((size != sizeof(cl_int) && size != sizeof(cl_mem)) || !value || !log ||
        costWeightOf(log->calls + 1) != 0 || !log->recording() || log->inProgress)
        return fullSetKernelArg(kernel, index, size, value);
    std::uint32_t stack = 0;
    const void* frame = __builtin_dwarf_cfa();
    if (argumentWantsStack(*log, toWord(kernel), size))
        stack = stackOrNone(*log, frame);
    ++log->calls;
    constexpr auto function = static_cast<std::uint16_t>(Function::clSetKernelArg);
    log->putFirst(toWord(kernel), index, size);
    log->putBlob(value, size);
    log->publish(session::Kind::Enter, function, stack);
    const cl_int status = driver.clSetKernelArg(kernel, index, size, value);
    if (status != CL_SUCCESS) [[unlikely]] {
        stack = stack == 0 && settings.stacks != session::Stacks::Off ? stackOrNone(*log, frame) : 0;
        log->put(toWord(status));
    }
    log->publish(session::Kind::Return, function, status == CL_SUCCESS ? 0 : stack);
    return status;
}

} // namespace

Handler recordingStage(Function function) {
    const api::Signature& signature = api::signature(function);
    switch (function) {
    case Function::clGetExtensionFunctionAddress:
    case Function::clGetExtensionFunctionAddressForPlatform: return recordedWith<findExtension>;
    case Function::clGetEventInfo: return once<recordQuery<queryEvent>>;
    case Function::clSetUserEventStatus: return recordedWith<setUserEventStatus>;
    case Function::clReleaseKernel: return recordedWith<releaseKernel>;
    case Function::clReleaseProgram: return recordedWith<releaseProgram>;
    case Function::clFlush: return recordedWith<proceedOnCurrentQueue>;
    case Function::clRetainCommandQueue: return recordedWith<retainQueue>;
    case Function::clReleaseCommandQueue: return recordedWith<releaseQueue>;
    case Function::clSetCommandQueueProperty:
    case Function::untracedExtension: return recordedWith<passOnPastStandIns>;
    case Function::clReleaseContext: return recordedWith<letGoOfEventsFirst>;
    case Function::clGetCommandQueueInfo:
    case Function::clGetContextInfo: return once<recordQuery<letGoOfEventsFirst>>;
    default: break;
    }
    switch (signature.effect.role) {
    case Role::Enqueue: return once<recordCommand>;
    case Role::Wait: return once<recordWait>;
    case Role::Callback: return recordCallback;
    case Role::Create:
    case Role::Build: return once<recordWithFacts>;
    default:
        if (signature.has(Meaning::Found))
            return once<recordWithFacts>;
        if (signature.has(Meaning::Answer))
            return once<recordQuery<passOn>>;
        return signature.has(Meaning::Callback) ? recordedWith<proceedWithCallback> : recordedWith<passOn>;
    }
}

Word withShortcutForPlainValues(Word entryPoint) {
    if (entryPoint == 0 || fullSetKernelArg || !isOnlyRecorded(Function::clSetKernelArg))
        return entryPoint;
    fullSetKernelArg = fromWord<SetKernelArg>(entryPoint);
    return toWord(setKernelArg);
}

} // namespace clscope::capture
