#include "core/capture/chain.h"
#include "core/capture/connection.h"
#include "core/capture/sanitizer/guards.h"
#include "core/capture/sanitizer/host_memory.h"
#include "core/capture/sanitizer/launch_checks.h"
#include "core/capture/sanitizer/padded_commands.h"
#include "core/capture/sanitizer/pending_results.h"
#include "core/capture/sanitizer/quarantine.h"
#include "core/capture/sanitizer/touches.h"
#include "core/capture/sanitizer/view_checks.h"
#include "core/capture/switches.h"
#include "core/capture/tracking/registry.h"
#include "core/capture/watcher.h"

namespace clscope::capture {
namespace {

/// A call that names a destroyed object gets the specification's error, and the driver never sees it.
template <Handler handle>
void unlessStale(Invocation& call) {
    if (!call.tracked) // The tracking stage has failed.
        call.proceed();
    else if (call.tracked->staleHandle != CL_SUCCESS)
        call.conclude(call.tracked->staleHandle);
    else
        handle(call);
}

void goOn(Invocation& call) {
    checkValuesAreReady(call);
    call.proceed();
}

void createMemory(Invocation& call) {
    checkValuesAreReady(call);
    createGuarded(call);
    watchHostPointer(call);
}

void release(Invocation& call) {
    checkViewBeforeRelease(call);
    releaseOrQuarantine(call);
}

void checkCommand(Invocation& call) {
    const ResultWatch results(call);
    const ViewWatch views(call);
    const PaddedCommand padded(call);
    if (checksInForce == Checks::None)
        return proceedUnchecked(call);
    const HostMemoryWatch watch(call);
    proceedWithLaunchChecks(call);
}

void recordPaddedCommand(Invocation& call) {
    const PaddedCommand padded(call);
    call.proceed();
}

void checkAroundWait(Invocation& call) {
    const ResultWatch results(call);
    const HostMemoryWatch watch(call);
    call.proceed();
}

void answerAsIfUnguarded(Invocation& call) {
    const TrackedPointer& object = call.tracked->subject;
    // Of an object that the program does not hold, the layer's references may be all that keeps it for the
    // query.
    if (object && call.asks(api::traitsOf(object->kind).referenceCountQuery) && registry().isHeld(object))
        evictAround(*object);
    const ResultWatch results(call);
    const HostMemoryWatch watch(call);
    call.proceed();
    if (object && api::isMemory(object->kind))
        disguiseMemory(call, *object);
}

/// A program with kernels can't be built again.
void evictKernelsFirst(Invocation& call) {
    pollEvents();
    if (call.tracked->subject)
        evictAround(*call.tracked->subject);
    call.proceed();
}

void enterCallback(Invocation& call) {
    if (call.tracked) {
        forgetWritesKnownIn(call);
        forgetResultsKnownIn(call);
        if (api::isDestructor(call.function))
            noteDestruction(call.tracked->subject);
    }
    call.proceed();
}

} // namespace

Handler sanitizerStage(Function function) {
    const api::Signature& signature = api::signature(function);
    if (!settings.sanitize)
        return nullptr;
    prepareForTouches();
    if (function == Function::clSetKernelExecInfo)
        return unlessStale<noteKernelSetting>;
    switch (signature.effect.role) {
    case Role::Create:
        return api::isMemory(signature.effect.kind) ? unlessStale<createMemory> : unlessStale<goOn>;
    case Role::Retain: return unlessStale<retainOrRevive>;
    case Role::Release: return unlessStale<release>;
    case Role::Query: return unlessStale<answerAsIfUnguarded>;
    case Role::Enqueue: return unlessStale<checkCommand>;
    case Role::Record: return unlessStale<recordPaddedCommand>;
    case Role::Wait: return unlessStale<checkAroundWait>;
    case Role::Build: return unlessStale<evictKernelsFirst>;
    case Role::Callback: return enterCallback;
    case Role::Change: break;
    }
    const bool setsDestructor =
        signature.has(Meaning::Callback) && api::isDestructor(signature[Meaning::Callback].upcall);
    return setsDestructor ? unlessStale<exemptFromQuarantine> : unlessStale<goOn>;
}

} // namespace clscope::capture
