// Each kernel has one line that takes most of its time, and that -DHOT=0 takes out.

kernel void costly_builtin(global const float* in, global float* out)
{
    const uint i = get_global_id(0), n = get_global_size(0);
    float sum = in[i % 128 * (n / 128) + i / 128];
    for (int k = 1; k < 64; k++)
        sum += (HOT ? pow(sum, 2.1f) : sum) * 1e-3f; // hot
    out[i] = sum;
}

kernel void integer_rounds(global const float* in, global float* out)
{
    const uint i = get_global_id(0);
    const float root = sqrt(in[i]);
    uint bits = as_uint(root) | 1;
    for (uint round = 0; round < (HOT ? 400 : 1); round++)
        bits = rotate(bits ^ round, 7u) * 2654435761u; // hot
    out[i] = root + (bits & 1);
}

float wave(float x)
{
    const float scaled = 0.5f * x + 1;
    return HOT ? sin(scaled) * tan(scaled) * log(scaled) + atan(scaled) : scaled; // hot
}

kernel void in_helper(global const float* in, global float* out)
{
    float x = in[get_global_id(0)], sum = 0;
    for (int k = 0; k < 50; k++) {
        sum += wave(x + k);
        x *= 0.99f;
    }
    out[get_global_id(0)] = sum;
}

kernel void behind_barrier(global const float* in, global float* out)
{
    local float shared[64];
    const uint item = get_local_id(0);
    shared[item] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item == 0)
        for (int k = 0; k < (HOT ? 2000 : 1); k++)
            shared[0] = cos(shared[0] + shared[k % 64]); // hot
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = shared[0] + shared[item];
}

kernel void through_tile(global const float* in, global float* out)
{
    local float tile[64];
    const uint item = get_local_id(0);
    tile[item] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    float sum = 0;
    for (int k = 0; k < (HOT ? 1000 : 1); k++)
        sum += tile[k % 64] * tile[(k + item) % 64]; // hot
    out[get_global_id(0)] = sum;
}

kernel void scattered_reads(global const float* in, global float* out)
{
    const uint i = get_global_id(0), n = get_global_size(0);
    float sum = 0;
    for (uint k = 0; k < 16; k++)
        sum += in[HOT ? (i * 16 + k + as_uint(sum) % 2) * 2654435761u & (n - 1) : i]; // hot
    sum = sum * sum + 1;
    out[i] = sum / 3;
}

kernel void one_address(global const float* in, global int* out)
{
    const uint i = get_global_id(0);
    const float x = in[i] * in[i] + 1;
    for (int k = 0; k < (HOT ? 8 : 1); k++)
        atomic_xchg(out + (HOT ? 0 : i), (int)x + k); // hot
}
