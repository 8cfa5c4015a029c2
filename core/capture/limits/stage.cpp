#include "core/capture/chain.h"
#include "core/capture/connection.h"
#include "core/capture/limits/answers.h"
#include "core/capture/process_state.h"

#include <mutex>
#include <unordered_map>

namespace clscope::capture {
namespace {

struct LimitedKernel {
    struct Argument {
        cl_kernel_arg_address_qualifier space = 0; ///< Zero if the driver does not say.
        Word bytes = 0;
    };

    api::KernelNeeds own;     ///< Without its arguments.
    Word largestGroup = 0;    ///< On the real device.
    Word largestOfDevice = 0; ///< Some drivers choose groups up to this, whatever they say of the kernel.
    std::vector<Argument> arguments;

    api::KernelNeeds needs() const {
        api::KernelNeeds all = own;
        for (std::uint32_t i = 0; i < arguments.size(); ++i) {
            if (arguments[i].space == CL_KERNEL_ARG_ADDRESS_LOCAL)
                all.localArgumentBytes += arguments[i].bytes;
            else if (arguments[i].space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
                all.constantBuffers.emplace_back(i, arguments[i].bytes);
        }
        return all;
    }
};

/// An entry stays until its address is used again. So --as-device needs no tracking, which costs each command
/// an event.
struct LimitedKernels {
    std::mutex mutex;
    std::unordered_map<Word, LimitedKernel> kernels;

    std::optional<LimitedKernel> find(Word kernel) {
        const std::lock_guard lock(mutex);
        const auto found = kernels.find(kernel);
        return found == kernels.end() ? std::nullopt : std::optional(found->second);
    }
};

LimitedKernel askAbout(cl_kernel kernel) {
    LimitedKernel found;
    const auto program = valueAnswer<cl_program>(driver.clGetKernelInfo, kernel, CL_KERNEL_PROGRAM);
    for (cl_device_id device :
         listAnswer<cl_device_id>(driver.clGetProgramInfo, program, CL_PROGRAM_DEVICES)) {
        if (found.largestGroup != 0 || valueAnswer<cl_build_status>(driver.clGetProgramBuildInfo, program,
                                                                    device, CL_PROGRAM_BUILD_STATUS) != 0)
            continue;
        const auto query = driver.clGetKernelWorkGroupInfo;
        found.largestGroup = valueAnswer<Word>(query, kernel, device, CL_KERNEL_WORK_GROUP_SIZE);
        found.largestOfDevice =
            valueAnswer<Word>(driver.clGetDeviceInfo, device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
        found.own = {.ownLocalBytes = api::ownLocalBytesIn(
                         valueAnswer<Word>(query, kernel, device, CL_KERNEL_LOCAL_MEM_SIZE),
                         textAnswer(driver.clGetDeviceInfo, device, CL_DEVICE_VENDOR),
                         textAnswer(driver.clGetDeviceInfo, device, CL_DRIVER_VERSION)),
                     .requiredGroupSize = valueAnswer<std::array<Word, 3>>(
                         query, kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE)};
    }
    found.arguments.resize(valueAnswer<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS));
    for (cl_uint i = 0; i < found.arguments.size() && driver.clGetKernelArgInfo; ++i)
        found.arguments[i].space =
            valueAnswer<cl_uint>(driver.clGetKernelArgInfo, kernel, i, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    return found;
}

void noteNewKernels(Invocation& call) {
    call.proceed();
    auto& known = processState<LimitedKernels>();
    const std::optional<LimitedKernel> original = known.find(call.number(Meaning::Original));
    for (const Word handle : call.succeeded() ? call.handlesReturned() : api::Sizes()) {
        LimitedKernel kernel = original ? *original : askAbout(fromWord<cl_kernel>(handle));
        const std::lock_guard lock(known.mutex);
        known.kernels[handle] = std::move(kernel);
    }
}

void noteArgumentSize(Invocation& call) {
    call.proceed();
    auto& known = processState<LimitedKernels>();
    const Word index = call.number(Meaning::ArgumentIndex);
    std::unique_lock lock(known.mutex);
    const auto kernel = known.kernels.find(call.number(Meaning::Kernel));
    if (!call.succeeded() || kernel == known.kernels.end() || index >= kernel->second.arguments.size())
        return;
    LimitedKernel::Argument& argument = kernel->second.arguments[index];
    const Word memory = api::valueIn<Word>(call.bytes(Meaning::ArgumentValue));
    Word bytes = call.number(Meaning::ArgumentSize);
    // Null stands for local memory, or for no buffer, whose eight bytes do no harm.
    if (argument.space == 0 && call.number(Meaning::ArgumentValue) == 0)
        argument.space = CL_KERNEL_ARG_ADDRESS_LOCAL;
    if (argument.space == CL_KERNEL_ARG_ADDRESS_CONSTANT && memory != 0) {
        lock.unlock();
        bytes = valueAnswer<Word>(call.below(Function::clGetMemObjectInfo), memory, CL_MEM_SIZE);
        lock.lock();
    }
    argument.bytes = bytes;
}

/// The groups that the other device's driver could choose. A kernel may have sized its arrays for those.
std::vector<Word> localSizeFor(api::Sizes global, Word largestGroup) {
    Word room = otherDevice().answerTo(CL_DEVICE_MAX_WORK_GROUP_SIZE, 0, largestGroup);
    std::vector<Word> local;
    for (std::uint32_t i = 0; i < global.size(); ++i) {
        Word side = std::min(global[i], otherDevice().answerTo(CL_DEVICE_MAX_WORK_ITEM_SIZES, i, room));
        while (side > 1 && global[i] % side != 0)
            --side;
        room /= local.emplace_back(std::max<Word>(side, 1));
    }
    return local;
}

void launchWithinLimits(Invocation& call) {
    const std::optional<LimitedKernel> kernel =
        processState<LimitedKernels>().find(call.number(Meaning::Kernel));
    if (!kernel)
        return call.proceed();
    const api::Grid grid = api::launchOf(call);
    if (const auto refused = otherDevice().firstRefused(api::demandsOfLaunch(kernel->needs(), grid.local)))
        return call.conclude(refused->code);
    const bool chooses = grid.local.empty() && kernel->own.requiredGroupSize[0] == 0 &&
                         kernel->largestOfDevice > otherDevice().limit(CL_DEVICE_MAX_WORK_GROUP_SIZE);
    const std::vector<Word> local =
        chooses ? localSizeFor(grid.global, kernel->largestGroup) : std::vector<Word>();
    const Substitution chosen(call, Meaning::LocalSize, local.data(), !local.empty());
    call.proceed();
}

void createWithinLimits(Invocation& call) {
    if (const auto refused = otherDevice().firstRefused(api::demandsOfCreation(call)))
        call.conclude(refused->code);
    else
        call.proceed();
}

} // namespace

Handler limitsStage(Function function) {
    if (otherDevice().name.empty())
        return nullptr;
    switch (function) {
    case Function::clGetDeviceInfo: return answerAsOtherDevice;
    case Function::clGetKernelWorkGroupInfo: return answerForOtherDevice;
    case Function::clSetKernelArg: return noteArgumentSize;
    default: break;
    }
    const api::Effect& effect = api::signature(function).effect;
    if (effect.role == Role::Create)
        return effect.kind == ObjectKind::Kernel ? noteNewKernels
               : api::isMemory(effect.kind)      ? createWithinLimits
                                                 : nullptr;
    return effect.command == api::CommandKind::Kernel ? launchWithinLimits : nullptr;
}

} // namespace clscope::capture
