#include "core/capture/instrument/launch_setting.h"

#include "core/capture/instrument/kernel_arguments.h"
#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

using twin::Extent;

Word flagsOfSampler(cl_sampler sampler) {
    const auto addressing =
        valueAnswer<cl_addressing_mode>(driver.clGetSamplerInfo, sampler, CL_SAMPLER_ADDRESSING_MODE);
    const auto normalized =
        valueAnswer<cl_bool>(driver.clGetSamplerInfo, sampler, CL_SAMPLER_NORMALIZED_COORDS);
    return Extent::isUnclamped.holding(addressing == CL_ADDRESS_NONE) |
           Extent::isNormalized.holding(normalized);
}

const Word* orNull(api::Sizes sizes) {
    return sizes.empty() ? nullptr : sizes.data();
}

} // namespace

LaunchSetting::LaunchSetting(Invocation& launching, Launch& described, cl_command_queue on)
    : call(launching), launch(described), queue(on), grid(api::launchOf(call)) {}

LaunchSetting::~LaunchSetting() {
    if (!m_borrowed.empty() && !checks->isInOrder)
        call.tracked->command->whenOver([held = m_borrowed] {});
}

bool LaunchSetting::isWellFormed() {
    kernel = argumentsOf(*launch.kernel);
    const TrackedPointer tracked = registry().find(toWord(queue), ObjectKind::Queue);
    if (!tracked || !tracked->context || tracked->context != launch.kernel->context ||
        call.tracked->staleHandle != CL_SUCCESS || grid.workItems() == 0 || grid.global.size() > 3 ||
        grid.local.size() > 3 || std::ranges::count(grid.local, 0) > 0)
        return false;
    checks = tracked->parts.made<QueueChecks>(queue, fromWord<cl_context>(tracked->context->handle),
                                              !(tracked->flags & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE));
    return true;
}

Problem LaunchSetting::findBuild() {
    const auto isUnknown = [](const ArgumentValue& value) {
        return value.kind == ArgumentValue::Kind::Unset || value.kind == ArgumentValue::Kind::Unsupported;
    };
    if (kernel.arguments.size() != launch.arguments.size() ||
        std::ranges::any_of(kernel.arguments, isUnknown) || registry().untraced().setsArguments())
        return "its arguments are set through an extension";
    const TrackedPointer& program = launch.kernel->parent;
    build = twinsOf(program, checks->device);
    if (!build && program && program->createdBy == Function::clCreateProgramWithBinary)
        return "its program was loaded as a binary, whose source clscope has not seen. If the program keeps "
               "a cache of kernels, clear that once";
    return build ? Problem() : "its program was not built from OpenCL C source";
}

ProgramTwins::Order LaunchSetting::orderFor(twin::Purpose purpose) const {
    // The inspecting twin is built before the local size is known.
    return {checks->context, checks->device, launch.kernel->kernel->name, purpose,
            purpose == twin::Purpose::Inspect ? api::Sizes() : grid.local};
}

Problem LaunchSetting::problemOf(const std::shared_ptr<TwinKernel>& twin) const {
    if (!twin)
        return ThreadLog::current().callbackDepth > 0
                   ? "it is launched in a callback, where clscope may not wait for its own copy of the kernel"
                   : "clscope failed while it built its own copy of the kernel";
    if (!twin->problem().empty())
        return twin->problem();
    if (twin->trust == Trust::None)
        return "the checked copy of the kernel computes other results than the kernel from the same inputs. "
               "That is a fault of "
               "clscope or of the driver's compiler, so the kernel itself runs and what the copy found is "
               "dropped";
    return twin->tables().parameters.size() == launch.arguments.size()
               ? Problem()
               : "Clang and the driver disagree on its parameters";
}

void LaunchSetting::askForLocalSize() {
    if (!grid.local.empty() || !checks->traits.suggestLocalSize)
        return;
    std::vector<Word> size(grid.global.size());
    if (checks->traits.suggestLocalSize(queue, fromWord<cl_kernel>(launch.kernel->handle), size.size(),
                                        orNull(grid.offset), grid.global.data(), size.data()) == CL_SUCCESS &&
        std::ranges::count(size, 0) == 0)
        setLocalSize(std::move(size));
}

void LaunchSetting::setLocalSize(std::vector<Word> size) {
    m_localSize = std::move(size);
    grid.local = m_localSize;
}

Word LaunchSetting::handleOf(std::size_t index) const {
    const TrackedPointer& object = launch.arguments[index].object;
    return object ? object->handle : api::valueIn<Word>(kernel.arguments[index].bytes);
}

ArgumentExtent LaunchSetting::extentOf(const TwinKernel& twin, std::size_t index) const {
    using Kind = twin::Parameter::Kind;
    const twin::Parameter& parameter = twin.tables().parameters[index];
    const ArgumentValue& value = kernel.arguments[index];
    const TrackedPointer& object = launch.arguments[index].object;
    if (parameter.kind == Kind::Pointer && parameter.space == twin::Space::Local)
        return {.bytes = value.size, .flags = Extent::isLogged.holding(1)};
    const auto given =
        parameter.kind == Kind::Value || parameter.kind == Kind::Other ? 0 : api::valueIn<Word>(value.bytes);
    if (given == 0)
        return {};
    if (parameter.kind == Kind::Sampler)
        return {.flags = flagsOfSampler(fromWord<cl_sampler>(given))};
    if (parameter.kind == Kind::Image)
        return {.bytes = valueAnswer<Word>(driver.clGetImageInfo, fromWord<cl_mem>(given), CL_IMAGE_WIDTH)};
    if (value.kind != ArgumentValue::Kind::Svm)
        return {.bytes = object ? object->size
                                : valueAnswer<Word>(driver.clGetMemObjectInfo, fromWord<cl_mem>(given),
                                                    CL_MEM_SIZE)};
    if (object && object->handle == given)
        return {.bytes = object->size};
    if (object && twin.takesMapOf(index))
        return {.bytes = object->size, .flags = Extent::isInterior.holding(1), .allocation = object->handle};
    return {.bytes =
                Extent::bytes.largest()}; // Memory that the layer did not see allocated has no known bounds.
}

std::vector<ArgumentExtent> LaunchSetting::extentsFor(const TwinKernel& twin) const {
    std::vector<ArgumentExtent> extents;
    extents.reserve(launch.arguments.size());
    for (std::size_t i = 0; i < launch.arguments.size(); ++i)
        extents.push_back(extentOf(twin, i));
    return extents;
}

bool LaunchSetting::isWritten(const twin::Twin& twin, std::size_t index) const {
    const auto memoryOf = [&](std::size_t i) -> Word {
        const twin::Parameter& parameter = twin.parameters[i];
        const bool isMemory =
            parameter.kind == twin::Parameter::Kind::Image ||
            (parameter.kind == twin::Parameter::Kind::Pointer && parameter.space != twin::Space::Local);
        return !isMemory                    ? 0
               : launch.arguments[i].object ? launch.arguments[i].object->root().handle
                                            : handleOf(i);
    };
    const Word memory = memoryOf(index);
    for (std::size_t other = 0; memory != 0 && other < launch.arguments.size(); ++other)
        if (twin.uses[other].writes && memoryOf(other) == memory)
            return true;
    return false;
}

cl_mem LaunchSetting::borrow(Word bytes) {
    return bytes > checks->traits.largestBuffer ? nullptr
                                                : m_borrowed.emplace_back(checks->pool.take(bytes)).get();
}

void LaunchSetting::applySettings(cl_kernel own) const {
    for (const auto& [name, value] : kernel.settings)
        driver.clSetKernelExecInfo(own, name, value.size(), value.data());
}

bool LaunchSetting::addRun(SideCommands& side, cl_kernel own) const {
    applySettings(own);
    return bool(side.add([&](cl_command_queue on, auto... events) {
        return driver.clEnqueueNDRangeKernel(on, own, grid.global.size(), orNull(grid.offset),
                                             grid.global.data(), orNull(grid.local), events...);
    }));
}

bool LaunchSetting::addRun(SideCommands& side, TwinKernel& twin, const TwinArguments& arguments) const {
    const auto lock = lockForLaunch(twin.launching);
    return lock && twin.setArguments(arguments) && addRun(side, twin.handle());
}

Problem LaunchSetting::proceedWith(TwinKernel& twin, const TwinArguments& arguments, SideCommands* side) {
    const auto lock = lockForLaunch(twin.launching);
    if (!lock)
        return launchLockProblem;
    applySettings(twin.handle());
    if (!twin.setArguments(arguments))
        return "the driver refuses the arguments of the checked copy of the kernel";
    const Substitution instead(call, Meaning::Kernel, twin.handle());
    const Substitution groups(call, Meaning::LocalSize, m_localSize.data(), !m_localSize.empty());
    if (side)
        side->proceed(call);
    else
        call.proceed();
    return call.succeeded() ? Problem()
                            : "the driver refuses to launch the checked copy of the kernel (" +
                                  std::string(api::errorName(call.status)) + ")";
}

void LaunchSetting::reportGap(session::GapKind kind, const std::string& problem) const {
    ThreadLog::current().reportGap(kind, "'" + launch.kernel->kernel->name + "', because " + problem);
}

} // namespace clscope::capture
