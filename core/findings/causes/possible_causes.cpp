#include "core/findings/causes/diagnosis.h"

namespace clscope::findings {
namespace {

struct CodeMeaning {
    int code;
    std::string_view calls; ///< The start of their names, after "cl".
    std::string_view causes;
};

/// The first row that fits counts, so a code's rows for particular calls come before its general one.
constexpr auto meanings = std::to_array<CodeMeaning>({
    {CL_SUCCESS, "SVMAlloc", "memory ran out, a flag is not allowed for SVM, or the alignment is too large"},
    {CL_DEVICE_NOT_AVAILABLE, "", "another process has the device to itself, or it was reset or removed"},
    {CL_COMPILER_NOT_AVAILABLE, "", "the device has no compiler, and takes only binaries"},
    {CL_LINKER_NOT_AVAILABLE, "", "the device has no linker"},
    {CL_MEM_OBJECT_ALLOCATION_FAILURE, "", "the device has no memory left for an object of this call"},
    {CL_OUT_OF_RESOURCES, "EnqueueNDRange",
     "the kernel needs too many registers or too much local memory for this local size, it has too many "
     "image, sampler or constant arguments, or an earlier kernel faulted"},
    {CL_OUT_OF_RESOURCES, "",
     "the device is out of memory, or an earlier kernel went out of bounds or ran too long"},
    {CL_OUT_OF_HOST_MEMORY, "",
     "the host is out of memory, or the process has reached a limit on memory or threads"},
    {CL_PROFILING_INFO_NOT_AVAILABLE, "",
     "the queue lacks CL_QUEUE_PROFILING_ENABLE, or the command is not complete"},
    {CL_IMAGE_FORMAT_NOT_SUPPORTED, "", "the queue's device does not support an image's format"},
    {CL_MAP_FAILURE, "", "the host has no room for the mapped region"},
    {CL_MISALIGNED_SUB_BUFFER_OFFSET, "",
     "a sub-buffer's origin is no multiple of this device's CL_DEVICE_MEM_BASE_ADDR_ALIGN"},
    {CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "", "a command that it waits for failed or was cancelled"},
    {CL_DEVICE_PARTITION_FAILED, "", "the device can't be split any further"},
    {CL_INVALID_DEVICE_PARTITION_COUNT, "",
     "more sub-devices or compute units are asked for than the device has"},
    {CL_INVALID_VALUE, "CreateSubDevices",
     "the device does not support this way to split it, or out_devices is too short"},
    {CL_INVALID_VALUE, "CreateKernelsInProgram",
     "num_kernels is less than the number of kernels in the program"},
    {CL_INVALID_VALUE, "CreateProgramWithSource", "one of the strings is NULL"},
    {CL_INVALID_VALUE, "CreateProgramWithIL", "the module is empty, or not well-formed"},
    {CL_INVALID_VALUE, "CreateProgram",
     "a length is 0, a binary is NULL, or a built-in kernel's name is unknown"},
    {CL_INVALID_VALUE, "Create",
     "a flag or property is unknown to this driver, or has a value that it does not allow"},
    {CL_INVALID_VALUE, "SetKernel",
     "the value is NULL, has the wrong size, or is not allowed for this argument"},
    {CL_INVALID_VALUE, "GetPlatformIDs", "both the list and the count to fill are NULL"},
    {CL_INVALID_VALUE, "GetDeviceIDs", "both the list and the count to fill are NULL"},
    {CL_INVALID_VALUE, "Get", "the query is unknown, or there is no room for its answer"},
    {CL_INVALID_VALUE, "Enqueue",
     "a flag is unknown, a pointer is NULL or misaligned, or a range or pitch does not fit"},
    {CL_INVALID_VALUE, "", "a required pointer is NULL, or a count does not match its list"},
    {CL_INVALID_PLATFORM, "",
     "the platform is not one from clGetPlatformIDs, or none is named and there is no default"},
    {CL_INVALID_DEVICE, "CreateContext", "a device is not valid, or the devices are of different platforms"},
    {CL_INVALID_DEVICE, "",
     "the device is not one of the context's or the program's, or is NULL where there are several"},
    {CL_INVALID_CONTEXT, "",
     "the context is no longer usable, or the call's objects belong to different contexts"},
    {CL_INVALID_QUEUE_PROPERTIES, "", "the device does not support one of the properties"},
    {CL_INVALID_COMMAND_QUEUE, "",
     "it is a queue on the device, or an earlier kernel faulted and took the queue with it"},
    {CL_INVALID_HOST_PTR, "", "host_ptr does not match the flags, or the driver can't use that memory"},
    {CL_INVALID_MEM_OBJECT, "", "a handle is not a memory object, or not of the kind that is needed"},
    {CL_INVALID_IMAGE_SIZE, "", "an image's size or pitch is beyond what the queue's device supports"},
    {CL_INVALID_IMAGE_DESCRIPTOR, "", "a size, pitch or buffer in image_desc does not fit its type"},
    {CL_INVALID_SAMPLER, "", "the value is not a sampler"},
    {CL_INVALID_PROGRAM, "", "a handle is not a program, or has no source to compile"},
    {CL_INVALID_PROGRAM_EXECUTABLE, "",
     "the program is not built for this device, or its build has not ended"},
    {CL_INVALID_KERNEL_DEFINITION, "", "the kernel's parameters differ between the program's devices"},
    {CL_INVALID_ARG_INDEX, "", "the kernel has fewer arguments"},
    {CL_INVALID_ARG_VALUE, "",
     "it is NULL for a value, not NULL for local memory, or no pointer into an SVM allocation"},
    {CL_INVALID_ARG_SIZE, "", "arg_size is not the size of the parameter's type"},
    {CL_INVALID_KERNEL_ARGS, "", "an argument is not set, or points to memory of the wrong address space"},
    {CL_INVALID_WORK_GROUP_SIZE, "",
     "the local size does not divide the global size, is too large for this kernel, or is not the one that "
     "it requires"},
    {CL_INVALID_WORK_ITEM_SIZE, "", "a local size exceeds CL_DEVICE_MAX_WORK_ITEM_SIZES"},
    {CL_INVALID_GLOBAL_WORK_SIZE, "", "a global size is 0, or more than the device can count"},
    {CL_INVALID_GLOBAL_OFFSET, "", "the offset plus the global size is more than the device can count"},
    {CL_INVALID_EVENT_WAIT_LIST, "", "an entry is not an event, or its command has failed"},
    {CL_INVALID_EVENT, "", "a handle is not an event, or not of the kind that is needed"},
    {CL_INVALID_OPERATION, "BuildProgram",
     "an earlier build has not ended, or the program came from clLinkProgram"},
    {CL_INVALID_OPERATION, "CompileProgram", "an earlier build has not ended, or the program has no source"},
    {CL_INVALID_OPERATION, "LinkProgram",
     "an input is not compiled for every device, or its compilation has not ended"},
    {CL_INVALID_OPERATION, "EnqueueMap",
     "the object's host flags forbid this access, or the region is already mapped for writing"},
    {CL_INVALID_OPERATION, "EnqueueCommandBuffer",
     "the command buffer is not finalized, or is still running and was not made for simultaneous use"},
    {CL_INVALID_OPERATION, "Command",
     "the command buffer is finalized, or the device can't record this command"},
    {CL_INVALID_SYNC_POINT_WAIT_LIST_KHR, "",
     "a sync point is not one of this command buffer's, or the list does not match its count"},
    {CL_INCOMPATIBLE_COMMAND_QUEUE_KHR, "",
     "the queue's properties are not the ones that the device needs or the command buffer was recorded with"},
    {CL_INVALID_OPERATION, "EnqueueNativeKernel", "the device can't run native kernels"},
    {CL_INVALID_OPERATION, "",
     "the device lacks the feature (images, SVM, pipes, IL), or the object's state or flags forbid the call"},
    {CL_INVALID_GL_OBJECT, "", "the OpenGL object does not exist, has no storage yet, or is of another type"},
    {CL_INVALID_MIP_LEVEL, "", "the texture has no such level, or the driver shares only level 0"},
    {CL_INVALID_BUFFER_SIZE, "",
     "the size is 0, exceeds CL_DEVICE_MAX_MEM_ALLOC_SIZE, or exceeds the SVM allocation under it"},
    {CL_INVALID_PROPERTY, "",
     "a property is unknown to this driver, has a wrong value, or the list does not end with 0"},
    {CL_INVALID_PIPE_SIZE, "", "the packet size or count is 0, or exceeds CL_DEVICE_PIPE_MAX_PACKET_SIZE"},
    {CL_INVALID_DEVICE_QUEUE, "", "the value is not a queue on the device"},
    {CL_INVALID_SPEC_ID, "", "the module has no specialization constant with this id"},
    {CL_MAX_SIZE_RESTRICTION_EXCEEDED, "", "the argument is larger than the module allows for it"},
});

} // namespace

std::string_view possibleCauses(Function function, int code) {
    const std::string_view name = api::signature(function).name.substr(2);
    for (const CodeMeaning& meaning : meanings)
        if (meaning.code == code && name.starts_with(meaning.calls))
            return meaning.causes;
    return "an argument is not valid for this driver, or the code is one of its vendor's own";
}

} // namespace clscope::findings
