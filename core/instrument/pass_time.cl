// The clock of a timing twin. core/twin/stretches.h describes its rows. A stretch lies between _cs_start and
// _cs_stop, and `seen` has bits of all that it computed, so that the clock waits for those.

// Those bits may be of a variable that was never set. To pass that to a function is undefined, and the compiler
// would drop the path that leads there.
#define _CS_SOME_VALUE(seen) ({ uint _cs_bits = (seen); __asm__("" : "+r"(_cs_bits)); _cs_bits; })

#if _CS_NVIDIA

// It is a warp's time, so the first of its work-items that run a stretch adds it up.
_CS_INLINE void _cs_beginClock(_cs_Self it, __global ulong* rows) {
    uint below;
    __asm__("mov.u32 %0, %%lanemask_lt;" : "=r"(below));
    it->isTimed = (uint)(_cs_mix(_cs_group()) >> 32) % _CS_SPAN(it) == 0;
    it->row = rows + _cs_group() % _CS_ROWS(it) * _CS_COLUMNS(it);
    // A new warp is the last to be served, at whatever it first waits for. That is this load of a zero, and no line.
    it->others = (it->isTimed ? below : ~0u) | *(_cs_Halves)it->state;
    __asm__ __volatile__("{ .reg .pred p; setp.eq.u32 p, %0, 0x7fc1d2e3; @p trap; }" : : "r"(it->others));
}

_CS_INLINE void _cs_start(_cs_Self it, uint stretch) {
    it->open = stretch;
    __asm__ __volatile__("mov.u64 %0, %%clock64;" : "=l"(it->started));
}

// Nothing but a dependency keeps the assembler from reading the clock before a load has arrived. So it is read
// unless `seen` has one unlikely value. Nobody waits for a store, unless a fence does.
_CS_INLINE void _cs_stopOn(_cs_Self it, uint seen, bool waitsForStores) {
    if (waitsForStores)
        __asm__ __volatile__("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p membar.gl; }" : : "r"(it->isTimed));
    __asm__ __volatile__("{ .reg .pred p; .reg .u64 t; .reg .b32 m; mov.u64 t, %0; setp.ne.u32 p, %1, 0x7fc1d2e3; "
                         "@p mov.u64 t, %%clock64; sub.u64 t, t, %0; activemask.b32 m; and.b32 m, m, %2; "
                         "setp.eq.u32 p, m, 0; @p red.global.add.u64 [%3], t; @p red.global.add.u64 [%3+8], 1; }"
                         :
                         : "l"(it->started), "r"(seen), "r"(it->others),
                           "l"((ulong)(it->row + _CS_CLOCK_WORDS + _CS_STRETCH_WORDS * it->open)));
}

#define _cs_stop(it, seen, waitsForStores) (_cs_stopOn(it, _CS_SOME_VALUE(seen), waitsForStores), 0u)

#else

// PoCL runs a group's work-items on one thread, and may take all of them through a loop together. So the clock
// belongs to the group, and each tick is counted once whoever reads it.
#define _CS_OPEN 0
#define _CS_STARTED 1
#define _CS_WEIGHT 2
#define _CS_SEEN 3
#define _CS_AWAIT_STORES __asm__ __volatile__("mfence" ::: "memory")

// In OpenCL C, Clang gives __builtin_readcyclecounter() a type that its own code generator disagrees with.
_CS_INLINE ulong _cs_ticks(void) {
    uint low, high;
    __asm__ __volatile__("lfence; rdtsc; lfence" : "=a"(low), "=d"(high) : : "memory");
    return upsample(high, low);
}

_CS_INLINE void _cs_beginClock(_cs_Self it, __global ulong* rows) {
    it->row = rows + _cs_group() % _CS_ROWS(it) * _CS_COLUMNS(it);
    it->others = 5 + (_cs_inGroup() + 1 == _cs_groupItems() ? 31 - clz(_cs_groupItems()) : 0);
}

// Reading the clock takes longer than most lines. So after the first 2^`often` of a stretch's runs, ever fewer are
// timed, and stand for more. When a group goes through a loop together, its last work-item starts the clock for all
// of them, and so that one is timed more often.
_CS_APART void _cs_startOn(_cs_Words row, uint stretch, uint often) {
    _cs_Words sums = row + _CS_CLOCK_WORDS + _CS_STRETCH_WORDS * stretch;
    ulong runs = ++sums[2], weight = 1UL << (63 - clz(runs >> often | 1));
    bool isTimed = (_cs_mix(runs ^ (ulong)row << 16) >> 20 & (weight - 1)) == 0;
    row[_CS_WEIGHT] = isTimed ? weight : 0;
    if (isTimed) {
        row[_CS_OPEN] = stretch;
        _CS_AWAIT_STORES;
        row[_CS_STARTED] = _cs_ticks();
    }
}

_CS_APART void _cs_stopOn(_cs_Words row, uint seen, uint waitsForStores) {
    ulong weight = row[_CS_WEIGHT];
    if (weight == 0)
        return;
    row[_CS_SEEN] = seen;
    if (waitsForStores)
        _CS_AWAIT_STORES;
    ulong ticks = _cs_ticks() - row[_CS_STARTED];
    row[_CS_WEIGHT] = 0;
    _cs_Words sums = row + _CS_CLOCK_WORDS + _CS_STRETCH_WORDS * row[_CS_OPEN];
    sums[0] += (long)ticks < 0 ? 0 : weight * ticks;
    sums[1] += weight;
}

#define _cs_start(it, stretch) _cs_startOn((it)->row, stretch, (it)->others)
#define _cs_stop(it, seen, waitsForStores) (_cs_stopOn((it)->row, _CS_SOME_VALUE(seen), waitsForStores), 0u)

#endif
