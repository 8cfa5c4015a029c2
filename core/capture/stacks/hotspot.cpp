#include "core/capture/stacks/hotspot.h"

#include <dlfcn.h>
#include <pthread.h>

#include <cstdint>
#include <cstring>
#include <optional>
#include <string_view>

namespace clscope::capture {
namespace {

template <typename Value>
Value at(const void* object, std::ptrdiff_t offset = 0) {
    Value value;
    std::memcpy(&value, static_cast<const char*>(object) + offset, sizeof value);
    return value;
}

/// From the table of its own structures that HotSpot exports for debuggers.
std::optional<std::ptrdiff_t> offsetInThread(std::string_view field) {
    const void* table = dlsym(RTLD_DEFAULT, "gHotSpotVMStructs");
    if (!table)
        return std::nullopt;
    const auto column = [](const char* name) { return at<std::ptrdiff_t>(dlsym(RTLD_DEFAULT, name)); };
    const std::ptrdiff_t typeName = column("gHotSpotVMStructEntryTypeNameOffset"),
                         fieldName = column("gHotSpotVMStructEntryFieldNameOffset"),
                         offset = column("gHotSpotVMStructEntryOffsetOffset"),
                         stride = column("gHotSpotVMStructEntryArrayStride");
    for (const auto* entry = at<const char*>(table); at<const char*>(entry, typeName); entry += stride)
        if (const std::string_view type = at<const char*>(entry, typeName);
            (type == "JavaThread" || type == "Thread") && at<const char*>(entry, fieldName) == field)
            return at<std::ptrdiff_t>(entry, offset);
    return std::nullopt;
}

/// The JNIEnv is a member of its JavaThread, at an offset that the table leaves out. The thread is where its
/// field for the top of the stack holds that of the calling thread.
std::optional<std::ptrdiff_t> stateFromEnvironment(const void* environment) {
    constexpr std::ptrdiff_t largestOffset = 2048;
    const auto state = offsetInThread("_thread_state"), stackBase = offsetInThread("_stack_base");
    pthread_attr_t attributes{};
    if (!state || !stackBase || pthread_getattr_np(pthread_self(), &attributes) != 0)
        return std::nullopt;
    void* bottom = nullptr;
    std::size_t size = 0;
    pthread_attr_getstack(&attributes, &bottom, &size);
    pthread_attr_destroy(&attributes);
    for (std::ptrdiff_t offset = *stackBase; offset < largestOffset; offset += sizeof(void*))
        if (at<const char*>(environment, *stackBase - offset) == static_cast<const char*>(bottom) + size)
            return *state - offset;
    return std::nullopt;
}

} // namespace

bool hasLeftJava(const void* threadEnvironment) {
    constexpr std::int32_t inNative = 4;
    static const std::optional<std::ptrdiff_t> state = stateFromEnvironment(threadEnvironment);
    return !state || at<std::int32_t>(threadEnvironment, *state) == inNative;
}

} // namespace clscope::capture
