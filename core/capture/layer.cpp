// What the ICD loader calls to put the layer between the program and the driver.
#include "core/api/call_table.h"
#include "core/capture/chain.h"
#include "core/capture/entry_points.h"
#include "core/capture/recording/stage.h"
#include "core/capture/thread_log.h"
#include "core/capture/watcher.h"

#include <CL/cl_layer.h>
#include <dlfcn.h>

#include <mutex>

#define CLSCOPE_EXPORT extern "C" [[gnu::visibility("default")]]

namespace clscope::capture {
namespace {

/// OpenCL 3.1's table, which is one entry longer than that of older headers.
using DispatchTable = std::array<Word, 150>;

template <typename Value>
constexpr bool isNarrow = std::is_integral_v<Value> && sizeof(Value) == 4;

/// Whether a row has the arguments and the result of the header's prototype.
template <typename Result, typename... Arguments>
consteval bool agrees(Function function, Result (* /*prototype*/)(Arguments...)) {
    const api::Signature& row = api::table::rows[static_cast<std::size_t>(function)];
    const std::array<bool, api::Signature::maxParameters> narrow{isNarrow<Arguments>...};
    const std::array<bool, api::Signature::maxParameters> narrowOutput{
        isNarrow<std::conditional_t<std::is_void_v<std::remove_pointer_t<Arguments>> ||
                                        !std::is_arithmetic_v<std::remove_pointer_t<Arguments>>,
                                    char, std::remove_pointer_t<Arguments>>>...};
    for (std::size_t i = 0; i < row.count; ++i) {
        const api::Parameter& parameter = row.declared[i];
        if (narrow[i] != (parameter.type < api::Type::Handle && parameter.bytes == 4) ||
            (parameter.type == api::Type::OutNumber && narrowOutput[i] != (parameter.bytes == 4)))
            return false;
    }
    return row.count == sizeof...(Arguments) && row.effect.returnsPointer == std::is_pointer_v<Result> &&
           row.effect.returnsNothing == std::is_void_v<Result>;
}

void wrapEntries(DispatchTable& table) {
    const auto wrap = [&table](Function function, std::size_t position) {
        if (const Word entry = table[position] != 0 ? entryPointFor(function, table[position]) : 0)
            table[position] = entry;
    };
#define CL_CALL(name, ...)                                                                                   \
    static_assert(agrees(Function::name, decltype(driver.name){}));                                          \
    wrap(Function::name, offsetof(cl_icd_dispatch, name) / sizeof(Word));
#define CL_OTHER(...)
#include "core/api/call_table.inc"
    wrap(Function::clGetKernelSuggestedLocalWorkSize, 149);
    Word& setArgument = table[offsetof(cl_icd_dispatch, clSetKernelArg) / sizeof(Word)];
    setArgument = withShortcutForPlainValues(setArgument);
}

/// ocl-icd cuts OPENCL_LAYERS at its colons in place, which would hide this layer from child processes.
/// The layer is last in the list, so the loader is done with the text by now.
void repairLayerList() {
    char* list = std::getenv("OPENCL_LAYERS");
    const char* copy = std::getenv(session::layersVariable);
    const std::string_view whole = copy ? copy : "";
    for (std::size_t cut = list ? std::strlen(list) : whole.size(); cut < whole.size();
         cut = std::strlen(list)) {
        if (!whole.starts_with(list) || whole[cut] != ':')
            break;
        list[cut] = ':';
    }
}

/// The last poll for device times goes through the other layers and the loader, even after the program has
/// closed that.
void keepLoaded(const void* code) {
    Dl_info library{};
    if (code && dladdr(code, &library) != 0)
        dlopen(library.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

bool startRecording(const DispatchTable& first) {
    std::memcpy(&driver, first.data(), std::min(sizeof driver, sizeof first));
    if (!connect())
        return false;
    ThreadLog::startProcess();
    buildChain();
    return true;
}

/// A process can have several loaders, such as a Python wheel's beside the system's. Each has its own
/// drivers, and gets its own table.
cl_int joinLoader(const void* loader, cl_uint entries, const cl_icd_dispatch* target,
                  cl_uint* entriesReturned, const cl_icd_dispatch** dispatch) noexcept {
    static std::mutex mutex;
    static std::array<DispatchTable, 8> tables;
    static std::size_t used = 0;
    if (!target || !entriesReturned || !dispatch)
        return CL_INVALID_VALUE;
    std::unique_lock lock(mutex);
    if (used == tables.size())
        return CL_OUT_OF_HOST_MEMORY;
    DispatchTable& table = tables[used++];
    *entriesReturned = std::min<cl_uint>(entries, table.size());
    *dispatch = reinterpret_cast<const cl_icd_dispatch*>(table.data());
    std::memcpy(table.data(), target, *entriesReturned * sizeof(Word));
    static const bool recording = startRecording(table);
    lock.unlock();
    if (recording) {
        repairLayerList();
        keepLoaded(loader);
        keepLoaded(reinterpret_cast<const void*>(target->clGetEventInfo));
        wrapEntries(table);
    }
    return CL_SUCCESS;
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
    return clscope::capture::joinLoader(__builtin_return_address(0), entries, target, entriesReturned,
                                        dispatch);
}

CLSCOPE_EXPORT cl_int clInitLayerWithProperties(cl_uint entries, const cl_icd_dispatch* target,
                                                cl_uint* entriesReturned, const cl_icd_dispatch** dispatch,
                                                const cl_properties* /*properties*/) {
    return clscope::capture::joinLoader(__builtin_return_address(0), entries, target, entriesReturned,
                                        dispatch);
}

CLSCOPE_EXPORT cl_int clDeinitLayer() {
    clscope::capture::stopWatching(); // The loader is about to unload the drivers.
    return CL_SUCCESS;
}
