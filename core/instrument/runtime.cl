// The checks that a twin calls. core/twin/launch.h describes the arguments and the report, and the rewriter
// defines the _CS_ constants that come from there. This must compile as OpenCL C 1.1 on every driver.

#define _CS_INLINE __attribute__((always_inline))
#define _CS_APART __attribute__((noinline))
#define _CS_ROLLED _Pragma("unroll 1")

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
#else
#define _CS_ADDRESS(p) ((ulong)(size_t)(p))
#endif
#define _CS_CONSTANT_ADDRESS(p) ((ulong)(size_t)(p))

typedef volatile __global ulong* _cs_Words;
typedef volatile __global uint* _cs_Halves;

#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define _cs_exchange atom_xchg
#define _cs_replace atom_cmpxchg
#else
// Without them no group is inspected, and a fault may name another work-item than the first.
#define _cs_exchange(word, value) 0
_CS_INLINE ulong _cs_replace(_cs_Words word, ulong expected, ulong value) {
    ulong old = *word;
    if (old == expected)
        *word = value;
    return old;
}
#endif

// What a pointer may reach.
typedef struct {
    ulong base;
    ulong size;
    uint object;
    uint traits;                     // Those of launch.h, those below, and in the top byte the parameter + 1.
    ulong map;                       // The address of a global object's map, less a quarter of its own.
    volatile __private uchar* marks; // The same for a private object, with a byte for each 2^grain.
    uint grain;
} _cs_Bounds;

#define _CS_LOCAL 0x100
#define _CS_PRIVATE 0x200
#define _CS_MARKED 0x400 // Reads of a local or private object are checked for a write before them.

// How an access is made.
#define _CS_READS 1
#define _CS_WRITES 2
#define _CS_ATOMIC 4
#define _CS_RELEASES 8  // An atomic may follow it.
#define _CS_ACQUIRES 16 // It may follow a decision on what an atomic returned.
#define _CS_INSIDE 32   // It is known to be within bounds.
#define _CS_CAST 64     // The kernel casts pointers, so every group checks alignment.

// A work-item's own state. After inlining it lives in registers.
typedef struct {
    _cs_Words state;
    uint cellMask;
    uint fullFuel; // Zero unless the group is inspected.
    uint fuel;
    uint ranDry;
    uint who; // Its number among the inspected.
    uint firstOfGroup;
    uint groupSize;
    uint epoch;      // Barriers passed.
    uint localFence; // The epoch that the last barrier with this fence began.
    uint globalFence;
    uint turn;     // Conditions watched since the last barrier.
    uint samplers; // Two traits of each sampler argument.
    uint fault;
    ulong faultValue;
    uint madeNan; // The first faults of these two kinds are kept apart, or they would hide a real one.
    uint madeInf;
    _cs_Bounds returned;
    _cs_Bounds objects[_CS_OBJECTS];
    uint forks[_CS_FORKS];
#if _CS_COUNTS
    __global ulong* notes; // Null unless its warp is sampled.
#if _CS_CPU
    volatile // Or Intel's vectoriser crashes on a goto that leads back.
#endif
    _CS_COUNT counts[_CS_BLOCKS];
#endif
} _cs_Item;
typedef __private _cs_Item* _cs_Self;

#define _CS_CELLS(state) ((state) + _CS_REPORT_WORDS)
#define _CS_NAMES(state, cellMask) ((_cs_Halves)(_CS_CELLS(state) + 4 * ((ulong)(cellMask) + 1)))
#define _CS_FAULT(site, kind, object) ((site) | (kind) << 16 | (object) << 20)
#define _CS_LAST_EPOCH 8191
#define _CS_LAST_SITE 4095

// ---- Reporting

_CS_INLINE void _cs_setBits(_cs_Halves word, uint bits) {
    if ((*word & bits) != bits) {
        atomic_or(word, bits);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    }
}

_CS_INLINE void _cs_raise(_cs_Words word, ulong value) {
    for (ulong seen = *word; seen < value;) {
        ulong old = _cs_replace(word, seen, value);
        seen = old == seen ? value : old;
    }
}

_CS_APART void _cs_report(_cs_Words state, ulong key, uint item, ulong value, ulong extra) {
    uint start = (uint)(key * 0x9e3779b97f4a7c15UL >> 40);
    _CS_ROLLED for (uint probe = 0; probe < _CS_SLOTS; probe++) {
        _cs_Words slot = state + _CS_FIRST_SLOT + 4 * ((start + probe) % _CS_SLOTS);
        ulong found = slot[0];
        if (found == 0)
            found = _cs_replace(slot, 0UL, key);
        if (found != 0 && found != key)
            continue;
        ulong first = (ulong)~item << 32;
        _cs_raise(slot + 1, first | (uint)~value);
        _cs_raise(slot + 2, first | (uint)(~value >> 32));
        _cs_raise(slot + 3, extra);
        return;
    }
    _cs_setBits((_cs_Halves)state, _CS_OUT_OF_SLOTS);
}

_CS_APART void _cs_reportInspected(_cs_Words state, uint cellMask, uint who, uint fault, ulong value) {
    _cs_report(state, fault, _CS_NAMES(state, cellMask)[who], value, (long)value < 0 ? 0 : value);
}

// Keeps a work-item's first fault without a branch, which would stop loads from overlapping.
_CS_INLINE void _cs_keep(_cs_Self it, bool bad, uint fault, ulong value) {
    bool first = bad & (it->fault == 0);
    it->fault = first ? fault : it->fault;
    it->faultValue = first ? value : it->faultValue;
}

_CS_INLINE void _cs_check(_cs_Self it, bool deep, bool bad, uint fault, ulong value) {
    if (deep && it->fuel != 0) {
        if (bad)
            _cs_reportInspected(it->state, it->cellMask, it->who, fault, value);
    } else {
        _cs_keep(it, bad, fault, value);
    }
}

_CS_INLINE void _cs_watchFloat(_cs_Self it, bool madeNan, bool madeInf, uint site) {
    it->madeNan = madeNan & (it->madeNan == 0) ? _CS_FAULT(site, _CS_MADE_NAN, 0) : it->madeNan;
    it->madeInf = madeInf & (it->madeInf == 0) ? _CS_FAULT(site, _CS_MADE_INF, 0) : it->madeInf;
}

// ---- The start and end of a work-item

_CS_INLINE uint _cs_name(void) {
    ulong x = get_global_id(0) - get_global_offset(0), y = get_global_id(1) - get_global_offset(1),
          z = get_global_id(2) - get_global_offset(2);
    return (uint)min((z * get_global_size(1) + y) * get_global_size(0) + x, 0xfffffffeUL);
}

#if __OPENCL_C_VERSION__ >= 200 && _CS_UNEVEN_GROUPS
#define _cs_side(d) ((uint)get_enqueued_local_size(d))
#else
#define _cs_side(d) ((uint)get_local_size(d))
#endif

// The number, among the inspected work-items, of the group's first. All ones if the group is not inspected.
_CS_INLINE uint _cs_placeInSample(ulong from, uint span, uint edge) {
    uint size = _cs_side(0) * _cs_side(1) * _cs_side(2);
    uint across = get_num_groups(0), down = get_num_groups(1),
         groups = across * down * (uint)get_num_groups(2);
    uint group = ((uint)get_group_id(2) * down + (uint)get_group_id(1)) * across + (uint)get_group_id(0);
    ulong before = (ulong)group * size, after = (ulong)(groups - 1 - group) * size;
    uint part = edge + _CS_LARGEST_GROUP;
    return size > _CS_LARGEST_GROUP ? ~0u
           : before < edge          ? (uint)before
           : after < edge           ? part + (uint)after
           : before - from < span   ? 2 * part + (uint)(before - from)
                                    : ~0u;
}

_CS_INLINE void _cs_begin(_cs_Self it, bool deep, __global ulong* state, ulong from, uint span, uint edge,
                          uint cellMask, uint fuel) {
    it->state = state;
    it->cellMask = cellMask;
    it->fullFuel = it->fuel = it->ranDry = it->who = it->firstOfGroup = it->groupSize = 0;
    it->epoch = it->localFence = it->globalFence = it->turn = it->samplers = it->fault = 0;
    it->faultValue = it->madeNan = it->madeInf = 0;
    for (int k = 0; k < _CS_FORKS; k++)
        it->forks[k] = 0;
    for (int k = 0; k < _CS_OBJECTS; k++)
        it->objects[k].object = 0;
    uint place = deep ? _cs_placeInSample(from, span, edge) : ~0u;
    if (place != ~0u) {
        it->firstOfGroup = place;
        it->who = it->firstOfGroup +
                  ((uint)get_local_id(2) * _cs_side(1) + (uint)get_local_id(1)) * _cs_side(0) +
                  (uint)get_local_id(0);
        it->groupSize = _cs_side(0) * _cs_side(1) * _cs_side(2);
        it->fullFuel = it->fuel = fuel;
        _CS_NAMES(it->state, cellMask)[it->who] = _cs_name();
        mem_fence(CLK_GLOBAL_MEM_FENCE);
    }
}

_CS_INLINE void _cs_end(_cs_Self it) {
    if (it->fault != 0)
        _cs_report(it->state, it->fault, _cs_name(), it->faultValue,
                   (long)it->faultValue < 0 ? 0 : it->faultValue);
    if (it->madeNan != 0)
        _cs_report(it->state, it->madeNan, _cs_name(), 0, 0);
    if (it->madeInf != 0)
        _cs_report(it->state, it->madeInf, _cs_name(), 0, 0);
}

// ---- Bounds

_CS_INLINE _cs_Bounds _cs_bounds(ulong base, ulong size, uint object, uint traits) {
    _cs_Bounds bounds = {base, size, object, traits, 0, 0, 0};
    return bounds;
}

_CS_INLINE _cs_Bounds _cs_argument(ulong base, ulong size, uint object, uint traits, ulong given,
                                   __global uchar* map) {
    ulong start = given & _CS_INTERIOR ? base - (given >> 8) : base;
    _cs_Bounds bounds = {start, size, object, traits | (uchar)given, (size_t)map + (given >> 8) - (base >> 2),
                         0,     0};
    return bounds;
}

_CS_INLINE _cs_Bounds _cs_marked(ulong base, ulong size, uint object, volatile __private uchar* marks,
                                 uint grain) {
    _cs_Bounds bounds = {base, size, object, _CS_PRIVATE | _CS_MARKED, 0, marks, grain};
    return bounds;
}

#define _cs_unknown(traits) _cs_bounds(0, ~0UL, 0, traits)
#define _cs_null() _cs_bounds(0, 0, 1, 0)

// An array inside a struct. If the struct is itself out of bounds, that is the fault to report.
_CS_INLINE _cs_Bounds _cs_member(_cs_Bounds whole, ulong base, ulong size, uint object) {
    ulong offset = base - whole.base;
    if (offset <= whole.size && size <= whole.size - offset) {
        if ((whole.traits & _CS_PRIVATE) && (whole.traits & _CS_MARKED))
            whole.marks += offset >> whole.grain;
        whole.base = base;
        whole.size = size;
        whole.object = object;
    }
    return whole;
}

// The bounds of a pointer that came from memory or from an integer. Objects that overlap or touch there
// count as one. `spaces` has bit 0 for global memory, and bit 1 for local.
_CS_INLINE _cs_Bounds _cs_find(_cs_Self it, ulong address, uint spaces) {
    _cs_Bounds found = _cs_unknown(spaces == 1 ? 0 : spaces == 2 ? _CS_LOCAL : _CS_PRIVATE);
    bool any = false;
    for (int k = 0; k < _CS_OBJECTS; k++) {
        _cs_Bounds each = it->objects[k];
        if (each.object == 0 || address - each.base > each.size ||
            !(spaces & (each.traits & _CS_LOCAL ? 2 : 1)))
            continue;
        if (any && (each.base != found.base || each.size != found.size)) {
            ulong end = max(each.base + each.size, found.base + found.size);
            each.base = min(each.base, found.base);
            each.size = end - each.base;
            each.object = 0;
        }
        found = each;
        any = true;
    }
    if (!any && (spaces & 1) && address == 0)
        return _cs_null();
    if (!any && spaces == 1)
        _cs_setBits((_cs_Halves)it->state, _CS_STRAY_POINTER);
    return found;
}

// ---- Cells: a key, the last plain write, and the last two other accesses by different work-items

// Neighbouring words get neighbouring cells. Zero when the table is full around there.
_CS_INLINE uint _cs_claim(_cs_Words state, uint cellMask, ulong key) {
    ulong hash = (key >> 3) * 0x9e3779b97f4a7c15UL;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15UL;
    uint run = (uint)(hash >> 32), step = (uint)(hash >> 16) | 1;
    _CS_ROLLED for (int probe = 0; probe < 64; probe++, run += step) {
        if (probe == 4 && (*(_cs_Halves)state & _CS_OUT_OF_CELLS))
            return 0;
        uint index = (run << 3 | ((uint)key & 7)) & cellMask;
        _cs_Words cell = _CS_CELLS(state) + 4 * (ulong)index;
        ulong found = cell[0];
        if (found == 0)
            found = _cs_replace(cell, 0UL, key);
        if (found == 0 || found == key)
            return index + 1;
    }
    _cs_setBits((_cs_Halves)state, _CS_OUT_OF_CELLS);
    return 0;
}

// An access in a cell. Its value is 0 for a read, 1 if it is not known, or else a hash.
#define _CS_BYTES(access) ((uint)(access) & 15)
#define _CS_VALUE(access) ((uint)(access) >> 4 & 127)
#define _CS_IS_ATOMIC(access) ((uint)(access) >> 11 & 1)
#define _CS_MAY_RELEASE(access) ((uint)(access) >> 12 & 1)
#define _CS_EPOCH(access) ((uint)(access) >> 13 & 8191)
#define _CS_SITE(access) ((uint)((access) >> 26) & 4095)
#define _CS_WHO(access) ((uint)((access) >> 38))

_CS_INLINE bool _cs_conflict(ulong mine, ulong other, uint firstOfGroup, uint groupSize, uint fence,
                             uint how) {
    if (!(_CS_BYTES(mine) & _CS_BYTES(other)) || _CS_WHO(mine) == _CS_WHO(other))
        return false;
    if (_CS_VALUE(mine | other) == 0 || _CS_IS_ATOMIC(mine & other))
        return false;
    if ((how & _CS_ACQUIRES) && _CS_MAY_RELEASE(other))
        return false;
    uint inGroup = _CS_WHO(other) - firstOfGroup;
#if _CS_SUB_GROUP_BARRIERS
    // They may be in one sub-group, which is at most 128 wide.
    if (inGroup < groupSize && inGroup / 128 == (_CS_WHO(mine) - firstOfGroup) / 128)
        return false;
#endif
    return inGroup >= groupSize || _CS_EPOCH(other) >= fence;
}

// An inspected work-item's access to local or global memory. `lanes` has a bit for each sixteenth of it.
_CS_APART void _cs_inspect(_cs_Words state, uint cellMask, uint who, uint firstOfGroup, uint groupSize,
                           uint epochAndFence, ulong address, ulong offset, ulong map, uint objectAndSite,
                           uint traits, uint size, uint lanesValueAndHow) {
    uint epoch = epochAndFence & 0xffff, fence = epochAndFence >> 16;
    uint object = objectAndSite >> 16, site = objectAndSite & 0xffff;
    uint lanes = lanesValueAndHow >> 16, value = lanesValueAndHow >> 8 & 127, how = lanesValueAndHow & 255;
    _cs_Halves flags = (_cs_Halves)state;
    uint parameter = (traits >> 24) - 1;
    if (parameter < 64 && (how & _CS_READS))
        _cs_setBits(flags + 1 + parameter / 32, 1u << parameter % 32);
    if (parameter < 64 && (how & _CS_WRITES))
        _cs_setBits(flags + 3 + parameter / 32, 1u << parameter % 32);

    bool noted = (traits & (_CS_CONTENDED | _CS_LOCAL)) != 0;
    if (noted && (epoch == _CS_LAST_EPOCH || site > _CS_LAST_SITE)) {
        _cs_setBits(flags, _CS_OUT_OF_FUEL);
        noted = false;
    }
    bool unwritten = (how & _CS_READS) && (traits & (_CS_MAPPED | _CS_MARKED));
    if (!noted && !unwritten)
        return;
    ulong access = (ulong)who << 38 | (ulong)site << 26 | epoch << 13 | (how & _CS_RELEASES) << 9 |
                   (how & _CS_ATOMIC) << 9 | value << 4;
    _CS_ROLLED for (ulong word = address >> 2; word <= (address + size - 1) >> 2; word++) {
        uint bytes = 0;
        for (uint k = 0; k < 4; k++) {
            uint at = (uint)(4 * word + k - address);
            bytes |= (at < size && (lanes == 0xffff || (lanes >> (at * 16 / size) & 1))) << k;
        }
        if (bytes == 0)
            continue;
        if (unwritten && (traits & _CS_MAPPED))
            unwritten = *(volatile __global uchar*)(size_t)(map + word) == 0;
        if (!noted)
            continue;
        ulong key = traits & _CS_LOCAL ? 2UL << 62 | (ulong)firstOfGroup << 30 | (word & 0x3fffffff)
                                       : 1UL << 62 | word;
        uint index = _cs_claim(state, cellMask, key);
        if (index == 0)
            continue;

        _cs_Words cell = _CS_CELLS(state) + 4 * (ulong)(index - 1);
        ulong mine = access | bytes, writer, last, earlier;
        if ((how & (_CS_WRITES | _CS_ATOMIC)) == _CS_WRITES) {
            writer = _cs_exchange(cell + 1, mine);
            last = cell[2];
            earlier = cell[3];
        } else {
            last = _cs_exchange(cell + 2, mine);
            earlier = cell[3];
            if (last != 0 && _CS_WHO(last) != who)
                cell[3] = last;
            writer = cell[1];
            if (writer == 0 && (how & _CS_WRITES))
                _cs_replace(cell + 1, 0UL, mine);
        }
        if (writer != 0 && (traits & _CS_LOCAL))
            unwritten = false;
        _CS_ROLLED for (int k = 0; k < 3; k++) {
            ulong other = k == 0 ? writer : k == 1 ? last : earlier;
            if (!_cs_conflict(mine, other, firstOfGroup, groupSize, fence, how))
                continue;
            _cs_Halves names = _CS_NAMES(state, cellMask);
            ulong race = _CS_WHO(other) - firstOfGroup >= groupSize ? _CS_ACROSS_GROUPS
                         : _CS_EPOCH(other) != epoch                ? _CS_ACROSS_BARRIER
                                                                    : 0;
            uint kind = value > 1 && value == _CS_VALUE(other) ? _CS_SAME_VALUE : _CS_RACE;
            _cs_report(state, (ulong)_CS_SITE(other) << 32 | _CS_FAULT(site, kind, object), names[who],
                       race << 32 | (uint)offset, (ulong)~names[who] << 32 | names[_CS_WHO(other)]);
        }
    }
    // A write to local memory that went unnoted would make this a false alarm.
    if (unwritten && !((traits & _CS_LOCAL) && (*flags & (_CS_OUT_OF_FUEL | _CS_OUT_OF_CELLS))))
        _cs_reportInspected(state, cellMask, who, _CS_FAULT(site, _CS_UNWRITTEN, object), offset);
}

_CS_APART void _cs_runDry(_cs_Words state) {
    _cs_setBits((_cs_Halves)state, _CS_OUT_OF_FUEL);
}

// ---- Accesses

_CS_INLINE uint _cs_hash(ulong bits) {
    return 2 + (uint)(bits ^ bits >> 29) % 113;
}

_CS_INLINE void _cs_inspectPrivate(_cs_Self it, _cs_Bounds bounds, ulong offset, uint size, uint site,
                                   uint how) {
    bool unwritten = (how & _CS_READS) && !it->ranDry;
    for (uint at = 0; at < size; at += 1 << bounds.grain) {
        volatile __private uchar* mark = bounds.marks + (((uint)offset + at) >> bounds.grain);
        if (how & _CS_READS)
            unwritten &= *mark == 0;
        if (how & _CS_WRITES)
            *mark = 1;
    }
    if (unwritten)
        _cs_reportInspected(it->state, it->cellMask, it->who, _CS_FAULT(site, _CS_UNWRITTEN, bounds.object),
                            offset);
}

// Whether the access may be made. `deep` is constant after inlining, and false in the copy of a statement
// that most groups run.
_CS_INLINE bool _cs_access(_cs_Self it, bool deep, _cs_Bounds bounds, ulong address, uint size,
                           uint alignment, uint lanes, uint site, uint how, ulong bits) {
    ulong offset = address - bounds.base;
    bool inside = (how & _CS_INSIDE) || offset < (bounds.size >= size ? bounds.size - size + 1 : 0);
    bool inspected = deep && it->fuel != 0;
    uint excess = (uint)(bounds.traits & _CS_PRIVATE ? offset : address) & (alignment - 1);
    bool aligned = (how & _CS_INSIDE) || !((how & _CS_CAST) || inspected) || excess == 0;
    _cs_check(it, deep, !(inside & aligned),
              _CS_FAULT(site, inside ? _CS_MISALIGNED : _CS_OUT_OF_BOUNDS, bounds.object), offset);
    // A CPU makes a small misaligned access correctly, and the program may rely on that.
    bool made = inside & (aligned | (_CS_CPU && alignment < 16));
    if (_CS_COUNTS && (how & _CS_WRITES)) // The program's own buffers must stay as they are.
        made &= (bounds.traits & (_CS_PRIVATE | _CS_LOCAL | _CS_CONTENDED)) != 0;

    if (inspected && made && (bounds.traits & _CS_PRIVATE)) {
        if (bounds.traits & _CS_MARKED)
            _cs_inspectPrivate(it, bounds, offset, size, site, how);
    } else if (inspected && made) {
        uint value = !(how & _CS_WRITES) ? 0 : how & (_CS_READS | _CS_ATOMIC) ? 1 : _cs_hash(bits);
        _cs_inspect(it->state, it->cellMask, it->who, it->firstOfGroup, it->groupSize,
                    it->epoch | (bounds.traits & _CS_LOCAL ? it->localFence : it->globalFence) << 16, address,
                    offset, bounds.map, bounds.object << 16 | site, bounds.traits, size,
                    lanes << 16 | value << 8 | how);
        if (--it->fuel == 0) {
            it->ranDry = 1;
            _cs_runDry(it->state);
        }
    }
#if _CS_INSPECTS
    if ((how & _CS_WRITES) && (made & ((bounds.traits & _CS_MAPPED) != 0))) {
        __global uchar* map = (__global uchar*)(size_t)(bounds.map + (address >> 2));
        for (uint at = 0; at < size; at += 4)
            map[at >> 2] = 1;
        if (alignment < 4 && size > 1)
            map[(((uint)address & 3) + size - 1) >> 2] = 1;
    }
#endif
    return made;
}

// One side of an asynchronous copy, which the whole group makes together.
_CS_INLINE bool _cs_copy(_cs_Self it, bool deep, _cs_Bounds bounds, ulong address, ulong size, ulong count,
                         ulong stride, uint site, bool writes) {
    ulong offset = address - bounds.base, step = max(size * stride, 1UL);
    ulong fitting =
        offset > bounds.size || bounds.size - offset < size ? 0 : (bounds.size - offset - size) / step + 1;
    _cs_check(it, deep, count > fitting, _CS_FAULT(site, _CS_OUT_OF_BOUNDS, bounds.object),
              offset + fitting * step);
    if (writes && count <= fitting && (bounds.traits & _CS_MAPPED)) {
        size_t first =
            (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
        for (ulong k = first; k < count; k += get_local_size(0) * get_local_size(1) * get_local_size(2))
            for (ulong at = address + k * step; at < address + k * step + size; at = (at | 3) + 1)
                *(__global uchar*)(size_t)(bounds.map + (at >> 2)) = 1;
    }
    return count <= fitting;
}

// Whether a coordinate is in an image. A size of zero stands for a dimension that it does not have.
_CS_INLINE bool _cs_pixel(_cs_Self it, bool deep, bool matters, int4 at, int4 size, uint site, uint object) {
    bool inside = !matters || all((at >= 0 & at < size) | (size == 0));
    int4 kept = clamp(at, -(1 << 19), (1 << 19) - 1) + (1 << 19);
    _cs_check(it, deep, !inside, _CS_FAULT(site, _CS_OUTSIDE_IMAGE, object),
              (ulong)kept.z << 40 | (ulong)kept.y << 20 | (ulong)kept.x);
    return inside;
}

// A normalized coordinate of exactly 1 lies on the image's edge, and is let through.
_CS_INLINE int4 _cs_pixelAt(float4 at, int4 size, bool normalized) {
    float4 scaled = normalized ? select(at, (float4)0.5f, at == 1.0f) * convert_float4(size) : at;
    return convert_int4_sat_rtn(scaled);
}

#define _cs_any(vector) (any(vector) != 0)

_CS_INLINE void _cs_clearMarks(_cs_Self it, bool deep, volatile __private uchar* marks, uint count) {
    if (deep && it->fuel != 0)
        for (uint k = 0; k < count; k++)
            marks[k] = 0;
}

// ---- Barriers, and the conditions that decide whether they are reached

_CS_INLINE void _cs_pass(_cs_Self it, uint fences) {
    it->epoch = min(it->epoch + 1, (uint)_CS_LAST_EPOCH);
    it->localFence = fences & CLK_LOCAL_MEM_FENCE ? it->epoch : it->localFence;
    it->globalFence = fences & CLK_GLOBAL_MEM_FENCE ? it->epoch : it->globalFence;
    it->turn = 0;
}

// A condition's cell has a bit for each way that was taken, and those below. Its other words name the first
// work-item that went each way.
#define _CS_REACHED 4       // A barrier in one of its branches.
#define _CS_JUMPED 8        // A work-item left one of them by return, break, continue or goto,
#define _CS_REACHED_LATER 16 // and another reached a barrier that this jump skips.
_CS_APART void _cs_settle(_cs_Words state, uint index, uint bits, uint site) {
    _cs_Words cell = _CS_CELLS(state) + 4 * (ulong)(index - 1);
    _cs_Halves seen = (_cs_Halves)(cell + 1);
    uint all = *seen;
    if ((all & bits) != bits)
        all = atomic_or(seen, bits) | bits;
    if ((all & 3) == 3 && ((all & _CS_REACHED) || (all & _CS_JUMPED && all & _CS_REACHED_LATER))) {
        uint one = ~(uint)cell[2], other = ~(uint)cell[3];
        _cs_report(state, _CS_FAULT(site, _CS_DIVERGENCE, 0), max(one, other), min(one, other), 0);
    }
}

_CS_APART uint _cs_noteWay(_cs_Words state, uint cellMask, uint who, ulong key, uint site, uint way,
                           uint reached) {
    uint index = _cs_claim(state, cellMask, key);
    if (index != 0) {
        _cs_raise(_CS_CELLS(state) + 4 * (ulong)(index - 1) + 2 + way, ~_CS_NAMES(state, cellMask)[who]);
        mem_fence(CLK_GLOBAL_MEM_FENCE);
        _cs_settle(state, index, (1 + way) | reached, site);
    }
    return index;
}

// `sure` has the bits that are known to follow if the ways differ.
_CS_INLINE bool _cs_watch(_cs_Self it, bool way, uint site, int fork, uint sure) {
    uint index = 0;
    if (it->fullFuel != 0 && it->epoch < _CS_LAST_EPOCH && it->turn < 2048 && site <= _CS_LAST_SITE) {
        ulong key =
            3UL << 62 | (ulong)it->firstOfGroup << 36 | (ulong)site << 24 | it->turn++ << 13 | it->epoch;
        index = _cs_noteWay(it->state, it->cellMask, it->who, key, site, way, sure);
    }
    it->forks[fork] = index;
    return way;
}

_CS_INLINE void _cs_reach(_cs_Self it, int fork, uint site, uint what) {
    if (it->forks[fork] != 0)
        _cs_settle(it->state, it->forks[fork], what, site);
    it->forks[fork] = 0;
}

// NVIDIA's usual barrier can hang when a warp is split around it. This one counts each thread by itself.
#define _cs_splitBarrier() __asm__ __volatile__("barrier.sync 0;" ::: "memory")
