// Each work-item adds one pair. Change the + and press
// Ctrl+Enter: the check will notice.
kernel void add(global const float* a,
                global const float* b,
                global float* sum) {
    size_t i = get_global_id(0);
    sum[i] = a[i] + b[i];
}
