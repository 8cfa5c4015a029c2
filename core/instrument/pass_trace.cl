// Writes the records of a work-item's steps. core/twin/orders.h says where each goes.

// A CPU's compiler spends long on stores that it might move or merge, and minutes on a block with thousands of
// probes inlined.
#if _CS_CPU
typedef volatile __global ulong* _cs_Record;
#define _CS_RECORDS _CS_APART
#else
typedef __global ulong* _cs_Record;
#define _CS_RECORDS _CS_INLINE
#endif

_CS_INLINE void _cs_beginTrace(_cs_Self it) {
    __global ulong *first = &_CS_ORDER(it, BOX_FIRST), *size = &_CS_ORDER(it, BOX_SIZE);
    ulong x = get_global_id(0) - first[0], y = get_global_id(1) - first[1], z = get_global_id(2) - first[2];
    bool has = (x < size[0]) & (y < size[1]) & (z < size[2]);
    uint own = _CS_ORDER(it, COLUMNS) + ((z * size[1] + y) * size[0] + x) * _CS_ORDER(it, COLUMN_WORDS);
    uint spare = _CS_ORDER(it, SPARE) + _cs_group() % _CS_SPARE_COLUMNS * _CS_ORDER(it, SPARE_WORDS);
    uint room = _CS_ORDER(it, ROOM), last = _CS_ORDER(it, LAST), from = _CS_ORDER(it, FROM);
    it->column = has ? own : spare;
    it->at = it->column + _CS_SUMMARY_WORDS;
    it->room = has ? own + room : 0;
    it->last = has ? own + last : it->at;
    it->from = has ? from : 0;
    it->past = _CS_ORDER(it, PAST);
    it->until = _CS_ORDER(it, UNTIL);
    it->seekFrom = _CS_ORDER(it, SEEK_FROM);
    it->seekFirstPoint = _CS_ORDER(it, SEEK_FIRST_POINT);
    it->seekPoints = _CS_ORDER(it, SEEK_POINTS);
    it->zero = _CS_ORDER(it, ZERO);
    it->seeksLocal = _CS_ORDER(it, OBJECT) == _CS_ALL_LOCAL_OBJECTS;
}

_CS_INLINE ulong _cs_clock(_cs_Self it) {
    return it->step | _CS_TO_BARRIERS(it->barriers);
}

// Writes the head of a record, and gives the place of its value.
_CS_RECORDS _cs_Record _cs_note(_cs_Self it, bool isSought, ulong head, uint words, uint slot) {
    bool keeps = isSought | (it->step >= it->from), fits = it->at < it->room;
    _cs_Record record = it->log + (!keeps ? it->past + slot : fits ? it->at : it->last);
    it->at = !keeps ? it->at : fits ? it->at + words : ~0u;
    record[0] = head;
    record[1] = _cs_clock(it);
    return record + _CS_HEAD_WORDS;
}

_CS_RECORDS void _cs_step(_cs_Self it, uint point, uint call, uint slot) {
    it->step++;
    bool isSought = (point - it->seekFirstPoint < it->seekPoints) & (it->step >= it->seekFrom);
    _cs_note(it, isSought, point | _CS_TO_OFFSET(call), _CS_HEAD_WORDS, slot);
}

_CS_INLINE bool _cs_seeks(_cs_Self it, bool covers, bool isLocal) {
    return (covers | (isLocal & it->seeksLocal)) & (_cs_clock(it) < it->until);
}

_CS_INLINE void _cs_copyOut(_cs_Record record, const __private uchar* value, uint bytes) {
    for (uint at = 0; at < bytes; at++)
        ((__global uchar*)record)[at] = value[at];
}

_CS_INLINE void _cs_endTrace(_cs_Self it) {
    _cs_Record summary = it->log + it->column;
    summary[0] = it->step;
    summary[1] = it->at == ~0u ? ~0u : it->at - it->column;
    summary[2] = it->stuckSite;
    summary[3] = it->stuckStep;
}
