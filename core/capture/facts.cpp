#include "core/capture/facts.h"

#include "core/capture/call_records.h"
#include "core/capture/process_state.h"
#include "core/capture/queries.h"
#include "core/capture/sampling.h"

namespace clscope::capture {
namespace {

/// Collects answers first and writes them at once, since a driver may call back into the layer while it
/// answers.
class Facts {
public:
    explicit Facts(const void* subject) : m_subject(toWord(subject)) {}

    void add(cl_uint query, const std::optional<std::string>& answer, cl_uint index = 0) {
        if (answer)
            m_answers.emplace_back(Word{index} << 32 | query, *answer);
    }

    void publish() const {
        ThreadLog& log = ThreadLog::current();
        log.put(m_subject);
        for (const auto& [key, answer] : m_answers) {
            log.put(key);
            log.putBlob(answer);
        }
        log.addOverhead(log.publish(session::Kind::Facts) - m_began);
    }

private:
    Word m_subject;
    std::uint64_t m_began = ThreadLog::now();
    std::vector<std::pair<Word, std::string>> m_answers;
};

constexpr std::array deviceQueries{CL_DEVICE_NAME,
                                   CL_DEVICE_VENDOR,
                                   CL_DEVICE_VERSION,
                                   CL_DRIVER_VERSION,
                                   CL_DEVICE_OPENCL_C_VERSION,
                                   CL_DEVICE_TYPE,
                                   CL_DEVICE_EXTENSIONS,
                                   CL_DEVICE_MAX_COMPUTE_UNITS,
                                   CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS,
                                   CL_DEVICE_MAX_WORK_ITEM_SIZES,
                                   CL_DEVICE_MAX_WORK_GROUP_SIZE,
                                   CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT,
                                   CL_DEVICE_ADDRESS_BITS,
                                   CL_DEVICE_GLOBAL_MEM_SIZE,
                                   CL_DEVICE_MAX_MEM_ALLOC_SIZE,
                                   CL_DEVICE_LOCAL_MEM_SIZE,
                                   CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE,
                                   CL_DEVICE_MAX_CONSTANT_ARGS,
                                   CL_DEVICE_MAX_PARAMETER_SIZE,
                                   CL_DEVICE_MEM_BASE_ADDR_ALIGN,
                                   CL_DEVICE_HOST_UNIFIED_MEMORY,
                                   CL_DEVICE_IMAGE_SUPPORT,
                                   CL_DEVICE_IMAGE2D_MAX_WIDTH,
                                   CL_DEVICE_IMAGE2D_MAX_HEIGHT,
                                   CL_DEVICE_IMAGE3D_MAX_WIDTH,
                                   CL_DEVICE_IMAGE3D_MAX_HEIGHT,
                                   CL_DEVICE_IMAGE3D_MAX_DEPTH,
                                   CL_DEVICE_IMAGE_MAX_BUFFER_SIZE,
                                   CL_DEVICE_IMAGE_MAX_ARRAY_SIZE,
                                   CL_DEVICE_QUEUE_PROPERTIES,
                                   CL_DEVICE_SVM_CAPABILITIES,
                                   CL_DEVICE_PIPE_SUPPORT,
                                   CL_DEVICE_PARTITION_MAX_SUB_DEVICES};

void recordContext(cl_context context) {
    Facts facts(context);
    facts.add(CL_CONTEXT_DEVICES, askBytes(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES));
    facts.publish();
    for (cl_device_id device : askDevices(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES)) {
        Facts limits(device);
        for (const cl_uint query : deviceQueries)
            limits.add(query, askBytes(driver.clGetDeviceInfo, device, query));
        limits.publish();
    }
}

void recordKernel(cl_kernel kernel) {
    Facts facts(kernel);
    for (const cl_uint query : {CL_KERNEL_FUNCTION_NAME, CL_KERNEL_NUM_ARGS})
        facts.add(query, askBytes(driver.clGetKernelInfo, kernel, query));
    if (settings.deviceTiming == session::DeviceTiming::Sampled)
        processState<Sampling>().addKernel(kernel);

    const auto count = ask<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    for (cl_uint i = 0; i < count; ++i)
        for (const cl_uint query :
             {CL_KERNEL_ARG_NAME, CL_KERNEL_ARG_TYPE_NAME, CL_KERNEL_ARG_ADDRESS_QUALIFIER,
              CL_KERNEL_ARG_ACCESS_QUALIFIER, CL_KERNEL_ARG_TYPE_QUALIFIER})
            facts.add(query, askBytes(driver.clGetKernelArgInfo, kernel, i, query), i);

    const auto program = ask<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    for (cl_device_id device : askDevices(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES)) {
        if (ask<cl_build_status>(driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS) != 0)
            continue;
        for (const cl_uint query :
             {CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, CL_KERNEL_LOCAL_MEM_SIZE,
              CL_KERNEL_PRIVATE_MEM_SIZE, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE})
            facts.add(query, askBytes(driver.clGetKernelWorkGroupInfo, kernel, device, query));
        break;
    }
    facts.publish();
}

/// The arguments of a call that shares an OpenGL object don't give its size.
void recordSharedMemory(cl_mem memory) {
    Facts facts(memory);
    facts.add(CL_MEM_SIZE, askBytes(driver.clGetMemObjectInfo, memory, CL_MEM_SIZE));
    facts.publish();
}

} // namespace

void recordBuildFacts(cl_program program) {
    Facts facts(program);
    cl_uint index = 0;
    for (cl_device_id device : askDevices(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES)) {
        const auto query = [&](cl_uint name) {
            return askBytes(driver.clGetProgramBuildInfo, program, device, name);
        };
        const auto state =
            ask<cl_build_status>(driver.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_STATUS);
        if (state == CL_BUILD_IN_PROGRESS)
            return;
        facts.add(CL_PROGRAM_BUILD_STATUS, query(CL_PROGRAM_BUILD_STATUS), index);
        facts.add(CL_PROGRAM_BUILD_LOG, query(CL_PROGRAM_BUILD_LOG), index++);
    }
    facts.publish();
}

void recordFacts(const Invocation& call) {
    const api::ObjectKind kind = call.signature.effect.kind;
    if (call.role() == api::Role::Build) {
        if (call.succeeded() || call.status == CL_BUILD_PROGRAM_FAILURE ||
            call.status == CL_COMPILE_PROGRAM_FAILURE || call.status == CL_INVALID_BUILD_OPTIONS ||
            call.status == CL_INVALID_COMPILER_OPTIONS)
            recordBuildFacts(call.get<cl_program>(0));
    } else if (call.function == Function::clCreateKernelsInProgram && call.succeeded()) {
        for (const Word kernel : handlesReturned(call, 2))
            recordKernel(fromWord<cl_kernel>(kernel));
    } else if (call.result == 0) {
        return;
    } else if (call.function == Function::clLinkProgram) {
        recordBuildFacts(fromWord<cl_program>(call.result));
    } else if (kind == api::ObjectKind::Context) {
        recordContext(fromWord<cl_context>(call.result));
    } else if (kind == api::ObjectKind::Kernel) {
        recordKernel(fromWord<cl_kernel>(call.result));
    } else if (api::isMemory(kind) && call.signature.name.starts_with("clCreateFrom")) {
        recordSharedMemory(fromWord<cl_mem>(call.result));
    }
}

void recordUntracedExtension(std::string_view name) {
    Facts facts(nullptr);
    facts.add(session::untracedExtensionFact, std::string(name));
    facts.publish();
}

} // namespace clscope::capture
