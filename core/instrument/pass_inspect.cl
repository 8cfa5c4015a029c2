// Parts of the events that the judges read.

#define _cs_fencesOf(flags)                                                                                    \
    (((flags) & CLK_LOCAL_MEM_FENCE ? _CS_LOCAL_FENCE : 0) | ((flags) & CLK_GLOBAL_MEM_FENCE ? _CS_GLOBAL_FENCE : 0))

// One event stands for an access and for what was wrong with it, since each event costs time to compile.
_CS_INLINE void _cs_logAccess(_cs_Self it, bool isLogged, ulong head, ulong value, _cs_Fault fault, bool isUnwritten) {
    head |= isUnwritten ? _CS_TO_IS_UNWRITTEN(1) : 0;
    _cs_log(it, isLogged | isUnwritten | fault.isBad, fault.isBad ? fault.key | _CS_TO_IS_FAULT(1) : head,
            fault.isBad ? fault.value : value);
}

// For the report's words of the arguments that were read and written.
_CS_INLINE uint _cs_bitOfArgument(_cs_Bounds bounds, bool allowed) {
    uint parameter = bounds.whole - _CS_FIRST_PARAMETER;
    return (uint)(allowed & (parameter < 32)) << parameter;
}

// The variable that a pointer to events leads into, with the index there.
_CS_INLINE ulong _cs_holderOf(_cs_Bounds bounds, ulong address, uint size) {
    return _CS_TO_OBJECT(bounds.whole) | _CS_TO_OFFSET(bounds.whole == 0 ? 0 : (uint)(address - bounds.start) / size);
}

_CS_INLINE ulong _cs_numberOfPixel(int4 at, int4 size) {
    return ((ulong)(size.z != 0 ? at.z : 0) * size.y + at.y) * size.x + at.x;
}
