// The mean of the square around each pixel. Beyond the
// picture, the sampler repeats its edge.
kernel void blur(read_only image2d_t picture,
                 write_only image2d_t blurred,
                 sampler_t sampler, int radius) {
    int2 here = {get_global_id(0), get_global_id(1)};
    float4 sum = 0;
    for (int y = -radius; y <= radius; ++y)
        for (int x = -radius; x <= radius; ++x)
            sum += read_imagef(picture, sampler,
                               here + (int2)(x, y));
    int side = 2 * radius + 1;
    write_imagef(blurred, here, sum / (side * side));
}
