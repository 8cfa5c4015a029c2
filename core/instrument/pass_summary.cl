// Adds events up in place of logging them. core/twin/summary.h says why. A map has a `uint` for each four bytes,
// with a writer's number in the launch, plus one.

#define _CS_ATOMIC_OWNER 0x80000000u

_CS_INLINE void _cs_hash(_cs_Self it, ulong bits) {
    it->hash = (it->hash ^ it->hash >> 31 ^ bits) * 0x9e3779b97f4a7c15UL;
}

// The value of a fault is an offset that differs from group to group, and that of a sub-group does not matter.
_CS_INLINE void _cs_log(_cs_Self it, bool wanted, ulong head, ulong value) {
    ulong before = it->hash;
    _cs_hash(it, _CS_IS_FAULT_IN(head) ? head : head ^ value << 32);
    it->hash = wanted ? it->hash : before;
    it->step += wanted;
}

// Of an access to global memory only the place counts, since each group has addresses of its own.
_CS_INLINE void _cs_summarize(_cs_Self it, _cs_Bounds bounds, ulong address, bool allowed, uint place) {
    bool isOwn = (bounds.traits & (_CS_LOCAL | _CS_PRIVATE)) != 0;
    _cs_log(it, allowed & ((bounds.traits & _CS_LOGGED) != 0), isOwn ? _cs_headOf(place, bounds, address) : place, 0);
}

_CS_INLINE void _cs_own(_cs_Self it, _cs_Bounds bounds, ulong address, bool allowed, bool writes, bool isAtomic) {
    bool isMapped = allowed & ((bounds.traits & _CS_MAPPED) != 0), reads = (_CS_MODE(it) & _CS_READS_OWNERS) != 0;
    uint first = _cs_group() * _cs_groupItems() + 1, me = first + _cs_inGroup();
    __global uint* cell = (__global uint*)bounds.map + ((address - bounds.start) >> 2);
    __global uint* spare = (__global uint*)(it->state + _CS_SPARE_BYTES) + me % (_CS_SPARE_BYTES / 4);
    if (writes) // This is a constant.
        *(isMapped & !reads ? cell : spare) = me | (isAtomic ? _CS_ATOMIC_OWNER : 0);
    uint found = *(isMapped & reads ? cell : (__global uint*)it->state), owner = found & ~_CS_ATOMIC_OWNER;
    bool isShared = (owner != 0) & (owner != me) & !(isAtomic & (found != owner));
    bool isOutside = isShared & (owner - first >= _cs_groupItems());
    it->hash += isShared ? (isOutside ? 1 : owner - first + 2) : 0;
    it->partner = isOutside ? owner : it->partner;
}

// Each work-item's hash is added to those of the others, whose order so does not matter.
_CS_APART void _cs_addSummary(_cs_Halves summary, ulong hash, uint steps, uint partner) {
    atomic_add(summary + _CS_HASH_WORD, (uint)hash);
    atomic_add(summary + _CS_HASH_WORD + 1, (uint)(hash >> 32));
    if (summary[_CS_STEPS_WORD] < steps)
        atomic_max(summary + _CS_STEPS_WORD, steps);
    if (partner != 0)
        summary[_CS_PARTNER_WORD] = partner;
}

_CS_INLINE void _cs_endSummary(_cs_Self it, __global ulong* summaries) {
    bool reads = (_CS_MODE(it) & _CS_READS_OWNERS) != 0;
    _cs_hash(it, it->fault.key);
    _CS_IF(reads)
    _cs_addSummary((_cs_Halves)summaries + _cs_group() * _CS_SUMMARY_WORDS,
                   reads ? _cs_mix(it->hash ^ _cs_mix(_cs_inGroup())) : 0, it->step,
                   it->partner == 0 ? 0 : (it->partner - 1) / _cs_groupItems() + 1);
}
