// Every kind of object: its name, the error for a bad handle, what releases it, and the query for its count.
// A sub-buffer is a Buffer with a parent, and a sub-device a Device with one. Define CL_KIND to include this.
CL_KIND(Platform, "platform", CL_INVALID_PLATFORM, {}, 0)
CL_KIND(Device, "device", CL_INVALID_DEVICE, Function::clReleaseDevice, CL_DEVICE_REFERENCE_COUNT)
CL_KIND(Context, "context", CL_INVALID_CONTEXT, Function::clReleaseContext, CL_CONTEXT_REFERENCE_COUNT)
CL_KIND(Queue, "queue", CL_INVALID_COMMAND_QUEUE, Function::clReleaseCommandQueue, CL_QUEUE_REFERENCE_COUNT)
CL_KIND(Buffer, "buffer", CL_INVALID_MEM_OBJECT, Function::clReleaseMemObject, CL_MEM_REFERENCE_COUNT)
CL_KIND(Image, "image", CL_INVALID_MEM_OBJECT, Function::clReleaseMemObject, CL_MEM_REFERENCE_COUNT)
CL_KIND(Pipe, "pipe", CL_INVALID_MEM_OBJECT, Function::clReleaseMemObject, CL_MEM_REFERENCE_COUNT)
CL_KIND(Svm, "svm", CL_INVALID_VALUE, Function::clSVMFree, 0)
CL_KIND(Sampler, "sampler", CL_INVALID_SAMPLER, Function::clReleaseSampler, CL_SAMPLER_REFERENCE_COUNT)
CL_KIND(Program, "program", CL_INVALID_PROGRAM, Function::clReleaseProgram, CL_PROGRAM_REFERENCE_COUNT)
CL_KIND(Kernel, "kernel", CL_INVALID_KERNEL, Function::clReleaseKernel, CL_KERNEL_REFERENCE_COUNT)
CL_KIND(Event, "event", CL_INVALID_EVENT, Function::clReleaseEvent, CL_EVENT_REFERENCE_COUNT)
CL_KIND(CommandBuffer, "command buffer", CL_INVALID_COMMAND_BUFFER_KHR, Function::clReleaseCommandBufferKHR, CL_COMMAND_BUFFER_REFERENCE_COUNT_KHR)
CL_KIND(Semaphore, "semaphore", CL_INVALID_SEMAPHORE_KHR, Function::clReleaseSemaphoreKHR, CL_SEMAPHORE_REFERENCE_COUNT_KHR)
#undef CL_KIND
