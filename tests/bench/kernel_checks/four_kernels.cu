// The same kernels in CUDA, for compute-sanitizer and Nsight Compute: four_kernels ELEMENTS SIDE
#include <cstdio>
#include <cstdlib>

#undef __global
#undef __local
#define __kernel __global__
#define __global
#define __local __shared__
#define barrier(fences) __syncthreads()
#define get_local_id(d) (d ? threadIdx.y : threadIdx.x)
#define get_group_id(d) (d ? blockIdx.y : blockIdx.x)
#define get_global_id(d) (get_group_id(d) * (d ? blockDim.y : blockDim.x) + get_local_id(d))
#ifdef SLOW
#include "slow_kernels.cl"
#else
#include "four_kernels.cl"
#endif

template <typename Kernel>
void measure(const char* name, Kernel kernel, dim3 grid, dim3 block, float** buffers, int n) {
    cudaEvent_t start, end;
    cudaEventCreate(&start);
    cudaEventCreate(&end);
    for (int round = 0; round < 2; round++) {
        cudaEventRecord(start);
        kernel<<<grid, block>>>(buffers[0], buffers[1], buffers[2], n);
        cudaEventRecord(end);
        cudaDeviceSynchronize();
    }
    float milliseconds = 0;
    cudaEventElapsedTime(&milliseconds, start, end);
    std::printf("%s %.6f\n", name, milliseconds / 1000);
}

int main(int, char** argv) {
    const int elements = std::atoi(argv[1]), side = std::atoi(argv[2]);
    int root = 16;
    while (root * root < elements)
        root *= 2;
    float* buffers[3];
    for (float*& buffer : buffers)
        cudaMalloc(&buffer, sizeof(float) * root * root);
    measure("saxpy", saxpy, elements / 256, 256, buffers, elements);
    measure("matmul", matmul, dim3(side / 16, side / 16), dim3(16, 16), buffers, side);
    measure("stencil", stencil, dim3(root / 16, root / 16), dim3(16, 16), buffers, root);
    measure("reduce", reduce, elements / 256, 256, buffers, elements);
}
