#include "core/capture/trace.h"

#include "core/capture/builds.h"
#include "core/capture/call_records.h"
#include "core/capture/callbacks.h"
#include "core/capture/device_timing.h"
#include "core/capture/entry_point.h"
#include "core/capture/extensions.h"
#include "core/capture/facts.h"
#include "core/capture/queues.h"
#include "core/capture/sanitizer/sanitizer.h"
#include "core/capture/stacks/stack_table.h"

namespace clscope::capture {
namespace {

using api::Role;

std::atomic<std::uint32_t> kernelReleases;

/// Any call that names an object may turn out to be a use after its release, and then needs a source line. So
/// by default only calls that can't be are spared: queries of platforms and devices, and setting a plain
/// value on a kernel that this thread has used since any kernel was last released.
bool wantsStack(const Invocation& call, ThreadLog& log) {
    if (settings.stacks != session::Stacks::Default)
        return settings.stacks == session::Stacks::All;
    if (call.function == Function::clSetKernelArg && call.arguments[2] != sizeof(cl_mem)) {
        const std::pair kernel{call.arguments[0], kernelReleases.load(std::memory_order_relaxed)};
        return std::exchange(log.vouchedKernel, kernel) != kernel;
    }
    return call.function != Function::clGetDeviceInfo && call.function != Function::clGetPlatformInfo;
}

/// Makes a call that is not a command, with what the layer adds to it or hides from it.
void adjustAndProceed(Invocation& call) {
    switch (call.function) {
    case Function::clCreateCommandQueue:
    case Function::clCreateCommandQueueWithProperties:
    case Function::clCreateCommandQueueWithPropertiesKHR: return createQueue(call);
    case Function::clGetCommandQueueInfo: return queryQueue(call);
    case Function::clSetCommandQueueProperty: return changeQueue(call);
    case Function::clGetEventProfilingInfo: return queryProfiling(call);
    case Function::clGetEventInfo: return queryEvent(call);
    case Function::clBuildProgram:
    case Function::clCompileProgram:
    case Function::clLinkProgram: return build(call);
    case Function::clGetProgramBuildInfo: return queryBuild(call);
    case Function::clGetKernelArgInfo: return queryKernelArgument(call);
    case Function::clCreateContext:
    case Function::clCreateContextFromType: return createContext(call);
    case Function::clSetEventCallback:
    case Function::clSetMemObjectDestructorCallback:
    case Function::clSetContextDestructorCallback:
    case Function::clSetProgramReleaseCallback: return setCallback(call);
    case Function::clGetExtensionFunctionAddress:
    case Function::clGetExtensionFunctionAddressForPlatform: return findExtension(call);
    case Function::clReleaseKernel: kernelReleases.fetch_add(1, std::memory_order_relaxed); break;
    case Function::clReleaseCommandQueue:
    case Function::clReleaseContext:
    case Function::clGetContextInfo: pollCommands(); break; // Events held for timing would keep these alive.
    default: break;
    }
    proceed(call);
}

std::size_t handleListOf(const Invocation& call) {
    const bool lists =
        call.function == Function::clGetPlatformIDs || call.function == Function::clGetDeviceIDs ||
        call.function == Function::clCreateSubDevices || call.function == Function::clCreateKernelsInProgram;
    return lists ? call.signature.count - 2 : api::Signature::absent;
}

/// How many calls this one stands for when the layer's own work is timed, or zero. The first calls, which
/// meet new stacks, are all timed. After them a prime keeps the sample out of step with any loop.
std::uint32_t costWeightOf(std::uint32_t call) {
    constexpr std::uint32_t firstCalls = 2048, oneIn = 251;
    return call <= firstCalls ? 1 : call % oneIn == 0 ? oneIn : 0;
}

[[gnu::always_inline]] inline void recordReturn(ThreadLog& log, const Invocation& call, bool hasStack,
                                                bool timed) {
    const bool lateStack = !call.succeeded() && !hasStack && settings.stacks != session::Stacks::Off;
    const std::uint32_t stack = lateStack ? log.stacks().take(log) : 0;
    if (!call.succeeded() || call.result != 0 || timed ||
        call.signature.hasOutputs) // Or it would all be zeros.
        putReturn(log, call, timed);
    log.publish(session::Kind::Return, static_cast<std::uint8_t>(call.function), stack);
}

} // namespace

void proceed(Invocation& call) {
    if (sanitizer::active()) [[unlikely]]
        sanitizer::proceed(call);
    else
        call.callDriver();
}

void trace(Invocation& call) {
    ThreadLog& log = ThreadLog::current();
    if (!log.recording()) [[unlikely]]
        shared->droppedCalls.fetch_add(1, std::memory_order_relaxed);
    const std::uint32_t costWeight = costWeightOf(++log.calls);
    const std::uint64_t began = costWeight != 0 ? ThreadLog::now() : 0;

    const std::uint32_t stack = wantsStack(call, log) ? log.stacks().take(log) : 0;
    putEntry(log, call);
    const std::uint64_t entered =
        log.publish(session::Kind::Enter, static_cast<std::uint8_t>(call.function), stack);

    const HostWait wait(call.blocks());
    if (call.role() == Role::Enqueue) {
        TimedCommand command(call, log);
        const bool traceFree = call.function == Function::clEnqueueSVMFree;
        traceFree ? enqueueSvmFree(call) : proceed(call);
        recordReturn(log, call, stack != 0, command.accept());
        command.watch();
    } else {
        // How many handles came back is known only from the count, so it is asked for when the program
        // doesn't.
        cl_uint count = 0;
        if (const std::size_t list = handleListOf(call); call.get(list) != 0 && call.get(list + 1) == 0)
            call.set(list + 1, &count);
        adjustAndProceed(call);
        recordReturn(log, call, stack != 0, false);
        if (call.role() == Role::Create || call.role() == Role::Build)
            recordFacts(call);
    }
    reportStall(log);

    // A sample that was interrupted would count hundreds of times over. The return's side is not timed: in a
    // steady loop it costs about as much as the entry's.
    constexpr std::uint64_t interrupted = 100'000;
    if (costWeight == 1 || (costWeight != 0 && entered - began < interrupted)) [[unlikely]]
        log.addOverhead((entered - began) * (costWeight == 1 ? 1 : 2 * costWeight));
}

cl_int traceSetKernelArg(cl_kernel kernel, cl_uint index, std::size_t size, const void* value) {
    ThreadLog& log = ThreadLog::current();
    const std::pair seen{toWord(kernel), kernelReleases.load(std::memory_order_relaxed)};
    if (size != sizeof(cl_int) || log.vouchedKernel != seen || costWeightOf(log.calls + 1) != 0 ||
        sanitizer::active() || !log.recording())
        return EntryPoint<decltype(driver.clSetKernelArg)>::enter(
            Function::clSetKernelArg, driver.clSetKernelArg, kernel, index, size, value);
    ++log.calls;
    constexpr auto function = static_cast<std::uint8_t>(Function::clSetKernelArg);
    log.put(toWord(kernel));
    log.put(index);
    log.put(size);
    log.putBlob(value, sizeof(cl_int));
    log.publish(session::Kind::Enter, function);
    const cl_int status = driver.clSetKernelArg(kernel, index, size, value);
    const std::uint32_t stack = status != CL_SUCCESS ? log.stacks().take(log) : 0;
    if (status != CL_SUCCESS)
        log.put(toWord(status));
    log.publish(session::Kind::Return, function, stack);
    return status;
}

} // namespace clscope::capture
