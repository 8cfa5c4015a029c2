// Writes events into the log. core/twin/launch.h describes it.

#define _CS_NO_COLUMN (~0u)

// The column of a work-item whose group is inspected.
_CS_INLINE uint _cs_columnInSample(_cs_Self it, __global ulong* log) {
    uint size = _cs_groupItems(), group = _cs_group(), edge = _CS_EDGE(it), span = _CS_SPAN(it);
    ulong before = (ulong)group * size, after = (ulong)(_cs_groups() - 1 - group) * size;
    ulong inMiddle = before - _CS_FROM(it);
    ulong first = (inMiddle < span) & (inMiddle + size <= span) ? 2 * (ulong)edge + inMiddle : _CS_NO_COLUMN;
    first = after + size <= edge ? edge + after : first;
    first = before + size <= edge ? before : first;

    bool isListed = (_CS_MODE(it) & _CS_LISTS_GROUPS) != 0;
    __global uint* list = (__global uint*)(log + 2 * (ulong)_CS_COLUMNS(it) * _CS_ROWS(it));
    uint listed = *(isListed ? list + group : (__global uint*)it->state);
    first = isListed ? listed - 1 : first;
    return first + size <= _CS_COLUMNS(it) ? (uint)first + _cs_inGroup() : _CS_NO_COLUMN;
}

// A work-item with no column writes all its events to one spare place, which few others share.
_CS_INLINE void _cs_beginLog(_cs_Self it, __global ulong* log, uint column) {
    bool has = column != _CS_NO_COLUMN;
    __global ulong* spare = (__global ulong*)(it->state + _CS_SPARE_BYTES + _cs_group() % (_CS_SPARE_BYTES / 128) * 128);
    it->column = has ? log + 2 * (ulong)column : spare;
    it->columns = has ? _CS_COLUMNS(it) : 0;
    it->room = has ? _CS_ROWS(it) - _CS_ROWS_BESIDE_STEPS : 0;
}

// The store may be made even if it is not needed. It is volatile because PoCL takes a branch away from a barrier
// for unreachable, and its compiler would otherwise log the condition as it should have been.
_CS_INLINE void _cs_store(_cs_Self it, bool isNeeded, uint row, ulong head, ulong value) {
    __global ulong* event = it->column + 2 * (ulong)(row * it->columns);
#if _CS_NVIDIA
    __asm__ __volatile__("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.global.v2.u64 [%1], {%2, %3}; }"
                         :
                         : "r"((uint)isNeeded), "l"((ulong)event), "l"(head), "l"(value));
#else
    ((_cs_Words)event)[0] = head;
    ((_cs_Words)event)[1] = value;
#endif
}

_CS_INLINE void _cs_log(_cs_Self it, bool wanted, ulong head, ulong value) {
    bool fits = it->step < it->room;
    _cs_store(it, wanted & fits, 1 + (_CS_NVIDIA | fits ? it->step : it->room), head, value);
    it->step += wanted;
}

_CS_INLINE void _cs_endLog(_cs_Self it) {
    _cs_store(it, it->columns != 0, 0, _CS_SERIAL(it) | _CS_TO_STEPS(it->step),
              _cs_inLaunch() | _CS_TO_IN_GROUP(_cs_inGroup()) | _CS_TO_GROUP_ITEMS(_cs_groupItems()));
}
