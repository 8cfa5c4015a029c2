// Two groups of 64. Each line that ends in a rule's name must get that finding, and no other line any.
typedef struct { int key; float weight; } Pair;
constant int table[4] = {1, 2, 3, 4};
constant sampler_t unclamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;
constant sampler_t clamped = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

void clear(int *values, int count) {
    for (int k = 0; k <= count; k++)
        values[k] = 0; // out-of-bounds-write
}

kernel void bounds(global int *out, constant int *factors, global int *none, local int *scratch, int n) {
    int i = get_global_id(0), l = get_local_id(0), mine[3], sum = 0;
    clear(mine, 3); // out-of-bounds-write
    sum += table[i & 7]; // out-of-bounds-read
    sum += factors[i - 1]; // out-of-bounds-read
    sum += none[i]; // out-of-bounds-read
    scratch[l + 1] = i; // out-of-bounds-write
    global int *aligned = (global int *)((size_t)out & ~(size_t)3);
    sum += aligned[n]; // out-of-bounds-read
    out[i] = sum + mine[i % 3];
}

kernel void arithmetic(global int *out, global int4 *wide, global uchar *bytes, int n) {
    int i = get_global_id(0), sum = 0;
    sum += n / (i - 5); // undefined-operation
    wide[i] %= (int4)(1, 2, i, 4); // undefined-operation
    sum += mad24((uint)i << 20, 2u, 1u); // undefined-operation
    sum += *(global int *)(bytes + 2); // misaligned-access
    out[i] = sum;
}

kernel void unwritten(global float *out, global float *fresh, int n) {
    local float tile[64];
    local int count;
    int i = get_global_id(0), l = get_local_id(0);
    float total, parts[4];
    Pair pair;
    for (int k = 0; k < 3; k++) {
        total += k; // uninitialized-value
        parts[k] = k;
    }
    pair.key = i;
    if (l < 60)
        tile[l] = total;
    if (i % 2 == 0)
        fresh[i] = 1;
    out[i] = atomic_inc(&count); // uninitialized-value
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] += parts[i % 4]; // uninitialized-value
    out[i] += pair.weight; // uninitialized-value
    out[i] += tile[63 - l]; // uninitialized-value
    out[i] += fresh[i]; // uninitialized-value
}

kernel void races(global int *a, global int *b, global int *out) {
    local int count, tile[64];
    int i = get_global_id(0), l = get_local_id(0), sum = 0;
    if (l == 0)
        count = 0; // data-race
    atomic_inc(&count); // data-race
    for (int round = 0; round < 2; round++) {
        tile[l] = i + round; // data-race
        barrier(CLK_LOCAL_MEM_FENCE);
        sum += tile[63 - l]; // data-race
    }
    a[i] = sum; // data-race
    barrier(CLK_GLOBAL_MEM_FENCE);
    out[i] = a[i ^ 64]; // data-race
    b[l / 2] = i; // data-race
}

void meet(void) {
    barrier(CLK_LOCAL_MEM_FENCE); // divergent-barrier
}

kernel void through_helper(global int *out) {
    if (get_local_id(0) < 32) // divergent-barrier
        meet(); // divergent-barrier
    out[get_global_id(0)] = 1;
}

kernel void early_return(global int *out, int n) {
    if (get_global_id(0) >= n - 3) // divergent-barrier
        return;
    if (n > 0)
        barrier(CLK_LOCAL_MEM_FENCE); // divergent-barrier
    out[get_global_id(0)] = 1;
}

kernel void pixels(read_only image2d_t in, write_only image2d_t out) {
    int2 at = (int2)(get_global_id(0) % 16, get_global_id(0) / 16);
    float4 sum = read_imagef(in, clamped, at - 1);
    sum += read_imagef(in, unclamped, (float2)(-0.5f, 1.0f)); // out-of-bounds-read
    write_imagef(out, at, sum); // out-of-bounds-write
}
