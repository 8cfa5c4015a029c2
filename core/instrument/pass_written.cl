// The maps of written global memory, which have a byte for each four.

#define _cs_isMapped(bounds, allowed) ((allowed) & (((bounds).traits & _CS_MAPPED) != 0))

_CS_INLINE void _cs_markWritten(_cs_Self it, _cs_Bounds bounds, ulong address, bool allowed) {
    ulong word = (address - bounds.start) >> 2;
#if _CS_NVIDIA
    __asm__ __volatile__("{ .reg .pred p; setp.ne.u32 p, %0, 0; @p st.global.u8 [%1], 1; }"
                         :
                         : "r"((uint)_cs_isMapped(bounds, allowed)), "l"((ulong)(bounds.map + word)));
#else
    __global uchar* spare = it->state + _CS_SPARE_BYTES + _cs_group() % (_CS_SPARE_BYTES / 128) * 128;
    *(_cs_isMapped(bounds, allowed) ? bounds.map + word : spare) = 1;
#endif
}

_CS_INLINE bool _cs_isUnwritten(_cs_Self it, _cs_Bounds bounds, ulong address, bool allowed) {
    bool isMapped = _cs_isMapped(bounds, allowed);
    __global uchar* mark = bounds.map + ((address - bounds.start) >> 2);
#if _CS_NVIDIA
    uint found = 1;
    __asm__ __volatile__("{ .reg .pred p; setp.ne.u32 p, %1, 0; @p ld.global.cg.u8 %0, [%2]; }"
                         : "+r"(found)
                         : "r"((uint)isMapped), "l"((ulong)mark));
    return found == 0;
#else
    return isMapped & (*(volatile __global uchar*)(isMapped ? mark : it->state) == 0);
#endif
}

// The group's work-items share the elements of an asynchronous copy among them.
_CS_APART void _cs_markCopy(__global uchar* map, ulong offset, ulong size, ulong count, ulong stride, uint first,
                            uint items) {
    for (ulong k = first; k < count; k += items)
        for (ulong at = offset + k * stride * size; at < offset + k * stride * size + size; at = (at | 3) + 1)
            map[at >> 2] = 1;
}
