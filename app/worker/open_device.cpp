#include "app/worker/open_device.h"

#include "app/worker/detection.h"
#include "core/api/meanings.h"

#include <fmt/core.h>

#include <chrono>
#include <filesystem>
#include <utility>

namespace clscope::lab {

OpenDevice::OpenDevice(std::string_view id)
    : m_device(devices::deviceHandle(id)),
      m_context(created("clCreateContext", clCreateContext, nullptr, 1, &m_device, nullptr, nullptr)),
      m_queue(created("clCreateCommandQueue", clCreateCommandQueue, m_context.get(), m_device,
                      CL_QUEUE_PROFILING_ENABLE)) {
    auto* platform = devices::valueAnswer<cl_platform_id>(clGetDeviceInfo, m_device, CL_DEVICE_PLATFORM);
    const auto lookUp = [&]<typename Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(platform, name));
    };
    lookUp(m_setChecks, "clscopeSetChecks");
    lookUp(m_setCounting, "clscopeSetCounting");
    lookUp(m_nameObject, "clscopeNameObject");
    lookUp(m_setPlace, "clscopeSetPlace");
}

Program OpenDevice::serve(const protocol::Build& request, std::string& /*payload*/) {
    std::error_code
        ignored; // Only an #include needs the folder, and then the compiler names what is missing.
    std::filesystem::current_path(request.folder, ignored);
    CompiledProgram& compiled = m_programs[request.program] =
        compile(m_context.get(), m_device, request.source, request.options);
    Program program = compiled.description;
    if (program.built)
        m_sourceReader.read(request, program);
    return program;
}

protocol::Done OpenDevice::serve(const protocol::DropProgram& request, std::string& /*payload*/) {
    m_programs.erase(request.program);
    return {};
}

protocol::Done OpenDevice::serve(const protocol::Create& request, std::string& payload) {
    const DeviceMemory* parent = request.parent ? &m_memory.at(request.parent) : nullptr;
    m_memory.emplace(request.buffer, DeviceMemory(m_context.get(), m_queue.get(), request, parent,
                                                  std::exchange(payload, {})));
    if (m_nameObject)
        m_nameObject(m_memory.at(request.buffer).handle(), request.name.c_str());
    return {};
}

protocol::Done OpenDevice::serve(const protocol::Operate& request, std::string& payload) {
    payload = m_memory.at(request.buffer).operate(request.operation, payload);
    return {};
}

protocol::LaunchTime OpenDevice::serve(const protocol::Launch& request, std::string& /*payload*/) {
    prepare(request);
    m_copies.clear();
    for (const protocol::BufferId buffer : request.restored)
        m_copies[buffer] = m_memory.at(buffer).copyOut();
    return launch(request.checksInside ? Checks::Inside : Checks::Around, request.counts);
}

protocol::LaunchTime OpenDevice::serve(const protocol::Repeat& /*request*/, std::string& /*payload*/) {
    for (const auto& [buffer, copy] : m_copies)
        m_memory.at(buffer).copyIn(copy.get());
    return launch(Checks::None, false);
}

protocol::Done OpenDevice::serve(const protocol::DropCopies& /*request*/, std::string& /*payload*/) {
    m_copies.clear();
    return {};
}

protocol::Done OpenDevice::serve(const protocol::SetPlace& request, std::string& /*payload*/) {
    if (m_setPlace)
        m_setPlace(request.text.c_str());
    return {};
}

twin::Expanded OpenDevice::serve(const protocol::Expand& request, std::string& /*payload*/) {
    return m_sourceReader.expand(request.source);
}

std::string OpenDevice::serve(const protocol::BuildKernel& request, std::string& /*payload*/) {
    CompiledProgram compiled =
        compileKernel(m_context.get(), m_device, request.source, request.options, request.kernel);
    std::string failure = compiled.description.built ? "" : compiled.description.log;
    m_programs[request.program] = std::move(compiled);
    return failure;
}

protocol::Done OpenDevice::serve(const protocol::Keep& request, std::string& payload) {
    m_kept.try_emplace(request.buffer, m_memory.at(request.buffer))
        .first->second.expect(std::exchange(payload, {}));
    return {};
}

protocol::Done OpenDevice::serve(const protocol::Forget& request, std::string& /*payload*/) {
    m_kept.erase(request.buffer);
    m_memory.at(request.buffer).operate(protocol::Operation::Release, {});
    m_memory.erase(request.buffer);
    return {};
}

protocol::Replayed OpenDevice::serve(const protocol::Replay& request, std::string& /*payload*/) {
    using enum protocol::Replay::Comparison;
    prepare(request.launch);
    for (const protocol::BufferId buffer : request.launch.restored)
        m_kept.at(buffer).restore();
    protocol::Replayed replayed{launch(Checks::None, false).duration};
    for (const protocol::BufferId buffer : request.launch.restored)
        if (request.comparison != None && !m_kept.at(buffer).isAsExpected(request.comparison == OfPart))
            replayed.unexpected.push_back(buffer);
    return replayed;
}

protocol::Done OpenDevice::serve(const protocol::Transfer& request, std::string& payload) {
    m_memory.at(request.buffer).transfer(request, payload);
    return {};
}

void OpenDevice::prepare(const protocol::Launch& request) {
    m_kernel = m_programs.at(request.program).kernels.at(request.kernel).get();
    m_size = request.size;
    for (cl_uint index = 0; index < request.arguments.size(); ++index)
        setArgument(index, request.arguments[index]);
}

void OpenDevice::setArgument(cl_uint index, const protocol::Argument& argument) {
    using Kind = protocol::Argument::Kind;
    const auto set = [&](std::size_t size, const void* value) {
        check(clSetKernelArg(m_kernel, index, size, value),
              fmt::format("clSetKernelArg for argument {}", index));
    };
    if (argument.kind == Kind::Bytes) {
        set(argument.bytes.size(), argument.bytes.data());
    } else if (argument.kind == Kind::Local) {
        set(argument.localBytes, nullptr);
    } else if (argument.kind == Kind::Memory) {
        cl_mem memory = argument.buffer ? m_memory.at(argument.buffer).handle() : nullptr;
        set(sizeof memory, &memory);
    } else {
        Owned<cl_sampler>& sampler = m_samplers[argument.sampler];
        const auto [normalized, addressing, filter] = argument.sampler;
        if (!sampler)
            sampler.reset(
                created("clCreateSampler", clCreateSampler, m_context.get(), normalized, addressing, filter));
        cl_sampler handle = sampler.get();
        set(sizeof handle, &handle);
    }
}

protocol::LaunchTime OpenDevice::launch(Checks checks, bool counts) {
    static_assert(std::is_same_v<std::size_t, std::uint64_t>);
    const auto orNull = [](const std::vector<std::size_t>& sizes) {
        return sizes.empty() ? nullptr : sizes.data();
    };
    if (m_setChecks)
        m_setChecks(static_cast<int>(checks));
    if (m_setCounting)
        m_setCounting(counts);
    check(clFinish(m_queue.get()), "clFinish");

    const auto start = std::chrono::steady_clock::now();
    cl_event handle = nullptr;
    const cl_int enqueued =
        clEnqueueNDRangeKernel(m_queue.get(), m_kernel, m_size.global.size(), orNull(m_size.offset),
                               m_size.global.data(), orNull(m_size.local), 0, nullptr, &handle);
    const Owned<cl_event> event(handle);
    cl_int finished = clFinish(m_queue.get());
    const std::chrono::nanoseconds onHost = std::chrono::steady_clock::now() - start;
    if (finished == CL_SUCCESS && handle)
        finished = devices::valueAnswer<cl_int>(clGetEventInfo, handle, CL_EVENT_COMMAND_EXECUTION_STATUS);
    // A GPU's driver reports a fault and lives on, but nothing works in that process again.
    if (finished < 0)
        throw WorkerLost(fmt::format(
            "the kernel faulted on the device ({}), as one does that reaches far outside its buffers",
            api::errorName(finished)));
    check(enqueued, "clEnqueueNDRangeKernel");

    const auto stamp = [&](cl_profiling_info query) {
        return devices::valueAnswer<cl_ulong>(clGetEventProfilingInfo, handle, query);
    };
    const cl_ulong began = stamp(CL_PROFILING_COMMAND_START);
    const cl_ulong ended = stamp(CL_PROFILING_COMMAND_END);
    if (api::isFakeTimestamp(ended) || ended < began)
        return {onHost.count(), true};
    return {static_cast<Nanoseconds>(ended - began), false};
}

} // namespace clscope::lab
