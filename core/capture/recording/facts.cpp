#include "core/capture/recording/facts.h"

#include "core/capture/process_state.h"
#include "core/capture/recording/sampling.h"
#include "core/capture/recording/timed_queues.h"
#include "core/capture/thread_log.h"

namespace clscope::capture {
namespace {

std::atomic<std::uint32_t> programReleases;

/// Collects answers first and writes them at once, since a driver may call back into the layer while it
/// answers.
class Facts {
public:
    explicit Facts(const void* subject) : m_note{toWord(subject)} {}

    void add(cl_uint query, const std::optional<std::string>& bytes, cl_uint index = 0) {
        if (bytes)
            m_note.answers.items.push_back({Note::Answer::keyOf(query, index), *bytes});
    }

    void publish() {
        ThreadLog& log = ThreadLog::current();
        log.record(std::move(m_note));
        log.addOverhead(ThreadLog::now() - m_began);
    }

private:
    using Note = session::Answers<std::string>;

    Note m_note;
    std::uint64_t m_began = ThreadLog::now();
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
    facts.add(CL_CONTEXT_DEVICES, answer(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES));
    facts.publish();
    for (cl_device_id device :
         listAnswer<cl_device_id>(driver.clGetContextInfo, context, CL_CONTEXT_DEVICES)) {
        Facts limits(device);
        for (const cl_uint query : deviceQueries)
            limits.add(query, answer(driver.clGetDeviceInfo, device, query));
        limits.publish();
    }
}

void recordKernel(cl_kernel kernel) {
    Facts facts(kernel);
    for (const cl_uint query : {CL_KERNEL_FUNCTION_NAME, CL_KERNEL_NUM_ARGS})
        facts.add(query, answer(driver.clGetKernelInfo, kernel, query));
    if (settings.mayLeaveCommandsUntimed())
        processState<Sampling>().addKernel(
            kernel, textAnswer(driver.clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME));

    const auto count = valueAnswer<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS);
    for (cl_uint i = 0; i < count && driver.clGetKernelArgInfo; ++i)
        for (const cl_uint query : api::kernelParameterQueries)
            facts.add(query, answer(driver.clGetKernelArgInfo, kernel, i, query), i);

    const auto program = valueAnswer<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    for (cl_device_id device :
         listAnswer<cl_device_id>(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES)) {
        if (valueAnswer<cl_build_status>(driver.clGetProgramBuildInfo, program, device,
                                         CL_PROGRAM_BUILD_STATUS) != 0)
            continue;
        for (const cl_uint query :
             {CL_KERNEL_WORK_GROUP_SIZE, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, CL_KERNEL_LOCAL_MEM_SIZE,
              CL_KERNEL_PRIVATE_MEM_SIZE, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE})
            facts.add(query, answer(driver.clGetKernelWorkGroupInfo, kernel, device, query));
        break;
    }
    facts.publish();
}

/// What the arguments do not give: the size of imported memory, and a buffer's address on the device.
void recordMemory(const Invocation& call) {
    const auto memory = fromWord<cl_mem>(call.result);
    const bool hasAddress =
        api::propertyIn(call.numbers(Meaning::Properties), CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT).has_value();
    if (call.signature().effect.sharing != api::Sharing::OtherApi && !hasAddress)
        return;
    Facts facts(memory);
    facts.add(CL_MEM_SIZE, answer(driver.clGetMemObjectInfo, memory, CL_MEM_SIZE));
    if (hasAddress)
        facts.add(CL_MEM_DEVICE_ADDRESS_EXT,
                  answer(driver.clGetMemObjectInfo, memory, CL_MEM_DEVICE_ADDRESS_EXT));
    facts.publish();
}

void recordBuild(cl_program program) {
    Facts facts(program);
    cl_uint index = 0;
    for (cl_device_id device :
         listAnswer<cl_device_id>(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES)) {
        const auto query = [&](cl_uint name) {
            return answer(driver.clGetProgramBuildInfo, program, device, name);
        };
        const auto state = valueAnswer<cl_build_status>(driver.clGetProgramBuildInfo, program, device,
                                                        CL_PROGRAM_BUILD_STATUS);
        if (state == CL_BUILD_IN_PROGRESS)
            return;
        facts.add(CL_PROGRAM_BUILD_STATUS, query(CL_PROGRAM_BUILD_STATUS), index);
        facts.add(CL_PROGRAM_BUILD_LOG, query(CL_PROGRAM_BUILD_LOG), index++);
    }
    facts.publish();
}

} // namespace

FactsToCome::FactsToCome(Invocation& call) : m_call(call), m_programReleases(programReleases) {
    if (call.role() == Role::Build && call.number(Meaning::Callback) != 0)
        m_holdsProgram = call.below(Function::clRetainProgram)(call.number(Meaning::Program)) == CL_SUCCESS;
}

FactsToCome::~FactsToCome() {
    if (m_holdsProgram)
        m_call.below(Function::clReleaseProgram)(m_call.number(Meaning::Program));
}

void FactsToCome::record() const {
    const Invocation& call = m_call;
    const ObjectKind kind = call.signature().effect.kind;
    if (call.role() == Role::Build) {
        if (call.succeeded() || call.status == CL_BUILD_PROGRAM_FAILURE ||
            call.status == CL_COMPILE_PROGRAM_FAILURE || call.status == CL_INVALID_BUILD_OPTIONS ||
            call.status == CL_INVALID_COMPILER_OPTIONS)
            recordBuild(call.get<cl_program>(Meaning::Program));
    } else if (call.signature().builds()) {
        // A link's program can't be held before it exists, so its callback may have released it.
        if (call.result != 0 && (call.number(Meaning::Callback) == 0 || programReleases == m_programReleases))
            recordBuild(fromWord<cl_program>(call.result));
    } else if (call.role() == Role::Create && call.succeeded()) {
        for (const Word handle : call.handlesReturned()) {
            if (kind == ObjectKind::Context)
                recordContext(fromWord<cl_context>(handle));
            else if (kind == ObjectKind::Queue)
                addTimedQueue(call);
            else if (kind == ObjectKind::Kernel)
                recordKernel(fromWord<cl_kernel>(handle));
            else if (api::handleKind(kind) == ObjectKind::Buffer)
                recordMemory(call);
        }
    }
}

void recordBuildFacts(cl_program program) noexcept {
    try {
        recordBuild(program);
    } catch (const std::exception& failure) {
        ThreadLog::reportFailure(failure);
    }
}

void releaseProgram(Invocation& call) {
    ++programReleases;
    call.proceed();
}

} // namespace clscope::capture
