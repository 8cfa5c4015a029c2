/* Somebody else's layer. It announces each context, and offers extensions that PoCL and rusticl lack. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdio.h>
#include <string.h>

static cl_icd_dispatch next, own;

static cl_int release_context(cl_context context) {
    puts("other layer");
    return next.clReleaseContext(context);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, cl_bitfield more, size_t size, void* host,
                            cl_int* status) {
    return next.clCreateBuffer(context, flags | more, size, host, status);
}

static cl_int something_new(cl_command_queue queue, cl_mem buffer) {
    return queue && buffer ? 42 : CL_INVALID_VALUE;
}

static void* find_extension(cl_platform_id platform, const char* name) {
    if (strcmp(name, "clEnqueueSomethingNewXYZ") == 0)
        return (void*)something_new;
    return strcmp(name, "clCreateBufferNV") == 0
               ? (void*)create_buffer
               : next.clGetExtensionFunctionAddressForPlatform(platform, name);
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* size_returned) {
    if (name != CL_LAYER_API_VERSION || size < sizeof(cl_layer_api_version) || size_returned)
        return CL_INVALID_VALUE;
    *(cl_layer_api_version*)value = CL_LAYER_API_VERSION_100;
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* returned,
                   const cl_icd_dispatch** table) {
    own = next = *target;
    own.clReleaseContext = release_context;
    own.clGetExtensionFunctionAddressForPlatform = find_extension;
    *returned = entries;
    *table = &own;
    return CL_SUCCESS;
}
