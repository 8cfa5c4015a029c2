// Each of these says whether an access may be made, and notes the fault if not.

// The event of the access takes `fault` into the log. Unless the kernel `makesAddresses` from other types, only a
// misaligned argument makes a misaligned access, and the test for that is the same for all of them.
_CS_INLINE bool _cs_check(_cs_Self it, __private _cs_Fault* fault, _cs_Bounds bounds, ulong address, uint size,
                          uint alignment, bool makesAddresses, uint place) {
    ulong offset = address - bounds.base, limit = bounds.size >= size ? bounds.size - size + 1 : 0;
    // Where a private object lies is up to the compiler, and asking would keep it out of the registers.
    uint lowBits = !makesAddresses               ? bounds.traits >> _CS_LOW_BITS
                   : bounds.traits & _CS_PRIVATE ? (uint)(address - bounds.start)
                                                 : (uint)address;
    bool aligned = (lowBits & (alignment - 1)) == 0, inside = offset < limit;
    bool isFine = makesAddresses ? inside & aligned : offset < (aligned ? limit : 0);
    bool blamesAlignment = makesAddresses | _CS_CPU ? inside : !aligned;
    fault->isBad = !isFine;
    fault->key = _CS_FAULT(place, blamesAlignment ? _CS_MISALIGNED : _CS_OUT_OF_BOUNDS, bounds.object);
    fault->value = offset;
    _cs_keepFirst(&it->fault, !isFine, fault->key, offset);
    // A CPU makes a small misaligned access correctly, and the program may rely on that.
    return _CS_CPU & (alignment < 16) ? inside : isFine;
}

// One side of an asynchronous copy.
_CS_INLINE bool _cs_checkCopy(_cs_Self it, _cs_Bounds bounds, ulong address, ulong size, ulong count,
                              ulong stride, uint place) {
    ulong offset = address - bounds.base, step = size * stride + (size * stride == 0);
    bool starts = (offset <= bounds.size) & (bounds.size - offset >= size);
    ulong later = (bounds.size - offset - size) / step;
    ulong fitting = starts ? (stride == 0 ? count : later + 1) : 0;
    _cs_fault(it, &it->fault, count > fitting, _CS_FAULT(place, _CS_OUT_OF_BOUNDS, bounds.object),
              offset + fitting * step);
    return count <= fitting;
}

// A size of zero stands for a dimension that the image does not have.
_CS_INLINE bool _cs_checkPixel(_cs_Self it, bool matters, int4 at, int4 size, uint place, uint object) {
    int4 outside = ((at < 0) | (at >= size)) & (size != 0);
    bool inside = !matters | ((outside.x | outside.y | outside.z) == 0);
    int4 kept = clamp(at, -_CS_PIXEL_RANGE / 2, _CS_PIXEL_RANGE / 2 - 1) + _CS_PIXEL_RANGE / 2;
    _cs_fault(it, &it->fault, !inside, _CS_FAULT(place, _CS_OUTSIDE_IMAGE, object),
              _CS_TO_PIXEL_X(kept.x) | _CS_TO_PIXEL_Y(kept.y) | _CS_TO_PIXEL_Z(kept.z));
    return inside;
}

// A normalized coordinate of exactly 1 lies on the image's edge, and is let through.
_CS_INLINE int4 _cs_pixelAt(float4 at, int4 size, bool normalized) {
    float4 scaled = select(at, (float4)0.5f, at == 1.0f) * convert_float4(size);
    return convert_int4_sat_rtn(normalized ? scaled : at);
}
