// The buffers have 1,000 elements, and the global size
// is rounded up to 1,024 for groups of 64.

kernel void careless(global int* out) {
    int i = get_global_id(0);
    out[i] = i;
}

kernel void careful(global int* out, int count) {
    int i = get_global_id(0);
    if (i < count)
        out[i] = i;
}
