// Press "Run next", and compare the requested, touched and
// resident memory below the list of buffers. Many
// drivers take a buffer's memory only when something
// first uses it. That is no leak and no bug.
kernel void ones(global int* data) {
    data[get_global_id(0)] = 1;
}
