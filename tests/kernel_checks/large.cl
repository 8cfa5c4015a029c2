// In a large launch only a sample of the groups is inspected. The second launch's sample has `hidden`.
kernel void middle(global int *a, global int *b, global int *c, int n) {
    int i = get_global_id(0);
    a[i == n / 3 ? n : i] = 1; // overrun
    b[i == n - 1 ? i - 1 : i] = i; // last
    c[i > n / 5 && i < n / 4 ? i & ~1 : i] = i; // hidden
}
