// C = A B. A work-group makes BM by BN values of C, in slices BK deep, and a work-item TM by TN of those.
// PAD widens the rows in local memory. With STRIDED, a work-item's values lie apart and not side by side.
#define ITEMS_X (BN / TN)
#define ITEMS_Y (BM / TM)
#define ROW(i) (STRIDED ? y + (i) * ITEMS_Y : y * TM + (i))
#define COLUMN(j) (STRIDED ? x + (j) * ITEMS_X : x * TN + (j))

__attribute__((reqd_work_group_size(ITEMS_X, ITEMS_Y, 1)))
kernel void product(int M, int N, int K, global const float* restrict A, global const float* restrict B,
                    global float* restrict C) {
    local float a[BK][BM + PAD], b[BK][BN + PAD];
    const int x = get_local_id(0), y = get_local_id(1), item = y * ITEMS_X + x;
    const int top = get_group_id(1) * BM, left = get_group_id(0) * BN;
    float sums[TM][TN] = {{0}};

    for (int start = 0; start < K; start += BK) {
        for (int i = item; i < BM * BK; i += ITEMS_X * ITEMS_Y)
            a[i % BK][i / BK] = A[(top + i / BK) * K + start + i % BK];
        for (int i = item; i < BK * BN; i += ITEMS_X * ITEMS_Y)
            b[i / BN][i % BN] = B[(start + i / BN) * N + left + i % BN];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < BK; ++k)
#pragma unroll
            for (int i = 0; i < TM; ++i)
#pragma unroll
                for (int j = 0; j < TN; ++j)
                    sums[i][j] += a[k][ROW(i)] * b[k][COLUMN(j)];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#pragma unroll
    for (int i = 0; i < TM; ++i)
#pragma unroll
        for (int j = 0; j < TN; ++j)
            C[(top + ROW(i)) * N + left + COLUMN(j)] = sums[i][j];
}
