#include "core/capture/instrument/programs.h"

#include "core/capture/instrument/instrumented.h"

namespace clscope::capture {
namespace {

std::vector<cl_device_id> devicesOf(const Invocation& call) {
    std::vector<cl_device_id> devices;
    for (const Word device : call.numbers(Meaning::Devices))
        devices.push_back(fromWord<cl_device_id>(device));
    return devices;
}

std::shared_ptr<InstrumentedProgram> programWithHandle(Word handle) {
    return stateOf<InstrumentedProgram>(registry().find(handle, ObjectKind::Program));
}

std::vector<twin::Header> headersOf(const Invocation& call) {
    std::vector<twin::Header> headers;
    const auto* names = call.get<const char* const*>(Meaning::Name);
    const api::Sizes programs = call.numbers(Meaning::Objects);
    for (std::size_t i = 0; names && i < programs.size(); ++i)
        if (const auto header = programWithHandle(programs[i]); header && names[i])
            headers.push_back({names[i], header->text});
    return headers;
}

} // namespace

void keepSource(Invocation& call) {
    call.proceed();
    if (call.succeeded())
        attach(call.tracked->subject, std::make_shared<InstrumentedProgram>(call.source()));
}

void recallSource(Invocation& call) {
    call.proceed();
    const api::Sizes lengths = call.numbers(Meaning::Lengths);
    if (!call.succeeded() || lengths.empty())
        return;
    const std::string_view binary(call.get<const char* const*>(Meaning::HostData)[0], lengths[0]);
    const auto program = std::make_shared<InstrumentedProgram>("", recallSourceOfBinary(binary));
    if (!program->recalled.empty()) // A compiled object goes straight to the linker.
        program->builds[nullptr] = std::make_shared<ProgramTwins>(program->recalled);
    attach(call.tracked->subject, program);
}

/// The source is in place before the driver builds, since the build's callback may launch kernels.
void keepBuild(Invocation& call) {
    const TrackedPointer tracked = call.tracked->subject;
    const auto program = stateOf<InstrumentedProgram>(tracked);
    if (!program || program->text.empty())
        return call.proceed();
    const auto unit = std::make_shared<SourceUnit>(program->text, std::string(call.bytes(Meaning::Options)),
                                                   headersOf(call));
    const auto twins = std::make_shared<ProgramTwins>(SourceUnits{unit});
    std::vector<cl_device_id> devices = devicesOf(call);

    std::unique_lock lock(registry().mutex);
    auto builds = devices.empty() ? decltype(program->builds){{nullptr, twins}} : program->builds;
    for (cl_device_id device : devices)
        builds[device] = twins;
    builds.swap(program->builds);
    lock.unlock();
    call.proceed();
    if (!call.succeeded()) {
        lock.lock();
        builds.swap(program->builds);
    } else if (unit->includesFiles() && tracked->context) {
        const auto context = fromWord<cl_context>(tracked->context->handle);
        if (devices.empty())
            devices = listAnswer<cl_device_id>(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES);
        for (cl_device_id device : devices)
            unit->expandedFor(twinCompiler(), context, device);
    }
}

void keepLink(Invocation& call) {
    const std::vector<cl_device_id> devices = devicesOf(call);
    SourceUnits units;
    for (const Word handle : call.numbers(Meaning::Objects)) {
        const auto input = programWithHandle(handle);
        const std::lock_guard lock(registry().mutex);
        if (!input || input->builds.empty()) // The twin will lack its functions, and say so if it calls them.
            continue;
        const auto build = input->buildFor(devices.empty() ? input->builds.begin()->first : devices.front());
        if (build)
            units.insert(units.end(), build->units.begin(), build->units.end());
    }
    const auto program = std::make_shared<InstrumentedProgram>();
    if (!units.empty())
        program->builds[nullptr] = std::make_shared<ProgramTwins>(units);
    attach(call.tracked->subject, program);
    call.proceed();
}

void rememberBinaries(Invocation& call) {
    call.proceed();
    const TrackedPointer tracked = call.tracked->subject;
    const auto* binaries = call.answered<const char*>(CL_PROGRAM_BINARIES);
    const auto program = binaries ? stateOf<InstrumentedProgram>(tracked) : nullptr;
    if (!program || !tracked->context)
        return;
    const auto handle = fromWord<cl_program>(tracked->handle);
    const auto devices = listAnswer<cl_device_id>(driver.clGetProgramInfo, handle, CL_PROGRAM_DEVICES);
    const auto sizes = listAnswer<std::size_t>(driver.clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES);
    for (std::size_t i = 0;
         i < std::min({devices.size(), sizes.size(), call.number(Meaning::Room) / sizeof(Word)}); ++i) {
        std::unique_lock lock(registry().mutex);
        const std::shared_ptr<ProgramTwins> build = program->buildFor(devices[i]);
        lock.unlock();
        if (build && binaries[i] && sizes[i] != 0)
            rememberSourceOfBinary(
                {binaries[i], sizes[i]},
                build->expandedFor(fromWord<cl_context>(tracked->context->handle), devices[i]));
    }
}

void cloneKernelState(Invocation& call) {
    const auto original = stateOf<InstrumentedKernel>(registry().objectOf(call, Meaning::Original));
    if (const std::lock_guard lock(registry().mutex); original)
        call.tracked->subject->instrumented = std::make_shared<InstrumentedKernel>(*original);
    call.proceed();
}

void keepArgument(Invocation& call) {
    call.proceed();
    const TrackedPointer& tracked = call.tracked->subject;
    const Word index = call.number(Meaning::ArgumentIndex), given = call.number(Meaning::ArgumentValue);
    if (!call.succeeded() || !tracked || !tracked->kernel || index >= tracked->kernel->arguments.size())
        return;
    using Kind = ArgumentValue::Kind;
    ArgumentValue value{Kind::Unsupported, call.number(Meaning::ArgumentSize)};
    if (call.function == Function::clSetKernelArg) {
        value.kind = given != 0 ? Kind::Bytes : Kind::Null;
        value.bytes = call.bytes(Meaning::ArgumentValue);
    } else if (call.function == Function::clSetKernelArgSVMPointer) {
        value.kind = Kind::Svm;
        value.bytes.assign(reinterpret_cast<const char*>(&given), sizeof given);
    }
    const auto kernel = stateMadeFor<InstrumentedKernel>(tracked);
    const std::lock_guard lock(registry().mutex);
    kernel->arguments.resize(tracked->kernel->arguments.size());
    kernel->arguments[index] = std::move(value);
}

void keepKernelSetting(Invocation& call) {
    call.proceed();
    if (!call.succeeded() || !call.tracked->subject || call.tracked->subject->kind != ObjectKind::Kernel)
        return;
    const auto kernel = stateMadeFor<InstrumentedKernel>(call.tracked->subject);
    const std::lock_guard lock(registry().mutex);
    kernel->settings[call.number(Meaning::Query)] = call.bytes(Meaning::Value);
}

} // namespace clscope::capture
