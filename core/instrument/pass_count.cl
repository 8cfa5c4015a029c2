// What a counting twin calls. core/twin/counters.h describes its sums and its log.

// The round that a loop or a call begins with, from the round around it.
_CS_INLINE uint _cs_nest(uint round, uint which) {
    round = (round ^ which * 0x85ebca6bu) * 0x9e3779b1u;
    return round ^ round >> 15;
}

// Only the first executions of a probe are logged, so that a long loop leaves room for what follows it.
_CS_INLINE void _cs_note(_cs_Self it, uint probe, bool isEarly, uint round, uint value) {
    _cs_log(it, isEarly, probe, (ulong)(round << 1 | 1) << 32 | value);
}

// Objects begin at the start of a sector and of a row of banks, as they do on a GPU.
_CS_INLINE uint _cs_offset(_cs_Bounds bounds, ulong address) {
    return (uint)(address - bounds.start) + bounds.whole * 0x9e377000u;
}

// The launch's warps are cut into equal runs, and one warp of each is picked by a hash. A fixed step could fall in
// with the kernel's own.
_CS_INLINE uint _cs_columnInWarps(_cs_Self it) {
    uint ofGroup = (_cs_groupItems() + _CS_WARP - 1) / _CS_WARP;
    ulong warps = (ulong)_cs_groups() * ofGroup, warp = (ulong)_cs_group() * ofGroup + _cs_inGroup() / _CS_WARP;
    ulong step = (warps + _CS_SPAN(it) - 1) / _CS_SPAN(it), run = warp / step, left = warps - run * step;
    bool isPicked = warp - run * step == _cs_nest((uint)run, 1) % (left < step ? left : step);
    return isPicked ? (uint)run * _CS_WARP + _cs_inGroup() % _CS_WARP : _CS_NO_COLUMN;
}

// In halves, since not every device has 64-bit atomics.
_CS_APART void _cs_addCounts(_cs_Words sums, __private const _CS_COUNT* counts) {
    _CS_ROLLED for (int block = 0; block < _CS_BLOCKS; block++) {
        uint low = (uint)counts[block], high = (uint)((ulong)counts[block] >> 32);
        if (low != 0)
            high += atomic_add((_cs_Halves)(sums + block), low) > ~low;
        if (high != 0)
            atomic_add((_cs_Halves)(sums + block) + 1, high);
    }
}
