// Press "Run next", and watch the refcount and the state in
// the list of buffers.
kernel void twice(global int* data) {
    data[get_global_id(0)] *= 2;
}
