/* What --check-kernels finds in a kernel's arithmetic, its dimensions and its output, beside forms that are
   right. Each launch has a program of its own. There is no fixed run. */
#include "forms.h"

static cl_mem out;

/* `in` counts from 0, and `out` is new. */
static cl_kernel writing(const char* parameters, const char* body) {
    char text[1024];
    snprintf(text, sizeof text,
             "typedef struct { float3 at; char tag; } Padded;\n"
             "kernel void k(global const int* in, %s) {\n    int i = get_global_id(0);\n    %s\n}\n",
             parameters, body);
    cl_kernel kernel = keep(case_kernel(c, text, "k"));
    for (int i = 0; i < N; i++)
        host[i] = i;
    cl_mem in = keep(FILLED());
    out = keep(BUFFER(0));
    CHECK(SET(kernel, 0, in));
    CHECK(SET(kernel, 1, out));
    return kernel;
}

static cl_kernel of(const char* body) {
    return writing("global int* out", body);
}

static cl_kernel with_local(const char* parameters, const char* body) {
    cl_kernel kernel = writing(parameters, body);
    CHECK(clSetKernelArg(kernel, 2, 4 * BYTES, NULL));
    return kernel;
}

#define GRID(kernel, dimensions, ...)                                                                        \
    CHECK(clEnqueueNDRangeKernel(c.queue, kernel, dimensions, NULL, (size_t[]){__VA_ARGS__}, NULL, AT_ONCE,  \
                                 NULL))
#define FETCH() CHECK(READ(c.queue, out, AT_ONCE))

CASE(signed_overflow) {
    // finds undefined-operation warning: computes 128 * 16,777,216; overflows int
    RUN(of("out[i] = in[i] * (1 << 24);"));
    // finds undefined-operation warning: computes 2,147,483,600 + 48
    RUN(of("int sum = 2147483600; sum += i; out[i] = sum;"));
    // finds undefined-operation warning: negates -2,147,483,648
    RUN(of("out[i] = -(in[i] + INT_MIN);"));
    // finds undefined-operation warning: computes 2,147,483,647 + 1
    RUN(of("out[i] = INT_MAX - in[i]; out[i]++;"));
    // finds undefined-operation warning: computes 4 * 2,305,843,009,213,693,952; overflows long
    RUN(of("out[i] = (long)in[i] * (1L << 61) >> 40;"));
    // finds undefined-operation warning: computes 128 * 16,777,216
    RUN(of("out[i] = in[i * (1 << 24) * 256 + i];"));
    // finds undefined-operation warning: computes 2 * 1,073,741,824
    RUN(of("int4 v = (int4)(0, 1, in[i], 1) * (1 << 30); out[i] = v.z;"));
}

CASE(arithmetic_that_may_wrap) {
    RUN(of("short s = 32767; s += in[i]; s++; char4 v = (char4)(in[i] & 7) * (char)4;"
           "out[i] = ((uint)in[i] * 2654435761u ^ s ^ v.y) + (in[i] << 30) + add_sat(in[i], INT_MAX) / 2;"));
}

CASE(conversions) {
    // finds undefined-operation warning: converts 256 to uchar
    RUN(of("out[i] = (uchar)(in[i] * 2.0f);"));
    // finds undefined-operation warning: converts -1 to uint
    RUN(of("uint u = 9.0f - in[i]; out[i] = u;"));
    // finds undefined-operation warning: converts 127.5 to char
    RUN(of("out[i] = convert_char2_rte((float2)(0.0f, in[i] * 0.5f)).y;"));
    // finds undefined-operation warning: converts NaN to int
    RUN(of("out[i] = (float)in[i] / in[i];"));
    RUN(of("int k = in[i] * 1e30f; out[i] = in[i] == 0 ? k : 0;"));
    RUN(of("out[i] = convert_uchar_sat(in[i] * 9.0f) + (uchar)(in[i] + 0.9f) + (uint)(-0.001f * in[i]) +"
           "(int)(in[i] - 2147483648.0f) / 2;"));
}

CASE(dimensions) {
    // finds dimension-mismatch warning: 16 x 16; never asks about dimension 1
    GRID(of("int y = get_global_id(1); out[i] = in[i];"), 2, SIDE, SIDE);
    // finds dimension-mismatch warning: 4 x 4 x 2; never asks about dimension 2
    GRID(of("out[get_global_id(1) * 4 + i] = 1;"), 3, 4, 4, 2);
    // finds dimension-mismatch warning: get_global_id(1); no dimension 1
    RUN(of("out[get_global_id(1) * 16 + i] = 1;"));
    // finds dimension-mismatch note: get_global_id(2)
    GRID(of("out[get_global_id(2) * 256 + get_global_id(1) * 16 + i] = 1;"), 2, SIDE, SIDE);
    GRID(of("out[i] = 1;"), 2, N, 1);
    RUN(of("int row = get_global_id(1), width = get_global_size(0); out[row * width + i] = 1;"));
    GRID(of("int at = 0; for (int d = 0; d < 2; d++) at = at * 16 + get_global_id(d); out[at] = 1;"), 2, SIDE,
         SIDE);
}

CASE(local_arguments) {
    // finds misaligned-access error: argument 2 (bytes) as int; declares it as uchar
    RUN(with_local("global int* out, local uchar* bytes", "((local int*)bytes)[i] = i; out[i] = 1;"));
    RUN(with_local("global int* out, local int4* wide", "((local int2*)wide)[i] = i; out[i] = 1;"));
    RUN(with_local("global int* out, local int* ints", "vstore4((int4)i, i, ints); out[i] = 1;"));
    RUN(with_local("global int* out, local int* ints",
                   "if (in[i] < 0) ((local int4*)ints)[i] = i; out[i] = 1;"));
    RUN(with_local("global int* out, local char* any", "((local int*)(any + (-(size_t)any & 3)))[i] = i;"));
}

CASE(results_that_no_launch_wrote) {
    GRID(of("out[i] = 2;"), 1, N - 6);
    // finds uninitialized-read warning: 24 of them; elements 250 to 255
    FETCH();
    RUN(of("if (in[i] % 2) out[i] = 1;"));
    // finds uninitialized-read warning: 128 elements in 128 runs
    int* view = MAP(out, CL_MAP_READ, 0, BYTES);
    UNMAP(out, view);
    RUN(of("if (i < 250) out[i] = 1;"));
    // finds uninitialized-read note: elements 250 to 255
    FETCH();
    RUN(of("if (i % 2 == 0) out[in[i] / 2] = 1;"));
    // finds uninitialized-read note: elements 128 to 255
    FETCH();
}

CASE(results_that_are_whole) {
    GRID(of("out[i] = 3;"), 1, N / 2);
    CHECK(clEnqueueReadBuffer(c.queue, out, CL_TRUE, 0, BYTES / 2, other_host, AT_ONCE, NULL));
    CHECK(FILL(c.queue, out, BYTES / 2, BYTES / 2, AT_ONCE, NULL));
    FETCH();
    GRID(writing("global Padded* out", "out[i].at = 1; out[i].tag = 2;"), 1, BYTES / 32);
    FETCH();
    cl_kernel list =
        writing("global int* out, global int* count", "if (in[i] % 7 == 0) out[atomic_inc(count)] = i;");
    cl_mem count = keep(FILLED());
    CHECK(SET(list, 2, count));
    RUN(list);
    FETCH();
}
