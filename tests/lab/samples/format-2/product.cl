// C = A B. A work-group makes a tile of TS by TS values, and each of its work-items WPT rows of a column.
// local = (TS, TS / WPT), global = (N, M / WPT)
kernel void product(int M, int N, int K, global const float* A, global const float* B, global float* C) {
    const int x = get_local_id(0), y = get_local_id(1) * WPT;
    const int column = get_global_id(0), row = get_global_id(1) * WPT;
    local float a[TS][TS], b[TS][TS];
    float sums[WPT] = {0};
    for (int start = 0; start < K; start += TS) {
        for (int w = 0; w < WPT; ++w) {
            a[y + w][x] = A[(row + w) * K + start + x];
            b[y + w][x] = column < N ? B[(start + y + w) * N + column] : 0;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TS; ++k)
            for (int w = 0; w < WPT; ++w)
                sums[w] += a[y + w][k] * b[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    for (int w = 0; w < WPT && column < N; ++w)
        C[(row + w) * N + column] = sums[w];
}
