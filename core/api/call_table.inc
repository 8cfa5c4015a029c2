// Every call that clscope traces: name, effect, parameters. The vocabulary is in call_table.h.
//
// A row's position and its parameters are part of the session format: add rows at the end, and change none.
// Define CL_ROW before including this, or CL_CALL (in the loader's dispatch table), CL_EXTENSION (reached
// through clGetExtensionFunctionAddress) and CL_UPCALL to tell the three apart.
#ifdef CL_ROW
#define CL_CALL CL_ROW
#define CL_EXTENSION CL_ROW
#define CL_UPCALL CL_ROW
#endif

// Platforms and devices
CL_CALL(clGetPlatformIDs, query, arg("num_entries"), array("platforms", OutHandles, "num_entries", Kind::Platform), arg("num_platforms", OutNumber))
CL_CALL(clGetPlatformInfo, query, platform, CL_INFO)
CL_CALL(clGetDeviceIDs, query, platform, arg("device_type", DeviceType), arg("num_entries"), array("devices", OutHandles, "num_entries", Kind::Device), arg("num_devices", OutNumber))
CL_CALL(clGetDeviceInfo, query, device, CL_INFO)
CL_CALL(clCreateSubDevices, creates(Kind::Device), handle("in_device", Kind::Device), properties, arg("num_devices"), array("out_devices", OutHandles, "num_devices", Kind::Device), arg("num_devices_ret", OutNumber))
CL_CALL(clRetainDevice, retains(Kind::Device), device)
CL_CALL(clReleaseDevice, releases(Kind::Device), device)
CL_CALL(clGetDeviceAndHostTimer, query, device, arg("device_timestamp", OutNumber), arg("host_timestamp", OutNumber))
CL_CALL(clGetHostTimer, query, device, arg("host_timestamp", OutNumber))
CL_CALL(clGetExtensionFunctionAddress, query, arg("func_name", Text))
CL_CALL(clGetExtensionFunctionAddressForPlatform, query, platform, arg("func_name", Text))
CL_CALL(clUnloadCompiler, changes)
CL_CALL(clUnloadPlatformCompiler, changes, platform)

// Contexts
CL_CALL(clCreateContext, creates(Kind::Context), properties, CL_DEVICES, CL_NOTIFY, status)
CL_CALL(clCreateContextFromType, creates(Kind::Context), properties, arg("device_type", DeviceType), CL_NOTIFY, status)
CL_CALL(clRetainContext, retains(Kind::Context), context)
CL_CALL(clReleaseContext, releases(Kind::Context), context)
CL_CALL(clGetContextInfo, query, context, CL_INFO)
CL_CALL(clSetContextDestructorCallback, changes, context, CL_NOTIFY)

// Queues
CL_CALL(clCreateCommandQueue, creates(Kind::Queue), context, device, arg("properties", QueueFlags), status)
CL_CALL(clCreateCommandQueueWithProperties, creates(Kind::Queue), context, device, properties, status)
CL_CALL(clRetainCommandQueue, retains(Kind::Queue), queue)
CL_CALL(clReleaseCommandQueue, releases(Kind::Queue), queue)
CL_CALL(clGetCommandQueueInfo, query, queue, CL_INFO)
CL_CALL(clSetCommandQueueProperty, changes, queue, arg("properties", QueueFlags), arg("enable", Bool), arg("old_properties", OutNumber))
CL_CALL(clSetDefaultDeviceCommandQueue, changes, context, device, queue)
CL_CALL(clFlush, changes, queue)
CL_CALL(clFinish, waits, queue)

// Memory objects
CL_CALL(clCreateBuffer, creates(Kind::Buffer), context, flags, arg("size"), hostPointer, status)
CL_CALL(clCreateBufferWithProperties, creates(Kind::Buffer), context, properties, flags, arg("size"), hostPointer, status)
CL_CALL(clCreateSubBuffer, creates(Kind::Buffer), handle("buffer"), flags, arg("buffer_create_type", Constant), fixed("buffer_create_info", Sizes, 2), status)
CL_CALL(clCreateImage, creates(Kind::Image), context, flags, format, description, hostPointer, status)
CL_CALL(clCreateImageWithProperties, creates(Kind::Image), context, properties, flags, format, description, hostPointer, status)
CL_CALL(clCreateImage2D, creates(Kind::Image), context, flags, format, arg("image_width"), arg("image_height"), arg("image_row_pitch"), hostPointer, status)
CL_CALL(clCreateImage3D, creates(Kind::Image), context, flags, format, arg("image_width"), arg("image_height"), arg("image_depth"), arg("image_row_pitch"), arg("image_slice_pitch"), hostPointer, status)
CL_CALL(clCreatePipe, creates(Kind::Pipe), context, flags, arg("pipe_packet_size"), arg("pipe_max_packets"), properties, status)
CL_CALL(clRetainMemObject, retains(Kind::Buffer), memobj)
CL_CALL(clReleaseMemObject, releases(Kind::Buffer), memobj)
CL_CALL(clGetSupportedImageFormats, query, context, flags, arg("image_type", Constant), arg("num_entries"), arg("image_formats", Pointer), arg("num_image_formats", OutNumber))
CL_CALL(clGetMemObjectInfo, query, memobj, CL_INFO)
CL_CALL(clGetImageInfo, query, handle("image", Kind::Image), CL_INFO)
CL_CALL(clGetPipeInfo, query, handle("pipe", Kind::Pipe), CL_INFO)
CL_CALL(clSetMemObjectDestructorCallback, changes, memobj, CL_NOTIFY)
CL_CALL(clSVMAlloc, creates(Kind::Svm), context, flags, arg("size"), arg("alignment"))
CL_CALL(clSVMFree, releases(Kind::Svm), context, arg("svm_pointer", SvmPointer))

// Samplers
CL_CALL(clCreateSampler, creates(Kind::Sampler), context, arg("normalized_coords", Bool), arg("addressing_mode", Constant), arg("filter_mode", Constant), status)
CL_CALL(clCreateSamplerWithProperties, creates(Kind::Sampler), context, properties, status)
CL_CALL(clRetainSampler, retains(Kind::Sampler), sampler)
CL_CALL(clReleaseSampler, releases(Kind::Sampler), sampler)
CL_CALL(clGetSamplerInfo, query, sampler, CL_INFO)

// Programs
CL_CALL(clCreateProgramWithSource, creates(Kind::Program), context, arg("count"), array("strings", Sources, "count"), array("lengths", Sizes, "count"), status)
CL_CALL(clCreateProgramWithBinary, creates(Kind::Program), context, CL_DEVICES, array("lengths", Sizes, "num_devices"), arg("binaries", Pointer), arg("binary_status", Pointer), status)
CL_CALL(clCreateProgramWithBuiltInKernels, creates(Kind::Program), context, CL_DEVICES, arg("kernel_names", Text), status)
CL_CALL(clCreateProgramWithIL, creates(Kind::Program), context, arg("il", Pointer), arg("length"), status)
CL_CALL(clRetainProgram, retains(Kind::Program), program)
CL_CALL(clReleaseProgram, releases(Kind::Program), program)
CL_CALL(clBuildProgram, builds, program, CL_DEVICES, arg("options", Text), CL_NOTIFY)
CL_CALL(clCompileProgram, builds, program, CL_DEVICES, arg("options", Text), arg("num_input_headers"), array("input_headers", Handles, "num_input_headers", Kind::Program), array("header_include_names", Names, "num_input_headers"), CL_NOTIFY)
CL_CALL(clLinkProgram, creates(Kind::Program), context, CL_DEVICES, arg("options", Text), arg("num_input_programs"), array("input_programs", Handles, "num_input_programs", Kind::Program), CL_NOTIFY, status)
CL_CALL(clSetProgramReleaseCallback, changes, program, CL_NOTIFY)
CL_CALL(clSetProgramSpecializationConstant, changes, program, arg("spec_id"), arg("spec_size"), array("spec_value", Data, "spec_size"))
CL_CALL(clGetProgramInfo, query, program, CL_INFO)
CL_CALL(clGetProgramBuildInfo, query, program, device, CL_INFO)

// Kernels
CL_CALL(clCreateKernel, creates(Kind::Kernel), program, arg("kernel_name", Text), status)
CL_CALL(clCreateKernelsInProgram, creates(Kind::Kernel), program, arg("num_kernels"), array("kernels", OutHandles, "num_kernels", Kind::Kernel), arg("num_kernels_ret", OutNumber))
CL_CALL(clCloneKernel, creates(Kind::Kernel), handle("source_kernel", Kind::Kernel), status)
CL_CALL(clRetainKernel, retains(Kind::Kernel), kernel)
CL_CALL(clReleaseKernel, releases(Kind::Kernel), kernel)
CL_CALL(clSetKernelArg, changes, kernel, arg("arg_index"), arg("arg_size"), array("arg_value", KernelArgument, "arg_size"))
CL_CALL(clSetKernelArgSVMPointer, changes, kernel, arg("arg_index"), arg("arg_value", SvmPointer))
CL_CALL(clSetKernelExecInfo, changes, kernel, arg("param_name", Constant), arg("param_value_size"), array("param_value", Data, "param_value_size"))
CL_CALL(clGetKernelInfo, query, kernel, CL_INFO)
CL_CALL(clGetKernelArgInfo, query, kernel, arg("arg_index"), CL_INFO)
CL_CALL(clGetKernelWorkGroupInfo, query, kernel, device, CL_INFO)
CL_CALL(clGetKernelSubGroupInfo, query, kernel, device, arg("param_name", Constant), arg("input_value_size"), array("input_value", Data, "input_value_size"), CL_ANSWER)

// Events
CL_CALL(clWaitForEvents, waits, arg("num_events"), array("event_list", WaitList, "num_events", Kind::Event))
CL_CALL(clGetEventInfo, query, event, CL_INFO)
CL_CALL(clCreateUserEvent, creates(Kind::Event), context, status)
CL_CALL(clRetainEvent, retains(Kind::Event), event)
CL_CALL(clReleaseEvent, releases(Kind::Event), event)
CL_CALL(clSetUserEventStatus, changes, event, arg("execution_status", Signed))
CL_CALL(clSetEventCallback, changes, event, arg("command_exec_callback_type", Signed), CL_NOTIFY)
CL_CALL(clGetEventProfilingInfo, query, event, CL_INFO)

// Commands
CL_CALL(clEnqueueReadBuffer, enqueues(Does::Read), queue, source("buffer"), arg("blocking_read", Blocking), arg("offset"), arg("size"), arg("ptr", Pointer), CL_WAIT_LIST)
CL_CALL(clEnqueueWriteBuffer, enqueues(Does::Write), queue, target("buffer"), arg("blocking_write", Blocking), arg("offset"), arg("size"), arg("ptr", Pointer), CL_WAIT_LIST)
CL_CALL(clEnqueueReadBufferRect, enqueues(Does::Read), queue, source("buffer"), arg("blocking_read", Blocking), CL_RECTANGLE, CL_WAIT_LIST)
CL_CALL(clEnqueueWriteBufferRect, enqueues(Does::Write), queue, target("buffer"), arg("blocking_write", Blocking), CL_RECTANGLE, CL_WAIT_LIST)
CL_CALL(clEnqueueFillBuffer, enqueues(Does::Fill), queue, target("buffer"), array("pattern", Data, "pattern_size"), arg("pattern_size"), arg("offset"), arg("size"), CL_WAIT_LIST)
CL_CALL(clEnqueueCopyBuffer, enqueues(Does::Copy), queue, source("src_buffer"), target("dst_buffer"), arg("src_offset"), arg("dst_offset"), arg("size"), CL_WAIT_LIST)
CL_CALL(clEnqueueCopyBufferRect, enqueues(Does::Copy), queue, source("src_buffer"), target("dst_buffer"), triple("src_origin"), triple("dst_origin"), triple("region"), arg("src_row_pitch"), arg("src_slice_pitch"), arg("dst_row_pitch"), arg("dst_slice_pitch"), CL_WAIT_LIST)
CL_CALL(clEnqueueReadImage, enqueues(Does::Read), queue, source("image", Kind::Image), arg("blocking_read", Blocking), triple("origin"), triple("region"), arg("row_pitch"), arg("slice_pitch"), arg("ptr", Pointer), CL_WAIT_LIST)
CL_CALL(clEnqueueWriteImage, enqueues(Does::Write), queue, target("image", Kind::Image), arg("blocking_write", Blocking), triple("origin"), triple("region"), arg("row_pitch"), arg("slice_pitch"), arg("ptr", Pointer), CL_WAIT_LIST)
CL_CALL(clEnqueueFillImage, enqueues(Does::Fill), queue, target("image", Kind::Image), fixed("fill_color", Data, 16), triple("origin"), triple("region"), CL_WAIT_LIST)
CL_CALL(clEnqueueCopyImage, enqueues(Does::Copy), queue, source("src_image", Kind::Image), target("dst_image", Kind::Image), triple("src_origin"), triple("dst_origin"), triple("region"), CL_WAIT_LIST)
CL_CALL(clEnqueueCopyImageToBuffer, enqueues(Does::Copy), queue, source("src_image", Kind::Image), target("dst_buffer"), triple("src_origin"), triple("region"), arg("dst_offset"), CL_WAIT_LIST)
CL_CALL(clEnqueueCopyBufferToImage, enqueues(Does::Copy), queue, source("src_buffer"), target("dst_image", Kind::Image), arg("src_offset"), triple("dst_origin"), triple("region"), CL_WAIT_LIST)
CL_CALL(clEnqueueMapBuffer, enqueues(Does::Map), queue, handle("buffer"), arg("blocking_map", Blocking), arg("map_flags", MapFlags), arg("offset"), arg("size"), CL_WAIT_LIST, status)
CL_CALL(clEnqueueMapImage, enqueues(Does::Map), queue, handle("image", Kind::Image), arg("blocking_map", Blocking), arg("map_flags", MapFlags), triple("origin"), triple("region"), arg("image_row_pitch", OutNumber), arg("image_slice_pitch", OutNumber), CL_WAIT_LIST, status)
CL_CALL(clEnqueueUnmapMemObject, enqueues(Does::Unmap), queue, memobj, arg("mapped_ptr", Pointer), CL_WAIT_LIST)
CL_CALL(clEnqueueMigrateMemObjects, enqueues(Does::Migrate), queue, CL_OBJECTS, arg("flags", MigrationFlags), CL_WAIT_LIST)
CL_CALL(clEnqueueNDRangeKernel, enqueues(Does::Kernel), queue, kernel, arg("work_dim"), array("global_work_offset", Sizes, "work_dim"), array("global_work_size", Sizes, "work_dim"), array("local_work_size", Sizes, "work_dim"), CL_WAIT_LIST)
CL_CALL(clEnqueueTask, enqueues(Does::Kernel), queue, kernel, CL_WAIT_LIST)
CL_CALL(clEnqueueNativeKernel, enqueues(Does::NativeKernel), queue, arg("user_func", Pointer), arg("args", Pointer), arg("cb_args"), CL_OBJECTS, arg("args_mem_loc", Pointer), CL_WAIT_LIST)
CL_CALL(clEnqueueMarker, enqueues(Does::Marker), queue, arg("event", OutEvent))
CL_CALL(clEnqueueMarkerWithWaitList, enqueues(Does::Marker), queue, CL_WAIT_LIST)
CL_CALL(clEnqueueBarrier, enqueues(Does::Barrier), queue)
CL_CALL(clEnqueueBarrierWithWaitList, enqueues(Does::Barrier), queue, CL_WAIT_LIST)
CL_CALL(clEnqueueWaitForEvents, enqueues(Does::Barrier), queue, arg("num_events"), array("event_list", WaitList, "num_events", Kind::Event))
CL_CALL(clEnqueueSVMFree, enqueues(Does::Free), queue, arg("num_svm_pointers"), array("svm_pointers", SvmPointers, "num_svm_pointers"), arg("pfn_free_func", Pointer), arg("user_data", Pointer), CL_WAIT_LIST)
CL_CALL(clEnqueueSVMMemcpy, enqueues(Does::Copy), queue, arg("blocking_copy", Blocking), target("dst_ptr", Kind::Svm), source("src_ptr", Kind::Svm), arg("size"), CL_WAIT_LIST)
CL_CALL(clEnqueueSVMMemFill, enqueues(Does::Fill), queue, Parameter{"svm_ptr", SvmPointer, Kind::Svm, Access::Write}, array("pattern", Data, "pattern_size"), arg("pattern_size"), arg("size"), CL_WAIT_LIST)
CL_CALL(clEnqueueSVMMap, enqueues(Does::Map), queue, arg("blocking_map", Blocking), arg("map_flags", MapFlags), arg("svm_ptr", SvmPointer), arg("size"), CL_WAIT_LIST)
CL_CALL(clEnqueueSVMUnmap, enqueues(Does::Unmap), queue, arg("svm_ptr", SvmPointer), CL_WAIT_LIST)
CL_CALL(clEnqueueSVMMigrateMem, enqueues(Does::Migrate), queue, arg("num_svm_pointers"), array("svm_pointers", SvmPointers, "num_svm_pointers"), array("sizes", Sizes, "num_svm_pointers"), arg("flags", MigrationFlags), CL_WAIT_LIST)

// Sharing with OpenGL and EGL
CL_CALL(clCreateFromGLBuffer, creates(Kind::Buffer), context, flags, arg("bufobj"), status)
CL_CALL(clCreateFromGLTexture, creates(Kind::Image), context, flags, arg("target"), arg("miplevel", Signed), arg("texture"), status)
CL_CALL(clCreateFromGLTexture2D, creates(Kind::Image), context, flags, arg("target"), arg("miplevel", Signed), arg("texture"), status)
CL_CALL(clCreateFromGLTexture3D, creates(Kind::Image), context, flags, arg("target"), arg("miplevel", Signed), arg("texture"), status)
CL_CALL(clCreateFromGLRenderbuffer, creates(Kind::Image), context, flags, arg("renderbuffer"), status)
CL_CALL(clGetGLObjectInfo, query, memobj, arg("gl_object_type", OutNumber), arg("gl_object_name", OutNumber))
CL_CALL(clGetGLTextureInfo, query, memobj, CL_INFO)
CL_CALL(clGetGLContextInfoKHR, query, properties, CL_INFO)
CL_CALL(clEnqueueAcquireGLObjects, enqueues(Does::Acquire), queue, CL_OBJECTS, CL_WAIT_LIST)
CL_CALL(clEnqueueReleaseGLObjects, enqueues(Does::Release), queue, CL_OBJECTS, CL_WAIT_LIST)
CL_CALL(clCreateEventFromGLsyncKHR, creates(Kind::Event), context, arg("sync", Pointer), status)
CL_CALL(clCreateFromEGLImageKHR, creates(Kind::Image), context, arg("display", Pointer), arg("image", Pointer), flags, properties, status)
CL_CALL(clEnqueueAcquireEGLObjectsKHR, enqueues(Does::Acquire), queue, CL_OBJECTS, CL_WAIT_LIST)
CL_CALL(clEnqueueReleaseEGLObjectsKHR, enqueues(Does::Release), queue, CL_OBJECTS, CL_WAIT_LIST)
CL_CALL(clCreateEventFromEGLSyncKHR, creates(Kind::Event), context, arg("sync", Pointer), arg("display", Pointer), status)

// The driver calling the program
CL_UPCALL(eventCallback, callback, event, arg("event_command_status", Signed))
CL_UPCALL(buildCallback, callback, program)
CL_UPCALL(memoryDestructorCallback, callback, memobj)
CL_UPCALL(contextDestructorCallback, callback, context)
CL_UPCALL(programReleaseCallback, callback, program)
CL_UPCALL(svmFreeCallback, callback, queue)
CL_UPCALL(contextErrorCallback, callback, context, arg("errinfo", Text))

// Extensions
CL_EXTENSION(clCreateCommandQueueWithPropertiesKHR, creates(Kind::Queue), context, device, properties, status)
CL_EXTENSION(clCreateProgramWithILKHR, creates(Kind::Program), context, arg("il", Pointer), arg("length"), status)
CL_EXTENSION(clCreateBufferWithPropertiesINTEL, creates(Kind::Buffer), context, properties, flags, arg("size"), hostPointer, status)
CL_EXTENSION(clCreateBufferNV, creates(Kind::Buffer), context, flags, arg("flags_NV"), arg("size"), hostPointer, status)
CL_EXTENSION(clHostMemAllocINTEL, creates(Kind::Svm), context, properties, arg("size"), arg("alignment"), status)
CL_EXTENSION(clDeviceMemAllocINTEL, creates(Kind::Svm), context, device, properties, arg("size"), arg("alignment"), status)
CL_EXTENSION(clSharedMemAllocINTEL, creates(Kind::Svm), context, device, properties, arg("size"), arg("alignment"), status)
CL_EXTENSION(clMemFreeINTEL, releases(Kind::Svm), context, arg("svm_pointer", SvmPointer))
CL_EXTENSION(clMemBlockingFreeINTEL, releases(Kind::Svm), context, arg("svm_pointer", SvmPointer))
CL_EXTENSION(clSetKernelArgMemPointerINTEL, changes, kernel, arg("arg_index"), arg("arg_value", SvmPointer))
CL_EXTENSION(clEnqueueMemcpyINTEL, enqueues(Does::Copy), queue, arg("blocking_copy", Blocking), target("dst_ptr", Kind::Svm), source("src_ptr", Kind::Svm), arg("size"), CL_WAIT_LIST)
CL_EXTENSION(clEnqueueMemFillINTEL, enqueues(Does::Fill), queue, target("svm_ptr", Kind::Svm), array("pattern", Data, "pattern_size"), arg("pattern_size"), arg("size"), CL_WAIT_LIST)

#undef CL_ROW
#undef CL_CALL
#undef CL_EXTENSION
#undef CL_UPCALL
