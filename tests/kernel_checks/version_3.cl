// Two groups of 64, with -cl-std=CL3.0. Lines are marked as in faulty.cl.
kernel void narrow_scope(global int *out) {
    global atomic_int *sum = (global atomic_int *)out;
    atomic_fetch_add_explicit(sum, 1, memory_order_relaxed, memory_scope_work_group); // data-race
}

kernel void unordered_init(global int *out) {
    local atomic_int count;
    if (get_local_id(0) == 0)
        atomic_init(&count, 0); // data-race
    out[get_global_id(0)] = atomic_fetch_add(&count, 1); // data-race
}
