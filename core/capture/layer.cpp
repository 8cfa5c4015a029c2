// What the ICD loader calls to put the layer between the program and the driver.
#include "core/api/call_table.h"
#include "core/capture/device_timing.h"
#include "core/capture/entry_point.h"
#include "core/capture/thread_log.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>

#include <mutex>

#define CLSCOPE_EXPORT extern "C" [[gnu::visibility("default")]]

namespace clscope::capture {
namespace {

constexpr cl_uint knownEntries = sizeof(cl_icd_dispatch) / sizeof(void*);
cl_icd_dispatch wrappers{};

void wrapDispatchTable() {
#define CL_CALL(name, ...)                                                                                   \
    if (driver.name) {                                                                                       \
        using Entry = EntryPoint<decltype(driver.name)>;                                                     \
        static_assert(Entry::arity == api::table::rows[static_cast<std::size_t>(Function::name)].count);     \
        wrappers.name = Entry::dispatchWrapper<Function::name, &cl_icd_dispatch::name>;                      \
    }
#define CL_EXTENSION(...)
#define CL_UPCALL(...)
#include "core/api/call_table.inc"
    wrappers.clSetKernelArg = traceSetKernelArg;
}

/// ocl-icd cuts OPENCL_LAYERS at its colons in place, which would hide this layer from child processes.
/// The layer is last in the list, so the loader is done with the text by now.
void repairLayerList() {
    char* list = std::getenv("OPENCL_LAYERS");
    const char* copy = std::getenv(layersVariable);
    const std::string_view whole = copy ? copy : "";
    for (std::size_t cut = list ? std::strlen(list) : whole.size(); cut < whole.size();
         cut = std::strlen(list)) {
        if (!whole.starts_with(list) || whole[cut] != ':')
            break;
        list[cut] = ':';
    }
}

/// The last poll for device times goes through the loader, even after the program has closed it.
void keepLoaderLoaded() {
    Dl_info loader{};
    if (dladdr(reinterpret_cast<void*>(driver.clGetEventInfo), &loader) != 0)
        dlopen(loader.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

void start(cl_uint entries, const cl_icd_dispatch* target) {
    std::memcpy(&driver, target, std::min(entries, knownEntries) * sizeof(void*));
    wrappers = driver;
    if (!connect())
        return;
    repairLayerList();
    keepLoaderLoaded();
    ThreadLog::startProcess();
    wrapDispatchTable();
}

} // namespace
} // namespace clscope::capture

CLSCOPE_EXPORT cl_int clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* sizeReturned) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (name != CL_LAYER_API_VERSION || (value && size < sizeof version))
        return CL_INVALID_VALUE;
    if (value)
        std::memcpy(value, &version, sizeof version);
    if (sizeReturned)
        *sizeReturned = sizeof version;
    return CL_SUCCESS;
}

CLSCOPE_EXPORT cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* entriesReturned,
                                  const cl_icd_dispatch** dispatch) {
    using namespace clscope::capture;
    if (!target || !entriesReturned || !dispatch)
        return CL_INVALID_VALUE;
    // A second loader in the process, such as a Python wheel's own, reaches the same drivers through the
    // first.
    static std::once_flag once;
    std::call_once(once, start, entries, target);
    *entriesReturned = std::min(entries, knownEntries);
    *dispatch = &wrappers;
    return CL_SUCCESS;
}

CLSCOPE_EXPORT cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch* target,
                                                cl_uint* entriesReturned, const cl_icd_dispatch** dispatch,
                                                const cl_properties* /*properties*/) {
    return clInitLayer(entries, target, entriesReturned, dispatch);
}

CLSCOPE_EXPORT cl_int clDeinitLayer() {
    clscope::capture::stopDeviceTiming(); // The loader is about to unload the drivers.
    return CL_SUCCESS;
}
