// The hash and statistics of some bytes. GROUP is the local size. SCALAR is their type, if that is known.
// With HAS_RUNS a table says where in each element the values are, and floating ones may then be of any
// width. Each work-group leaves one Part, and clscope_gather or the host adds those up.
#ifdef WITH_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 real2;
#define BITS(x) as_ulong(x)
#define REAL(bits) as_double(bits)
#else
typedef float real;
typedef float2 real2;
#define BITS(x) as_uint(x)
#define REAL(bits) as_float((uint)(bits))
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

// Neighbouring work-items take neighbouring values, unless each group is one thread of a CPU. `items` have a share.
#if GROUP == 1
#define FOR_EACH(i, first, last) \
    for (ulong share = ((last) - (first)) / items + 1, i = (first) + get_global_id(0) * share, \
               end = min(i + share, (ulong)(last)); \
         i < end; i++)
#else
#define FOR_EACH(i, first, last) for (ulong i = (first) + get_global_id(0); i < (last); i += items)
#endif
#define INLINE inline __attribute__((always_inline))
#define EMPTY_PART {0, 0, 0, 0, 0, ~0UL, 0, ~0UL, GREATEST, LEAST, (real2)(0), (real2)(0)}
#define PART_WORDS 12

// `place` counts from the first byte, in the narrowest scalars.
INLINE void take(Part* own, number value, ulong place) {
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

INLINE void add(Part* own, Part other) {
    own->hash += other.hash;
    own->finite += other.finite;
    own->nans += other.nans;
    own->infinities += other.infinities;
    own->zeros += other.zeros;
    own->first_nan = min(own->first_nan, other.first_nan);
    own->last_nan = max(own->last_nan, other.last_nan);
    own->first_infinity = min(own->first_infinity, other.first_infinity);
    own->low = other.low < own->low ? other.low : own->low;
    own->high = other.high > own->high ? other.high : own->high;
    own->sum += other.sum;
}

// Adds up the parts of a group's work-items, and stores the sum unless `out` is null.
INLINE void conclude(Part own, local Part* parts, global ulong* out) {
    const uint item = get_local_id(0);
#if GROUP > 1
    for (uint rest = GROUP / 2; rest > 0; rest /= 2) {
        if (item >= rest && item < 2 * rest)
            parts[item] = own;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < rest)
            add(&own, parts[item + rest]);
    }
#endif
    if (item != 0 || !out)
        return;
    vstore8((ulong8)(own.hash, own.finite, own.nans, own.infinities, own.zeros, own.first_nan, own.last_nan,
                     own.first_infinity),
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

#if GROUP > 1 && !defined HAS_RUNS && !defined IS_HALF
// A GPU is as quick as its memory only if it reads each byte once, 16 at a time. Gives the bytes that it took.
INLINE ulong take_quads(Part* own, global const uchar* bytes, ulong size, ulong items) {
    const ulong quads = (size_t)bytes % 16 == 0 ? size / 16 : 0;
    uint plain = 0, zeros = 0;
    float low = INFINITY, high = -INFINITY;
    FOR_EACH(i, 0, quads) {
        const uint4 quad = ((global const uint4*)bytes)[i];
        own->hash += mixed(4 * i, quad.x) + mixed(4 * i + 1, quad.y) + mixed(4 * i + 2, quad.z) + mixed(4 * i + 3, quad.w);
#if defined IS_FLOAT && defined WITH_DOUBLE
        // Floats can't overflow a sum of doubles, so that is finite if they all are.
        const float4 f = as_float4(quad);
        const double sum = ((double)f.x + f.y) + ((double)f.z + f.w);
        if (isfinite(sum)) {
            plain++;
            zeros += (f.x == 0) + (f.y == 0) + (f.z == 0) + (f.w == 0);
            low = fmin(fmin(low, fmin(f.x, f.y)), fmin(f.z, f.w));
            high = fmax(fmax(high, fmax(f.x, f.y)), fmax(f.z, f.w));
            own->sum.x += sum;
            continue;
        }
#endif
#ifdef SCALAR
        const union { uint4 quad; SCALAR values[16 / sizeof(SCALAR)]; } both = {quad};
#pragma unroll
        for (uint k = 0; k < 16 / sizeof(SCALAR); k++)
            take(own, both.values[k], i * (16 / sizeof(SCALAR)) + k);
#endif
    }
#ifdef IS_FLOAT
    own->finite += 4UL * plain;
    own->zeros += zeros;
    own->low = fmin(own->low, (real)low);
    own->high = fmax(own->high, (real)high);
#endif
    return 16 * quads;
}
#else
#define take_quads(own, bytes, size, items) 0
#endif

typedef struct {
    ulong offset, size, groups, first_result;
} Object;
typedef struct {
    Object of[4];
} Objects;

// The second dimension picks the object. Each run has the bytes of its scalar, and then its offset, count and stride.
kernel void clscope_measure(global ulong* sheet, Objects objects, global const uchar* a, global const uchar* b,
                            global const uchar* c, global const uchar* d
#ifdef HAS_RUNS
                            ,
                            global const ulong4* runs, ulong run_count, ulong element_bytes, ulong narrowest
#endif
) {
    local Part parts[GROUP];
    const uint which = get_group_id(1);
    const Object object = objects.of[which];
    const bool has_share = get_group_id(0) < object.groups;
    const ulong size = has_share ? object.size : 0, items = object.groups * GROUP;
    global const uchar* bytes = (which < 2 ? (which == 0 ? a : b) : which == 2 ? c : d) + object.offset;
    global const uint* words = (global const uint*)bytes;
    global ulong* results = sheet + object.first_result;
    Part own = EMPTY_PART;
    const ulong done = take_quads(&own, bytes, size, items);
    FOR_EACH(i, done / 4, size / 4) own.hash += mixed(i, words[i]);
    if (get_global_id(0) == 0)
        for (ulong i = size / 4 * 4; i < size; i++)
            own.hash += mixed(~i, bytes[i]);
    for (ulong i = get_local_id(0), pairs = size / 8; get_group_id(0) == 0 && i < SAMPLES; i += GROUP) {
        const ulong pair = pairs > SAMPLES ? pairs / SAMPLES * i : i;
        results[i] = pair < pairs ? upsample(words[2 * pair + 1], words[2 * pair]) : 0;
    }

#if defined HAS_RUNS
    const ulong elements = (size + element_bytes - 1) / element_bytes;
    for (ulong r = 0; r < run_count; r++) {
        ulong4 run = runs[r];
        if (run.z == 0)
            run.z = size / run.w + 1;
        FOR_EACH(i, 0, elements * run.z) {
            const ulong at = i / run.z * element_bytes + run.y + i % run.z * run.w;
            if (at + run.x <= size)
                take(&own, number_of(bits_at(bytes, at, run.x), run.x), (at + narrowest - 1) / narrowest);
        }
    }
#elif defined IS_HALF
    FOR_EACH(i, 0, size / 2) take(&own, vload_half(i, (global const half*)bytes), i);
#elif defined SCALAR
    FOR_EACH(i, done / sizeof(SCALAR), size / sizeof(SCALAR)) take(&own, ((global const SCALAR*)bytes)[i], i);
#endif
    conclude(own, parts, has_share ? results + SAMPLES + PART_WORDS * get_group_id(0) : 0);
}

#if GROUP > 1
// One group turns the results of many into those of one.
kernel void clscope_gather(global ulong* sheet, ulong first_result, global const ulong* many, ulong groups) {
    local Part parts[GROUP];
    global ulong* results = sheet + first_result;
    for (uint i = get_local_id(0); i < SAMPLES; i += GROUP)
        results[i] = many[i];
    Part own = EMPTY_PART;
    for (ulong i = get_local_id(0); i < groups; i += GROUP) {
        global const ulong* in = many + SAMPLES + PART_WORDS * i;
        const Part other = {in[0], in[1], in[2], in[3], in[4], in[5], in[6], in[7],
#ifdef IS_FLOATING
                            REAL(in[8]), REAL(in[9]),
#else
                            in[8], in[9],
#endif
                            (real2)(REAL(in[10]), REAL(in[11])), (real2)(0)};
        add(&own, other);
    }
    conclude(own, parts, results + SAMPLES);
}
#endif
