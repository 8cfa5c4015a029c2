#pragma once

#include <array>
#include <string_view>

/// The fixed text of an emitted C program.
namespace clscope::lab::c_parts {

inline constexpr std::string_view includes = R"(#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
)";

inline constexpr std::string_view setUp = R"(
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_program program;
static cl_int status;
static int failures;

static void check(cl_int result, int line) {
    if (result == CL_SUCCESS)
        return;
    fprintf(stderr, "line %d: an OpenCL call failed with %d\n", line, result);
    exit(1);
}
#define CHECK(result) check(result, __LINE__)

/* The first device whose name holds `wanted`. Failing that, unless `strict`: the first GPU, or any device. */
static void choose_device(const char* wanted, int strict) {
    cl_platform_id platforms[16];
    cl_device_id devices[64];
    cl_uint platform_count = 0;
    int best = strict ? 2 : 0;
    char name[256], version[256];
    clGetPlatformIDs(16, platforms, &platform_count);
    for (cl_uint p = 0; p < platform_count && p < 16; ++p) {
        cl_uint count = 0;
        clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 64, devices, &count);
        for (cl_uint d = 0; d < count && d < 64; ++d) {
            cl_device_type type;
            CHECK(clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL));
            CHECK(clGetDeviceInfo(devices[d], CL_DEVICE_TYPE, sizeof type, &type, NULL));
            int rank = type & CL_DEVICE_TYPE_GPU ? 2 : 1;
            if (strstr(name, wanted))
                rank = 3;
            if (rank > best) {
                best = rank;
                device = devices[d];
            }
        }
    }
    if (!device) {
        fprintf(stderr, "there is no OpenCL device '%s'\n", wanted);
        exit(1);
    }
    CHECK(clGetDeviceInfo(device, CL_DEVICE_NAME, sizeof name, name, NULL));
    CHECK(clGetDeviceInfo(device, CL_DRIVER_VERSION, sizeof version, version, NULL));
    printf("device %s, driver %s\n", name, version);
}

static void build(void) {
    context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
    CHECK(status);
    queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &status);
    CHECK(status);
    program = clCreateProgramWithSource(context, sizeof source / sizeof *source, source, NULL, &status);
    CHECK(status);
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) == CL_SUCCESS)
        return;
    size_t size = 0;
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char* text = calloc(size + 1, 1);
    clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, size, text, NULL);
    fprintf(stderr, "the build failed:\n%s\n", text);
    exit(1);
}

/* Host memory that lasts until the program ends. */
static void* zeros(size_t bytes) {
    static void** latest;
    void** block = calloc(bytes + 2 * sizeof latest, 1);
    if (!block) {
        fprintf(stderr, "out of memory\n");
        exit(1);
    }
    *block = latest;
    latest = block;
    return block + 2;
}
)";

/// A function that goes into the program only if something calls it.
struct Helper {
    std::string_view call;
    std::string_view text;
};

/// Each comes after those that it calls.
inline constexpr std::array<Helper, 14> helpers{{
    {"CHAR", R"(
typedef enum { CHAR, UCHAR, SHORT, USHORT, INT, UINT, LONG, ULONG, HALF, FLOAT, DOUBLE } Scalar;
)"},
    {"value_at(", R"(
static long double value_at(Scalar type, const void* data, size_t index) {
    switch (type) {
    case CHAR: return ((const cl_char*)data)[index];
    case UCHAR: return ((const cl_uchar*)data)[index];
    case SHORT: return ((const cl_short*)data)[index];
    case USHORT: return ((const cl_ushort*)data)[index];
    case INT: return ((const cl_int*)data)[index];
    case UINT: return ((const cl_uint*)data)[index];
    case LONG: return ((const cl_long*)data)[index];
    case ULONG: return ((const cl_ulong*)data)[index];
    case FLOAT: return ((const cl_float*)data)[index];
    case DOUBLE: return ((const cl_double*)data)[index];
    case HALF: break;
    }
    const int bits = ((const cl_half*)data)[index], exponent = bits >> 10 & 31, fraction = bits & 1023;
    double size = exponent ? (1024.0 + fraction) * (1 << (exponent - 1)) * 0x1p-24 : fraction * 0x1p-24;
    if (exponent == 31)
        size = fraction ? NAN : INFINITY;
    return bits & 0x8000 ? -size : size;
}
)"},
    {"set_value(", R"(
/* Whole numbers are rounded down, and wrap around. */
static void set_value(Scalar type, void* data, size_t index, double value) {
    const double bounded = value < -0x1p62 ? -0x1p62 : value > 0x1p62 ? 0x1p62 : value;
    const cl_long whole = (cl_long)bounded - ((cl_long)bounded > bounded);
    switch (type) {
    case FLOAT: ((cl_float*)data)[index] = (cl_float)value; break;
    case DOUBLE: ((cl_double*)data)[index] = value; break;
    case CHAR: case UCHAR: ((cl_uchar*)data)[index] = (cl_uchar)whole; break;
    case SHORT: case USHORT: ((cl_ushort*)data)[index] = (cl_ushort)whole; break;
    case INT: case UINT: ((cl_uint*)data)[index] = (cl_uint)whole; break;
    default: ((cl_long*)data)[index] = whole;
    }
}
)"},
    {"ramp(", R"(
static void* ramp(void* data, Scalar type, size_t count, double start, double step) {
    for (size_t i = 0; i < count; ++i)
        set_value(type, data, i, start + step * (double)i);
    return data;
}
)"},
    {"uniform(", R"(
/* The numbers are SplitMix64's, cut to 24 bits. */
static void* uniform(void* data, Scalar type, size_t count, cl_ulong seed, double low, double range) {
    for (size_t i = 0; i < count; ++i) {
        cl_ulong bits = seed + (i + 1) * 0x9e3779b97f4a7c15u;
        bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9u;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
        set_value(type, data, i, low + range * ((double)((bits ^ bits >> 31) >> 40) * 0x1p-24));
    }
    return data;
}
)"},
    {"repeated(", R"(
static void* repeated(size_t bytes, size_t period, const char* pattern) {
    char* data = zeros(bytes);
    for (size_t at = 0; at < bytes; at += period)
        memcpy(data + at, pattern, period);
    return data;
}
)"},
    {"loaded(", R"(
static void* loaded(size_t bytes, const char* path) {
    void* data = zeros(bytes);
    FILE* file = fopen(path, "rb");
    if (!file || fread(data, 1, bytes, file) != bytes) {
        fprintf(stderr, "cannot read %s; run this program in the folder that has it\n", path);
        exit(1);
    }
    fclose(file);
    return data;
}
)"},
    {"launch(", R"(
static void launch(cl_kernel kernel, const char* name, cl_uint dimensions, const size_t* offset,
                   const size_t* global, const size_t* local) {
    cl_event event;
    cl_ulong start, end;
    CHECK(clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local, 0, NULL, &event));
    CHECK(clWaitForEvents(1, &event));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
    CHECK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
    printf("launch %s: %.3f ms, one cold launch\n", name, (double)(end - start) * 1e-6);
    CHECK(clReleaseEvent(event));
    CHECK(clReleaseKernel(kernel));
}
)"},
    {"contents(", R"(
/* `region` is an image's size, and NULL for a buffer. The copy works whatever the memory's flags. */
static void* contents(cl_mem memory, size_t bytes, const size_t* region) {
    const size_t origin[3] = {0, 0, 0};
    void* data = zeros(bytes);
    cl_mem copy = clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, NULL, &status);
    CHECK(status);
    if (region)
        CHECK(clEnqueueCopyImageToBuffer(queue, memory, copy, origin, region, 0, 0, NULL, NULL));
    else
        CHECK(clEnqueueCopyBuffer(queue, memory, copy, 0, 0, bytes, 0, NULL, NULL));
    CHECK(clEnqueueReadBuffer(queue, copy, CL_TRUE, 0, bytes, data, 0, NULL, NULL));
    CHECK(clReleaseMemObject(copy));
    return data;
}
)"},
    {"without_padding(", R"(
/* A vector of three is stored as one of four. */
static void* without_padding(const void* data, size_t vectors, size_t component_bytes) {
    char* packed = zeros(3 * vectors * component_bytes);
    for (size_t i = 0; i < vectors; ++i)
        memcpy(packed + 3 * i * component_bytes, (const char*)data + 4 * i * component_bytes, 3 * component_bytes);
    return packed;
}
)"},
    {"field_of(", R"(
/* The bytes that one field takes in each struct. */
static void* field_of(const void* structs, size_t count, size_t struct_bytes, size_t offset, size_t bytes) {
    char* field = zeros(count * bytes);
    for (size_t i = 0; i < count; ++i)
        memcpy(field + i * bytes, (const char*)structs + i * struct_bytes + offset, bytes);
    return field;
}
)"},
    {"show(", R"(
static void show(const char* name, Scalar type, const void* data, size_t count) {
    printf("%s =", name);
    for (size_t i = 0; i < count && i < 8; ++i)
        printf("%s %.*Lg", i ? "," : "", type == HALF || type == FLOAT ? 9 : 20, value_at(type, data, i));
    printf(count > 8 ? ", ...\n" : "\n");
}
)"},
    {"compare(", R"(
static void compare(const char* name, Scalar type, const void* data, size_t count, double absolute,
                    double relative, Scalar expected_type, const void* expected) {
    size_t wrong = 0;
    for (size_t i = 0; i < count; ++i) {
        const long double value = value_at(type, data, i), wanted = value_at(expected_type, expected, i);
        const long double gap = value > wanted ? value - wanted : wanted - value;
        if (value == wanted || (isnan(value) && isnan(wanted)) ||
            (isfinite(gap) && gap <= absolute + relative * (wanted < 0 ? -wanted : wanted)))
            continue;
        if (wrong++ == 0)
            printf("%s[%zu] is %.9Lg, expected %.9Lg\n", name, i, value, wanted);
    }
    if (wrong)
        printf("%s is NOT as expected: %zu of %zu values differ\n", name, wrong, count);
    else
        printf("%s is as expected\n", name);
    failures += wrong > 0;
}
)"},
    {"save(", R"(
static void save(const char* path, const void* data, size_t bytes, size_t header_bytes, const char* header) {
    FILE* file = fopen(path, "wb");
    if (!file || fwrite(header, 1, header_bytes, file) != header_bytes || fwrite(data, 1, bytes, file) != bytes ||
        fclose(file) != 0) {
        perror(path);
        exit(1);
    }
    printf("saved %s\n", path);
}
)"},
}};

} // namespace clscope::lab::c_parts
