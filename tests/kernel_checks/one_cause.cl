// Two groups of 64. Each kernel has one mistake, and must get one finding, with the words of the comment above
// it. The finding must name each line that ends in its rule's name, and no other line.

// = async_work_group_copy
kernel void never_awaited(global const int *in) {
    local int tile[64];
    async_work_group_copy(tile, in, 64, 0); // divergent-barrier
}

// = async_work_group_copy
kernel void unequal_copy(global const int *in) {
    local int tile[64];
    event_t done = async_work_group_copy(tile + get_local_id(0), in, 1, 0); // divergent-barrier
    wait_group_events(1, &done);
}

// = with no barrier or wait between them
kernel void racing_copy(global const int *in, global int *out) {
    local int tile[64];
    event_t done = async_work_group_copy(tile, in, 64, 0); // data-race
    out[get_global_id(0)] = tile[63 - get_local_id(0)]; // data-race
    wait_group_events(1, &done);
}

// = barrier
kernel void unequal_fence(global int *out) {
    barrier(get_local_id(0) == 0 ? CLK_GLOBAL_MEM_FENCE : 0); // divergent-barrier
    out[get_global_id(0)] = 1;
}

// = barrier
kernel void early_round(global int *out, int n) {
    for (int k = 0; k < n / 16; k++)
        if (k == 3 && get_local_id(0) == 5) // divergent-barrier
            return;
    barrier(CLK_GLOBAL_MEM_FENCE); // divergent-barrier
    out[get_global_id(0)] = 1;
}

// = barrier
kernel void jump(global int *out) {
    if (get_local_id(0) == 5) // divergent-barrier
        goto past;
    barrier(CLK_GLOBAL_MEM_FENCE); // divergent-barrier
past:
    out[get_global_id(0)] = 1;
}

// = barrier
kernel void both_branches(global int *out) {
    if (get_local_id(0) == 0) { // divergent-barrier
        out[get_global_id(0)] = 5;
        barrier(CLK_GLOBAL_MEM_FENCE); // divergent-barrier
    } else {
        barrier(CLK_GLOBAL_MEM_FENCE);
        out[get_global_id(0)] = out[get_group_id(0) * 64] * 2;
    }
}

// = reads element 5 of
kernel void past_a_string(global int *out) {
    constant char *digits = "0123";
    out[get_global_id(0)] = digits[get_global_id(0) % 6]; // out-of-bounds-read
}

// = divides an integer by zero
kernel void zero_product(global int *out, int n) {
    out[get_global_id(0)] /= (int)get_local_id(0) * n; // undefined-operation
}

typedef struct { float weight; short bins[3]; } Tally;

// = writes element 3 of
kernel void last_array(global int *out) {
    Tally tally = {1, {0, 0, 0}};
    tally.bins[get_global_id(0) % 4] = 9; // out-of-bounds-write
    out[get_global_id(0)] = tally.bins[0];
}

// = reads component 3 of private variable 'pixel'
kernel void component(global int4 *out) {
    int4 pixel;
    pixel.xyz = get_global_id(0);
    out[get_global_id(0)] = pixel * 2; // uninitialized-value
}

// = was created with CL_MEM_WRITE_ONLY
kernel void reads_its_output(global int *sink) {
    sink[get_global_id(0)] += 2; // write-only-read
}

// = reads element 128 of argument 0 (in)
kernel void null_and_infinity(global const float *in, global float *out, int n) {
    global const float *extra = NULL;
    if (n > 0)
        extra = in;
    out[get_global_id(0)] = INFINITY;
    if (extra)
        out[get_global_id(0)] = extra[get_global_id(0) + 1]; // out-of-bounds-read
}

int at(global const int *values, int i) {
    return values[i]; // out-of-bounds-read
}

// = reads element -1 of argument 0 (in)
kernel void one_bad_caller(global const int *in, global int *out) {
    int i = get_global_id(0), sum = at(in, i);
    sum += at(in, i - 1); // out-of-bounds-read
    out[i] = sum + at(in, i / 2);
}

typedef struct { float x, y, z; } Point;

// = with no barrier between them
kernel void three_members(global float *out) {
    local Point tile[64];
    int l = get_local_id(0);
    tile[l].x = l; // data-race
    tile[l].y = 2 * l; // data-race
    tile[l].z = 3 * l; // data-race
    out[get_global_id(0)] = tile[63 - l].x + tile[63 - l].y + tile[63 - l].z; // data-race
}

// = store the same value in element 0
kernel void same_value(global int *out, int n) {
    out[0] = n; // data-race
}

// = writes element 0 of argument 0 (out) while
kernel void other_sign(global long *out) {
    out[0] = (get_global_id(0) & 1) << 63; // data-race
}

// = reads element 8 of local array 'tile' while work-item 8 updates it
kernel void last_round_unfenced(global const int *in, global int *out) {
    local int tile[64];
    int l = get_local_id(0);
    tile[l] = in[l];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 32; step > 4; step /= 2) {
        if (l < step)
            tile[l] += tile[l + step]; // data-race
        if (step > 16)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = tile[l];
}

// = relies on runs of 32 work-items moving in lockstep
kernel void lockstep(global int *out) {
    local volatile int sums[64];
    int l = get_local_id(0);
    sums[l] = l; // data-race
    mem_fence(CLK_LOCAL_MEM_FENCE);
    for (int step = 1; step < 32; step *= 2) {
        int before = l % 32 >= step ? sums[l - step] : 0; // data-race
        mem_fence(CLK_LOCAL_MEM_FENCE);
        sums[l] += before; // data-race
        mem_fence(CLK_LOCAL_MEM_FENCE);
    }
    out[get_global_id(0)] = sums[l];
}
