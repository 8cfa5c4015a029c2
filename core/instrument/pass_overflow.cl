// Whether signed arithmetic overflows. It is worked out without a sign, or the compiler could assume that it does not.

#define _cs_sumOverflows(T, U, a, b) ((T)(((U)a + (U)b ^ (U)a) & ((U)a + (U)b ^ (U)b)) < 0)
#define _cs_differenceOverflows(T, U, a, b) ((T)(((U)a - (U)b ^ (U)a) & ((U)a ^ (U)b)) < 0)
#define _cs_productOverflows(T, U, a, b) ((long)a * (long)b != (T)((long)a * (long)b))
#define _cs_longProductOverflows(T, U, a, b) (mul_hi((long)a, (long)b) != (long)((U)a * (U)b) >> 63)

// A work-item keeps the first, apart from its other faults: those that it leads to must not be lost.
_CS_INLINE void _cs_keepOperands(_cs_Self it, bool bad, uint place, int left, int right) {
    _cs_keepFirst(&it->overflow, bad, _CS_FAULT(place, _CS_OVERFLOW, _CS_LEFT), upsample((uint)right, (uint)left));
}

_CS_INLINE void _cs_keepLongOperands(_cs_Self it, bool bad, uint place, long left, long right) {
    _cs_keepFirst(&it->overflowRight, bad & (it->overflow.key == 0), _CS_FAULT(place, _CS_OVERFLOW, _CS_RIGHT), right);
    _cs_keepFirst(&it->overflow, bad, _CS_FAULT(place, _CS_OVERFLOW, _CS_LEFT), left);
}
