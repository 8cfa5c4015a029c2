#include "core/capture/extensions.h"

#include "core/capture/connection.h"
#include "core/capture/entry_point.h"
#include "core/capture/facts.h"
#include "core/capture/sanitizer/sanitizer.h"

#include <algorithm>
#include <mutex>

/// From cl_nv_create_buffer, which the Khronos headers lack.
cl_mem clCreateBufferNV(cl_context, cl_mem_flags, cl_bitfield, size_t, void*, cl_int*);

namespace clscope::capture {
namespace {

template <Function function, typename Pointer, int platform>
Pointer extensionTarget = nullptr;

/// Each platform has its own pointer, and so needs its own wrapper. Zero when all wrappers are taken.
template <Function function, typename Pointer, int platform = 0>
Word wrapExtension(Word address) {
    constexpr int maxPlatforms = 3;
    Pointer& target = extensionTarget<function, Pointer, platform>;
    if (!target)
        target = fromWord<Pointer>(address);
    if (toWord(target) == address)
        return toWord(
            EntryPoint<Pointer>::template wrapper<function, &extensionTarget<function, Pointer, platform>>);
    if constexpr (platform + 1 < maxPlatforms)
        return wrapExtension<function, Pointer, platform + 1>(address);
    return 0;
}

Word wrapperFor(std::string_view wanted, Word address) {
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
#define CL_EXTENSION(name, ...)                                                                              \
    if (wanted == #name)                                                                                     \
        return wrapExtension<Function::name, decltype(&(::name))>(address);
#define CL_CALL(...)
#define CL_UPCALL(...)
#include "core/api/call_table.inc"
    return 0;
}

} // namespace

void findExtension(Invocation& call) {
    const auto given = call.get<const char*>("func_name");
    const std::string_view name = given ? given : "";
    if (settings.sanitize && name == "clscopeSetChecks") {
        call.result = toWord(sanitizer::setChecks);
        return;
    }
    proceed(call);
    if (call.result == 0)
        return;
    if (const Word wrapper = wrapperFor(name, call.result)) {
        call.result = wrapper;
        return;
    }
    // The loader answers with its own entry point for what is in its dispatch table, and that is traced.
    const bool inTable =
        std::ranges::find(api::signatures, name, &api::Signature::name) != api::signatures.end();
    if (!inTable && !name.starts_with("clGet") && !name.starts_with("clIcd")) {
        recordUntracedExtension(name);
        sanitizer::expectUnseenObjects(name);
    }
}

} // namespace clscope::capture
