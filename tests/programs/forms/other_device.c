/* Calls that go beyond the limits of --as-device modest. The fixed program asks, and adapts. */
#include "forms.h"

static cl_ulong limit(cl_device_info query) {
    cl_ulong value = 0;
    CHECK(clGetDeviceInfo(c.device, query, sizeof value, &value, NULL));
    return value;
}

CASE(a_large_buffer) {
    const size_t size = limit(CL_DEVICE_MAX_MEM_ALLOC_SIZE) + faulty;
    // finds unportable error: 268,435,457 bytes; CL_DEVICE_MAX_MEM_ALLOC_SIZE of 256 MiB
    cl_mem buffer = clCreateBuffer(c.context, 0, size, NULL, &err);
    case_expect(err, faulty ? CL_INVALID_BUFFER_SIZE : CL_SUCCESS);
    if (buffer)
        CHECK(FILL(c.queue, keep(buffer), 0, 4, AT_ONCE, NULL));
}

CASE(a_wide_group) {
    const size_t global[] = {32, 16}, local[] = {faulty ? 32 : limit(CL_DEVICE_MAX_WORK_GROUP_SIZE) / 16, 16};
    cl_kernel kernel = keep(case_kernel(c, "kernel void k() {}", "k"));
    // finds unportable error: 32 x 16 = 512; CL_DEVICE_MAX_WORK_GROUP_SIZE of 256
    err = clEnqueueNDRangeKernel(c.queue, kernel, 2, NULL, global, local, AT_ONCE, NULL);
    case_expect(err, faulty ? CL_INVALID_WORK_GROUP_SIZE : CL_SUCCESS);
}

CASE(groups_that_the_driver_chooses) {
    cl_kernel kernel = keep(
        case_kernel(c, "kernel void k(global int* v) { v[get_global_id(0)] = get_local_size(0); }", "k"));
    cl_mem largest = keep(clCreateBuffer(c.context, 0, 4 << 16, NULL, &err));
    CHECK(SET(kernel, 0, largest));
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &(size_t){1 << 16}, NULL, AT_ONCE, NULL));
    case_expect(case_read_int(c, largest, 0), 256);
}

CASE(local_arrays_and_arguments_together) {
    cl_kernel kernel = keep(case_kernel(c,
                                        "kernel void k(global int* v, local int* more) {\n"
                                        "    local int tile[4096];\n"
                                        "    tile[v[0]] = more[v[0]] = v[1];\n"
                                        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
                                        "    v[2] = tile[v[1]] + more[v[1]];\n"
                                        "}\n",
                                        "k"));
    cl_mem values = keep(FILLED());
    CHECK(SET(kernel, 0, values));
    CHECK(clSetKernelArg(kernel, 1, limit(CL_DEVICE_LOCAL_MEM_SIZE) - (faulty ? 8192 : 16384), NULL));
    // finds unportable error: needs 40960 bytes of local memory; CL_DEVICE_LOCAL_MEM_SIZE of 32768
    err = clEnqueueTask(c.queue, kernel, AT_ONCE, NULL);
    case_expect(err, faulty ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
}

CASE(a_constant_table) {
    static char bytes[1 << 17];
    cl_kernel kernel = keep(case_kernel(c, "kernel void k(constant char* table) {}", "k"));
    const size_t size = faulty ? sizeof bytes : limit(CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
    cl_mem table = keep(clCreateBuffer(c.context, CL_MEM_COPY_HOST_PTR, size, bytes, &err));
    CHECK(SET(kernel, 0, table));
    // finds unportable error: argument 0 (table); CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE of 64 KiB
    case_expect(RUN(kernel), faulty ? CL_OUT_OF_RESOURCES : CL_SUCCESS);
}

CASE(a_wide_image) {
    const size_t width = faulty ? 16385 : limit(CL_DEVICE_IMAGE2D_MAX_WIDTH);
    // finds unportable error: image_width is 16385; CL_DEVICE_IMAGE2D_MAX_WIDTH of 16384
    cl_mem image = clCreateImage2D(c.context, 0, &one_int, width, 1, 0, NULL, &err);
    case_expect(image == NULL, faulty);
    if (image)
        keep(image);
}

CASE(doubles) {
    const char* source = faulty
                             ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n"
                               "kernel void k(global double* v) { v[0] = 1; }\n"
                             : "#ifdef cl_khr_fp64\n#define real double\n#else\n#define real float\n#endif\n"
                               "kernel void k(global int* v) { v[0] = sizeof(real); v[1] = __LINE__; }\n";
    cl_program built = keep(clCreateProgramWithSource(c.context, 1, &source, NULL, &err));
    char text[4096];
    CHECK(clGetProgramInfo(built, CL_PROGRAM_SOURCE, sizeof text, text, NULL));
    case_expect(strcmp(text, source), 0);
    CHECK(clGetDeviceInfo(c.device, CL_DEVICE_EXTENSIONS, sizeof text, text, NULL));
    case_expect(strstr(text, "fp64") == NULL && limit(CL_DEVICE_DOUBLE_FP_CONFIG) == 0, true);
    // finds unportable error: clBuildProgram fails; needs cl_khr_fp64
    if (clBuildProgram(built, 0, NULL, NULL, NULL, NULL) != CL_SUCCESS) {
        CHECK(clGetProgramBuildInfo(built, c.device, CL_PROGRAM_BUILD_LOG, sizeof text, text, NULL));
        case_expect(faulty && strstr(text, ":2:") && strstr(text, "cl_khr_fp64"), true);
        return;
    }
    cl_kernel kernel = keep(clCreateKernel(built, "k", &err));
    cl_mem answers = keep(FILLED());
    CHECK(SET(kernel, 0, answers));
    CHECK(clEnqueueTask(c.queue, kernel, AT_ONCE, NULL));
    case_expect(case_read_int(c, answers, 0), sizeof(float));
    case_expect(case_read_int(c, answers, 1), 6);
}

CASE(limits_found_by_trying) {
    cl_kernel kernel = keep(case_kernel(c, "kernel void idle() {}", "idle"));
    const size_t global = 1024;
    size_t local = faulty ? global : 256;
    // finds unportable note: the local size 1024
    while (clEnqueueNDRangeKernel(c.queue, kernel, 1, NULL, &global, &local, AT_ONCE, NULL) != CL_SUCCESS)
        local /= 2;
}
