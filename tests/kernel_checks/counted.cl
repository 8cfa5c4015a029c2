// Launched with 128 work-items in groups of 64. A comment gives the figures of its line that are not zero:
// executions, flops, and bytes of global and local memory.
float twice(float x) {
    return x + x; // = 192 192
}

kernel void branches(global float* a, global const int* ways) {
    int i = get_global_id(0); // = 128
    if (i >= 96)              // = 128
        return;               // = 32
    float x = i < 32 ? a[i] * 3 : 0; // = 96 32 128
    if (i % 2 == 0 && a[i] > -1)     // = 96 0 192
        x = twice(twice(x));         // = 48
    else if (i > 1000)               // = 48
        x = 1 / x;                   // = 0
    switch (i % 4) {                 // = 96
    case 0:
    case 1: x += 1;                  // = 48 48
    case 2: x *= 2; break;           // = 72 72
    default: x = -fabs(x);           // = 24
    }
    a[i] += twice(x) * (2.0f * 4);   // = 96 192 768
}

kernel void loops(global float4* v, global float* out) {
    int i = get_global_id(0), k = 0; // = 128
    float4 sum = 0;                  // = 128
#pragma unroll
    for (int j = 0; j < 10; j++) {   // = 1280
        if (j % 2)                   // = 1280
            continue;                // = 640
        sum = mad(v[i], sum,         // = 640 5120 10240
                  sum / 2);          // = 640 2560
    }
    while (out[i] + k < out[i] + 3) k++; // = 384 1024 4096
    do                               // = 256
        sum.x += v[i].y;             // = 256 256 1024
    while (++k < 5);                 // = 256
again:
    if (k-- > 3)                     // = 384
        goto again;                  // = 256
    out[i] = dot(sum, vload4(0, (global float*)v)) + sqrt(sum.w); // = 128 1152 2560
}

kernel void shares(global float* a, global const float* b, read_only image2d_t in, write_only image2d_t out) {
    local float tile[64];
    int i = get_global_id(0), l = get_local_id(0); // = 128
    event_t copied = async_work_group_copy(tile, b, 64, 0); // = 128 0 512 512
    wait_group_events(1, &copied);                 // = 128
    a[i] = tile[63 - l];                           // = 128 0 512 512
    if (i < 8)                                     // = 128
        write_imagef(out, (int2)(i, 0), read_imagef(in, (int2)(i, 1))); // = 8 0 256
    if (i == 0)                                    // = 128
        printf("once\n");                          // = 1
}
