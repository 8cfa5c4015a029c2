// The kernels of tests/programs/pipeline.cpp. A comment marks each line that a test names.
#include "pipeline.clh"

kernel void squares(global const int* in, global int* out)
{
    const int i = get_global_id(0);
    const int squared = square(in[i]); // calls
    out[i] = squared + TWICE(OFFSET);  // stores a square
}

kernel void mirror(global const int* in, global int* out)
{
    local int tile[64];
    const int l = get_local_id(0);
    tile[l] = in[get_global_id(0)]; // fills the tile
    barrier(CLK_LOCAL_MEM_FENCE);
    out[get_global_id(0)] = tile[63 - l]; // mirrors
}

kernel void staged(global const int* in, global int* out)
{
    local int stage[64];
    event_t copied = async_work_group_copy(stage, in + 64 * get_group_id(0), 64, 0);
    wait_group_events(1, &copied);
    if (get_local_id(0) % 2 == 0)
        out[get_global_id(0)] = stage[get_local_id(0) + 1]; // takes from the stage
}

kernel void histogram(global const int* in, global int* bins)
{
    atomic_inc(&bins[in[get_global_id(0)] % 4]); // counts
}

kernel void paint(write_only image2d_t picture)
{
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(picture, at, (float4)(at.x, at.y, 0.5f, 1.0f)); // paints
}

constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void diagonal(read_only image2d_t picture, global float* out)
{
    const int i = get_global_id(0);
    out[i] = read_imagef(picture, nearest, (int2)(i, 7 - i)).y; // samples
}

typedef struct {
    float2 position;
    int hits[2];
} Body;

void push(Body* body, float by)
{
    body->position.x += by; // pushes
    body->hits[1]++;
}

kernel void move(global Body* bodies, global const int* in)
{
    const int i = get_global_id(0);
    global const int* mine = in + 2 * i + 1;
    float steps[3];
    for (int k = 0; k < 3; ++k)
        steps[k] = k + *mine; // fills the array
    Body body = bodies[i];
    push(&body, steps[2]); // calls push
    bodies[i] = body;      // stores a body
}

kernel void collatz(global const int* in, global int* out)
{
    int n = in[get_global_id(0)] + 1, rounds = 0;
    while (n != 1) {
        n = n % 2 ? 3 * n + 1 : n / 2; // a round
        ++rounds;
    }
    out[get_global_id(0)] = rounds;
}

kernel void long_sum(global uint* out, int rounds)
{
    uint sum = 0;
    for (int k = 0; k < rounds; ++k)
        sum += k; // adds
    out[get_global_id(0)] = sum;
}

kernel void cancel(global const int* in, global float* out)
{
    const float small = in[get_global_id(0)] + 1;
    const float large = small * 1e8f;
    const float sum = large + 1.0f;       // rounds
    out[get_global_id(0)] = sum - large; // loses it
}
