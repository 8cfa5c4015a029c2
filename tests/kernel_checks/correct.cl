// Two groups of 64. Nothing here is a mistake, and the twins must compute the same bits.
#include "correct.clh"
#pragma OPENCL FP_CONTRACT ON

typedef struct __attribute__((packed)) { char tag; int value; } Packed;
typedef struct { int count; int items[1]; } List;
typedef struct { float4 at; int ids[2]; union { int whole; uchar parts[4]; }; } Thing;
typedef struct { global const float *begin, *end; } Range;
enum { SLOTS = 4 };

static inline float total(Range range);
static inline float total(Range range) {
    float sum = 0;
    while (range.end != range.begin)
        sum += *--range.end;
    return sum;
}
global float *pick(global float *a, global float *b, int which) {
    if (which > 2)
        return 0;
    return which ? a : b;
}
void halves(int value, int *low, int *high) { *low = value & 0xffff, *high = value >> 16; }
__attribute__((overloadable)) int kind(char c) { return 1; }
__attribute__((overloadable)) int kind(int i) { return 2; }

kernel void forms(global float *a, global float *b, global float4 *v, global char *c, global int *out, int n) {
    const int i = get_global_id(0);
    int low, high, grid[2][SLOTS], k, later;
    halves(i * 70000, &low, &high);
#pragma unroll SLOTS_TO_UNROLL
    for (k = 0; k < 2 * SLOTS; k++)
        grid[0][k] = k * low;
    Thing one, other;
    one.at = (float4)(a[i]);
    one.ids[0] = one.ids[1] = high;
    one.whole = low;
    other = one;
    v[i].hi.x += a[i] * SCALE;
    v[i].lo = (float2)v[i].w;
    a[i] -= b[i] * other.at.y;
    float whole;
    b[i] = fract(a[i], &whole) + as_float(as_int(b[i]) ^ 1) + M_PI_F * whole;
    global float *chosen = pick(a, b, i % 4);
    if (chosen != 0)
        later = (int)chosen[i]++;
    if (i % 4 < 3)
        high += later;
    switch (i % 3) {
    case 0: high += kind(c[i]); break;
    case 1: { int wide = c[i]--; high += kind(wide); }
    default: if (i > 100) goto done;
    }
    high += sizeof(a[n + 5]) + (&a[n] - a) + other.parts[i & 3] + grid[1][i % SLOTS] / (i + 1);
done:
    out[i] = high + TWICE(other.ids[i & 1]);
}

kernel void layouts(global const int *words, global const float *values, global int *out, global uchar *bytes) {
    int i = get_global_id(0);
    Range range = {values + i / 2, values + get_global_size(0)};
    out[i] = ((global const Packed *)words)[i / 2].value + ((global const List *)words)->items[i / 2] + total(range);
    out[i] += vload3(i / 4, words).z + (i > 0 && words[i - 1] > 5);
    bytes[i] = out[i];
}

kernel void sharing(global float *data, global float *fresh, global int *shared, local float *scratch, int n) {
    int i = get_global_id(0), l = get_local_id(0);
    local float2 pairs[32];
    local int more;
    local uchar flags[64];
    if (l & 1)
        pairs[l / 2].x = data[i];
    else
        pairs[l / 2].y = data[i];
    flags[l] = l % 3;
    scratch[l] = fresh[i] = i;
    do {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l == 0)
            more = scratch[0] < 3;
        scratch[l] += 1;
        barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    } while (more);
    if (l < 7) {
        if (n < 0)
            barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int k = l; k < 100; k += 64)
        if (data[i] < -1)
            return;
    if (l == 0) {
        if (n < 0)
            return;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = pairs[31 - l / 2].x + scratch[63 - l] + flags[l ^ 1] + fresh[i ^ 1];

    // A maximum, by a plain look and then compare-and-swap.
    int seen = shared[0];
    while (seen < i && atomic_cmpxchg(shared, seen, i) != seen)
        seen = shared[0];
}

// The last group to finish adds up what all have left.
kernel void last_group(global int *parts, global int *counter, global int *out) {
    local int isLast;
    if (get_local_id(0) == 0) {
        parts[get_group_id(0)] = get_group_id(0) + 5;
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        isLast = atomic_inc(counter) == get_num_groups(0); // The counter starts at 1.
    }
    barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
    if (isLast && get_local_id(0) == 0) {
        out[0] = parts[0] + parts[1];
        *counter = 0;
    }
}

typedef struct { uchar tag, bytes[11]; int last; } Record;

// The quotients of zero divisors are thrown away, and byte 3 of the member is byte 4 of the struct.
kernel void near_misses(global int4 *wide, global int *out, global float *far) {
    const int i = get_global_id(0), any = i + 1;
    const int4 divisor = (int4)(i % 3, 1, 0, any);
    Record record = {1, {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}, 0};
    wide[i] = divisor != 0 ? 100 / divisor : 0;
    out[i] = *(int *)(record.bytes + 3 + 4 * (i & 1));
    far[i] = INFINITY;
}

// PoCL miscompiles the next three if a twin is careless about what follows a barrier, or about inlining.
kernel void branch_after_barrier(global int *out, int n) {
    local int tile[64];
    int l = get_local_id(0);
    if (get_group_id(0) < n) {
        tile[l] = l + 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (l == 0)
            out[get_global_id(0)] = tile[l];
    }
}

kernel void loop_after_barrier(global int *out, int n) {
    local int tile[64];
    int l = get_local_id(0), rows = n / 32;
    if (rows > 1) {
        tile[l] = l;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int row = l; row < rows; row += get_local_size(0))
            out[get_group_id(0) * 64 + row] = tile[row + 1];
    }
}

static float opposite(local float *tile, float value) {
    tile[get_local_id(0)] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    value = tile[63 - get_local_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    return value;
}

kernel void static_helper(global float *out) {
    local float tile[64];
    float x = opposite(tile, get_global_id(0));
    out[get_global_id(0)] = x + opposite(tile, x * x);
}

static float sum_of_group(local float *tile, float value) {
    int l = get_local_id(0), active = get_local_size(0);
    tile[l] = value;
    barrier(CLK_LOCAL_MEM_FENCE);
    while (active > 1) {
        active /= 2;
        if (l < active)
            tile[l] += tile[l + active];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    return tile[0];
}

kernel void choice_after_guarded_barrier(global float *out, int n) {
    local float tile[64];
    int g = get_group_id(0);
    if (g < n) {
        float sum = sum_of_group(tile, get_global_id(0));
        if (get_local_id(0) == 0) {
            out[g] = sum;
            if (sum > 0)
                out[g + 10] = 1 / sum;
            else
                out[g + 20] = 0;
        }
    }
}

kernel void nothing(void) {}
