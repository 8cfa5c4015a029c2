#include "core/capture/chain.h"
#include "core/capture/connection.h"
#include "core/capture/disguise/builds.h"
#include "core/capture/disguise/queues.h"

namespace clscope::capture {

Handler disguiseStage(Function function) {
    const api::Effect& effect = api::signature(function).effect;
    if (effect.role == Role::Build)
        return buildWithArgumentInfo;
    if (function == Function::clGetProgramBuildInfo)
        return queryBuild;
    if (function == Function::clGetKernelArgInfo)
        return queryKernelArgument;

    if (settings.deviceTiming == session::DeviceTiming::Off)
        return nullptr;
    if (effect.role == Role::Create && effect.kind == ObjectKind::Queue)
        return createProfilingQueue;
    switch (function) {
    case Function::clGetCommandQueueInfo: return queryQueue;
    case Function::clSetCommandQueueProperty: return changeQueue;
    case Function::clGetEventProfilingInfo: return queryProfiling;
    default: return nullptr;
    }
}

} // namespace clscope::capture
