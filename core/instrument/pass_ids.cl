// The ids and sizes of the whole launch, for a twin that runs a part of it.

_CS_INLINE size_t _cs_shift(_cs_Self it, uint which, uint dimension) {
    return (&_CS_ORDER(it, SHIFTS))[4 * which + (dimension < 3 ? dimension : 3)];
}

#define _cs_globalPlace(d)                                                                                         \
    (get_global_id(d) + _cs_shift(it, _CS_SHIFT_get_global_id, d) - _cs_shift(it, _CS_SHIFT_get_global_offset, d))
#define _cs_globalSide(d) (get_global_size(d) + _cs_shift(it, _CS_SHIFT_get_global_size, d))
#define _cs_localPlace(d) (get_local_id(d) + _cs_shift(it, _CS_SHIFT_get_local_id, d))
#define _cs_localSide(d) (get_local_size(d) + _cs_shift(it, _CS_SHIFT_get_local_size, d))

_CS_INLINE size_t _cs_get_global_linear_id(_cs_Self it) {
    return (_cs_globalPlace(2) * _cs_globalSide(1) + _cs_globalPlace(1)) * _cs_globalSide(0) + _cs_globalPlace(0);
}

_CS_INLINE size_t _cs_get_local_linear_id(_cs_Self it) {
    return (_cs_localPlace(2) * _cs_localSide(1) + _cs_localPlace(1)) * _cs_localSide(0) + _cs_localPlace(0);
}
