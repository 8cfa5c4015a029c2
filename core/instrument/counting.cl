// What a counting twin calls, besides runtime.cl. core/twin/counters.h describes the state.

_CS_INLINE uint _cs_inGroup(void) {
    return ((uint)get_local_id(2) * (uint)get_local_size(1) + (uint)get_local_id(1)) * (uint)get_local_size(0) +
           (uint)get_local_id(0);
}

_CS_INLINE ulong _cs_group(void) {
    return ((ulong)get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
}

// The round that a loop or a call begins with, from the round around it.
_CS_INLINE uint _cs_nest(uint round, uint which) {
    round = (round ^ which * 0x85ebca6bu) * 0x9e3779b1u;
    return round ^ round >> 15;
}

_CS_INLINE void _cs_note(_cs_Self it, uint slot, uint slots, _CS_COUNT execution, uint round, uint value) {
    if (it->notes != 0 && execution < slots)
        it->notes[(slot + (uint)execution) * _CS_WARP] = (ulong)(round << 1 | 1) << 32 | value;
}

// Objects begin at the start of a sector and of a row of banks, as they do on a GPU.
_CS_INLINE uint _cs_offset(_cs_Bounds bounds, ulong address, uint size, uint lanes) {
    uint firstLane = 31 - clz(lanes & -lanes);
    return (uint)(address - bounds.base) + size * firstLane / 16 + bounds.object * 0x9e377000u;
}

// The launch's warps are cut into `sampled` equal runs, and one warp of each is picked by a hash. A fixed step
// could fall in with the kernel's own.
_CS_INLINE void _cs_beginCounting(_cs_Self it, uint sampled) {
    for (int k = 0; k < _CS_BLOCKS; k++)
        it->counts[k] = 0;
    uint inGroup = _cs_inGroup(), ofGroup = (_cs_side(0) * _cs_side(1) * _cs_side(2) + _CS_WARP - 1) / _CS_WARP;
    ulong warps = (ulong)get_num_groups(0) * get_num_groups(1) * get_num_groups(2) * ofGroup;
    ulong warp = _cs_group() * ofGroup + inGroup / _CS_WARP, step = (warps + sampled - 1) / sampled;
    ulong run = warp / step;
    it->notes = 0;
    if (warp - run * step == _cs_nest((uint)run, 1) % min(step, warps - run * step))
        it->notes = (__global ulong*)it->state + _CS_HEADER_WORDS + _CS_SHARDS * _CS_BLOCKS +
                    run * _CS_NOTE_SLOTS * _CS_WARP + inGroup % _CS_WARP;
    _cs_note(it, 0, 1, 0, 0, _cs_name());
}

// In halves, since not every device has 64-bit atomics.
_CS_APART void _cs_add(_cs_Words sum, ulong count) {
    uint low = (uint)count, high = (uint)(count >> 32) + (atomic_add((_cs_Halves)sum, low) > ~low);
    if (high != 0)
        atomic_add((_cs_Halves)sum + 1, high);
}

_CS_INLINE void _cs_endCounting(_cs_Self it) {
    _cs_Words sums = it->state + _CS_HEADER_WORDS + _cs_group() % _CS_SHARDS * _CS_BLOCKS;
    for (int k = 0; k < _CS_BLOCKS; k++)
        if (it->counts[k] != 0)
            _cs_add(sums + k, it->counts[k]);
}
