// The hash and statistics of some bytes. SCALAR is their type, if it is known, and GROUP the local size.
// Each work-group leaves one Part, and the host adds those up.
#ifdef WITH_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
#define BITS(x) as_ulong(x)
#else
typedef float real;
#define BITS(x) as_uint(x)
#endif

typedef struct {
    ulong hash, finite, nans, infinities, zeros, first_nan, last_nan, first_infinity;
    real low, high, sum;
} Part;

ulong mixed(ulong place, uint word) {
    ulong x = (place << 32 | word) + 0x9e3779b97f4a7c15UL;
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9UL;
    x = (x ^ x >> 27) * 0x94d049bb133111ebUL;
    return x ^ x >> 31;
}

// Neighbouring work-items take neighbouring values, unless each group is one thread of a CPU.
#if GROUP == 1
#define FOR_EACH(i, count)                                                                                   \
    for (ulong share = (count) / get_global_size(0) + 1, i = get_global_id(0) * share,                       \
               end = min(i + share, (ulong)(count));                                                         \
         i < end; i++)
#else
#define FOR_EACH(i, count) for (ulong i = get_global_id(0); i < (count); i += get_global_size(0))
#endif

kernel void clscope_measure(global const uchar* memory, ulong offset, ulong size, uint stride, ulong mask,
                            global ulong* results) {
    global const uchar* bytes = memory + offset;
    global const uint* words = (global const uint*)bytes;
    Part own = {0, 0, 0, 0, 0, ~0UL, 0, ~0UL, INFINITY, -INFINITY, 0};
    FOR_EACH(i, size / 4) own.hash += mixed(i, words[i]);
    if (get_global_id(0) == 0) {
        for (ulong i = size / 4 * 4; i < size; i++)
            own.hash += mixed(~i, bytes[i]);
        for (ulong i = 0, pairs = size / 8; i < SAMPLES; i++) {
            const ulong pair = pairs > SAMPLES ? pairs / SAMPLES * i : i;
            results[i] = pair < pairs ? upsample(words[2 * pair + 1], words[2 * pair]) : 0;
        }
    }

#ifdef SCALAR
    FOR_EACH(i, size / sizeof(SCALAR)) {
        if (stride > 1 && !(mask >> i % stride & 1))
            continue;
#ifdef IS_HALF
        const real value = vload_half(i, (global const half*)bytes);
#else
        const real value = ((global const SCALAR*)bytes)[i];
#endif
        if (isnan(value)) {
            own.nans++;
            own.first_nan = min(own.first_nan, i);
            own.last_nan = i;
        } else if (isinf(value)) {
            own.infinities++;
            own.first_infinity = min(own.first_infinity, i);
        } else {
            own.finite++;
            own.zeros += value == 0;
            own.low = value < own.low ? value : own.low;
            own.high = value > own.high ? value : own.high;
            own.sum += value;
        }
    }
#endif

#if GROUP > 1
    local Part parts[GROUP];
    const uint item = get_local_id(0);
    for (uint rest = GROUP / 2; rest > 0; rest /= 2) {
        if (item >= rest && item < 2 * rest)
            parts[item] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < rest) {
            const Part other = parts[item + rest];
            own.hash += other.hash;
            own.finite += other.finite;
            own.nans += other.nans;
            own.infinities += other.infinities;
            own.zeros += other.zeros;
            own.first_nan = min(own.first_nan, other.first_nan);
            own.last_nan = max(own.last_nan, other.last_nan);
            own.first_infinity = min(own.first_infinity, other.first_infinity);
            own.low = fmin(own.low, other.low);
            own.high = fmax(own.high, other.high);
            own.sum += other.sum;
        }
    }
#endif
    if (get_local_id(0) == 0) {
        global ulong* out = results + SAMPLES + 11 * get_group_id(0);
        vstore8((ulong8)(own.hash, own.finite, own.nans, own.infinities, own.zeros, own.first_nan,
                         own.last_nan, own.first_infinity),
                0, out);
        out[8] = BITS(own.low);
        out[9] = BITS(own.high);
        out[10] = BITS(own.sum);
    }
}
