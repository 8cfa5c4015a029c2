// Each work-group adds its numbers in local memory,
// halving the active work-items in every round. The
// local size must be a power of two.
kernel void sum(global const uint* numbers,
                global uint* total,
                local uint* partial) {
    size_t item = get_local_id(0);
    size_t active = get_local_size(0);
    partial[item] = numbers[get_global_id(0)];
    for (active /= 2; active > 0; active /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < active)
            partial[item] += partial[item + active];
    }
    if (item == 0)
        atomic_add(total, partial[0]);
}
