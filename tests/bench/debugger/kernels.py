"""kernels.py [BITS]: launches kernels of 2^BITS work-items, and one that makes 100 million steps, for bench_debugger."""
import sys

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void saxpy(global float* out, global const float* a, global const float* b) {
    int i = get_global_id(0);
    out[i] = 2.5f * a[i] + b[i];
}
kernel void stencil(global float* out, global const float* a, global const float* b) {
    int x = get_global_id(0), y = get_global_id(1), n = get_global_size(0);
    float sum = 0;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += a[clamp(y + dy, 0, n - 1) * n + clamp(x + dx, 0, n - 1)];
    out[y * n + x] = sum / 9;
}
kernel void reduce(global float* out, global const float* a, global const float* b) {
    local float part[256];
    int l = get_local_id(0);
    part[l] = a[get_global_id(0)];
    for (int width = 128; width > 0; width /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l < width)
            part[l] += part[l + width];
    }
    if (l == 0)
        out[get_group_id(0)] = part[0];
}
kernel void tiled_product(global float* out, global const float* a, global const float* b) {
    local float left[16][16], right[16][16];
    int x = get_global_id(0), y = get_global_id(1), lx = get_local_id(0), ly = get_local_id(1), n = get_global_size(0);
    float sum = 0;
    for (int start = 0; start < n; start += 16) {
        left[ly][lx] = a[y * n + start + lx];
        right[ly][lx] = b[(start + ly) * n + x];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++)
            sum += left[ly][k] * right[k][lx];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[y * n + x] = sum;
}
kernel void long_life(global uint* out, global const float* a, global const float* b) {
    uint state = get_global_id(0) + 1;
    for (int round = 0; round < 33333333; round++)
        state = state * 1664525u + 1013904223u;
    out[get_global_id(0)] = state;
}
"""

bits = int(sys.argv[1]) if len(sys.argv) > 1 else 20
context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
program = cl.Program(context, SOURCE).build()
inputs = np.random.default_rng(1).uniform(-1, 1, (3, 1 << bits)).astype("f4")
side = 1 << bits // 2
for name, size, group in [("saxpy", (1 << bits,), (256,)), ("stencil", (side, side), (16, 16)), ("reduce", (1 << bits,), (256,)),
                          ("tiled_product", (side // 4, side // 4), (16, 16)), ("long_life", (4,), (4,))]:
    buffers = [cl.Buffer(context, cl.mem_flags.COPY_HOST_PTR, hostbuf=values) for values in inputs]
    cl.Kernel(program, name)(queue, size, group, *buffers)
    queue.finish()
