// What every twin has. constants.cpp defines the _CS_ macros that come from core/twin/launch.h. This file and
// those of the passes must compile as OpenCL C 1.1 on every driver.

#define _CS_INLINE inline __attribute__((always_inline))
#define _CS_APART __attribute__((noinline))
#define _CS_ROLLED _Pragma("unroll 1")

// What needs a branch or a loop is done as a work-item ends, in a function that stays apart and tests again
// whether there is anything to do. PoCL miscompiles a branch that is added after a barrier, so there the call is
// always made.
#if _CS_CPU && _CS_HAS_BARRIERS
#define _CS_IF(condition)
#else
#define _CS_IF(condition) if (condition)
#endif

#if __OPENCL_C_VERSION__ == 200 || defined(__opencl_c_generic_address_space)
#define _CS_GENERIC
#endif
// Under -cl-std=CL2.0, PoCL 3 has the macros of the generic address space, but not the space.
#ifdef POCL_DEVICE_ADDRESS_BITS
#if !__has_builtin(to_global)
#undef _CS_GENERIC
#endif
#endif

// A generic pointer and a named one to the same byte differ as integers, so all are made generic first.
#ifdef _CS_GENERIC
#define _CS_ADDRESS(p) ((ulong)(size_t)(const volatile void*)(p))
#define _CS_SPARE_GENERIC(writes) _CS_SPARE_GLOBAL(writes)
#else
#define _CS_ADDRESS(p) ((ulong)(size_t)(p))
#define _CS_SPARE_GENERIC(writes) _CS_SPARE_PRIVATE(writes)
#endif
#define _CS_CONSTANT_ADDRESS(p) ((ulong)(size_t)(p))

// ---- A work-item's state

// What a pointer may reach.
typedef struct {
    ulong base;
    ulong size;
    ulong start; // Of the whole object, where `base` is that of an array in a struct.
    uint object;
    uint whole;
    uint traits;
    __global uchar* map; // Null unless it is mapped.
} _cs_Bounds;

#define _CS_LOCAL 1
#define _CS_PRIVATE 2
#define _CS_LOGGED 4
#define _CS_MAPPED 8
#define _CS_STRAY 16 // It is global memory that belongs to no argument.
#define _CS_LOW_BITS 8 // From this bit on, the traits of an argument hold the low bits of its address.

// The first fault of some kinds.
typedef struct {
    uint key;
    ulong value;
} _cs_Kept;

typedef struct {
    bool isBad;
    uint key;
    ulong value;
} _cs_Fault;

// After inlining it lives in registers.
typedef struct {
    __global uchar* state;
    uint8 setup;
    __local uchar* localSpare;
    __private uchar* privateSpare;
    uint flags; // For the report.
    _cs_Kept fault;
    _cs_Bounds returned;
    _cs_Bounds objects[_CS_FINDABLE];
    ulong opaque[_CS_PARAMETERS]; // The extents of images and samplers.
    _CS_FIELDS
} _cs_Item;
typedef __private _cs_Item* _cs_Self;

// ---- Spare memory, which takes the accesses that must not be made

#define _CS_ALIGNED_FOR(bytes) __attribute__((aligned((bytes) >= 128 ? 128 : (bytes) >= 64 ? 64 : (bytes) >= 32 ? 32 : 16)))
#define _CS_SPARE_GLOBAL(writes) (_cs->state + (writes) * _CS_SPARE_BYTES)
#define _CS_SPARE_LOCAL(writes) _cs->localSpare
#define _CS_SPARE_PRIVATE(writes) _cs->privateSpare
#define _CS_SPARE_CONSTANT(writes) _cs_constantSpare

#if _CS_CONSTANT_SPARE
__constant uchar _cs_constantSpare[_CS_CONSTANT_SPARE] _CS_ALIGNED_FOR(_CS_CONSTANT_SPARE) = {0};
#endif
#if _CS_LOCAL_SPARE
#define _CS_DECLARE_LOCAL_SPARE                                                                                \
    __local uchar _cs_localSpare[_CS_LOCAL_SPARE] _CS_ALIGNED_FOR(_CS_LOCAL_SPARE);                            \
    _cs->localSpare = _cs_localSpare;
#else
#define _CS_DECLARE_LOCAL_SPARE
#endif

#define _CS_DECLARE_ITEM                                                                                       \
    const uint _cs_at = 0;                                                                                     \
    _cs_Item _cs_item = {_cs_state, _cs_setup};                                                                \
    _cs_Self const _cs = &_cs_item;                                                                            \
    uchar _cs_privateSpare[_CS_PRIVATE_SPARE + 1] _CS_ALIGNED_FOR(_CS_PRIVATE_SPARE);                          \
    _cs->privateSpare = _cs_privateSpare;                                                                      \
    _CS_DECLARE_LOCAL_SPARE

// ---- Where a work-item stands

#if __OPENCL_C_VERSION__ >= 200 && _CS_UNEVEN_GROUPS
#define _cs_side(d) ((uint)get_enqueued_local_size(d))
#else
#define _cs_side(d) ((uint)get_local_size(d))
#endif

_CS_INLINE uint _cs_groupItems(void) {
    return _cs_side(0) * _cs_side(1) * _cs_side(2);
}

_CS_INLINE uint _cs_inGroup(void) {
    return ((uint)get_local_id(2) * _cs_side(1) + (uint)get_local_id(1)) * _cs_side(0) + (uint)get_local_id(0);
}

_CS_INLINE uint _cs_groups(void) {
    return (uint)get_num_groups(0) * (uint)get_num_groups(1) * (uint)get_num_groups(2);
}

_CS_INLINE uint _cs_group(void) {
    return ((uint)get_group_id(2) * (uint)get_num_groups(1) + (uint)get_group_id(1)) * (uint)get_num_groups(0) +
           (uint)get_group_id(0);
}

_CS_INLINE uint _cs_inLaunch(void) {
    ulong x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1),
          z = get_global_id(2) - get_global_offset(2);
    ulong number = (z * get_global_size(1) + y) * get_global_size(0) + x;
    return number < 0xfffffffeUL ? (uint)number : 0xfffffffeu;
}

_CS_INLINE ulong _cs_mix(ulong bits) {
    bits = (bits ^ bits >> 32) * 0x9e3779b97f4a7c15UL;
    return (bits ^ bits >> 29) * 0xbf58476d1ce4e5b9UL + 1;
}

// ---- The report

typedef volatile __global ulong* _cs_Words;
typedef volatile __global uint* _cs_Halves;

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define _cs_replace atom_cmpxchg
#else
// Without them a fault may name another work-item than the first.
_CS_INLINE ulong _cs_replace(_cs_Words word, ulong expected, ulong value) {
    ulong old = *word;
    if (old == expected)
        *word = value;
    return old;
}
#endif

#define _cs_reportOf(it) ((_cs_Words)((it)->state + _CS_REPORT(it)))

_CS_APART void _cs_setBits(_cs_Words report, uint word, uint bits) {
    if (bits != 0 && (((_cs_Halves)report)[word] & bits) != bits)
        atomic_or((_cs_Halves)report + word, bits);
}

_CS_INLINE void _cs_raise(_cs_Words word, ulong value) {
    for (ulong seen = *word; seen < value;) {
        ulong old = _cs_replace(word, seen, value);
        seen = old == seen ? value : old;
    }
}

_CS_APART void _cs_addFault(_cs_Words report, uint key, uint item, ulong value) {
    _CS_ROLLED for (uint probe = 0; key != 0; probe++) {
        _cs_Words fault = report + _CS_FIRST_FAULT + 4 * ((key % _CS_FAULTS + probe) % _CS_FAULTS);
        ulong found = fault[0];
        if (found == 0)
            found = _cs_replace(fault, 0UL, (ulong)key);
        if (found == 0 || found == key) {
            ulong first = (ulong)~item << 32;
            _cs_raise(fault + 1, first | (uint)~value);
            _cs_raise(fault + 2, first | (uint)(~value >> 32));
            _cs_raise(fault + 3, (long)value < 0 ? 0 : value);
            return;
        }
        if (probe == _CS_FAULTS) {
            atomic_or((_cs_Halves)report, _CS_FULL);
            return;
        }
    }
}

#define _cs_report(it, kept)                                                                                   \
    _CS_IF((it)->kept.key != 0) _cs_addFault(_cs_reportOf(it), (it)->kept.key, _cs_inLaunch(), (it)->kept.value)

#define _CS_FAULT(place, kind, object) ((uint)(place) | (uint)(kind) | (uint)_CS_TO_OBJECT(object))

_CS_INLINE void _cs_log(_cs_Self it, bool wanted, ulong head, ulong value);

_CS_INLINE void _cs_keepFirst(__private _cs_Kept* kept, bool bad, uint key, ulong value) {
    bool first = bad & (kept->key == 0);
    kept->key = first ? key : kept->key;
    kept->value = first ? value : kept->value;
}

_CS_INLINE _cs_Fault _cs_noFault(void) {
    _cs_Fault none = {false, 0, 0};
    return none;
}

// A work-item keeps its first fault until it ends. The log, if there is one, has them all.
_CS_INLINE void _cs_fault(_cs_Self it, __private _cs_Kept* kept, bool bad, uint key, ulong value) {
    _cs_keepFirst(kept, bad, key, value);
#if _CS_LOGS_FAULTS
    _cs_log(it, bad, key | _CS_TO_IS_FAULT(1), value);
#endif
}

// ---- The bounds that pointers carry

_CS_INLINE _cs_Bounds _cs_bounds(ulong base, ulong size, uint object, uint traits) {
    _cs_Bounds bounds = {base, size, base, object, object, traits, 0};
    return bounds;
}

#define _cs_unknown(traits) _cs_bounds(0, ~0UL, 0, traits)
#define _cs_null() _cs_bounds(0, 0, _CS_NULL_OBJECT, 0)

_CS_INLINE _cs_Bounds _cs_argument(_cs_Self it, ulong address, ulong extent, __global uchar* map, uint object,
                                   uint traits) {
    bool isKnown = _CS_BYTES_IN(extent) != _CS_UNKNOWN_BYTES;
    ulong base = _CS_IS_INTERIOR_IN(extent) ? _CS_ADDRESS(map) : address;
    traits |= (uint)_CS_IS_LOGGED_IN(extent) * _CS_LOGGED | (uint)_CS_IS_MAPPED_IN(extent) * _CS_MAPPED;
    traits |= (uint)address << _CS_LOW_BITS;
    _cs_Bounds bounds = _cs_bounds(isKnown ? base : 0, isKnown ? _CS_BYTES_IN(extent) : ~0UL, object, traits);
    bounds.map = map + _CS_ORIGIN_IN(extent) * (_CS_ORIGIN_UNIT / 4 * _CS_MAP_BYTES);
    return bounds;
}

// An array inside a struct. If the struct is itself out of bounds, that is the fault to report.
_CS_INLINE _cs_Bounds _cs_member(_cs_Bounds whole, ulong base, ulong size, uint object) {
    ulong offset = base - whole.base;
    bool fits = (offset <= whole.size) & (size <= whole.size - offset);
    whole.base = fits ? base : whole.base;
    whole.size = fits ? size : whole.size;
    whole.object = fits ? object : whole.object;
    return whole;
}

// The head of an event about an access.
_CS_INLINE ulong _cs_headOf(uint place, _cs_Bounds bounds, ulong address) {
    return place | _CS_TO_OBJECT(bounds.whole) | _CS_TO_OFFSET(_CS_OFFSET_IN(_CS_TO_OFFSET(address - bounds.start)));
}

#define _CS_IN_GLOBAL 1
#define _CS_IN_LOCAL 2

// Objects that overlap or touch at the address count as one, whose name is not known.
_CS_INLINE void _cs_consider(__private _cs_Bounds* found, _cs_Bounds each, ulong address, uint spaces) {
    bool holds = (each.whole != 0) & (address - each.base <= each.size) &
                 ((spaces & (each.traits & _CS_LOCAL ? _CS_IN_LOCAL : _CS_IN_GLOBAL)) != 0);
    bool isFirst = found->whole == 0, isInside = address - each.base < each.size;
    bool takes = holds & (isFirst | isInside);
    bool differs = !isFirst & ((each.base != found->base) | (each.size != found->size));
    ulong base = isFirst | (each.base < found->base) ? each.base : found->base;
    ulong end = each.base + each.size, otherEnd = found->base + found->size;
    found->size = holds ? (isFirst | (end > otherEnd) ? end : otherEnd) - base : found->size;
    found->base = holds ? base : found->base;
    found->object = holds ? (differs ? 0 : each.object) : found->object;
    found->start = takes ? each.start : found->start;
    found->whole = takes ? each.whole : found->whole;
    found->traits = takes ? each.traits : found->traits;
    found->map = takes ? each.map : found->map;
}

// The bounds of a pointer that came from memory or from an integer.
_CS_INLINE _cs_Bounds _cs_find(_cs_Self it, ulong address, uint spaces) {
    _cs_Bounds found = _cs_unknown(spaces == _CS_IN_GLOBAL  ? _CS_STRAY
                                   : spaces == _CS_IN_LOCAL ? _CS_LOCAL | _CS_LOGGED
                                                            : _CS_PRIVATE);
    _CS_SEARCH
    bool isNull = (found.whole == 0) & ((spaces & _CS_IN_GLOBAL) != 0) & (address == 0);
    found.size = isNull ? 0 : found.size;
    found.object = isNull ? _CS_NULL_OBJECT : found.object;
    it->flags |= !isNull & ((found.traits & _CS_STRAY) != 0) ? _CS_STRAY_POINTER : 0;
    return found;
}

// Copies a program-scope variable from where it is kept between twins, or to there.
_CS_INLINE void _cs_move(__global uchar* variable, __global uchar* kept, size_t size, uint inwards) {
    for (size_t at = get_global_id(0); at < size; at += get_global_size(0))
        (inwards ? variable : kept)[at] = (inwards ? kept : variable)[at];
}
