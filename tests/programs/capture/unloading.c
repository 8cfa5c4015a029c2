/* Opens the loader by its unversioned name, as Java's bindings do, and closes it with a command still
 * watched. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <dlfcn.h>

#define CALL(name) ((__typeof__(&(name)))dlsym(loader, #name))

int main(void) {
    for (int round = 0; round < 2; round++) {
        void* loader = dlopen("libOpenCL.so", RTLD_NOW);
        cl_platform_id platform;
        cl_device_id device;
        if (!loader || CALL(clGetPlatformIDs)(1, &platform, NULL) ||
            CALL(clGetDeviceIDs)(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL))
            return 1;
        cl_context context = CALL(clCreateContext)(NULL, 1, &device, NULL, NULL, NULL);
        cl_command_queue queue = CALL(clCreateCommandQueue)(context, device, 0, NULL);
        CALL(clEnqueueMarkerWithWaitList)(queue, 0, NULL, NULL);
        dlclose(loader);
    }
    return 0;
}
