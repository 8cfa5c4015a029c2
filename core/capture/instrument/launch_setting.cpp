#include "core/capture/instrument/launch_setting.h"

#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

Word traitsOfSampler(cl_sampler sampler) {
    const auto addressing =
        valueAnswer<cl_addressing_mode>(driver.clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE);
    const auto normalized =
        valueAnswer<cl_bool>(driver.clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS);
    return (addressing == CL_ADDRESS_NONE ? twin::Unclamped : 0) | (normalized ? twin::Normalized : 0);
}

} // namespace

LaunchSetting::LaunchSetting(Invocation& launching)
    : call(launching), command(*call.tracked->command), launch(command.work.launches.front()),
      grid(api::launchOf(call)) {}

bool LaunchSetting::isWellFormed() {
    if (const auto state = stateOf<InstrumentedKernel>(launch.kernel)) {
        const std::lock_guard lock(registry().mutex);
        kernel = *state;
    }
    queue = registry().find(toWord(command.queue), ObjectKind::Queue);
    return queue && queue->context && queue->context == launch.kernel->context &&
           call.tracked->staleHandle == CL_SUCCESS && grid.workItems() != 0 && grid.global.size() <= 3 &&
           grid.local.size() <= 3 && std::ranges::count(grid.local, 0) == 0;
}

Problem LaunchSetting::findBuild() {
    const auto isUnknown = [](const ArgumentValue& value) {
        return value.kind == ArgumentValue::Kind::Unset || value.kind == ArgumentValue::Kind::Unsupported;
    };
    if (kernel.arguments.size() != launch.arguments.size() ||
        std::ranges::any_of(kernel.arguments, isUnknown) || registry().untraced().setsArguments())
        return "its arguments are set through an extension";
    context = fromWord<cl_context>(queue->context->handle);
    device = valueAnswer<cl_device_id>(driver.clGetCommandQueueInfo, command.queue, CL_QUEUE_DEVICE);
    const auto program = stateOf<InstrumentedProgram>(launch.kernel->parent);
    const std::lock_guard lock(registry().mutex);
    build = program ? program->buildFor(device) : nullptr;
    if (!build && program && program->builds.size() == 1) // A sub-device runs what was built for its parent.
        build = program->builds.begin()->second;
    if (!build && program && launch.kernel->parent->createdBy == Function::clCreateProgramWithBinary)
        return "its program was loaded as a binary, whose source clscope has not seen. If the program keeps "
               "a cache of kernels, clear that once";
    return build ? Problem() : "its program was not built from OpenCL C source";
}

Problem LaunchSetting::problemOf(const TwinKernel& twin) const {
    if (!twin.problem().empty())
        return twin.problem();
    return twin.tables().parameters.size() == launch.arguments.size()
               ? Problem()
               : "Clang and the driver disagree on its parameters";
}

ArgumentExtent LaunchSetting::extentOf(const twin::Parameter& parameter, std::size_t index) const {
    const ArgumentValue& value = kernel.arguments[index];
    const TrackedPointer& object = launch.arguments[index].object;
    const auto handle = api::valueIn<Word>(value.bytes);
    if (parameter.kind == twin::Parameter::Kind::Sampler)
        return {.traits = traitsOfSampler(fromWord<cl_sampler>(handle))};
    if (parameter.kind != twin::Parameter::Kind::Pointer)
        return {};
    if (parameter.space == twin::Space::Local)
        return {value.size};
    if (handle == 0)
        return {};
    if (value.kind ==
        ArgumentValue::Kind::Svm) // Memory that the layer did not see allocated has no known bounds.
        return {object ? object->size : ~Word{0} >> 1,
                twin::Interior | (handle - (object ? object->handle : 0)) << 8};
    return {object ? object->size
                   : valueAnswer<Word>(driver.clGetMemObjectInfo, fromWord<cl_mem>(handle), CL_MEM_SIZE)};
}

void LaunchSetting::reportGap(session::GapKind kind, const std::string& problem) const {
    ThreadLog::current().reportGap(kind, "'" + launch.kernel->kernel->name + "', because " + problem);
}

} // namespace clscope::capture
