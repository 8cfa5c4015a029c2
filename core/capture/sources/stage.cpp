#include "core/capture/chain.h"
#include "core/capture/connection.h"
#include "core/capture/sources/built_source.h"
#include "core/capture/sources/cached_binaries.h"
#include "core/capture/tracking/registry.h"

namespace clscope::capture {
namespace {

class ProgramSource {
public:
    /// By the device that it was built for. Null stands for all.
    using Builds = std::map<cl_device_id, std::shared_ptr<BuiltSource>>;

    explicit ProgramSource(std::string given) : text(std::move(given)) {}
    /// For a program that has no text of its own.
    explicit ProgramSource(const SourceUnits& units) {
        if (!units.empty())
            m_builds[nullptr] = std::make_shared<BuiltSource>(units);
    }

    const std::string text;

    /// With no device, any build will do. A sub-device runs what was built for its parent.
    std::shared_ptr<BuiltSource> buildFor(cl_device_id device) const {
        const std::lock_guard lock(m_mutex);
        auto found = m_builds.find(m_builds.contains(device) ? device : nullptr);
        if (found == m_builds.end() && (!device || m_builds.size() == 1))
            found = m_builds.begin();
        return found == m_builds.end() ? nullptr : found->second;
    }

    /// No devices stand for all. Gives the builds as they were before.
    Builds add(const std::vector<cl_device_id>& devices, const std::shared_ptr<BuiltSource>& build) {
        const std::lock_guard lock(m_mutex);
        Builds before = m_builds;
        if (devices.empty())
            m_builds = {{nullptr, build}};
        for (cl_device_id device : devices)
            m_builds[device] = build;
        return before;
    }

    void restore(Builds before) {
        const std::lock_guard lock(m_mutex);
        m_builds.swap(before);
    }

private:
    mutable std::mutex m_mutex;
    Builds m_builds;
};

std::shared_ptr<ProgramSource> sourceKeptWith(const TrackedPointer& program) {
    return program ? program->parts.find<ProgramSource>() : nullptr;
}

std::vector<cl_device_id> devicesOf(const Invocation& call) {
    std::vector<cl_device_id> devices;
    for (const Word device : call.numbers(Meaning::Devices))
        devices.push_back(fromWord<cl_device_id>(device));
    return devices;
}

std::vector<twin::Header> headersOf(const Invocation& call) {
    std::vector<twin::Header> headers;
    const auto* names = call.get<const char* const*>(Meaning::Name);
    const api::Sizes programs = call.numbers(Meaning::Objects);
    for (std::size_t i = 0; names && i < programs.size(); ++i)
        if (const auto header = sourceKeptWith(registry().find(programs[i], ObjectKind::Program));
            header && names[i])
            headers.push_back({names[i], header->text});
    return headers;
}

void keepSource(Invocation& call) {
    call.proceed();
    if (call.succeeded())
        call.tracked->subject->parts.set(std::make_shared<ProgramSource>(call.source()));
}

void recallSource(Invocation& call) {
    call.proceed();
    const api::Sizes lengths = call.numbers(Meaning::Lengths);
    if (!call.succeeded() || lengths.empty())
        return;
    const std::string_view binary(call.get<const char* const*>(Meaning::HostData)[0], lengths[0]);
    call.tracked->subject->parts.set(std::make_shared<ProgramSource>(recallSourceOfBinary(binary)));
}

/// The source is in place before the driver builds, since the build's callback may launch kernels.
void keepBuild(Invocation& call) {
    const TrackedPointer tracked = call.tracked->subject;
    const auto program = sourceKeptWith(tracked);
    if (!program || program->text.empty())
        return call.proceed();
    const auto unit = std::make_shared<SourceUnit>(program->text, std::string(call.bytes(Meaning::Options)),
                                                   headersOf(call));
    std::vector<cl_device_id> devices = devicesOf(call);
    ProgramSource::Builds before = program->add(devices, std::make_shared<BuiltSource>(SourceUnits{unit}));
    call.proceed();
    if (!call.succeeded()) {
        program->restore(std::move(before));
    } else if (unit->includesFiles() && tracked->context) {
        const auto context = fromWord<cl_context>(tracked->context->handle);
        if (devices.empty())
            devices = listAnswer<cl_device_id>(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES);
        for (cl_device_id device : devices)
            unit->expandedFor(context, device);
    }
}

void keepLink(Invocation& call) {
    const std::vector<cl_device_id> devices = devicesOf(call);
    SourceUnits units;
    // Without the source of one input, a twin lacks its functions, and says so if it calls them.
    for (const Word handle : call.numbers(Meaning::Objects))
        if (const auto input = sourceOf(registry().find(handle, ObjectKind::Program),
                                        devices.empty() ? nullptr : devices.front()))
            units.insert(units.end(), input->units.begin(), input->units.end());
    call.tracked->subject->parts.set(std::make_shared<ProgramSource>(units));
    call.proceed();
}

void rememberBinaries(Invocation& call) {
    call.proceed();
    const TrackedPointer program = call.tracked->subject;
    const auto* binaries = call.answered<const char*>(CL_PROGRAM_BINARIES);
    if (!binaries || !program || !program->context)
        return;
    const auto handle = fromWord<cl_program>(program->handle);
    const auto devices = listAnswer<cl_device_id>(driver.clGetProgramInfo, handle, CL_PROGRAM_DEVICES);
    const auto sizes = listAnswer<std::size_t>(driver.clGetProgramInfo, handle, CL_PROGRAM_BINARY_SIZES);
    for (std::size_t i = 0;
         i < std::min({devices.size(), sizes.size(), call.number(Meaning::Room) / sizeof(Word)}); ++i)
        if (const auto build = sourceOf(program, devices[i]); build && binaries[i] && sizes[i] != 0)
            rememberSourceOfBinary({binaries[i], sizes[i]}, build->units,
                                   fromWord<cl_context>(program->context->handle), devices[i]);
}

} // namespace

std::shared_ptr<BuiltSource> sourceOf(const TrackedPointer& program, cl_device_id device) {
    const auto kept = sourceKeptWith(program);
    return kept ? kept->buildFor(device) : nullptr;
}

Handler sourcesStage(Function function) {
    if (settings.runMark != 0 &&
        (function == Function::clGetPlatformInfo || function == Function::clGetDeviceInfo))
        return markVersion;
    if (!settings.needsSource() && settings.captureNth == 0)
        return nullptr;
    switch (function) {
    case Function::clGetPlatformInfo:
    case Function::clGetDeviceInfo: return settings.keepCaches ? nullptr : markVersion;
    case Function::clCreateProgramWithSource: return ifTracked<keepSource>;
    case Function::clCreateProgramWithBinary: return ifTracked<recallSource>;
    case Function::clLinkProgram: return ifTracked<keepLink>;
    case Function::clGetProgramInfo: return ifTracked<rememberBinaries>;
    default: return api::signature(function).builds() ? ifTracked<keepBuild> : nullptr;
    }
}

} // namespace clscope::capture
