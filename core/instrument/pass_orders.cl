// What the debugger's twins share. core/twin/orders.h describes their log.

#define _CS_ORDER(it, name) ((it)->log[_CS_ORDER_##name])

// Whether a store reaches the byte that is sought.
_CS_INLINE bool _cs_covers(_cs_Self it, _cs_Bounds bounds, ulong address, ulong bytes, uint lanes) {
    ulong inside = it->soughtOffset - (address - bounds.start);
    uint lane = lanes == 0xffff ? 0 : (uint)(inside * 16 / bytes) & 15;
    return (bounds.whole == it->soughtObject) & (inside < bytes) & (lanes >> lane & 1);
}

// The same for one side of an asynchronous copy.
_CS_INLINE bool _cs_copyCovers(_cs_Self it, _cs_Bounds bounds, ulong address, ulong bytes, ulong count, ulong stride) {
    ulong inside = it->soughtOffset - (address - bounds.start), step = bytes * stride + (stride == 0);
    return (bounds.whole == it->soughtObject) & (inside / step < count) & (inside % step < bytes);
}

_CS_INLINE bool _cs_isSoughtPixel(_cs_Self it, int4 at) {
    return it->soughtOffset == (_CS_TO_PIXEL_X((uint)at.x) | _CS_TO_PIXEL_Y((uint)at.y) | _CS_TO_PIXEL_Z((uint)at.z));
}

// A loop with a barrier goes by its own rounds alone, which are the same for its whole group.
_CS_INLINE bool _cs_givesUp(_cs_Self it, ulong rounds, bool hasBarrier, uint site) {
    bool isOver = rounds > it->mostRounds, isFirst = isOver & (it->stuckSite == 0);
    it->stuckSite = isFirst ? site + 1 : it->stuckSite;
    it->stuckStep = isFirst ? it->step : it->stuckStep;
    return isOver | (!hasBarrier & (it->stuckSite != 0));
}
