// 2^18 work-items in groups of 64, so that only a sample of the groups is inspected.
kernel void middle(global int *a, global int *b, global int *c, int n) {
    int i = get_global_id(0);
    a[i == n / 3 ? n : i] = 1; // overrun
    b[i == n - 1 ? i - 1 : i] = i; // last
    c[i == n / 3 ? i - 1 : i] = i; // hidden
}
