// C = A B for square matrices whose side is the global size.

kernel void naive(global const float* a, global const float* b, global float* c) {
    size_t column = get_global_id(0), row = get_global_id(1), n = get_global_size(0);
    float sum = 0;
    for (size_t k = 0; k < n; ++k)
        sum += a[row * n + k] * b[k * n + column];
    c[row * n + column] = sum;
}

// A work-group loads a tile of each matrix once, and all its work-items use it.
kernel void tiled(global const float* a, global const float* b, global float* c) {
    local float tileA[TILE][TILE], tileB[TILE][TILE];
    size_t column = get_global_id(0), row = get_global_id(1), n = get_global_size(0);
    size_t x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (size_t start = 0; start < n; start += TILE) {
        tileA[y][x] = a[row * n + start + x];
        tileB[y][x] = b[(start + y) * n + column];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k)
            sum += tileA[y][k] * tileB[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + column] = sum;
}
