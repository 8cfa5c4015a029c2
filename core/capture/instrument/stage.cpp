#include "core/capture/chain.h"
#include "core/capture/instrument/command_buffers.h"
#include "core/capture/instrument/counted_launches.h"
#include "core/capture/instrument/host_reads.h"
#include "core/capture/instrument/instrumented.h"
#include "core/capture/instrument/kernel_arguments.h"
#include "core/capture/instrument/launches.h"
#include "core/capture/thread_log.h"
#include "core/capture/tracking/pending_commands.h"

namespace clscope::capture {
namespace {

void startWrittenMap(Invocation& call) {
    const TrackedPointer object = call.tracked->subject;
    if (object->kind == ObjectKind::Buffer && !object->parent && !(object->flags & CL_MEM_COPY_HOST_PTR) &&
        !api::creationOf(call).reachedUnseen)
        object->parts.made<WrittenMap>(object->size);
    // What a kernel writes through an image over a buffer is not followed.
    if (const auto map = object->kind == ObjectKind::Image ? writtenMapOf(object) : nullptr)
        map->addAll();
    call.proceed();
}

void countQueue(Invocation& call) {
    call.proceed();
    WrittenMap::countQueues(call.succeeded() ? 1 : 0);
}

/// The bytes of a buffer that a command other than a launch may write.
api::Region writtenRegion(const Invocation& call, const Tracked& buffer) {
    const api::Signature& signature = call.signature();
    if (signature.effect.command == api::CommandKind::Map &&
        !(call.number(Meaning::MapFlags) & ~Word{CL_MAP_READ}) && call.number(Meaning::MapFlags) != 0)
        return {};
    if (signature.effect.command == api::CommandKind::Unmap ||
        signature.effect.command == api::CommandKind::Migrate)
        return {};
    if (call.number(Meaning::Target) != buffer.handle || signature[Meaning::Source].kind == ObjectKind::Image)
        return {0, buffer.size};
    return api::regionOf(call, api::targetEnd, [](Meaning) { return api::ImageShape(); });
}

void leaveOutCommandBuffer(Invocation& call) {
    call.proceed();
    for (const Launch& launch : call.tracked->command->work.launches)
        if (call.succeeded())
            ThreadLog::current().reportGap(session::GapKind::KernelNotProfiled,
                                           "'" + launch.kernel->kernel->name +
                                               "', because it is in a command buffer");
}

/// A write that is refused counts too, so that its error is not followed by warnings.
void noteWrites(Invocation& call) {
    const Work& work = call.tracked->command->work;
    for (const TrackedPointer& object : work.transferTargets) {
        if (const auto map = writtenMapOf(object)) {
            const api::Region region = writtenRegion(call, *object);
            if (region.bytes() != 0)
                map->add(object->origin + region.offset, region.end() - region.offset);
        }
    }
    if (call.blocks())
        QueueChecks::fetchAll();
    if (!proceedWithLookAtMap(call))
        proceedWithRecordedChecks(call);
}

/// For the calls through which the program can learn that a launch is over.
void fetchReportsFirst(Invocation& call) {
    if (ThreadLog::current().callbackDepth == 0)
        QueueChecks::fetchAll();
    call.proceed();
}

/// Only the last release counts, since some wrappers retain and release the queue for every launch.
void releaseQueue(Invocation& call) {
    if (call.tracked && registry().isHeld(call.tracked->subject))
        return call.proceed();
    fetchReportsFirst(call);
    WrittenMap::countQueues(call.succeeded() ? -1 : 0);
}

} // namespace

Handler countingStage(Function function) {
    const api::Effect& effect = api::signature(function).effect;
    if (!settings.profileKernels || effect.role != Role::Enqueue)
        return nullptr;
    return effect.command == api::CommandKind::Kernel ? ifTracked<countLaunch>
                                                      : ifTracked<leaveOutCommandBuffer>;
}

Handler instrumentStage(Function function) {
    if (!settings.checkKernels && !settings.profileKernels)
        return nullptr;
    switch (function) {
    case Function::clCloneKernel: return ifTracked<cloneKernelState>;
    case Function::clSetKernelExecInfo: return ifTracked<keepKernelSetting>;
    default: break;
    }
    const api::Signature& signature = api::signature(function);
    if (signature.setsArgument())
        return ifTracked<keepArgument>;
    if (!settings.checkKernels)
        return nullptr;
    switch (function) {
    case Function::clCreateKernel:
    case Function::clCreateKernelsInProgram: return ifTracked<buildTwinsAhead>;
    case Function::clCommandNDRangeKernelKHR: return ifTracked<recordTwin>;
    case Function::clFinish:
    case Function::clWaitForEvents:
    case Function::clGetEventInfo:
    case Function::clGetEventProfilingInfo:
    case Function::clSetEventCallback: return fetchReportsFirst;
    case Function::clReleaseCommandQueue: return releaseQueue;
    default: break;
    }
    if (signature.effect.role == Role::Enqueue)
        return signature.effect.command == api::CommandKind::Kernel ? ifTracked<checkLaunch>
                                                                    : ifTracked<noteWrites>;
    if (signature.effect.role == Role::Create && signature.effect.kind == ObjectKind::Queue)
        return countQueue;
    const bool makesMemory = signature.effect.role == Role::Create && api::isMemory(signature.effect.kind);
    return makesMemory && settings.inspectedGroups != twin::Groups::None ? ifTracked<startWrittenMap>
                                                                         : nullptr;
}

} // namespace clscope::capture
