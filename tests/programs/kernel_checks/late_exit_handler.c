// Exits while the layer still builds copies of its kernels. Its exit handler is added late, as those of a
// driver's compiler are, and says whether any thread of the process still works.
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static void say_who_works(void) {
    const clock_t before = clock();
    sleep(2);
    puts(clock() - before < CLOCKS_PER_SEC / 20 ? "at rest" : "still working");
}

int main(void) {
    const char* source = "kernel void put(global float* a) { a[get_global_id(0)] = sin(a[0]); }";
    cl_context context = clCreateContextFromType(NULL, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    clBuildProgram(program, 0, NULL, "", NULL, NULL);
    if (!clCreateKernel(program, "put", NULL))
        return 2;
    usleep(10000); // The build has begun.
    return atexit(say_who_works);
}
