// C = A B, for square matrices of the global size.
kernel void naive(global const float* a,
                  global const float* b,
                  global float* c) {
    int col = get_global_id(0), row = get_global_id(1);
    int n = get_global_size(0);
    float sum = 0;
    for (int k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

// A work-group loads a tile of each matrix once, and
// all its work-items use it.
kernel void tiled(global const float* a,
                  global const float* b,
                  global float* c) {
    local float tileA[TILE][TILE], tileB[TILE][TILE];
    int col = get_global_id(0), row = get_global_id(1);
    int x = get_local_id(0), y = get_local_id(1);
    int n = get_global_size(0);
    float sum = 0;
    for (int start = 0; start < n; start += TILE) {
        tileA[y][x] = a[row * n + start + x];
        tileB[y][x] = b[(start + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k)
            sum += tileA[y][k] * tileB[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + col] = sum;
}
