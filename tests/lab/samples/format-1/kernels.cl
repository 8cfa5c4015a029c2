kernel void scale(global int* data, int factor, local int* scratch) {
    scratch[get_local_id(0)] = data[get_global_id(0)];
    data[get_global_id(0)] = scratch[get_local_id(0)] * factor;
}

kernel void pick(read_only image2d_t picture, sampler_t sampler, int2 where, global float4* colour,
                 global const uint* unused) {
    *colour = read_imagef(picture, sampler, where);
}
