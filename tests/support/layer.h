/* What a layer in C needs to be loaded. The file that includes this defines take_over(), which puts its
   functions in `own`. They reach the driver through `driver`. */
#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <string.h>

static cl_icd_dispatch driver, own;
static void take_over(void);

/* NOLINTBEGIN(misc-definitions-in-headers) */
cl_int clGetLayerInfo(cl_layer_info query, size_t room, void* answer, size_t* size) {
    if (query != CL_LAYER_API_VERSION || (answer && room < sizeof(cl_layer_api_version)))
        return CL_INVALID_VALUE;
    if (answer)
        *(cl_layer_api_version*)answer = CL_LAYER_API_VERSION_100;
    if (size)
        *size = sizeof(cl_layer_api_version);
    return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* own_entries,
                   const cl_icd_dispatch** table) {
    const size_t bytes = entries * sizeof(void*) < sizeof driver ? entries * sizeof(void*) : sizeof driver;
    memcpy(&driver, target, bytes);
    own = driver;
    take_over();
    *own_entries = bytes / sizeof(void*);
    *table = &own;
    return CL_SUCCESS;
}
/* NOLINTEND(misc-definitions-in-headers) */
