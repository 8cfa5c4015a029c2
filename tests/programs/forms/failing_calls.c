/* Calls that fail, each for another reason. It has no fixed form. */
#include "forms.h"

CASE(probing) {
    cl_platform_id platform;
    cl_device_id device;
    clGetDeviceInfo(c.device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL);
    // finds api-error note: CL_DEVICE_NOT_FOUND; CL_DEVICE_TYPE_ACCELERATOR
    clGetDeviceIDs(platform, CL_DEVICE_TYPE_ACCELERATOR, 1, &device, NULL);
    // finds api-error note: does not support CL_DEVICE_WARP_SIZE_NV
    clGetDeviceInfo(c.device, 0x4003, sizeof host, host, NULL);
    // finds api-error error: param_value_size 4 is too small for CL_DEVICE_GLOBAL_MEM_SIZE; 8 bytes
    clGetDeviceInfo(c.device, CL_DEVICE_GLOBAL_MEM_SIZE, 4, host, NULL);
    // finds api-error error: CL_PLATFORM_NAME is a query of clGetPlatformInfo
    clGetDeviceInfo(c.device, CL_PLATFORM_NAME, sizeof host, host, NULL);
}

CASE(set_up) {
    // finds api-error error: CL_INVALID_VALUE; no queue property
    clCreateCommandQueue(c.context, c.device, 1 << 9, &err);
    // finds api-error error: user_data is given without pfn_notify
    clCreateContext(NULL, 1, &c.device, NULL, host, &err);
    // finds api-error error: CL_ADDRESS_REPEAT needs normalized coordinates
    clCreateSampler(c.context, CL_FALSE, CL_ADDRESS_REPEAT, CL_FILTER_NEAREST, &err);
}

CASE(buffers) {
    // finds api-error error: CL_INVALID_BUFFER_SIZE; size is 0
    cl_mem none = clCreateBuffer(c.context, 0, 0, NULL, &err);
    // finds api-error error: CL_INVALID_MEM_OBJECT; buffer is NULL
    READ(c.queue, none, AT_ONCE);
    // finds api-error error: 1 PiB; CL_DEVICE_MAX_MEM_ALLOC_SIZE
    clCreateBuffer(c.context, 0, (size_t)1 << 50, NULL, &err);
    // finds api-error error: CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY exclude each other
    BUFFER(CL_MEM_READ_ONLY | CL_MEM_WRITE_ONLY);
    // finds api-error error: CL_INVALID_HOST_PTR; CL_MEM_COPY_HOST_PTR is set, but host_ptr is NULL
    BUFFER(CL_MEM_COPY_HOST_PTR);
    // finds api-error error: host_ptr is given, but neither
    clCreateBuffer(c.context, CL_MEM_READ_ONLY, BYTES, host, &err);
}

CASE(svm) {
    // finds api-error error: clSVMAlloc returned NULL: alignment is 24, not a power of two
    clSVMAlloc(c.context, CL_MEM_READ_WRITE, BYTES, 24);
}

CASE(sub_buffers) {
    cl_mem whole = keep(FILLED());
    cl_mem half = keep(PART(whole, 0, BYTES / 2));
    // finds api-error error: CL_MISALIGNED_SUB_BUFFER_OFFSET; origin 12 is not a multiple; 128 bytes
    PART(whole, 12, 64);
    // finds api-error error: 1024 bytes at offset 512 exceed the 1024 bytes; by 512 bytes
    PART(whole, BYTES / 2, BYTES);
    // finds api-error error: is a sub-buffer itself
    PART(half, 0, 64);
    cl_mem input = keep(BUFFER(CL_MEM_READ_ONLY));
    FILL(c.queue, input, 0, BYTES, AT_ONCE, NULL);
    const cl_buffer_region start = {0, 64};
    // finds api-error error: CL_MEM_READ_WRITE allows more than; CL_MEM_READ_ONLY
    clCreateSubBuffer(input, CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &start, &err);
}

CASE(transfers) {
    cl_mem a = keep(FILLED()), b = keep(FILLED());
    // finds api-error error: 1024 bytes at offset 4 exceed; by 4 bytes
    clEnqueueReadBuffer(c.queue, a, CL_TRUE, 4, BYTES, host, AT_ONCE, NULL);
    // finds api-error error: ptr is NULL
    clEnqueueWriteBuffer(c.queue, a, CL_TRUE, 0, BYTES, NULL, AT_ONCE, NULL);
    // finds api-error error: at offset 100 exceed; by 100 bytes
    clEnqueueCopyBuffer(c.queue, a, b, 0, 100, BYTES, AT_ONCE, NULL);
    // finds api-error error: CL_MEM_COPY_OVERLAP; from offset 0 to offset 32
    clEnqueueCopyBuffer(c.queue, a, a, 0, 32, 64, AT_ONCE, NULL);
    // finds api-error error: pattern_size is 12
    clEnqueueFillBuffer(c.queue, a, host, 12, 0, 24, AT_ONCE, NULL);
    // finds api-error error: size 10 is not a multiple of pattern_size 4
    FILL(c.queue, a, 0, 10, AT_ONCE, NULL);
    // finds api-error error: num_events_in_wait_list is 1, but event_wait_list is NULL
    READ(c.queue, a, 1, NULL);
    cl_mem hidden = keep(BUFFER(CL_MEM_HOST_NO_ACCESS));
    FILL(c.queue, hidden, 0, BYTES, AT_ONCE, NULL);
    // finds api-error error: CL_INVALID_OPERATION; may not read; CL_MEM_HOST_NO_ACCESS
    READ(c.queue, hidden, AT_ONCE);
}

CASE(rectangles) {
    cl_mem a = keep(FILLED()), b = keep(FILLED());
    const size_t flat[3] = {ROW, SIDE, 0}, rows[3] = {ROW, SIDE, 1};
    // finds api-error error: region is 64 x 16 x 0
    clEnqueueCopyBufferRect(c.queue, a, b, corner, corner, flat, 0, 0, 0, 0, AT_ONCE, NULL);
    // finds api-error error: dst_row_pitch is 16, less than the 64 bytes
    clEnqueueCopyBufferRect(c.queue, a, b, corner, corner, rows, 0, 0, SIDE, 0, AT_ONCE, NULL);
    // finds api-error error: ends at byte 1984, 960 bytes past the end
    clEnqueueReadBufferRect(c.queue, a, CL_TRUE, corner, corner, rows, 128, 0, 0, 0, host, AT_ONCE, NULL);
}

CASE(mappings) {
    cl_mem a = keep(FILLED());
    // finds api-error error: 2048 bytes at offset 0 exceed
    MAP(a, CL_MAP_READ, 0, 2 * BYTES);
    char* view = MAP(a, CL_MAP_READ, 0, BYTES);
    // finds api-error error: is not what a map of
    UNMAP(a, view + 4);
    UNMAP(a, view);
    clFinish(c.queue);
    // finds api-error error: was already unmapped
    UNMAP(a, view);
}

CASE(images) {
    const cl_image_format bytes = {CL_RGBA, CL_UNORM_INT8}, packed = {CL_RGB, CL_UNORM_SHORT_565};
    // finds api-error error: image_width is 1000000; CL_DEVICE_IMAGE2D_MAX_WIDTH
    clCreateImage2D(c.context, 0, &one_int, 1000000, 1, 0, NULL, &err);
    // finds api-error error: CL_RGB / CL_UNORM_SHORT_565
    clCreateImage2D(c.context, 0, &packed, SIDE, SIDE, 0, NULL, &err);
    cl_mem image = keep(IMAGE(CL_MEM_COPY_HOST_PTR, host));
    cl_mem colour = keep(clCreateImage2D(c.context, CL_MEM_COPY_HOST_PTR, &bytes, SIDE, SIDE, 0, host, &err));
    const size_t in_bytes[3] = {ROW, SIDE, 1};
    // finds api-error error: 0 + 64, which exceeds the 16 x 16 x 1 pixels; by 48
    clEnqueueReadImage(c.queue, image, CL_TRUE, corner, in_bytes, 0, 0, host, AT_ONCE, NULL);
    // finds api-error error: CL_IMAGE_FORMAT_MISMATCH; CL_SIGNED_INT32; CL_UNORM_INT8
    clEnqueueCopyImage(c.queue, image, colour, corner, corner, square, AT_ONCE, NULL);
    cl_mem buffer = keep(FILLED());
    // finds api-error error: 1024 bytes at offset 64 exceed
    clEnqueueCopyImageToBuffer(c.queue, image, buffer, corner, square, 64, AT_ONCE, NULL);
    // finds api-error error: which is no image
    clEnqueueReadImage(c.queue, buffer, CL_TRUE, corner, square, 0, 0, host, AT_ONCE, NULL);
}

CASE(programs) {
    const char* broken = "kernel void k(global int* v)\n{\n    v[0] = missing;\n}\n";
    const char* unlinked = "int helper(int); kernel void k(global int* v) { v[0] = helper(1); }";
    // finds api-error error: CL_INVALID_KERNEL_NAME; no kernel named 'bmup'; 'bump'
    KERNEL("bmup");
    const char* generated = "#define MAKE(T) kernel void fill_##T(global T* v) { v[0] = 0; }\n"
                            "MAKE(int) MAKE(float)";
    cl_program typed = keep(clCreateProgramWithSource(c.context, 1, &generated, NULL, &err));
    clBuildProgram(typed, 0, NULL, NULL, NULL, NULL);
    // finds api-error error: no kernel named 'fill'; has 'fill_int' and 'fill_float'
    clCreateKernel(typed, "fill", &err);
    cl_program bad = keep(clCreateProgramWithSource(c.context, 1, &broken, NULL, &err));
    // finds api-error error: has not been built
    clCreateKernel(bad, "k", &err);
    // finds api-error error: CL_INVALID_BUILD_OPTIONS; -fast
    clBuildProgram(bad, 0, NULL, "-fast", NULL, NULL);
    // finds build-failure error: line 3; undeclared identifier 'missing'
    clBuildProgram(bad, 0, NULL, NULL, NULL, NULL);
    // finds api-error error: had failed
    clCreateKernel(bad, "k", &err);
    // finds build-failure error: clCompileProgram; undeclared
    clCompileProgram(bad, 0, NULL, NULL, 0, NULL, NULL, NULL, NULL);
    cl_program incomplete = keep(clCreateProgramWithSource(c.context, 1, &unlinked, NULL, &err));
    // finds build-failure error: helper
    clBuildProgram(incomplete, 0, NULL, NULL, NULL, NULL);
    keep(KERNEL("bump"));
    // finds api-error error: CL_INVALID_OPERATION; (bump); still exists
    clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
}

CASE(arguments) {
    cl_mem buffer = keep(FILLED());
    cl_kernel kernel = keep(KERNEL("mixed"));
    // finds api-error error: CL_INVALID_ARG_INDEX; arg_index is 3; has 3 arguments
    SET(kernel, 3, buffer);
    // finds api-error error: argument 0 (v); cl_mem of 8 bytes, but arg_size is 1024
    clSetKernelArg(kernel, 0, BYTES, host);
    // finds api-error error: argument 1 (scale); float4 of 16 bytes, but arg_size is 4
    SET(kernel, 1, host[0]);
    // finds api-error error: argument 2 (scratch); local memory, but arg_value is not NULL
    clSetKernelArg(kernel, 2, 64, host);
    SET(kernel, 0, buffer);
    // finds api-error error: CL_INVALID_KERNEL_ARGS; argument 1 (scale) and argument 2 (scratch); never set
    RUN(kernel);
}

CASE(launches) {
    cl_mem buffer = keep(FILLED());
    cl_kernel kernel = kernel_on("bump", buffer), eights = kernel_on("eights", buffer);
    const size_t uneven[2] = {16, 10}, fours[2] = {4, 4}, wide[2] = {128, 128}, huge = 8192;
    // finds api-error error: CL_INVALID_WORK_DIMENSION; work_dim is 0
    clEnqueueNDRangeKernel(c.queue, kernel, 0, NULL, &items, NULL, AT_ONCE, NULL);
    // finds api-error error: global size 10 is not a multiple of the local size 4 in dimension 1
    clEnqueueNDRangeKernel(c.queue, kernel, 2, NULL, uneven, fours, AT_ONCE, NULL);
    // finds api-error error: 128 x 128 = 16384; SIZE of 4096
    clEnqueueNDRangeKernel(c.queue, kernel, 2, NULL, wide, wide, AT_ONCE, NULL);
    // finds api-error error: 8192; SIZE of 4096
    clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &huge, &huge, AT_ONCE, NULL);
    // finds api-error error: SIZE of 4096; also, the global size 256 is not a multiple
    clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &items, &huge, AT_ONCE, NULL);
    // finds api-error error: local size is 4; reqd_work_group_size 8 x 1 x 1
    clEnqueueNDRangeKernel(c.queue, eights, 1, NULL, &items, fours, AT_ONCE, NULL);
}

CASE(events) {
    cl_command_queue timed = keep(case_queue(c, CL_QUEUE_PROFILING_ENABLE));
    cl_event gate = keep(clCreateUserEvent(c.context, &err)), marker;
    cl_ulong time;
    clEnqueueMarkerWithWaitList(timed, AFTER(gate), &marker);
    keep(marker);
    // finds api-error error: CL_PROFILING_INFO_NOT_AVAILABLE; was not complete
    clGetEventProfilingInfo(marker, CL_PROFILING_COMMAND_END, sizeof time, &time, NULL);
    // finds api-error error: execution_status is 1
    clSetUserEventStatus(gate, CL_RUNNING);
    clSetUserEventStatus(gate, CL_COMPLETE);
    // finds api-error error: was already set
    clSetUserEventStatus(gate, CL_COMPLETE);
    // finds api-error error: event_list is empty
    clWaitForEvents(0, NULL);
    clFinish(timed);
}

CASE(cancellation) {
    cl_command_queue queue = keep(case_queue(c, 0));
    cl_kernel kernel = kernel_on("bump", keep(FILLED()));
    cl_event gate = keep(clCreateUserEvent(c.context, &err)), done;
    // finds api-error error: Kernel 'bump' was enqueued; error status -7
    LAUNCH(queue, kernel, AFTER(gate), &done);
    keep(done);
    clSetUserEventStatus(gate, -7);
    // finds api-error error: CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST; error status -7
    clWaitForEvents(1, &done);
}
