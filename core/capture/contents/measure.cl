// The hash and statistics of some bytes. GROUP is the local size. SCALAR is their type, if that is known.
// With HAS_RUNS a table says where in each element the values are, and floating ones may then be of any
// width. Each work-group leaves one Part, and the host adds those up.
#ifdef WITH_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 real2;
#define BITS(x) as_ulong(x)
#else
typedef float real;
typedef float2 real2;
#define BITS(x) as_uint(x)
#endif

#if defined IS_SIGNED
typedef long number;
#define LEAST LONG_MIN
#define GREATEST LONG_MAX
#elif defined IS_UNSIGNED
typedef ulong number;
#define LEAST 0
#define GREATEST ULONG_MAX
#else
#define IS_FLOATING
typedef real number;
#define LEAST (-INFINITY)
#define GREATEST INFINITY
#endif

typedef struct {
    ulong hash, finite, nans, infinities, zeros, first_nan, last_nan, first_infinity;
    number low, high;
    real2 sum; // Of the ordinary values, and of the huge ones, which are scaled down so that it stays finite.
    real2 lost; // What rounding has taken from a sum of floats.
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

// `place` counts from the first byte, in the narrowest scalars.
inline __attribute__((always_inline)) void take(Part* own, number value, ulong place) {
#ifdef IS_FLOATING
    if (isnan(value)) {
        own->nans++;
        own->first_nan = min(own->first_nan, place);
        own->last_nan = max(own->last_nan, place);
        return;
    }
    if (isinf(value)) {
        own->infinities++;
        own->first_infinity = min(own->first_infinity, place);
        return;
    }
#endif
    own->finite++;
    own->zeros += value == 0;
    own->low = value < own->low ? value : own->low;
    own->high = value > own->high ? value : own->high;
    const real term = value;
    const real2 terms =
        fabs(term) > 0x1p64f ? (real2)(0, term / (real)(1UL << HUGE_SHIFT)) : (real2)(term, 0);
#ifdef WITH_DOUBLE
    own->sum += terms;
#else
    const real2 added = terms + own->lost, sum = own->sum + added;
    own->lost = added - (sum - own->sum);
    own->sum = sum;
#endif
}

#ifdef HAS_RUNS
// A packed struct's members are not aligned.
ulong bits_at(global const uchar* bytes, ulong at, ulong width) {
    if (width == 4 && at % 4 == 0)
        return ((global const uint*)bytes)[at / 4];
    ulong bits = 0;
    for (ulong i = width; i-- > 0;)
        bits = bits << 8 | bytes[at + i];
    return bits;
}

number number_of(ulong bits, ulong width) {
#ifdef IS_FLOATING
#ifdef WITH_DOUBLE
    if (width == 8)
        return as_double(bits);
#endif
    const ushort narrow = bits;
    return width == 2 ? vload_half(0, (const half*)&narrow) : as_float((uint)bits);
#else
    return (SCALAR)bits;
#endif
}
#endif

// Each run has the bytes of its scalar, and then its offset, count and stride.
kernel void clscope_measure(global const uchar* memory, ulong offset, ulong size, global ulong* results
#ifdef HAS_RUNS
                            ,
                            global const ulong4* runs, ulong run_count, ulong element_bytes, ulong narrowest
#endif
) {
    global const uchar* bytes = memory + offset;
    global const uint* words = (global const uint*)bytes;
    Part own = {0, 0, 0, 0, 0, ~0UL, 0, ~0UL, GREATEST, LEAST, (real2)(0), (real2)(0)};
    FOR_EACH(i, size / 4) own.hash += mixed(i, words[i]);
    if (get_global_id(0) == 0) {
        for (ulong i = size / 4 * 4; i < size; i++)
            own.hash += mixed(~i, bytes[i]);
        for (ulong i = 0, pairs = size / 8; i < SAMPLES; i++) {
            const ulong pair = pairs > SAMPLES ? pairs / SAMPLES * i : i;
            results[i] = pair < pairs ? upsample(words[2 * pair + 1], words[2 * pair]) : 0;
        }
    }

#if defined HAS_RUNS
    const ulong elements = (size + element_bytes - 1) / element_bytes;
    for (ulong r = 0; r < run_count; r++) {
        ulong4 run = runs[r];
        if (run.z == 0)
            run.z = size / run.w + 1;
        FOR_EACH(i, elements * run.z) {
            const ulong at = i / run.z * element_bytes + run.y + i % run.z * run.w;
            if (at + run.x <= size)
                take(&own, number_of(bits_at(bytes, at, run.x), run.x), (at + narrowest - 1) / narrowest);
        }
    }
#elif defined IS_HALF
    FOR_EACH(i, size / 2) take(&own, vload_half(i, (global const half*)bytes), i);
#elif defined SCALAR
    FOR_EACH(i, size / sizeof(SCALAR)) take(&own, ((global const SCALAR*)bytes)[i], i);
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
            own.low = other.low < own.low ? other.low : own.low;
            own.high = other.high > own.high ? other.high : own.high;
            own.sum += other.sum;
        }
    }
#endif
    if (get_local_id(0) == 0) {
        global ulong* out = results + SAMPLES + 12 * get_group_id(0);
        vstore8((ulong8)(own.hash, own.finite, own.nans, own.infinities, own.zeros, own.first_nan,
                         own.last_nan, own.first_infinity),
                0, out);
#ifdef IS_FLOATING
        out[8] = BITS(own.low);
        out[9] = BITS(own.high);
#else
        out[8] = own.low;
        out[9] = own.high;
#endif
        out[10] = BITS(own.sum.x);
        out[11] = BITS(own.sum.y);
    }
}
