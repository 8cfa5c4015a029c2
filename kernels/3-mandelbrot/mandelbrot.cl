// Without fused multiply-adds every device rounds
// alike, so the picture can be checked exactly.
#pragma OPENCL FP_CONTRACT OFF

kernel void mandelbrot(global uchar* escape,
                       float2 corner, float pixel,
                       int limit) {
    size_t column = get_global_id(0);
    size_t row = get_global_id(1);
    float2 c = corner + (float2)(column, row) * pixel;
    float2 z = 0;
    int n = 0;
    while (n < limit && z.x * z.x + z.y * z.y <= 4) {
        z = (float2)(z.x * z.x - z.y * z.y,
                     2 * z.x * z.y) + c;
        ++n;
    }
    escape[row * get_global_size(0) + column] = n;
}
