// Every call that clscope traces: name, effect, parameters. The vocabulary is in call_table.h, and
// docs/internals/extending.md says how to add a row.
//
// A session names the parameters that it was recorded with, so rows can move, and gain or lose parameters.
// Never rename a call or a parameter: older sessions would lose it.
//
// Define CL_ROW before including this, or else CL_CALL (in the loader's dispatch table) and CL_OTHER (reached
// by name, or a callback).
#ifdef CL_ROW
#define CL_CALL CL_ROW
#define CL_OTHER CL_ROW
#endif

// Platforms and devices
CL_CALL(clGetPlatformIDs, query, CL_FOUND("num_entries", "platforms", "num_platforms", Kind::Platform))
CL_CALL(clGetPlatformInfo, query, platform, CL_INFO)
CL_CALL(clGetDeviceIDs, query, platform, arg("device_type", DeviceType, Is::DeviceType), CL_FOUND("num_entries", "devices", "num_devices", Kind::Device))
CL_CALL(clGetDeviceInfo, query, device, CL_INFO)
CL_CALL(clCreateSubDevices, creates(Kind::Device), handle("in_device", Kind::Device, Is::Parent), properties, CL_FOUND("num_devices", "out_devices", "num_devices_ret", Kind::Device))
CL_CALL(clCreateSubDevicesEXT, creates(Kind::Device), handle("in_device", Kind::Device, Is::Parent), arg("properties", Pointer), CL_FOUND("num_entries", "out_devices", "num_devices", Kind::Device))
CL_CALL(clRetainDevice, retains(Kind::Device), device)
CL_CALL(clRetainDeviceEXT, retains(Kind::Device), device)
CL_CALL(clReleaseDevice, releases(Kind::Device), device)
CL_CALL(clReleaseDeviceEXT, releases(Kind::Device), device)
CL_CALL(clGetDeviceAndHostTimer, query, device, arg("device_timestamp", OutNumber), arg("host_timestamp", OutNumber))
CL_CALL(clGetHostTimer, query, device, arg("host_timestamp", OutNumber))
CL_CALL(clGetExtensionFunctionAddress, findsAddress, arg("func_name", Text, Is::Name))
CL_CALL(clGetExtensionFunctionAddressForPlatform, findsAddress, platform, arg("func_name", Text, Is::Name))
CL_CALL(clUnloadCompiler, changes)
CL_CALL(clUnloadPlatformCompiler, changes, platform)

// Contexts
CL_CALL(clCreateContext, creates(Kind::Context), properties, CL_DEVICES, CL_NOTIFY(contextErrorCallback), status)
CL_CALL(clCreateContextFromType, creates(Kind::Context), properties, arg("device_type", DeviceType, Is::DeviceType), CL_NOTIFY(contextErrorCallback), status)
CL_CALL(clRetainContext, retains(Kind::Context), context)
CL_CALL(clReleaseContext, releases(Kind::Context), context)
CL_CALL(clGetContextInfo, query, context, CL_INFO)
CL_CALL(clSetContextDestructorCallback, changes, context, CL_NOTIFY(contextDestructorCallback))
CL_OTHER(clTerminateContextKHR, changes, context)

// Queues
CL_CALL(clCreateCommandQueue, creates(Kind::Queue), context, device, arg("properties", QueueFlags, Is::Flags), status)
CL_CALL(clCreateCommandQueueWithProperties, creates(Kind::Queue), context, device, properties, status)
CL_OTHER(clCreateCommandQueueWithPropertiesKHR, creates(Kind::Queue), context, device, properties, status)
CL_CALL(clRetainCommandQueue, retains(Kind::Queue), queue)
CL_CALL(clReleaseCommandQueue, releases(Kind::Queue), queue)
CL_CALL(clGetCommandQueueInfo, query, queue, CL_INFO)
CL_CALL(clSetCommandQueueProperty, changes, queue, arg("properties", QueueFlags, Is::Flags), arg("enable", Bool, Is::Enable), arg("old_properties", OutNumber, Is::OldFlags))
CL_CALL(clSetDefaultDeviceCommandQueue, changes, context, device, queue)
CL_CALL(clFlush, changes, queue)
CL_CALL(clFinish, waits, queue)

// Memory objects
CL_CALL(clCreateBuffer, creates(Kind::Buffer), context, flags, bytes, hostData, status)
CL_CALL(clCreateBufferWithProperties, creates(Kind::Buffer), context, properties, flags, bytes, hostData, status)
CL_OTHER(clCreateBufferWithPropertiesINTEL, creates(Kind::Buffer), context, properties, flags, bytes, hostData, status)
CL_OTHER(clCreateBufferNV, creates(Kind::Buffer), context, flags, size("flags_NV"), bytes, hostData, status)
CL_CALL(clCreateSubBuffer, creates(Kind::Buffer), handle("buffer", Kind::Buffer, Is::Parent), flags, arg("buffer_create_type", Constant, Is::PartType), required(atMost(2, arg("buffer_create_info", Sizes, Is::Part))), status)
CL_CALL(clCreateImage, creates(Kind::Image), context, flags, format, description, hostData, status)
CL_CALL(clCreateImageWithProperties, creates(Kind::Image), context, properties, flags, format, description, hostData, status)
CL_CALL(clCreateImage2D, creates(Kind::Image), context, flags, format, size("image_width", Is::Width), size("image_height", Is::Height), size("image_row_pitch", Is::RowPitch), hostData, status)
CL_CALL(clCreateImage3D, creates(Kind::Image), context, flags, format, size("image_width", Is::Width), size("image_height", Is::Height), size("image_depth", Is::Depth), size("image_row_pitch", Is::RowPitch), size("image_slice_pitch", Is::SlicePitch), hostData, status)
CL_CALL(clCreatePipe, creates(Kind::Pipe), context, flags, uint32("pipe_packet_size", Is::Size), uint32("pipe_max_packets", Is::Packets), properties, status)
CL_CALL(clRetainMemObject, retains(Kind::Buffer), memobj)
CL_CALL(clReleaseMemObject, releases(Kind::Buffer), memobj)
CL_CALL(clGetSupportedImageFormats, query, context, flags, arg("image_type", Constant), uint32("num_entries"), arg("image_formats", Pointer), uint32("num_image_formats", Is::None, OutNumber))
CL_CALL(clGetMemObjectInfo, query, memobj, CL_INFO)
CL_CALL(clGetImageInfo, query, handle("image", Kind::Image, Is::Memory), CL_INFO)
CL_CALL(clGetPipeInfo, query, handle("pipe", Kind::Pipe, Is::Memory), CL_INFO)
CL_CALL(clSetMemObjectDestructorCallback, changes, memobj, CL_NOTIFY(memoryDestructorCallback))
CL_CALL(clSVMAlloc, creates(Kind::Svm), context, flags, bytes, alignment)
CL_CALL(clSVMFree, freesSilently, context, freed)

// Samplers
CL_CALL(clCreateSampler, creates(Kind::Sampler), context, arg("normalized_coords", Bool, Is::Normalized), arg("addressing_mode", Constant, Is::Addressing), arg("filter_mode", Constant, Is::Filter), status)
CL_CALL(clCreateSamplerWithProperties, creates(Kind::Sampler), context, properties, status)
CL_CALL(clRetainSampler, retains(Kind::Sampler), sampler)
CL_CALL(clReleaseSampler, releases(Kind::Sampler), sampler)
CL_CALL(clGetSamplerInfo, query, sampler, CL_INFO)

// Programs
CL_CALL(clCreateProgramWithSource, creates(Kind::Program), context, CL_NONEMPTY("count", "strings", Sources, Is::Sources, Kind::Buffer), array("lengths", Sizes, "count", Is::Lengths), status)
CL_CALL(clCreateProgramWithBinary, creates(Kind::Program), context, CL_DEVICES, array("lengths", Sizes, "num_devices", Is::Lengths), required(arg("binaries", Pointer, Is::HostData)), arg("binary_status", Pointer), status)
CL_CALL(clCreateProgramWithBuiltInKernels, creates(Kind::Program), context, CL_DEVICES, arg("kernel_names", Text), status)
CL_CALL(clCreateProgramWithIL, creates(Kind::Program), context, required(arg("il", Pointer)), size("length"), status)
CL_OTHER(clCreateProgramWithILKHR, creates(Kind::Program), context, required(arg("il", Pointer)), size("length"), status)
CL_CALL(clRetainProgram, retains(Kind::Program), program)
CL_CALL(clReleaseProgram, releases(Kind::Program), program)
CL_CALL(clBuildProgram, builds, program, CL_ANY_DEVICES, options, CL_NOTIFY(buildCallback))
CL_CALL(clCompileProgram, builds, program, CL_ANY_DEVICES, options, CL_LIST("num_input_headers", "input_headers", Handles, Is::Objects, Kind::Program), array("header_include_names", Names, "num_input_headers", Is::Name), CL_NOTIFY(buildCallback))
CL_CALL(clLinkProgram, creates(Kind::Program), context, CL_ANY_DEVICES, options, CL_NONEMPTY("num_input_programs", "input_programs", Handles, Is::Objects, Kind::Program), CL_NOTIFY(buildCallback), status)
CL_CALL(clSetProgramReleaseCallback, changes, program, CL_NOTIFY(programReleaseCallback))
CL_CALL(clSetProgramSpecializationConstant, changes, program, uint32("spec_id"), size("spec_size"), array("spec_value", Data, "spec_size"))
CL_CALL(clGetProgramInfo, query, program, CL_INFO)
CL_CALL(clGetProgramBuildInfo, query, program, device, CL_INFO)

// Kernels
CL_CALL(clCreateKernel, creates(Kind::Kernel), program, required(arg("kernel_name", Text, Is::Name)), status)
CL_CALL(clCreateKernelsInProgram, creates(Kind::Kernel), program, CL_FOUND("num_kernels", "kernels", "num_kernels_ret", Kind::Kernel))
CL_CALL(clCloneKernel, creates(Kind::Kernel), handle("source_kernel", Kind::Kernel, Is::Original), status)
CL_CALL(clRetainKernel, retains(Kind::Kernel), kernel)
CL_CALL(clReleaseKernel, releases(Kind::Kernel), kernel)
CL_CALL(clSetKernelArg, changes, kernel, argumentIndex, size("arg_size", Is::ArgumentSize), array("arg_value", KernelArgument, "arg_size", Is::ArgumentValue))
CL_CALL(clSetKernelArgSVMPointer, changes, kernel, argumentIndex, svmArgument)
CL_OTHER(clSetKernelArgDevicePointerEXT, changes, kernel, argumentIndex, arg("arg_value", DeviceAddress, Is::ArgumentValue))
CL_CALL(clSetKernelExecInfo, changes, kernel, CL_SETTING)
CL_CALL(clGetKernelInfo, query, kernel, CL_INFO)
CL_CALL(clGetKernelArgInfo, query, kernel, argumentIndex, CL_INFO)
CL_CALL(clGetKernelWorkGroupInfo, query, kernel, device, CL_INFO)
CL_CALL(clGetKernelSubGroupInfo, query, kernel, device, queryName, size("input_value_size"), array("input_value", Data, "input_value_size"), CL_ANSWER)
CL_CALL(clGetKernelSubGroupInfoKHR, query, kernel, device, queryName, size("input_value_size"), array("input_value", Data, "input_value_size"), CL_ANSWER)
// OpenCL 3.1 has this one in the dispatch table, and older headers do not: layer.cpp gives its place.
CL_OTHER(clGetKernelSuggestedLocalWorkSize, query, queue, kernel, CL_GRID, workSizes("suggested_local_work_size", Is::None, OutSizes))
CL_OTHER(clGetKernelSuggestedLocalWorkSizeKHR, query, queue, kernel, CL_GRID, workSizes("suggested_local_work_size", Is::None, OutSizes))

// Events
CL_CALL(clWaitForEvents, waits, CL_EVENTS)
CL_CALL(clGetEventInfo, query, event, CL_INFO)
CL_CALL(clCreateUserEvent, creates(Kind::Event), context, status)
CL_CALL(clRetainEvent, retains(Kind::Event), event)
CL_CALL(clReleaseEvent, releases(Kind::Event), event)
CL_CALL(clSetUserEventStatus, changes, event, arg("execution_status", Signed, Is::ExecutionStatus))
CL_CALL(clSetEventCallback, changes, event, arg("command_exec_callback_type", Signed, Is::ExecutionStatus), CL_NOTIFY(eventCallback))
CL_CALL(clGetEventProfilingInfo, query, event, CL_INFO)

// Commands
CL_CALL(clEnqueueReadBuffer, enqueues(Does::Read), queue, source("buffer"), blocking("blocking_read"), size("offset", Is::SourceOffset), bytes, CL_HOST(Target), CL_WAIT_LIST)
CL_CALL(clEnqueueWriteBuffer, enqueues(Does::Write), queue, target("buffer"), blocking("blocking_write"), size("offset", Is::TargetOffset), bytes, CL_HOST(Source), CL_WAIT_LIST)
CL_CALL(clEnqueueReadBufferRect, enqueues(Does::Read), queue, source("buffer"), blocking("blocking_read"), CL_RECTANGLE(Source, Target), CL_WAIT_LIST)
CL_CALL(clEnqueueWriteBufferRect, enqueues(Does::Write), queue, target("buffer"), blocking("blocking_write"), CL_RECTANGLE(Target, Source), CL_WAIT_LIST)
CL_CALL(clEnqueueFillBuffer, enqueues(Does::Fill), queue, CL_FILL, CL_WAIT_LIST)
CL_CALL(clEnqueueCopyBuffer, enqueues(Does::Copy), queue, CL_COPY, CL_WAIT_LIST)
CL_CALL(clEnqueueCopyBufferRect, enqueues(Does::Copy), queue, CL_COPY_RECTANGLE, CL_WAIT_LIST)
CL_CALL(clEnqueueReadImage, enqueues(Does::Read), queue, source("image", Kind::Image), blocking("blocking_read"), triple("origin", Is::SourceOrigin), region, CL_PITCHES("", Target), CL_HOST(Target), CL_WAIT_LIST)
CL_CALL(clEnqueueWriteImage, enqueues(Does::Write), queue, target("image", Kind::Image), blocking("blocking_write"), triple("origin", Is::TargetOrigin), region, CL_PITCHES("", Source), CL_HOST(Source), CL_WAIT_LIST)
CL_CALL(clEnqueueFillImage, enqueues(Does::Fill), queue, CL_FILL_IMAGE, CL_WAIT_LIST)
CL_CALL(clEnqueueCopyImage, enqueues(Does::Copy), queue, CL_COPY_IMAGE, CL_WAIT_LIST)
CL_CALL(clEnqueueCopyImageToBuffer, enqueues(Does::Copy), queue, CL_COPY_FROM_IMAGE, CL_WAIT_LIST)
CL_CALL(clEnqueueCopyBufferToImage, enqueues(Does::Copy), queue, CL_COPY_TO_IMAGE, CL_WAIT_LIST)
CL_CALL(clEnqueueMapBuffer, enqueues(Does::Map), queue, source("buffer"), blocking("blocking_map"), mapFlags, size("offset", Is::SourceOffset), bytes, CL_WAIT_LIST, status)
CL_CALL(clEnqueueMapImage, enqueues(Does::Map), queue, source("image", Kind::Image), blocking("blocking_map"), mapFlags, triple("origin", Is::SourceOrigin), region, required(arg("image_row_pitch", OutNumber, Is::RowPitch)), arg("image_slice_pitch", OutNumber, Is::SlicePitch), CL_WAIT_LIST, status)
CL_CALL(clEnqueueUnmapMemObject, enqueues(Does::Unmap), queue, memobj, required(arg("mapped_ptr", Pointer, Is::MappedPointer)), CL_WAIT_LIST)
CL_CALL(clEnqueueMigrateMemObjects, enqueues(Does::Migrate), queue, CL_OBJECTS, migrationFlags, CL_WAIT_LIST)
CL_OTHER(clEnqueueMigrateMemObjectEXT, enqueues(Does::Migrate), queue, CL_OBJECTS, migrationFlags, CL_WAIT_LIST)
CL_CALL(clEnqueueNDRangeKernel, enqueues(Does::Kernel), queue, CL_LAUNCH, CL_WAIT_LIST)
CL_CALL(clEnqueueTask, enqueues(Does::Kernel), queue, kernel, CL_WAIT_LIST)
CL_CALL(clEnqueueNativeKernel, enqueues(Does::NativeKernel), queue, required(arg("user_func", Pointer, Is::NativeFunction)), arg("args", Pointer, Is::HostData), size("cb_args", Is::ArgumentSize), CL_ANY_OBJECTS, arg("args_mem_loc", Pointer, Is::HandlePlaces), CL_WAIT_LIST)
CL_CALL(clEnqueueMarker, enqueues(Does::Marker), queue, required(newEvent))
CL_CALL(clEnqueueMarkerWithWaitList, enqueues(Does::Marker), queue, CL_WAIT_LIST)
CL_CALL(clEnqueueBarrier, enqueues(Does::Barrier), queue)
CL_CALL(clEnqueueBarrierWithWaitList, enqueues(Does::Barrier), queue, CL_WAIT_LIST)
CL_CALL(clEnqueueWaitForEvents, enqueues(Does::Barrier), queue, CL_EVENTS)
CL_CALL(clEnqueueSVMFree, enqueues(Does::Free), queue, CL_ALLOCATIONS, calls(Function::svmFreeCallback, "pfn_free_func"), userData, CL_WAIT_LIST)
CL_CALL(clEnqueueSVMMemcpy, enqueues(Does::Copy), queue, blocking("blocking_copy"), CL_COPY_SVM, CL_WAIT_LIST)
CL_CALL(clEnqueueSVMMemFill, enqueues(Does::Fill), queue, CL_FILL_SVM, CL_WAIT_LIST)
CL_CALL(clEnqueueSVMMap, enqueues(Does::Map), queue, blocking("blocking_map"), mapFlags, address("svm_ptr", SvmPointer, Is::Source), bytes, CL_WAIT_LIST)
CL_CALL(clEnqueueSVMUnmap, enqueues(Does::Unmap), queue, address("svm_ptr", SvmPointer, Is::Memory), CL_WAIT_LIST)
CL_CALL(clEnqueueSVMMigrateMem, enqueues(Does::Migrate), queue, CL_ALLOCATIONS, array("sizes", Sizes, "num_svm_pointers"), migrationFlags, CL_WAIT_LIST)

// Command buffers
CL_OTHER(clCreateCommandBufferKHR, creates(Kind::CommandBuffer), CL_NONEMPTY("num_queues", "queues", Handles, Is::Queues, Kind::Queue), properties, status)
CL_OTHER(clRemapCommandBufferKHR, creates(Kind::CommandBuffer), handle("command_buffer", Kind::CommandBuffer, Is::Original), arg("automatic", Bool), CL_NONEMPTY("num_queues", "queues", Handles, Is::Queues, Kind::Queue), uint32("num_handles"), arg("handles", Pointer), arg("handles_ret", Pointer), status)
CL_OTHER(clRetainCommandBufferKHR, retains(Kind::CommandBuffer), commandBuffer)
CL_OTHER(clReleaseCommandBufferKHR, releases(Kind::CommandBuffer), commandBuffer)
CL_OTHER(clFinalizeCommandBufferKHR, changes, commandBuffer)
CL_OTHER(clGetCommandBufferInfoKHR, query, commandBuffer, CL_INFO)
CL_OTHER(clEnqueueCommandBufferKHR, enqueues(Does::CommandBuffer), CL_LIST("num_queues", "queues", Handles, Is::Queues, Kind::Queue), commandBuffer, CL_WAIT_LIST)
CL_OTHER(clCommandNDRangeKernelKHR, records(Does::Kernel), commandBuffer, queue, properties, CL_LAUNCH, CL_SYNC_POINTS)
CL_OTHER(clCommandBarrierWithWaitListKHR, records(Does::Barrier), CL_INTO_BUFFER, CL_SYNC_POINTS)
CL_OTHER(clCommandCopyBufferKHR, records(Does::Copy), CL_INTO_BUFFER, CL_COPY, CL_SYNC_POINTS)
CL_OTHER(clCommandCopyBufferRectKHR, records(Does::Copy), CL_INTO_BUFFER, CL_COPY_RECTANGLE, CL_SYNC_POINTS)
CL_OTHER(clCommandCopyBufferToImageKHR, records(Does::Copy), CL_INTO_BUFFER, CL_COPY_TO_IMAGE, CL_SYNC_POINTS)
CL_OTHER(clCommandCopyImageKHR, records(Does::Copy), CL_INTO_BUFFER, CL_COPY_IMAGE, CL_SYNC_POINTS)
CL_OTHER(clCommandCopyImageToBufferKHR, records(Does::Copy), CL_INTO_BUFFER, CL_COPY_FROM_IMAGE, CL_SYNC_POINTS)
CL_OTHER(clCommandSVMMemcpyKHR, records(Does::Copy), CL_INTO_BUFFER, CL_COPY_SVM, CL_SYNC_POINTS)
CL_OTHER(clCommandFillBufferKHR, records(Does::Fill), CL_INTO_BUFFER, CL_FILL, CL_SYNC_POINTS)
CL_OTHER(clCommandFillImageKHR, records(Does::Fill), CL_INTO_BUFFER, CL_FILL_IMAGE, CL_SYNC_POINTS)
CL_OTHER(clCommandSVMMemFillKHR, records(Does::Fill), CL_INTO_BUFFER, CL_FILL_SVM, CL_SYNC_POINTS)

// Semaphores and external memory
CL_OTHER(clCreateSemaphoreWithPropertiesKHR, creates(Kind::Semaphore), context, arg("sema_props", Properties, Is::Properties), status)
CL_OTHER(clRetainSemaphoreKHR, retains(Kind::Semaphore), semaphore)
CL_OTHER(clReleaseSemaphoreKHR, releases(Kind::Semaphore), semaphore)
CL_OTHER(clGetSemaphoreInfoKHR, query, semaphore, CL_INFO)
CL_OTHER(clGetSemaphoreHandleForTypeKHR, query, semaphore, device, arg("handle_type", Constant), size("handle_size", Is::Room), array("handle_ptr", OutData, "handle_size", Is::Answer), arg("handle_size_ret", OutNumber, Is::ReturnedSize))
CL_OTHER(clReImportSemaphoreSyncFdKHR, changes, semaphore, arg("reimport_props", Properties), arg("fd", Signed))
CL_OTHER(clEnqueueSignalSemaphoresKHR, enqueues(Does::Signal), queue, CL_SEMAPHORES, CL_WAIT_LIST)
CL_OTHER(clEnqueueWaitSemaphoresKHR, enqueues(Does::Wait), queue, CL_SEMAPHORES, CL_WAIT_LIST)
CL_OTHER(clEnqueueAcquireExternalMemObjectsKHR, enqueues(Does::Acquire), queue, CL_ANY_OBJECTS, CL_WAIT_LIST)
CL_OTHER(clEnqueueReleaseExternalMemObjectsKHR, enqueues(Does::Release), queue, CL_ANY_OBJECTS, CL_WAIT_LIST)

// Sharing with OpenGL, EGL and VA-API
CL_CALL(clCreateFromGLBuffer, imports(Kind::Buffer), context, flags, uint32("bufobj"), status)
CL_CALL(clCreateFromGLTexture, imports(Kind::Image), context, flags, uint32("target"), arg("miplevel", Signed), uint32("texture"), status)
CL_CALL(clCreateFromGLTexture2D, imports(Kind::Image), context, flags, uint32("target"), arg("miplevel", Signed), uint32("texture"), status)
CL_CALL(clCreateFromGLTexture3D, imports(Kind::Image), context, flags, uint32("target"), arg("miplevel", Signed), uint32("texture"), status)
CL_CALL(clCreateFromGLRenderbuffer, imports(Kind::Image), context, flags, uint32("renderbuffer"), status)
CL_CALL(clGetGLObjectInfo, query, memobj, uint32("gl_object_type", Is::None, OutNumber), uint32("gl_object_name", Is::None, OutNumber))
CL_CALL(clGetGLTextureInfo, query, memobj, CL_INFO)
CL_CALL(clGetGLContextInfoKHR, query, properties, CL_INFO)
CL_CALL(clEnqueueAcquireGLObjects, enqueues(Does::Acquire), queue, CL_ANY_OBJECTS, CL_WAIT_LIST)
CL_CALL(clEnqueueReleaseGLObjects, enqueues(Does::Release), queue, CL_ANY_OBJECTS, CL_WAIT_LIST)
CL_CALL(clCreateEventFromGLsyncKHR, creates(Kind::Event), context, arg("sync", Pointer), status)
CL_CALL(clCreateFromEGLImageKHR, imports(Kind::Image), context, arg("display", Pointer), arg("image", Pointer), flags, properties, status)
CL_CALL(clEnqueueAcquireEGLObjectsKHR, enqueues(Does::Acquire), queue, CL_ANY_OBJECTS, CL_WAIT_LIST)
CL_CALL(clEnqueueReleaseEGLObjectsKHR, enqueues(Does::Release), queue, CL_ANY_OBJECTS, CL_WAIT_LIST)
CL_CALL(clCreateEventFromEGLSyncKHR, creates(Kind::Event), context, arg("sync", Pointer), arg("display", Pointer), status)
CL_OTHER(clCreateFromVA_APIMediaSurfaceINTEL, imports(Kind::Image), context, flags, arg("surface", Pointer), uint32("plane"), status)
CL_OTHER(clEnqueueAcquireVA_APIMediaSurfacesINTEL, enqueues(Does::Acquire), queue, CL_ANY_OBJECTS, CL_WAIT_LIST)
CL_OTHER(clEnqueueReleaseVA_APIMediaSurfacesINTEL, enqueues(Does::Release), queue, CL_ANY_OBJECTS, CL_WAIT_LIST)
CL_OTHER(clImportMemoryARM, imports(Kind::Buffer), context, flags, properties, arg("memory", Pointer), size("size"), status)

// Intel's unified memory
CL_OTHER(clHostMemAllocINTEL, creates(Kind::Svm, Sharing::Host), context, properties, bytes, alignment, status)
CL_OTHER(clDeviceMemAllocINTEL, creates(Kind::Svm), context, device, properties, bytes, alignment, status)
CL_OTHER(clSharedMemAllocINTEL, creates(Kind::Svm, Sharing::Host), context, device, properties, bytes, alignment, status)
CL_OTHER(clMemFreeINTEL, releases(Kind::Svm), context, freed)
CL_OTHER(clMemBlockingFreeINTEL, releases(Kind::Svm), context, freed)
CL_OTHER(clGetMemAllocInfoINTEL, query, context, arg("ptr", MixedPointer, Is::Memory), CL_INFO)
CL_OTHER(clSetKernelArgMemPointerINTEL, changes, kernel, argumentIndex, svmArgument)
CL_OTHER(clEnqueueMemcpyINTEL, enqueues(Does::Copy), queue, blocking("blocking_copy"), CL_COPY_SVM, CL_WAIT_LIST)
CL_OTHER(clEnqueueMemFillINTEL, enqueues(Does::Fill), queue, address("svm_ptr", MixedPointer, Is::Target), CL_PATTERN, bytes, CL_WAIT_LIST)
CL_OTHER(clEnqueueMemsetINTEL, enqueues(Does::Fill), queue, address("dst_ptr", MixedPointer, Is::Target), arg("value", Signed), bytes, CL_WAIT_LIST)
CL_OTHER(clEnqueueMigrateMemINTEL, enqueues(Does::Migrate), queue, address("ptr", MixedPointer, Is::Memory), bytes, migrationFlags, CL_WAIT_LIST)
CL_OTHER(clEnqueueMemAdviseINTEL, enqueues(Does::Migrate), queue, address("ptr", MixedPointer, Is::Memory), bytes, uint32("advice"), CL_WAIT_LIST)

// Stands for every extension function that has no row. Its own arguments and its result are not known.
CL_OTHER(untracedExtension, changes, arg("name", Text, Is::Name))

// The driver calling the program
CL_OTHER(eventCallback, callback, event, arg("event_command_status", Signed, Is::ExecutionStatus))
CL_OTHER(buildCallback, callback, program)
CL_OTHER(memoryDestructorCallback, callback, memobj)
CL_OTHER(contextDestructorCallback, callback, context)
CL_OTHER(programReleaseCallback, callback, program)
CL_OTHER(svmFreeCallback, callback, queue)
CL_OTHER(contextErrorCallback, callback, context, arg("errinfo", Text, Is::Message))

// The program's own code touching memory that --sanitize watches
CL_OTHER(hostAccess, callback)

#undef CL_ROW
#undef CL_CALL
#undef CL_OTHER
