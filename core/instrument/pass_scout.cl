// Answers a question about all work-items of a launch.

#define _cs_elementOf(it, name, type) (((__global type*)((it)->log + _CS_ORDER(it, name)))[_cs_inLaunch()])

_CS_INLINE void _cs_hit(_cs_Self it, bool hits) {
    it->hitBarriers = hits ? it->barriers + 1 : it->hitBarriers;
}

_CS_INLINE void _cs_arrive(_cs_Self it, bool holds) {
    it->arrivals++;
    it->first = holds & (it->first == 0) ? it->arrivals : it->first;
}

_CS_APART void _cs_answer(__global ulong* log, uint item, uint hitBarriers, uint x, uint y, uint z) {
    if (item == 0)
        log[_CS_ORDER_LOCAL_SIZE] = x, log[_CS_ORDER_LOCAL_SIZE + 1] = y, log[_CS_ORDER_LOCAL_SIZE + 2] = z;
    if (hitBarriers == 0)
        return;
    uint earlier = atomic_inc((_cs_Halves)(log + _CS_ORDER_WRITER_COUNT));
    if (earlier < _CS_MOST_WRITERS)
        log[_CS_ORDER_WRITERS + earlier] = item | _CS_TO_WRITER_BARRIERS(hitBarriers - 1);
}

_CS_INLINE void _cs_endScout(_cs_Self it) {
    uint item = _cs_inLaunch();
    _CS_IF((item == 0) | (it->hitBarriers != 0))
    _cs_answer(it->log, item, it->hitBarriers, _cs_side(0), _cs_side(1), _cs_side(2));
}
